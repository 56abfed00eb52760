// Type 0 adds 2, and type 1 adds 12.
kernel void add(global const int *input, global int *output, int type)
{
    size_t i = get_global_id(0);
    output[i] = input[i] + 2 + 10 * type;
}
