// Adds 1, slowly: after a multiple of 32 rounds, each value is back where it began.
kernel void work(global uint *data, int rounds)
{
    uint value = data[get_global_id(0)];
    for (int round = 0; round < rounds; ++round)
        value = rotate(value, 1u);
    data[get_global_id(0)] = value + 1;
}
