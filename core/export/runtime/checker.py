"""The part of an exported Python program that checks the results. Its sections work as those of helpers.py do."""
import numpy as np
import pyopencl as cl

from helpers import GUARD_BYTES, Array, assign, bits_of, poison_bits, random_bits, read_staged, write_staged


# helper: Guards
class Guards:
    """Makes buffers with a pattern after their end, and finds the writes that a kernel should not have made."""

    def __init__(self, queue: cl.CommandQueue) -> None:
        self.queue = queue
        self.watched = []  # type: list[tuple[str, cl.Buffer, Array, list[slice]]]

    def buffer(self, name: str, flags: int, host: Array, writable: list[tuple[int, int]] | None = None) -> cl.Buffer:
        """`writable` lists the regions that may change, as (first value, count). The default is all of `host`."""
        guard = (0x3c + random_bits(len(self.watched), GUARD_BYTES) % 4).astype(np.uint8)
        before = np.concatenate([host.view(np.uint8), guard])
        if flags & cl.mem_flags.USE_HOST_PTR:  # such an array was made with room for the guard
            whole = assign(np.lib.stride_tricks.as_strided(host.view(np.uint8), before.shape), before)
        else:
            whole = before if flags & cl.mem_flags.COPY_HOST_PTR else None
        made = cl.Buffer(self.queue.context, flags, before.size, whole)
        if whole is None and GUARD_BYTES > 0:
            write_staged(self.queue, made, guard, host.nbytes)
        regions = [(0, host.size)] if writable is None else writable
        self.watched.append((name, made, before, [slice(first * host.itemsize, (first + count) * host.itemsize)
                                                  for first, count in regions]))
        return made

    def intact(self) -> bool:
        all_intact = True
        for name, buffer, before, writable in self.watched:
            now = np.empty_like(before)
            read_staged(self.queue, buffer, now)
            for region in writable:
                now[region] = before[region]
            if not np.array_equal(now, before):
                print(f"{name}: written past its end, or outside what the kernel may write")
                all_intact = False
        return all_intact


# helper: show
def show(name: str, values: Array) -> None:
    print(f"{name}: not compared; starts with", *values[:8])


# helper: Tolerance
class Tolerance:
    """A float passes within abs + rel * |expected|, or within ulp units in the last place."""

    def __init__(self, abs: float | None = None, rel: float | None = None, ulp: int | None = None) -> None:
        self.abs, self.rel, self.ulp = abs, rel, ulp

    def bounds(self, want: Array) -> tuple[float, float]:
        """Without ulp, rel defaults by type, and abs to rel times the median magnitude in a sample of `want`."""
        if self.ulp is not None:
            return self.abs or 0, self.rel or 0
        samples = min(want.size, 1024)
        jitter = (random_bits(0, samples) % (want.size // samples)).astype(np.int64)
        sizes = np.abs(want[np.arange(samples) * want.size // samples + jitter])
        sizes = np.sort(sizes[np.isfinite(sizes) & (sizes > 0)])
        rel = {2: 2e-3, 4: 1e-5, 8: 1e-12}[want.itemsize] if self.rel is None else self.rel
        median = float(sizes[(sizes.size - 1) // 2]) if sizes.size else 0
        return rel * median if self.abs is None else self.abs, rel

    def allows(self, got: Array, want: Array) -> Array:
        if got.dtype.kind != "f":
            return np.asarray(got == want)
        with np.errstate(all="ignore"):
            absolute, relative = self.bounds(want)
            g, w = got.astype(np.float64), want.astype(np.float64)
            close = np.abs(g - w) <= absolute + relative * np.abs(w)
            if self.ulp is not None:
                a, b = bits_of(np.abs(got)).astype(np.uint64), bits_of(np.abs(want)).astype(np.uint64)
                close |= np.where((g < 0) != (w < 0), a + b, np.maximum(a, b) - np.minimum(a, b)) <= self.ulp
            alike = (g == w) | (np.isnan(g) & np.isnan(w) & (bits_of(got) != poison_bits(got.dtype)))
            return np.where(np.isfinite(g) & np.isfinite(w), close, alike)


# helper: left_alone
def left_alone(want: Array, again: Array, check: "Check") -> Array:
    """Marks what the reference did not write. `want` is its result on poison, and `again` on the inverted poison."""
    untouched = (bits_of(want) == poison_bits(want.dtype)) & (bits_of(again) == ~poison_bits(want.dtype))  # type: Array
    check.sound &= bool(np.all(untouched | (bits_of(want) == bits_of(again))))  # false if the reference read poison
    return untouched


# helper: Check
class Check:
    def __init__(self) -> None:
        self.compared, self.mismatches, self.sound = 0, 0, True

    def compare(self, name: str, got: Array, want: Array, tolerance: Tolerance = Tolerance(),
                skipped: Array | None = None) -> None:
        if got.size != want.size:
            raise ValueError(f"{name} and its expected values differ in length")
        judged = np.ones(got.size, bool) if skipped is None else ~skipped
        count, wrong = int(judged.sum()), np.flatnonzero(judged & ~tolerance.allows(got, want))
        for i in wrong[:5]:
            value = "unwritten" if bits_of(got)[i] == poison_bits(got.dtype)[0] else got[i]
            print(f"{name}[{i}] is {value}, expected {want[i]}")
        print(f"{name}: {count - wrong.size} of {count} match")
        self.compared += count
        self.mismatches += wrong.size

    def verdict(self, intact: bool = True) -> int:
        """Prints the verdict, and gives the exit code."""
        if self.mismatches > 0 or not intact:
            print("Failed")
            return 1
        if not self.sound:
            print("Unverified: the reference writes nothing, or reads a buffer that has no fill")
        else:
            print("Passed" if self.compared > 0 else "Unverified: nothing was compared")
        return 0
