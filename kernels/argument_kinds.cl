// Each row of the picture is shifted left by one pixel, mirrored, scaled and offset.
kernel void mirror(read_only image2d_t picture, sampler_t sampler,
                   float gain, float4 bias, global const float4 *mask,
                   local float4 *row, global float4 *result)
{
    int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
    row[x] = read_imagef(picture, sampler, (int2)(x + 1, y));
    barrier(CLK_LOCAL_MEM_FENCE);
    float4 pixel = gain * row[width - 1 - x] + bias;
    result[y * width + x] = mask ? pixel * mask[x] : pixel;
}
