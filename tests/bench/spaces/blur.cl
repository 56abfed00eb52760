// A 7 by 7 filter over a picture with a margin. Each item makes WX by WY values, from global memory or from a staged tile.
kernel void blur(global const float *in, constant float *weights, global float *out, local float *tile, int N)
{
    const int lx = get_local_id(0), ly = get_local_id(1), across = get_local_size(0), down = get_local_size(1);
    const int x0 = get_group_id(0) * across * WX, y0 = get_group_id(1) * down * WY, width = across * WX + 6;
#if STAGED
    for (int y = ly; y < down * WY + 6; y += down)
        for (int x = lx; x < width; x += across)
            tile[y * width + x] = in[(y0 + y) * (N + 6) + x0 + x];
    barrier(CLK_LOCAL_MEM_FENCE);
#define AT(x, y) tile[(y) * width + (x)]
#else
#define AT(x, y) in[(y0 + (y)) * (N + 6) + x0 + (x)]
#endif
    float sums[WY][WX] = {{0}};
    __attribute__((opencl_unroll_hint(UNROLL)))
    for (int dy = 0; dy < 7; ++dy)
        for (int dx = 0; dx < 7; ++dx)
            for (int y = 0; y < WY; ++y)
                for (int x = 0; x < WX; ++x)
                    sums[y][x] += weights[dy * 7 + dx] * AT(lx + x * across + dx, ly * WY + y + dy);
    for (int y = 0; y < WY; ++y)
        for (int x = 0; x < WX; ++x)
            out[(y0 + ly * WY + y) * N + x0 + lx + x * across] = sums[y][x];
}
