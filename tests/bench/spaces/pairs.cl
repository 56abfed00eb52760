// For each of N points, a sum over all points. Each item has WORK points, and SPLIT groups share the others.
kernel void pairs(global const int *points, global int *sums, local int *tile, int N, int SPLIT)
{
    const int item = get_local_id(0), items = get_local_size(0), first = get_global_id(1) * (N / SPLIT);
    int own[WORK], sum[WORK];
    for (int w = 0; w < WORK; ++w) {
        own[w] = points[get_global_id(0) + w * get_global_size(0)];
        sum[w] = 0;
    }
    for (int start = first; start < first + N / SPLIT; start += items) {
#if STAGED
        barrier(CLK_LOCAL_MEM_FENCE);
        tile[item] = points[start + item];
        barrier(CLK_LOCAL_MEM_FENCE);
#endif
        __attribute__((opencl_unroll_hint(UNROLL)))
        for (int k = 0; k < items; ++k) {
            const int other = STAGED ? tile[k] : points[start + k];
            for (int w = 0; w < WORK; ++w)
                sum[w] += (own[w] - other) * (own[w] - other);
        }
    }
    for (int w = 0; w < WORK; ++w)
        atomic_add(&sums[get_global_id(0) + w * get_global_size(0)], sum[w]);
}
