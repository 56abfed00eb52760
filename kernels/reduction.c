// Checks both stages. The groups take turns at runs of GROUP_SIZE values.
void reference(const float *values, float *partial, float *total,
               long N, long GROUPS, long GROUP_SIZE)
{
    double all = 0;
    for (long group = 0; group < GROUPS; ++group) {
        double sum = 0;
        for (long run = group * GROUP_SIZE; run < N; run += GROUPS * GROUP_SIZE)
            for (long i = run; i < run + GROUP_SIZE && i < N; ++i)
                sum += values[i];
        partial[group] = sum;
        all += sum;
    }
    total[0] = all;
}
