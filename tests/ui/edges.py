"""An application for the Capture page. It finds the edges in a few pictures, on two queues in turn."""
import argparse
import contextlib
import os
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pyopencl as cl

SOURCE = """
#define X get_global_id(0)
#define Y get_global_id(1)
#define SIDE get_global_size(0)
#define AT(dx, dy) in[(Y + SIDE + (dy)) % SIDE * SIDE + (X + SIDE + (dx)) % SIDE]

kernel void blur(global const float* in, global float* out) {
    float sum = 0;
    for (int dy = -1; dy <= 1; ++dy)
        for (int dx = -1; dx <= 1; ++dx)
            sum += AT(dx, dy);
    out[Y * SIDE + X] = sum / 9;
}

kernel void gradient(global const float* in, global float* out) {
    out[Y * SIDE + X] = fabs(AT(1, 0) - AT(-1, 0)) + fabs(AT(0, 1) - AT(0, -1));
}

kernel void threshold(global const float* in, global float* out) {
    out[Y * SIDE + X] = AT(0, 0) > 0.25f;
}
"""

parser = argparse.ArgumentParser()
parser.add_argument("--side", type=int, default=64)
parser.add_argument("--pictures", type=int, default=2)
parser.add_argument("--mistakes", action="store_true", help="also make a build and a call that fail")
parser.add_argument("--stubborn", action="store_true", help="ignore SIGTERM, and start a child")
parser.add_argument("--wait-for", type=Path, help="end only once this file exists")
options = parser.parse_args()

context = cl.create_some_context(interactive=False)
queues = [cl.CommandQueue(context), cl.CommandQueue(context)]
program = cl.Program(context, SOURCE).build(cache_dir=False)
kernels = [program.blur, program.gradient, program.threshold]
picture = np.random.default_rng(1).random((options.side, options.side), np.float32)
edges = np.empty_like(picture)
buffers = [cl.Buffer(context, cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR, hostbuf=picture) for _ in range(2)]
for number in range(options.pictures):
    queue = queues[number % 2]
    cl.enqueue_copy(queue, buffers[0], picture)
    for step, kernel in enumerate(kernels):
        kernel(queue, picture.shape, (16, 16), buffers[step % 2], buffers[1 - step % 2])
    cl.enqueue_copy(queue, edges, buffers[1])
    queue.finish()
    print(f"picture {number}: {int(edges.sum())} edge pixels", flush=True)

if options.mistakes:
    with contextlib.suppress(cl.Error):
        cl.Program(context, "kernel void broken() { undeclared = 1; }").build(cache_dir=False)
    with contextlib.suppress(cl.Error):
        kernels[0](queues[0], picture.shape, (7, 7), *buffers)
if options.stubborn:
    signal.signal(signal.SIGTERM, lambda *_: print("not ending", flush=True))
    print(f"processes {os.getppid()} {os.getpid()} {subprocess.Popen(['sleep', '300']).pid}.", flush=True)
while options.wait_for and not options.wait_for.exists():
    time.sleep(0.02)
