// A float4 buffer is a flat array here: four floats for each body.
void reference(const float *bodies, float *acceleration, int N, float softening)
{
    for (int me = 0; me < N; ++me) {
        double pull[4] = {0};
        for (int i = 0; i < N; ++i) {
            double way[3], squared = (double)softening * softening;
            for (int axis = 0; axis < 3; ++axis) {
                way[axis] = bodies[4 * i + axis] - bodies[4 * me + axis];
                squared += way[axis] * way[axis];
            }
            double strength = bodies[4 * i + 3] / (squared * sqrt(squared));
            for (int axis = 0; axis < 3; ++axis)
                pull[axis] += way[axis] * strength;
        }
        for (int lane = 0; lane < 4; ++lane)
            acceleration[4 * me + lane] = pull[lane];
    }
}
