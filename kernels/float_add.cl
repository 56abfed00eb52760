// Each work-item adds one pair of elements.
kernel void float_add(global const float *a,
                      global const float *b,
                      global float *c)
{
    size_t i = get_global_id(0);
    c[i] = a[i] + b[i];
}
