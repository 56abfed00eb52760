// Mirrors an n x n matrix in its diagonal. Each work-group reads one block
// row by row, and mirrors it in local memory to write it row by row too.
#define TILE 32

kernel void transpose(global const float *in,
                      global float *out,
                      int n)
{
    local float tile[TILE][TILE + PAD];
    int x = get_local_id(0), first = get_local_id(1), rows = get_local_size(1);
    int left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;

    for (int y = first; y < TILE; y += rows)
        tile[y][x] = in[(top + y) * n + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int y = first; y < TILE; y += rows)
        out[(left + y) * n + top + x] = tile[x][y];
}
