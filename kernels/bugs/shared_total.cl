// Each group adds up its values, and its first item adds that sum to the total.
kernel void add_up(global const int *values, global int *total)
{
    local int sum;
    if (get_local_id(0) == 0)
        sum = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&sum, values[get_global_id(0)]);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        total[0] += sum;
}
