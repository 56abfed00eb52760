// The bins start with their fill, here as on the device.
void reference(const uchar *data, uint *bins, long N)
{
    for (long i = 0; i < N; ++i)
        ++bins[data[i]];
}
