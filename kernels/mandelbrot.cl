// A fused multiply-add rounds once where the host rounds twice, and near the
// edge of the set that is enough to change a count.
#pragma OPENCL FP_CONTRACT OFF

// Counts the rounds of z = z * z + c until z leaves the circle of radius 2.
kernel void mandelbrot(float centre_x, float centre_y, float pixel_size,
                       int limit, global int *rounds)
{
    int column = get_global_id(0), width = get_global_size(0);
    int row = get_global_id(1), height = get_global_size(1);
    float cx = centre_x + (column - width / 2) * pixel_size;
    float cy = centre_y - (row - height / 2) * pixel_size;

    float x = 0.0f, y = 0.0f;
    int count = 0;
    while (count < limit && x * x + y * y <= 4.0f) {
        float next_x = x * x - y * y + cx;
        y = 2.0f * x * y + cy;
        x = next_x;
        ++count;
    }
    rounds[row * width + column] = count;
}
