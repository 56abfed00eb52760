#define BINS 256

// Counts how often each byte occurs. Each work-group counts in local memory
// first, so that few atomics have to reach the bins that all groups share.
kernel void histogram(global const uchar *data,
                      int count,
                      global uint *bins)
{
    local uint group_bins[BINS];
    int me = get_local_id(0), group_size = get_local_size(0);

    for (int bin = me; bin < BINS; bin += group_size)
        group_bins[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int i = get_global_id(0); i < count; i += get_global_size(0))
        atomic_inc(&group_bins[data[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int bin = me; bin < BINS; bin += group_size)
        atomic_add(&bins[bin], group_bins[bin]);
}
