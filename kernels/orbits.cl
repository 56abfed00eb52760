// One leapfrog step of particles that circle a star at the origin.
kernel void orbit(global float2 *position, global float2 *velocity, float dt)
{
    size_t i = get_global_id(0);
    float2 p = position[i] + 0.5f * dt * velocity[i];
    float r2 = dot(p, p);
    velocity[i] -= dt * p / (r2 * sqrt(r2));
    position[i] = p + 0.5f * dt * velocity[i];
}
