// Each work-group adds up its share of the values and writes one sum.
// The size of a group must be a power of two.
kernel void reduce(global const float *values,
                   int count,
                   local float *scratch,
                   global float *sums)
{
    // Neighbouring work-items read neighbouring values, as GPUs prefer.
    float sum = 0.0f;
    for (int i = get_global_id(0); i < count; i += get_global_size(0))
        sum += values[i];

    // In each round, the lower half of the sums takes in the upper half.
    int me = get_local_id(0);
    scratch[me] = sum;
    for (int active = get_local_size(0) / 2; active > 0; active /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < active)
            scratch[me] += scratch[me + active];
    }
    if (me == 0)
        sums[get_group_id(0)] = scratch[0];
}
