// The kernel's float operations in the kernel's order: counts must be equal.
static int rounds_at(float cx, float cy, int limit)
{
    float x = 0.0f, y = 0.0f;
    int count = 0;
    while (count < limit && x * x + y * y <= 4.0f) {
        float next_x = x * x - y * y + cx;
        y = 2.0f * x * y + cy;
        x = next_x;
        ++count;
    }
    return count;
}

void reference(int *rounds, int W, int H, int limit,
               float centre_x, float centre_y, float pixel_size)
{
    for (int row = 0; row < H; ++row) {
        for (int column = 0; column < W; ++column) {
            float cx = centre_x + (column - W / 2) * pixel_size;
            float cy = centre_y - (row - H / 2) * pixel_size;
            rounds[row * W + column] = rounds_at(cx, cy, limit);
        }
    }
}
