// Each pixel becomes the mean of the square around it. No coordinate is
// checked: the sampler decides what lies beyond the edge.
kernel void blur(read_only image2d_t picture,
                 sampler_t sampler,
                 int radius,
                 write_only image2d_t blurred)
{
    int2 centre = (int2)(get_global_id(0), get_global_id(1));

    // read_imagef turns the stored bytes, 0 to 255, into floats from 0 to 1.
    float4 sum = 0.0f;
    for (int dy = -radius; dy <= radius; ++dy)
        for (int dx = -radius; dx <= radius; ++dx)
            sum += read_imagef(picture, sampler, centre + (int2)(dx, dy));

    float side = 2 * radius + 1;
    write_imagef(blurred, centre, sum / (side * side));
}
