// The textbook product, summed in double so that its own error is negligible.
void reference(const float *a, const float *b, float *c, int N)
{
    for (int row = 0; row < N; ++row) {
        for (int column = 0; column < N; ++column) {
            double sum = 0;
            for (int k = 0; k < N; ++k)
                sum += (double)a[row * N + k] * b[k * N + column];
            c[row * N + column] = sum;
        }
    }
}
