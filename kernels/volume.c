// The volume's slices lie one after another, each row by row.
void reference(const float *volume, float *view, long N)
{
    for (long pixel = 0; pixel < N * N; ++pixel) {
        view[pixel] = 0;
        for (long z = 0; z < N; ++z)
            if (volume[z * N * N + pixel] > view[pixel])
                view[pixel] = volume[z * N * N + pixel];
    }
}
