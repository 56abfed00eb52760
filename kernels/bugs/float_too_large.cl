// Doubles the brightness of each pixel. 255 is white.
kernel void brighten(global const uchar *in, global uchar *out)
{
    size_t i = get_global_id(0);
    out[i] = (uchar)(in[i] * 2.0f);
}
