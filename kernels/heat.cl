// One time step of heat spreading through a plate whose edge keeps its
// temperature. The result goes to a second buffer, because the neighbours
// still need this cell's old value.
kernel void heat(global const float *plate,
                 global float *next,
                 float rate)
{
    int x = get_global_id(0), width = get_global_size(0);
    int y = get_global_id(1), height = get_global_size(1);
    int i = y * width + x;

    float change = 0.0f;
    if (x > 0 && x < width - 1 && y > 0 && y < height - 1)
        change = plate[i - 1] + plate[i + 1]
               + plate[i - width] + plate[i + width] - 4.0f * plate[i];
    next[i] = plate[i] + rate * change;
}
