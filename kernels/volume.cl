// Each work-item follows one ray through the volume, along z, and keeps the
// densest voxel that it meets: a maximum intensity projection.
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE |
                             CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void project(read_only image3d_t volume, global float *view)
{
    int x = get_global_id(0), y = get_global_id(1);

    float densest = 0.0f;
    for (int z = 0; z < get_image_depth(volume); ++z)
        densest = fmax(densest, read_imagef(volume, nearest, (int4)(x, y, z, 0)).x);

    view[y * get_image_width(volume) + x] = densest;
}
