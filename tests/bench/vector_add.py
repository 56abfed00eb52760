"""The baseline of a run: what kernels/vector_add.json does, as a PyOpenCL script."""
import sys
from pathlib import Path

import numpy as np
import pyopencl as cl

COUNT = 2048


def main() -> int:
    devices = [device for platform in cl.get_platforms() for device in platform.get_devices()]
    context = cl.Context([min(devices, key=lambda device: not device.type & cl.device_type.GPU)])
    queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
    program = cl.Program(context, Path(sys.argv[1]).read_text(encoding="utf-8")).build()
    a, b = np.random.default_rng(1).integers(0, 65535, (2, COUNT), dtype=np.int32)
    flags = cl.mem_flags
    a_buffer = cl.Buffer(context, flags.READ_ONLY | flags.COPY_HOST_PTR, hostbuf=a)
    b_buffer = cl.Buffer(context, flags.READ_ONLY, b.nbytes)
    c_buffer = cl.Buffer(context, flags.WRITE_ONLY, b.nbytes)
    cl.enqueue_copy(queue, b_buffer, b)
    launch = program.vector_add(queue, (COUNT,), None, a_buffer, b_buffer, c_buffer)
    c, _ = cl.enqueue_map_buffer(queue, c_buffer, cl.map_flags.READ, 0, (COUNT,), np.int32)
    print(launch.profile.end - launch.profile.start)
    return 0 if np.array_equal(c, a + b) else 1


if __name__ == "__main__":
    sys.exit(main())
