// Runs once for the whole experiment, so it has the loop over time in it.
void reference(float *plate, float *next, int W, int H, int STEPS, float rate)
{
    for (int step = 0; step < STEPS; ++step) {
        // As after a swap: next keeps the older state, and plate the newer.
        memcpy(next, plate, sizeof(float) * W * H);
        const float *old = next;
        for (int y = 1; y < H - 1; ++y) {
            for (int x = 1; x < W - 1; ++x) {
                int i = y * W + x;
                float around = old[i - 1] + old[i + 1]
                             + old[i - W] + old[i + W];
                plate[i] = old[i] + rate * (around - 4 * old[i]);
            }
        }
    }
}
