kernel void times_ten(global int *data)
{
    data[get_global_id(0)] *= 10;
}
