// Takes a while, and stores its result only at the end.
kernel void slow(global uint *data, int rounds)
{
    uint value = data[get_global_id(0)];
    for (int round = 0; round < rounds; ++round)
        value = rotate(value, 1u);
    data[get_global_id(0)] = value + 1;
}
