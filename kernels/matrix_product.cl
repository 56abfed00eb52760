// c = a * b, for n x n matrices stored row by row. Each work-group computes
// one TILE x TILE block of c. TILE must divide n.
kernel void matrix_product(global const float *a,
                           global const float *b,
                           global float *c,
                           int n)
{
    local float a_tile[TILE][TILE];
    local float b_tile[TILE][TILE];
    int x = get_local_id(0), column = get_global_id(0);
    int y = get_local_id(1), row = get_global_id(1);

    float sum = 0.0f;
    for (int start = 0; start < n; start += TILE) {
        // Each work-item fetches two values, and each is used TILE times.
        a_tile[y][x] = a[row * n + start + x];
        b_tile[y][x] = b[(start + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);

        for (int k = 0; k < TILE; ++k)
            sum += a_tile[y][k] * b_tile[k][x];
        // No one may overwrite the tiles while another still reads them.
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + column] = sum;
}
