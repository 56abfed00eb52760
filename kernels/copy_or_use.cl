// One work-item adds up the buffer, to show what a kernel sees in it.
kernel void sum(global const int *values, global int *total, int N)
{
    int sum = 0;
    for (int i = 0; i < N; ++i)
        sum += values[i];
    *total = sum;
}
