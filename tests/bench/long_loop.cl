kernel void long_loop(global const int *a, global int *sums, int passes)
{
    int sum = 0;
    for (int k = 0; k < passes; ++k)
        sum += a[k % 256];
    sums[get_global_id(0)] = sum;
}
