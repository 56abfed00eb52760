// The sum of N ints. Each item adds vectors of WIDTH, which lie a whole launch or only its group apart.
#define JOIN(a, b) a##b
#define VECTOR(width) JOIN(int, width)
typedef int int1;
kernel void reduction(global const VECTOR(WIDTH) *in, global int *total, local int *partial, int N)
{
    const int item = get_local_id(0), items = get_local_size(0), share = N / WIDTH / get_num_groups(0);
    const int first = BLOCKED ? get_group_id(0) * share + item : get_global_id(0), step = BLOCKED ? items : get_global_size(0);
    union { VECTOR(WIDTH) vector; int lanes[WIDTH]; } sum = {0};
    __attribute__((opencl_unroll_hint(UNROLL)))
    for (int k = 0; k < share / items; ++k)
        sum.vector += in[first + k * step];
    partial[item] = 0;
    for (int lane = 0; lane < WIDTH; ++lane)
        partial[item] += sum.lanes[lane];
    for (int reach = items / 2; reach > 0; reach /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < reach)
            partial[item] += partial[item + reach];
    }
    if (item == 0)
        atomic_add(total, partial[0]);
}
