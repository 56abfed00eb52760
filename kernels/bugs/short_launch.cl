kernel void negate(global const int *a, global int *c, int N)
{
    int i = get_global_id(0);
    if (i < N)
        c[i] = -a[i];
}
