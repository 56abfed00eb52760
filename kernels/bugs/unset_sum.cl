// Adds up each row of a matrix.
kernel void row_sums(global const int *matrix, global int *sums, int COLUMNS)
{
    int row = get_global_id(0);
    int sum;
    for (int column = 0; column < COLUMNS; ++column)
        sum += matrix[row * COLUMNS + column];
    sums[row] = sum;
}
