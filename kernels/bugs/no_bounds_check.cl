kernel void square(global const int *a, global int *c, int N)
{
    int i = get_global_id(0);
    c[i] = a[i] * a[i];
}
