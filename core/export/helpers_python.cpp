#include "core/export/helpers.h"

namespace clwb::exporting {

const std::string_view pythonHelpers = R"code(
@@ GUARD_BYTES
# How far past the end of a buffer a write is noticed.
GUARD_BYTES = 16384
@@ round_up
def round_up(n, m):
    return (n + m - 1) // m * m
@@ ceil_div
def ceil_div(n, m):
    return (n + m - 1) // m
@@ c_cast
def c_cast(dtype, value):
    """Converts as C does. The result is an array, since NumPy's versions differ on how scalars promote."""
    return np.atleast_1d(value).astype(dtype)
@@ c_div
def c_div(a, b):
    """Integer division as in C, which rounds toward zero."""
    if np.any(b == 0):
        raise ZeroDivisionError("an expression divides by zero")
    return a // b + ((a % b != 0) & ((a < 0) != (b < 0)))
@@ c_mod
def c_mod(a, b):
    """The remainder as in C, which has the sign of a."""
    return a - c_div(a, b) * b
@@ c_min
def c_min(a, b):
    return np.where(b < a, b, a)
@@ c_max
def c_max(a, b):
    return np.where(b > a, b, a)
@@ c_round
def c_round(x):
    """Halves go away from zero, as in C."""
    return np.where(abs(x - np.trunc(x)) == 0.5, np.trunc(x) + np.sign(x), np.rint(x))
@@ c_index
def c_index(values, index):
    """NumPy would count a negative index from the end."""
    if np.any(index < 0):
        raise IndexError("an expression reads before the start of an array")
    return values[index]
@@ c_choose
def c_choose(dtype, i, condition, if_true, if_false):
    """C's ?:, which evaluates a branch only for the indices that take it."""
    taken = np.broadcast_to(condition, i.shape).astype(bool)
    values = np.empty(i.shape, dtype)
    for where, branch in (taken, if_true), (~taken, if_false):
        if where.any():
            values[where] = branch(i[where])
    return values
@@ size_of
def size_of(dtype, lanes=1):
    return np.dtype(dtype).itemsize * lanes
@@ align
def align(dtype, context, lanes=1):
    """The step, in elements, between the places where a sub-buffer may start."""
    alignment = max(1, *(device.mem_base_addr_align // 8 for device in context.devices))
    return alignment // math.gcd(alignment, size_of(dtype, lanes))
@@ find_device
def find_device(argument, usual):
    """The device whose "platform / device" contains the program's argument; without one, `usual` or else the first."""
    devices = [device for platform in cl.get_platforms() for device in platform.get_devices()]
    for device in devices:
        if (argument or usual) in f"{device.platform.name} / {device.name}":
            return device
    if argument or not devices:
        raise RuntimeError("there is no such OpenCL device")
    return devices[0]
@@ other_device
def other_device(first, name="", skip=0):
    """Another device of the same platform with `name` in its name, after `skip` of those; or else the same device."""
    others = [device for device in first.platform.get_devices() if device != first and name in device.name]
    return others[skip] if skip < len(others) else first
@@ context_of
def context_of(devices):
    return cl.Context(list(dict.fromkeys(devices)))
@@ context_of_type
def context_of_type(device, device_type):
    return cl.Context(dev_type=device_type, properties=[(cl.context_properties.PLATFORM, device.platform)])
@@ out_of_order
def out_of_order(device):
    """The queue property, if the device has it."""
    return device.queue_properties & cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
@@ build_program
def build_program(context, files, options="", source=""):
    text = source.encode() + b"".join(Path(file).read_bytes() + b"\n" for file in files)
    return cl.Program(context, text.decode(errors="replace")).build(options.split())
@@ call_reference
def call_reference(*arguments):
    """Compiles the C reference with cc, or $CC, and calls it."""
    with tempfile.TemporaryDirectory() as folder:
        library = os.path.join(folder, "reference.so")
        subprocess.run([*(os.environ.get("CC") or "cc").split(), "-O2", "-fwrapv", "-ffp-contract=off", "-shared", "-fPIC",
                        "-Wl,-Bsymbolic", "-o", library, "call_reference.c", "-lm"], check=True)
        ctypes.CDLL(library).call_reference(*(
            ctypes.c_void_p(value.ctypes.data) if isinstance(value, np.ndarray)
            else ctypes.c_double(value) if isinstance(value, float) else ctypes.c_int64(value) for value in arguments))
@@ values_of
def values_of(dtype, count, value_at):
    """`value_at` gets all the indices at once."""
    with np.errstate(all="ignore"):
        return np.broadcast_to(value_at(np.arange(count, dtype=np.int64)), count).astype(dtype)
@@ filled
def filled(dtype, count, value):
    return np.full(count, value, dtype)
@@ listed
def listed(dtype, values):
    return np.array(values, dtype)
@@ load_npy
def load_npy(dtype, count, name):
    return np.load(name).astype(dtype, casting="equiv").reshape(count)
@@ bits_of
def bits_of(values):
    return values.view(f"u{values.itemsize}")
@@ random_bits
def random_bits(seed, count):
    """The first outputs of SplitMix64."""
    bits = np.uint64(seed) + np.arange(1, count + 1, dtype=np.uint64) * np.uint64(0x9e3779b97f4a7c15)
    bits = (bits ^ (bits >> 30)) * np.uint64(0xbf58476d1ce4e5b9)
    bits = (bits ^ (bits >> 27)) * np.uint64(0x94d049bb133111eb)
    return bits ^ (bits >> 31)
@@ random_integers
def random_integers(dtype, count, low, high, seed):
    """From low to high, both included."""
    bits, span = random_bits(random_bits(seed, 1)[0], count), high - low + 1
    if span > 1 << 32:
        return np.array([low + (int(value) * span >> 64) for value in bits], dtype)
    return (low + ((bits >> 32) * span + ((bits & 0xffffffff) * span >> 32) >> 32).astype(dtype)).astype(dtype)
@@ random_reals
def random_reals(dtype, count, low, high, seed):
    """From low to just below high, even once rounded to dtype."""
    least = dtype(low) if float(dtype(low)) >= low else np.nextafter(dtype(low), dtype(np.inf))
    most = dtype(high) if float(dtype(high)) < high else np.nextafter(dtype(high), dtype(-np.inf))
    unit = (random_bits(random_bits(seed, 1)[0], count) >> 11).astype(np.float64) * 2.0**-53
    return np.clip(float(low) + unit * (float(high) - float(low)), float(least), float(most)).astype(dtype)
@@ poison_bits
def poison_bits(dtype):
    """What an output starts as, so that an element that is never written shows. Among floats it is a NaN."""
    size = np.dtype(dtype).itemsize
    nans = {2: 0x7eb5, 4: 0x7fcdb7a5, 8: 0x7ff8cdb7a5e3cdb7}
    return np.array([nans[size] if np.dtype(dtype).kind == "f" else 0xcdb7a5e3cdb7a5e3 >> (64 - 8 * size)], f"u{size}")
@@ poisoned
def poisoned(dtype, count):
    return poison_bits(dtype).repeat(count).view(dtype)
@@ keep_unexpected
def keep_unexpected(start, expected):
    """A short poison may be the very value that is expected. There, its inverse is used."""
    other = np.where(bits_of(start) == poison_bits(start.dtype), ~start, start + 1)
    start[:] = np.where(start == expected, other, start)
@@ both_poison
def both_poison(a, b):
    return (bits_of(a) == poison_bits(a.dtype)) & (bits_of(b) == poison_bits(b.dtype))
@@ inverted
def inverted(values):
    return (~bits_of(values)).view(values.dtype)
@@ same_bits
def same_bits(a, b):
    return np.array_equal(bits_of(a), bits_of(b))
@@ empty_like
def empty_like(values):
    """Memory that starts on a page, as USE_HOST_PTR likes it, with room for a guard."""
    memory = np.zeros(values.nbytes + GUARD_BYTES + 4096, np.uint8)
    return memory[-memory.ctypes.data % 4096:][:values.nbytes].view(values.dtype)
@@ assign
def assign(to, values):
    to[:] = values
    return to
@@ copy_of
def copy_of(values):
    return assign(empty_like(values), values)
@@ pinned_copy
def pinned_copy(queue, values):
    """A copy in memory that the driver allocated, which a device can reach while it computes."""
    buffer = cl.Buffer(queue.context, cl.mem_flags.ALLOC_HOST_PTR, values.nbytes + GUARD_BYTES)
    memory, _ = cl.enqueue_map_buffer(queue, buffer, cl.map_flags.READ | cl.map_flags.WRITE, 0, buffer.size, np.uint8)
    return assign(memory[:values.nbytes].view(values.dtype), values)
@@ part_of
def part_of(whole, first, count):
    if first + count > whole.size:
        raise IndexError("a region ends beyond its parent")
    return whole[first:first + count]
@@ padded
def padded(flat):
    """A 3-vector is stored with a fourth lane."""
    return copy_of(np.pad(flat.reshape(-1, 3), [(0, 0), (0, 1)]).ravel())
@@ unpadded
def unpadded(stored):
    return stored.reshape(-1, 4)[:, :3].ravel()
@@ set_field
def set_field(structs, size, offset, lanes, values):
    """A field has `lanes` values at byte `offset` of each struct of `size` bytes."""
    structs.reshape(-1, size)[:, offset:offset + lanes * values.itemsize] = values.reshape(-1, lanes).view(np.uint8)
@@ get_field
def get_field(dtype, structs, size, offset, lanes):
    return structs.reshape(-1, size)[:, offset:offset + size_of(dtype, lanes)].flatten().view(dtype)
@@ sub_buffer
def sub_buffer(parent, flags, origin, size):
    return parent.get_sub_region(origin, size, flags)
@@ after
def after(events):
    """A wait list, without the steps that have not run yet."""
    return [event for event in events if event is not None]
@@ wait_for
def wait_for(events):
    for event in events:
        event.wait()
@@ launch
def launch(queue, kernel, global_size, local_size=None, offset=None, waits=None):
    return cl.enqueue_nd_range_kernel(queue, kernel, global_size, local_size, offset, wait_for=waits)
@@ write_buffer
def write_buffer(queue, buffer, values, waits=None):
    return cl.enqueue_copy(queue, buffer, values, is_blocking=False, wait_for=waits)
@@ read_buffer
def read_buffer(queue, buffer, values, waits=None):
    return cl.enqueue_copy(queue, values, buffer, is_blocking=False, wait_for=waits)
@@ copy_buffer
def copy_buffer(queue, source, to, size, waits=None):
    return cl.enqueue_copy(queue, to, source, byte_count=size, wait_for=waits)
@@ write_image
def write_image(queue, image, values, waits=None):
    return cl.enqueue_copy(queue, image, values, origin=(0, 0), region=image.shape, is_blocking=False, wait_for=waits)
@@ read_image
def read_image(queue, image, values, waits=None):
    return cl.enqueue_copy(queue, values, image, origin=(0, 0), region=image.shape, is_blocking=False, wait_for=waits)
@@ while_mapped
def while_mapped(dtype, queue, buffer, flags, count, work, waits=None):
    """Calls `work` with the buffer's first `count` values mapped. The event is that of the unmap."""
    mapped, _ = cl.enqueue_map_buffer(queue, buffer, flags, 0, count, dtype, wait_for=waits)
    work(mapped)
    return mapped.base.release(queue)
@@ write_mapped
def write_mapped(queue, buffer, values, waits=None):
    return while_mapped(values.dtype, queue, buffer, cl.map_flags.WRITE_INVALIDATE_REGION, values.size,
                        lambda mapped: assign(mapped, values), waits)
@@ read_mapped
def read_mapped(queue, buffer, values, waits=None):
    done = while_mapped(values.dtype, queue, buffer, cl.map_flags.READ, values.size,
                        lambda mapped: assign(values, mapped), waits)
    done.wait()
    return done
@@ write_staged
def write_staged(queue, buffer, values, offset=0):
    """Through a second buffer, which works whatever the host's access is."""
    staging = cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
    offset_key = "dst_offset" if cl.VERSION >= (2022, 3) else "dest_offset"
    done = cl.enqueue_copy(queue, buffer, staging, byte_count=values.nbytes, **{offset_key: offset})
    done.wait()
    return done
@@ read_staged
def read_staged(queue, buffer, values, waits=None):
    """Through a second buffer, which works whatever the host's access is."""
    staging = cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, values.nbytes)
    done = read_buffer(queue, staging, values, [copy_buffer(queue, buffer, staging, values.nbytes, waits)])
    done.wait()
    return done
)code";

} // namespace clwb::exporting
