// Each pixel becomes the median of the 3 x 3 square around it, channel by
// channel. That removes specks, and keeps edges sharper than a blur does.
kernel void denoise(global const uchar4 *photo, global uchar4 *clean, int W, int H)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= W || y >= H)
        return;

    // Beyond the edge, the nearest pixel is repeated.
    uchar4 square[9];
    for (int k = 0; k < 9; ++k) {
        int row = clamp(y + k / 3 - 1, 0, H - 1);
        int column = clamp(x + k % 3 - 1, 0, W - 1);
        square[k] = photo[row * W + column];
    }

    // Sorts the five smallest values to the front. The fifth is the median.
    for (int k = 0; k < 5; ++k) {
        for (int other = k + 1; other < 9; ++other) {
            uchar4 smaller = min(square[k], square[other]);
            square[other] = max(square[k], square[other]);
            square[k] = smaller;
        }
    }
    clean[y * W + x] = square[4];
}
