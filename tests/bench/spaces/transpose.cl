// A transpose in tiles of WX by WY values for each item, directly or through local memory.
kernel void transpose(global const int *in, global int *out, local int *tile, int N, int PAD)
{
    const int lx = get_local_id(0), ly = get_local_id(1), across = get_local_size(0), down = get_local_size(1);
    const int width = across * WX, height = down * WY, x0 = get_group_id(0) * width, y0 = get_group_id(1) * height;
    for (int y = 0; y < WY; ++y) {
        for (int x = 0; x < WX; ++x) {
            const int column = lx + x * across, row = ly + y * down;
#if STAGED
            tile[row * (width + PAD) + column] = in[(y0 + row) * N + x0 + column];
#else
            out[(x0 + column) * N + y0 + row] = in[(y0 + row) * N + x0 + column];
#endif
        }
    }
#if STAGED
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = ly * across + lx; i < width * height; i += across * down)
        out[(x0 + i / height) * N + y0 + i % height] = tile[i % height * (width + PAD) + i / height];
#endif
}
