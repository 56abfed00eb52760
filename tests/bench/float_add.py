"""The baseline of a whole run: what float_add.json does, as a PyOpenCL script. usage: float_add.py KERNEL COUNT"""
import sys
from pathlib import Path

import numpy as np
import pyopencl as cl


def main() -> int:
    count = int(sys.argv[2])
    devices = [device for platform in cl.get_platforms() for device in platform.get_devices()]
    context = cl.Context([min(devices, key=lambda device: not device.type & cl.device_type.GPU)])
    queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
    program = cl.Program(context, Path(sys.argv[1]).read_text(encoding="utf-8")).build()
    a, b = np.random.default_rng(1).random((2, count), dtype=np.float32)
    flags = cl.mem_flags
    inputs = [cl.Buffer(context, flags.READ_ONLY | flags.COPY_HOST_PTR, hostbuf=array) for array in (a, b)]
    output = cl.Buffer(context, flags.WRITE_ONLY, a.nbytes)
    launch = program.float_add(queue, (count,), None, *inputs, output)
    c = np.empty_like(a)
    cl.enqueue_copy(queue, c, output)
    print(launch.profile.end - launch.profile.start)
    return 0 if np.allclose(c, a + b) else 1


if __name__ == "__main__":
    sys.exit(main())
