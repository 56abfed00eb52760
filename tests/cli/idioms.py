"""Right OpenCL C of many forms, which the rewriter must keep right, whether it adds checks or records."""
from support import buffer

HELPERS = """
typedef struct { int id; float4 position; int tail[3]; } Particle;
typedef struct __attribute__((packed)) { char tag; int value; } Packed;
typedef struct { global int *data; } View;
typedef struct { union { int bits; float real; }; } Either;
constant int table[4] = {1, 2, 3, 4};
int second(global const int *p);
int second(global const int *p) { return p[1]; }
global int *advanced(global int *p, int by) { return by < 0 ? 0 : p + by; }
void fill(int *p, int count) { for (int j = 0; j < count; ++j) p[j] = j; }
int __attribute__((overloadable)) twice(int x) { return 2 * x; }
float __attribute__((overloadable)) twice(float x) { return 2 * x; }
void synchronize(void) { barrier(CLK_LOCAL_MEM_FENCE); }
Either either_of(int x) { if (x) return (Either){{1}}; else return (Either){{2}}; }
"""
SIGNATURE = ("global int *a, global int *c, global float *f, constant int *fixed, global Particle *particles, global Packed *packed, "
             "local int *shared, global int *nothing, int zero")
BUFFERS = [buffer("a", fill="i"), buffer("c", fill=0), buffer("f", "float", 256, fill="i"), buffer("fixed", fill=1),
           {"name": "particles", "struct": "Particle", "count": 64, "fill": 0}, {"name": "packed", "struct": "Packed", "count": 64, "fill": 0}]
ARGUMENTS = {"shared": {"local_bytes": 64}, "nothing": None, "zero": 0}
LOCAL_VARIABLES = "local int count; local float3 vectors[16]; local Particle some[16];"
WITH_MEMORY = [
    "global int *p = a - 1; c[i] = p[i + 1];",
    "for (global int *p = a; p < &a[64]; p += 16) c[i] += *p;",
    "global int *p = 0, *q = NULL; if (l) p = a; if (p) c[i] = *p; q = c; q[i] += 1;",
    "packed[i].value += packed[i].tag; c[i] = packed[i].value;",
    "Particle one = particles[i]; one.position.xy += 1; particles[i] = one;",
    "global float4 *v = (global float4 *)f + i / 2; if (i % 2) v->x = i; else v->s1 = i;",
    "float3 v; v.x = 1; v.yz = (float2)(i); f[i] = length(v);",
    "float cosine, sine = sincos(f[i], &cosine); f[i] = sine + cosine;",
    "int own[4]; fill(own, 4); c[i] = own[l % 4] + twice(i) + twice(1.5f);",
    "float own[4]; vstore4((float4)(i), 0, own); f[i] = own[3];",
    "int own[2]; struct { int *p; } holder = {own}; holder.p[0] = 1; c[i] = own[0];",
    "Either either; either.real = 1; c[i] = either.bits;",
    "const int width = 2, size = width * 2; int own[size] = {[2] = i * i}; c[i] = own[2] + sizeof(own[i + 9]);",
    "switch (l % 3) { case 1 + 1: c[i] = 1; break; default: c[i] = i / (l + 1); }",
    "c[i] = convert_uchar_sat(f[i] * 1e9f) + (int)(-0.5f * f[i]) + (uint)(f[i] * -0.001f) + mul24(-i, 8388607);",
    "float x = f[i]; if (x) c[i] = 1; while (x) x = 0;",
    "typedef enum { Off, On } State; State state = l ? On : Off; c[i] = either_of(state).bits;",
]
WITH_GROUPS = [
    "shared[l] = i; synchronize(); c[i] = shared[15 - l];",
    "if (l == 0) count = 0; synchronize(); atomic_inc(&count); synchronize(); c[i] = count;",
    "if (get_group_id(0) == 1) return; barrier(CLK_LOCAL_MEM_FENCE);",
    "if (a[i] >= 48) return; barrier(CLK_LOCAL_MEM_FENCE);",
    "for (int j = 0; j < a[i / 16]; ++j) { synchronize(); if (l > j) continue; c[i] += 1; }",
    "if (zero) synchronize(); else{ synchronize(); } if (l) c[i] = 1; else(c[i]) = 2; do(c[i]) += 1; while (zero);",
    "if (l < 4) { if (zero) return; c[i] = 1; } synchronize();",
    "vectors[l].x = 1; vectors[l].yz = 2; synchronize(); f[i] = length(vectors[15 - l]);",
    "some[l].id = i; synchronize(); particles[i] = some[15 - l];",
    "event_t e = async_work_group_strided_copy(shared, a, 16, 4, 0); wait_group_events(1, &e); c[i] = shared[l];",
    "int seen = c[0], before; do { before = seen; seen = atomic_cmpxchg(c, before, before + i); } while (seen != before);",
    "if (f[i / 16]) synchronize(); c[i] = 1;",
    "shared[l] = i; synchronize(); event_t e = async_work_group_strided_copy(c + i / 16, shared, 16, 4, 0); wait_group_events(1, &e);",
]


def choosing_kernel(statements, declarations="", helpers=HELPERS, signature=SIGNATURE):
    """A kernel whose last argument, `which`, chooses the one statement that runs, and the line of the first statement."""
    head = f"{helpers}kernel void k({signature}, int which) {{ int i = get_global_id(0), l = get_local_id(0); {declarations}\n"
    # Without the else, PoCL would compile a copy of the rest of the kernel for each way past a barrier.
    return head + "".join(f"if (which == {n}) {{ {text} }} else\n" for n, text in enumerate(statements)) + "{} }\n", head.count("\n") + 1
