kernel void sum_xyz(global const float3 *points, global float *sums)
{
    size_t i = get_global_id(0);
    float3 point = points[i];
    sums[i] = point.x + point.y + point.z;
}
