// Takes a time in proportion to `rounds`.
kernel void spin(global uint *out, uint rounds)
{
    uint state = get_global_id(0) + 1;
    for (uint k = 0; k < rounds; ++k)
        state = (state ^ state >> 7) * 2654435761u;
    out[get_global_id(0)] = state;
}
