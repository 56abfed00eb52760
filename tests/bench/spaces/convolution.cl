// A 5 by 5 convolution of 4 planes with a margin into one. Each item makes WX by WY values, which are neighbours along x
// or a group's width apart. ROWS keeps each row of the input in private memory first.
kernel void convolution(global const float *restrict in, constant float *weights, global float *restrict out, int N)
{
    const int apart = SPREAD ? get_local_size(0) : 1, y0 = get_global_id(1) * WY;
    const int x0 = SPREAD ? get_group_id(0) * get_local_size(0) * WX + get_local_id(0) : get_global_id(0) * WX;
    float sums[WY][WX] = {{0}};
    __attribute__((opencl_unroll_hint(UNROLL)))
    for (int plane = 0; plane < 4; ++plane) {
        global const float *corner = in + (plane * (N + 4) + y0) * (N + 4) + x0;
#if ROWS
        for (int row = 0; row < WY + 4; ++row) {
            float kept[WX][5];
            for (int x = 0; x < WX; ++x)
                for (int dx = 0; dx < 5; ++dx)
                    kept[x][dx] = corner[row * (N + 4) + x * apart + dx];
            for (int y = 0; y < WY; ++y)
                for (int x = 0; x < WX && row - y >= 0 && row - y < 5; ++x)
                    for (int dx = 0; dx < 5; ++dx)
                        sums[y][x] += weights[plane * 25 + (row - y) * 5 + dx] * kept[x][dx];
        }
#else
        for (int tap = 0; tap < 25; ++tap)
            for (int y = 0; y < WY; ++y)
                for (int x = 0; x < WX; ++x)
                    sums[y][x] += weights[plane * 25 + tap] * corner[(y + tap / 5) * (N + 4) + x * apart + tap % 5];
#endif
    }
    for (int y = 0; y < WY; ++y)
        for (int x = 0; x < WX; ++x)
            out[(y0 + y) * N + x0 + x * apart] = sums[y][x];
}
