// Vector add, WIDTH floats to a work-item. Wider loads keep more bytes in
// flight, which is what it takes to fill a GPU's memory bus.
#define JOIN(a, b) a##b
#define VECTOR(width) JOIN(float, width)
typedef float float1;

kernel void tuned_add(global const VECTOR(WIDTH) *a,
                      global const VECTOR(WIDTH) *b,
                      global VECTOR(WIDTH) *c)
{
    size_t i = get_global_id(0);
    c[i] = a[i] + b[i];
}
