// Counts, for each group, how many of its values end in each hexadecimal digit.
kernel void count_digits(global const uint *values, global uint *counts)
{
    local uint bins[16];
    size_t own = get_local_id(0);
    atomic_inc(&bins[values[get_global_id(0)] % 16]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own < 16)
        counts[get_group_id(0) * 16 + own] = bins[own];
}
