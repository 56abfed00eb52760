"""The functions that an exported Python program calls. helpers.hpp has the same names, with the same meaning.

Export copies only the sections and the imports that a program uses. A section starts with a "helper:" line that names
what it defines, and may use only the sections above it. Export also removes the type hints of signatures and the type
comments of variables, so the aliases below may appear only in those two places.
"""
import ctypes
import math
import os
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt
import pyopencl as cl

Array: TypeAlias = npt.NDArray[Any]
DType: TypeAlias = npt.DTypeLike
Operand: TypeAlias = Any  # a value in a user's expression: a plain number, or an array with one number for each index
Waits: TypeAlias = list[cl.Event] | None

# Export writes these constants with the engine's values.
GUARD_ROOM: int
INTEGER_POISON: int
HALF_POISON: int
FLOAT_POISON: int
DOUBLE_POISON: int


# helper: run_and_exit
def run_and_exit(program: Callable[[str | None], int]) -> None:
    """Calls `program` in this file's folder with the command line's argument, and prints any error that it raises."""
    os.chdir(Path(__file__).resolve().parent)
    try:
        sys.exit(program(sys.argv[1] if len(sys.argv) > 1 else None))
    except Exception:
        traceback.print_exc()
        sys.exit(2)  # 1 is for a mismatch


# helper: round_up
def round_up(n: int, m: int) -> int:
    return (n + m - 1) // m * m


# helper: ceil_div
def ceil_div(n: int, m: int) -> int:
    return (n + m - 1) // m


# helper: c_cast
def c_cast(dtype: DType, value: Operand) -> Array:
    """Converts as C does. The result is an array, since NumPy's versions differ on how scalars promote."""
    return np.atleast_1d(value).astype(dtype)


# helper: c_div
def c_div(a: Operand, b: Operand) -> Operand:
    """Integer division as in C, which rounds toward zero."""
    if np.any(b == 0):
        raise ZeroDivisionError("an expression divides by zero")
    return a // b + ((a % b != 0) & ((a < 0) != (b < 0)))


# helper: c_mod
def c_mod(a: Operand, b: Operand) -> Operand:
    """The remainder as in C, which has the sign of a."""
    return a - c_div(a, b) * b


# helper: c_min
def c_min(a: Operand, b: Operand) -> Array:
    return np.where(b < a, b, a)


# helper: c_max
def c_max(a: Operand, b: Operand) -> Array:
    return np.where(b > a, b, a)


# helper: c_round
def c_round(x: Array) -> Array:
    """Halves go away from zero, as in C."""
    return np.where(abs(x - np.trunc(x)) == 0.5, np.trunc(x) + np.sign(x), np.rint(x))


# helper: c_index
def c_index(values: Array, index: Array) -> Operand:
    """NumPy would count a negative index from the end."""
    if np.any(index < 0):
        raise IndexError("an expression reads before the start of an array")
    return values[index]


# helper: c_choose
def c_choose(dtype: DType, i: Array, condition: Operand, if_true: Callable[[Array], Operand],
             if_false: Callable[[Array], Operand]) -> Array:
    """C's ?:, which evaluates a branch only for the indices that take it."""
    taken = np.broadcast_to(condition, i.shape).astype(bool)
    values = np.empty(i.shape, dtype)
    for where, branch in (taken, if_true), (~taken, if_false):
        if where.any():
            values[where] = branch(i[where])
    return values


# helper: size_of
def size_of(dtype: DType, lanes: int = 1) -> int:
    return int(np.dtype(dtype).itemsize) * lanes


