// A matrix product. A group of LX by LY items stages TK columns of A and rows of B, and each item sums WX by WY values.
#define TX (LX * WX)
#define TY (LY * WY)
kernel __attribute__((reqd_work_group_size(LX, LY, 1)))
void product(global const float *a, global const float *b, global float *c, int N)
{
    local float tileA[TK][TY + PAD], tileB[TK][TX];
    const int lx = get_local_id(0), ly = get_local_id(1), x0 = get_group_id(0) * TX, y0 = get_group_id(1) * TY;
    float sums[WY][WX] = {{0}};
    for (int k0 = 0; k0 < N; k0 += TK) {
        for (int i = ly * LX + lx; i < TK * TY; i += LX * LY)
            tileA[i % TK][i / TK] = a[(y0 + i / TK) * N + k0 + i % TK];
        for (int i = ly * LX + lx; i < TK * TX; i += LX * LY)
            tileB[i / TX][i % TX] = b[(k0 + i / TX) * N + x0 + i % TX];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TK; ++k)
            for (int y = 0; y < WY; ++y)
                for (int x = 0; x < WX; ++x)
                    sums[y][x] += tileA[k][ly + y * LY] * tileB[k][lx + x * LX];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int y = 0; y < WY; ++y)
        for (int x = 0; x < WX; ++x)
            c[(y0 + ly + y * LY) * N + x0 + lx + x * LX] = sums[y][x];
}
