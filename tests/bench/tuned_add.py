"""The baseline of a sweep: the points of tuned_add.json, as a PyOpenCL script. usage: tuned_add.py KERNEL COUNT"""
import statistics
import sys
from pathlib import Path

import numpy as np
import pyopencl as cl


def main() -> int:
    count = int(sys.argv[2])
    devices = [device for platform in cl.get_platforms() for device in platform.get_devices()]
    context = cl.Context([min(devices, key=lambda device: not device.type & cl.device_type.GPU)])
    queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
    a, b = np.random.default_rng(1).random((2, count), dtype=np.float32)
    flags = cl.mem_flags
    inputs = [cl.Buffer(context, flags.READ_ONLY | flags.COPY_HOST_PTR, hostbuf=array) for array in (a, b)]
    output = cl.Buffer(context, flags.WRITE_ONLY, a.nbytes)
    expected, c = a + b, np.empty_like(a)
    for width in 1, 2, 4, 8:
        kernel = cl.Program(context, Path(sys.argv[1]).read_text(encoding="utf-8")).build([f"-DWIDTH={width}"]).tuned_add
        for local in 64, 128, 256, 512, 1024:
            launches = [kernel(queue, (count // width,), (local,), *inputs, output) for _ in range(7)]
            cl.enqueue_copy(queue, c, output)
            if not np.allclose(c, expected):
                return 1
            print(width, local, statistics.median(launch.profile.end - launch.profile.start for launch in launches))
    return 0


if __name__ == "__main__":
    sys.exit(main())
