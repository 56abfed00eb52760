// One work-group walks the whole buffer. That is slow on purpose, and leaves
// a core free for the transfer where the device is a CPU.
kernel void work(global uint *data, uint N)
{
    for (uint i = get_global_id(0); i < N; i += get_global_size(0))
        data[i] += 1;
}
