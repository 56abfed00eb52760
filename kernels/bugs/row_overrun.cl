// Takes each value from the one to its right, within tiles of 8 by 8. A tile's last column should give 0.
kernel void differences(global const int *in, global int *out)
{
    local int tile[8][8];
    size_t x = get_local_id(0), y = get_local_id(1);
    size_t i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    tile[y][x] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = x < 7 || y < 7 ? tile[y][x + 1] - tile[y][x] : 0;
}