# helper: align
def align(dtype: DType, context: cl.Context, lanes: int = 1) -> int:
    """The step, in elements, between the places where a sub-buffer may start."""
    alignment = max(1, *(device.mem_base_addr_align // 8 for device in context.devices))  # type: int
    return alignment // math.gcd(alignment, size_of(dtype, lanes))


# helper: find_device
def find_device(argument: str | None, usual: str) -> cl.Device:
    """Finds `argument` in "platform / device". Without an argument, finds `usual`, or else takes the first device."""
    devices = [device for platform in cl.get_platforms() for device in platform.get_devices()]
    for device in devices:
        if (argument or usual) in f"{device.platform.name} / {device.name}":
            return device
    if argument or not devices:
        raise RuntimeError("there is no such OpenCL device")
    return devices[0]


# helper: other_device
def other_device(first: cl.Device, name: str = "", skip: int = 0) -> cl.Device:
    """Another device of the platform with `name` in its name, skipping `skip` matches. Without one, gives `first`."""
    others = [device for device in first.platform.get_devices() if device != first and name in device.name]
    return others[skip] if skip < len(others) else first


# helper: context_of
def context_of(devices: list[cl.Device]) -> cl.Context:
    return cl.Context(list(dict.fromkeys(devices)))


# helper: context_of_type
def context_of_type(device: cl.Device, device_type: int) -> cl.Context:
    return cl.Context(dev_type=device_type, properties=[(cl.context_properties.PLATFORM, device.platform)])


# helper: out_of_order
def out_of_order(device: cl.Device) -> cl.command_queue_properties:
    """The property for an out-of-order queue, or 0 if the device has no such queues."""
    return device.queue_properties & cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE


# helper: build_program
def build_program(context: cl.Context, files: list[str], options: str = "", source: str = "") -> cl.Program:
    text = source.encode() + b"".join(Path(file).read_bytes() + b"\n" for file in files)
    return cl.Program(context, text.decode(errors="replace")).build(options.split())


# helper: call_reference
def call_reference(*arguments: Array | float | int) -> None:
    """Compiles the C reference with cc, or $CC, and calls it."""
    with tempfile.TemporaryDirectory() as folder:
        library = os.path.join(folder, "reference.so")
        subprocess.run([*(os.environ.get("CC") or "cc").split(), "-O2", "-fwrapv", "-ffp-contract=off", "-shared", "-fPIC",
                        "-Wl,-Bsymbolic", "-o", library, "call_reference.c", "-lm"], check=True)
        ctypes.CDLL(library).call_reference(*(
            ctypes.c_void_p(value.ctypes.data) if isinstance(value, np.ndarray)
            else ctypes.c_double(value) if isinstance(value, float) else ctypes.c_int64(value) for value in arguments))


# helper: values_of
def values_of(dtype: DType, count: int, value_at: Callable[[Array], Operand]) -> Array:
    """`value_at` gets all the indices at once."""
    with np.errstate(all="ignore"):
        return np.broadcast_to(value_at(np.arange(count, dtype=np.int64)), count).astype(dtype)


# helper: filled
def filled(dtype: DType, count: int, value: float) -> Array:
    return np.full(count, value, dtype)


# helper: listed
def listed(dtype: DType, values: Sequence[float]) -> Array:
    return np.array(values, dtype)


# helper: load_npy
def load_npy(dtype: DType, count: int, name: str) -> Array:
    stored = np.load(name)  # type: Array
    return stored.astype(dtype, casting="equiv").reshape(count)


# helper: bits_of
def bits_of(values: Array) -> Array:
    return values.view(f"u{values.itemsize}")


# helper: random_bits
def random_bits(seed: int, count: int) -> Array:
    """The first outputs of SplitMix64."""
    bits = np.uint64(seed) + np.arange(1, count + 1, dtype=np.uint64) * np.uint64(0x9e3779b97f4a7c15)  # type: Array
    bits = (bits ^ (bits >> 30)) * np.uint64(0xbf58476d1ce4e5b9)
    bits = (bits ^ (bits >> 27)) * np.uint64(0x94d049bb133111eb)
    return np.asarray(bits ^ (bits >> 31))


# helper: random_integers
def random_integers(dtype: DType, count: int, low: int, high: int, seed: int) -> Array:
    """From low to high, both included."""
    bits, span = random_bits(random_bits(seed, 1)[0], count), high - low + 1
    if span > 1 << 32:
        return np.array([low + (int(value) * span >> 64) for value in bits], dtype)
    return (low + ((bits >> 32) * span + ((bits & 0xffffffff) * span >> 32) >> 32).astype(dtype)).astype(dtype)


# helper: random_reals
def random_reals(dtype: type[np.floating[Any]], count: int, low: float, high: float, seed: int) -> Array:
    """From low to just below high, even after rounding to dtype."""
    least = dtype(low) if float(dtype(low)) >= low else np.nextafter(dtype(low), dtype(np.inf))
    most = dtype(high) if float(dtype(high)) < high else np.nextafter(dtype(high), dtype(-np.inf))
    unit = (random_bits(random_bits(seed, 1)[0], count) >> 11).astype(np.float64) * 2.0**-53
    return np.clip(float(low) + unit * (float(high) - float(low)), float(least), float(most)).astype(dtype)


# helper: poison_bits
def poison_bits(dtype: DType) -> Array:
    """Poison is the value that an output starts with, so that an unwritten element shows. For floats it is a NaN."""
    size = np.dtype(dtype).itemsize
    nans = {2: HALF_POISON, 4: FLOAT_POISON, 8: DOUBLE_POISON}
    return np.array([nans[size] if np.dtype(dtype).kind == "f" else INTEGER_POISON >> (64 - 8 * size)], f"u{size}")


# helper: poisoned
def poisoned(dtype: DType, count: int) -> Array:
    return poison_bits(dtype).repeat(count).view(dtype)


# helper: inverted
def inverted(values: Array) -> Array:
    return (~bits_of(values)).view(values.dtype)


# helper: same_bits
def same_bits(a: Array, b: Array) -> bool:
    return bool(np.array_equal(bits_of(a), bits_of(b)))


# helper: empty_like
def empty_like(values: Array) -> Array:
    """Page-aligned memory, as USE_HOST_PTR prefers, with room for a guard."""
    memory = np.zeros(values.nbytes + GUARD_ROOM + 4096, np.uint8)
    return memory[-memory.ctypes.data % 4096:][:values.nbytes].view(values.dtype)


# helper: assign
def assign(to: Array, values: Array) -> Array:
    to[:] = values
    return to


# helper: copy_of
def copy_of(values: Array) -> Array:
    return assign(empty_like(values), values)


# helper: pinned_copy
def pinned_copy(queue: cl.CommandQueue, values: Array) -> Array:
    """A copy in memory that the driver allocated, which a device can reach while it computes."""
    buffer = cl.Buffer(queue.context, cl.mem_flags.ALLOC_HOST_PTR, values.nbytes + GUARD_ROOM)
    memory, _ = cl.enqueue_map_buffer(queue, buffer, cl.map_flags.READ | cl.map_flags.WRITE, 0, buffer.size, np.uint8)
    return assign(memory[:values.nbytes].view(values.dtype), values)


# helper: part_of
def part_of(whole: Array, first: int, count: int) -> Array:
    if first + count > whole.size:
        raise IndexError("a region ends beyond its parent")
    return whole[first:first + count]


# helper: padded
def padded(flat: Array) -> Array:
    """A 3-vector is stored with a fourth lane."""
    return copy_of(np.pad(flat.reshape(-1, 3), [(0, 0), (0, 1)]).ravel())


# helper: unpadded
def unpadded(stored: Array) -> Array:
    return stored.reshape(-1, 4)[:, :3].ravel()


# helper: set_field
def set_field(structs: Array, size: int, offset: int, lanes: int, values: Array) -> None:
    """A field has `lanes` values at byte `offset` of each struct of `size` bytes."""
    structs.reshape(-1, size)[:, offset:offset + lanes * values.itemsize] = values.reshape(-1, lanes).view(np.uint8)


# helper: get_field
def get_field(dtype: DType, structs: Array, size: int, offset: int, lanes: int) -> Array:
    return structs.reshape(-1, size)[:, offset:offset + size_of(dtype, lanes)].flatten().view(dtype)


# helper: sub_buffer
def sub_buffer(parent: cl.Buffer, flags: int, origin: int, size: int) -> cl.Buffer:
    return parent.get_sub_region(origin, size, flags)


# helper: after
def after(events: list[cl.Event | None]) -> list[cl.Event]:
    """A wait list, without the steps that have not run yet."""
    return [event for event in events if event is not None]


# helper: wait_for
def wait_for(events: list[cl.Event]) -> None:
    for event in events:
        event.wait()


# helper: launch
def launch(queue: cl.CommandQueue, kernel: cl.Kernel, global_size: Sequence[int],
           local_size: Sequence[int] | None = None, offset: Sequence[int] | None = None, waits: Waits = None) -> cl.Event:
    return cl.enqueue_nd_range_kernel(queue, kernel, global_size, local_size, offset, wait_for=waits)


# helper: write_buffer
def write_buffer(queue: cl.CommandQueue, buffer: cl.Buffer, values: Array, waits: Waits = None) -> cl.Event:
    return cl.enqueue_copy(queue, buffer, values, is_blocking=False, wait_for=waits)


# helper: read_buffer
def read_buffer(queue: cl.CommandQueue, buffer: cl.Buffer, values: Array, waits: Waits = None) -> cl.Event:
    return cl.enqueue_copy(queue, values, buffer, is_blocking=False, wait_for=waits)


# helper: copy_buffer
def copy_buffer(queue: cl.CommandQueue, source: cl.Buffer, to: cl.Buffer, size: int, waits: Waits = None) -> cl.Event:
    return cl.enqueue_copy(queue, to, source, byte_count=size, wait_for=waits)


# helper: sides_of
def sides_of(image: cl.Image) -> tuple[int, int, int]:
    """The sizes of an image that has a height, with the layers of an array as its last side."""
    if image.type == cl.mem_object_type.IMAGE2D_ARRAY:
        return image.width, image.height, image.array_size
    return image.width, image.height, max(1, image.depth)


# helper: write_image
def write_image(queue: cl.CommandQueue, image: cl.Image, values: Array, waits: Waits = None) -> cl.Event:
    return cl.enqueue_copy(queue, image, values, origin=(0, 0), region=sides_of(image), is_blocking=False, wait_for=waits)


# helper: read_image
def read_image(queue: cl.CommandQueue, image: cl.Image, values: Array, waits: Waits = None) -> cl.Event:
    return cl.enqueue_copy(queue, values, image, origin=(0, 0), region=sides_of(image), is_blocking=False, wait_for=waits)


# helper: while_mapped
def while_mapped(dtype: DType, queue: cl.CommandQueue, buffer: cl.Buffer, flags: int, count: int,
                 work: Callable[[Array], object], waits: Waits = None) -> cl.Event:
    """Calls `work` with the buffer's first `count` values mapped. Returns the event of the unmap."""
    mapped, _ = cl.enqueue_map_buffer(queue, buffer, flags, 0, count, dtype, wait_for=waits)
    work(mapped)
    return mapped.base.release(queue)


# helper: write_mapped
def write_mapped(queue: cl.CommandQueue, buffer: cl.Buffer, values: Array, waits: Waits = None) -> cl.Event:
    return while_mapped(values.dtype, queue, buffer, cl.map_flags.WRITE_INVALIDATE_REGION, values.size,
                        lambda mapped: assign(mapped, values), waits)


# helper: read_mapped
def read_mapped(queue: cl.CommandQueue, buffer: cl.Buffer, values: Array, waits: Waits = None) -> cl.Event:
    done = while_mapped(values.dtype, queue, buffer, cl.map_flags.READ, values.size,
                        lambda mapped: assign(values, mapped), waits)
    done.wait()
    return done


# helper: write_mapped_in_place
def write_mapped_in_place(queue: cl.CommandQueue, buffer: cl.Buffer, values: Array, waits: Waits = None) -> cl.Event:
    """For USE_HOST_PTR. Mapping may put the device's old contents into the host's array, so the array is saved first."""
    wait_for(waits or [])
    queue.finish()
    return write_mapped(queue, buffer, values.copy())


# helper: write_staged
def write_staged(queue: cl.CommandQueue, buffer: cl.Buffer, values: Array, offset: int = 0) -> cl.Event:
    """Copies through a second buffer, which works even if the buffer's flags deny the host access."""
    staging = cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
    offset_key = "dst_offset" if cl.VERSION >= (2022, 3) else "dest_offset"
    done = cl.enqueue_copy(queue, buffer, staging, byte_count=values.nbytes, **{offset_key: offset})
    done.wait()
    return done


# helper: read_staged
def read_staged(queue: cl.CommandQueue, buffer: cl.Buffer, values: Array, waits: Waits = None) -> cl.Event:
    """Copies through a second buffer, which works even if the buffer's flags deny the host access."""
    staging = cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, values.nbytes)
    done = read_buffer(queue, staging, values, [copy_buffer(queue, buffer, staging, values.nbytes, waits)])
    done.wait()
    return done


# helper: allocate_svm
def allocate_svm(queue: cl.CommandQueue, flags: int, size: int) -> cl.SVM:
    """Shared virtual memory. Its `mem` is an array of its bytes."""
    if queue.device.version < "OpenCL 2" or not queue.device.svm_capabilities:
        raise RuntimeError("the device has no shared virtual memory")
    allocation = cl.SVMAllocation(queue.context, size, 0, flags)
    memory = (ctypes.c_uint8 * size).from_address(allocation.svm_ptr)  # type: Any
    memory.owner = allocation
    return cl.SVM(np.frombuffer(memory, np.uint8))


# helper: part_of_svm
def part_of_svm(whole: cl.SVM, origin: int, size: int | None = None) -> cl.SVM:
    return cl.SVM(whole.mem[origin:][:size])


# helper: copy_svm
def copy_svm(queue: cl.CommandQueue, source: cl.SVM, to: cl.SVM, size: int, waits: Waits = None) -> cl.Event:
    return cl.enqueue_copy(queue, part_of_svm(to, 0, size), part_of_svm(source, 0, size), is_blocking=False, wait_for=waits)


# helper: write_svm
def write_svm(queue: cl.CommandQueue, svm: cl.SVM, values: Array, waits: Waits = None) -> cl.Event:
    return copy_svm(queue, cl.SVM(values.view(np.uint8)), svm, values.nbytes, waits)


# helper: read_svm
def read_svm(queue: cl.CommandQueue, svm: cl.SVM, values: Array, waits: Waits = None) -> cl.Event:
    return copy_svm(queue, svm, cl.SVM(values.view(np.uint8)), values.nbytes, waits)


# helper: while_svm_mapped
def while_svm_mapped(dtype: DType, queue: cl.CommandQueue, svm: cl.SVM, flags: int, count: int,
                     work: Callable[[Array], object], waits: Waits = None) -> cl.Event:
    """Calls `work` with the first `count` values of coarse-grained SVM mapped. Returns the event of the unmap."""
    part = part_of_svm(svm, 0, size_of(dtype, count))
    mapping = part.map(queue, flags=flags, wait_for=waits)
    work(part.mem.view(dtype))
    return mapping.release(queue)


# helper: with_fine_svm
def with_fine_svm(dtype: DType, queue: cl.CommandQueue, svm: cl.SVM, _flags: int, count: int,
                  work: Callable[[Array], object], waits: Waits = None) -> cl.Event:
    """Fine-grained SVM needs no map: the host only waits for the earlier commands."""
    ready = cl.enqueue_marker(queue, waits)
    ready.wait()
    work(svm.mem[:size_of(dtype, count)].view(dtype))
    return ready


# helper: write_svm_mapped
def write_svm_mapped(queue: cl.CommandQueue, svm: cl.SVM, values: Array, waits: Waits = None) -> cl.Event:
    return while_svm_mapped(values.dtype, queue, svm, cl.map_flags.WRITE_INVALIDATE_REGION, values.size,
                            lambda shared: assign(shared, values), waits)


# helper: read_svm_mapped
def read_svm_mapped(queue: cl.CommandQueue, svm: cl.SVM, values: Array, waits: Waits = None) -> cl.Event:
    return while_svm_mapped(values.dtype, queue, svm, cl.map_flags.READ, values.size,
                            lambda shared: assign(values, shared), waits)


# helper: write_svm_directly
def write_svm_directly(queue: cl.CommandQueue, svm: cl.SVM, values: Array, waits: Waits = None) -> cl.Event:
    return with_fine_svm(values.dtype, queue, svm, cl.map_flags.WRITE_INVALIDATE_REGION, values.size,
                         lambda shared: assign(shared, values), waits)


# helper: read_svm_directly
def read_svm_directly(queue: cl.CommandQueue, svm: cl.SVM, values: Array, waits: Waits = None) -> cl.Event:
    return with_fine_svm(values.dtype, queue, svm, cl.map_flags.READ, values.size,
                         lambda shared: assign(values, shared), waits)
