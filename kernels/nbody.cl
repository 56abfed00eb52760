// The pull of all bodies on each one. A body's position is in x, y and z,
// and its mass in w.
kernel void nbody(global const float4 *bodies,
                  float softening,
                  global float4 *acceleration)
{
    int me = get_global_id(0), count = get_global_size(0);
    float3 here = bodies[me].xyz;

    float3 pull = 0.0f;
    for (int i = 0; i < count; ++i) {
        float4 other = bodies[i];
        float3 way = other.xyz - here;
        // Softening keeps close pairs finite, and a body's pull on itself 0.
        float inverse = rsqrt(dot(way, way) + softening * softening);
        pull += way * (other.w * inverse * inverse * inverse);
    }
    acceleration[me] = (float4)(pull, 0.0f);
}
