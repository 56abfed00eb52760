kernel void increment(global int *part)
{
    part[get_global_id(0)] += 1;
}
