// What CLAMP_TO_EDGE does to a coordinate.
static int to_edge(int at, int size)
{
    return at < 0 ? 0 : at >= size ? size - 1 : at;
}

// An image is a flat array of its stored values, here four for each pixel.
void reference(const uchar *picture, float *blurred, int W, int H, int radius)
{
    int side = 2 * radius + 1;
    for (int i = 0; i < W * H * 4; ++i) {
        int channel = i % 4, x = i / 4 % W, y = i / 4 / W;
        int sum = 0;
        for (int dy = -radius; dy <= radius; ++dy) {
            for (int dx = -radius; dx <= radius; ++dx) {
                int pixel = to_edge(y + dy, H) * W + to_edge(x + dx, W);
                sum += picture[pixel * 4 + channel];
            }
        }
        blurred[i] = sum / (255.0 * side * side);
    }
}
