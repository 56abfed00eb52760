kernel void many_passes(global const int *from, global int *to, int t)
{
    size_t i = get_global_id(0);
    to[i] = from[i] + t % 2;
}
