// Each work-item adds one pair of elements.
kernel void vector_add(global const int *a,
                       global const int *b,
                       global int *c)
{
    size_t i = get_global_id(0);
    c[i] = a[i] + b[i];
}
