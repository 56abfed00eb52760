// Reverses each group's values through local memory.
kernel void reverse(global const int *in, global int *out, local int *tile)
{
    size_t own = get_local_id(0), last = get_local_size(0) - 1;
    tile[own] = in[get_global_id(0)];
    out[get_global_id(0)] = tile[last - own];
}
