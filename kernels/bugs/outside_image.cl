constant sampler_t sampler = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

// Moves the picture one pixel to the left. The last column should repeat.
kernel void shift(read_only image2d_t picture, write_only image2d_t shifted)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(shifted, at, read_imagef(picture, sampler, at + (int2)(1, 0)));
}
