// c = a * b, for n x n matrices stored row by row. Each work-group computes
// one TILE x TILE block of c, and each work-item ROWS values of one column.
// TILE must divide n, and ROWS must divide TILE.
kernel void matrix_product(global const float *a,
                           global const float *b,
                           global float *c,
                           int n)
{
    local float a_tile[TILE][TILE];
    local float b_tile[TILE][TILE];
    int x = get_local_id(0), column = get_global_id(0);
    int y = get_local_id(1) * ROWS, row = get_global_id(1) * ROWS;

    float sums[ROWS] = {0.0f};
    for (int start = 0; start < n; start += TILE) {
        // Each value that is fetched here is used TILE times.
        for (int r = 0; r < ROWS; ++r) {
            a_tile[y + r][x] = a[(row + r) * n + start + x];
            b_tile[y + r][x] = b[(start + y + r) * n + column];
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        for (int k = 0; k < TILE; ++k)
            for (int r = 0; r < ROWS; ++r)
                sums[r] += a_tile[y + r][k] * b_tile[k][x];
        // No one may overwrite the tiles while another still reads them.
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int r = 0; r < ROWS; ++r)
        c[(row + r) * n + column] = sums[r];
}
