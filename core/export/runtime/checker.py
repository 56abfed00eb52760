"""The part of an exported Python program that checks the results. Its sections work as those of helpers.py do."""
from collections.abc import Callable

import numpy as np
import pyopencl as cl

from helpers import Array, DType, assign, bits_of, poison_bits, random_bits, read_staged, read_svm, write_staged, write_svm

# Export writes these constants with the engine's values.
MOST_PATTERNS: int
ENOUGH_UNEXPLAINED: int
LARGEST_EXACT_CODE: int
JUMP_PERCENT: int


# helper: distance_between
def distance_between(a: Array, b: Array) -> Array:
    """Exact for integers of any size and sign, until the result is rounded to a double."""
    return bits_of(np.maximum(a, b) - np.minimum(a, b)).astype(np.float64)


# helper: keep_unexpected
def keep_unexpected(start: Array, expected: Array, abs: float = 0) -> int:
    """Changes a narrow integer's poison where it is within `abs` of the expected value. Returns how many it changed."""
    too_close = distance_between(start, expected) <= abs
    start[too_close] = np.where(bits_of(start) == poison_bits(start.dtype), ~start, start + 1)[too_close]
    return int(too_close.sum())


# helper: until_unchanged
def until_unchanged(change: Callable[[], int]) -> None:
    """Repeats `change` while it changes anything, but no more often than a byte has values."""
    for _ in range(1 << 8):
        if change() == 0:
            return


# helper: both_unwritten
def both_unwritten(got: Array, want: Array, start: Array | None = None) -> Array:
    """Marks what neither this run nor the one that saved `want` wrote. `start` is what a trial used as poison."""
    poison = poison_bits(got.dtype)
    was_inverted = got.dtype.kind != "f" and got.itemsize < 4  # since the poison itself is expected
    unwritten = bits_of(got) == (~poison if was_inverted else poison)
    if start is not None:
        unwritten |= bits_of(got) == bits_of(start)
    return np.asarray((bits_of(want) == poison) & unwritten)


# helper: left_alone
def left_alone(want: Array, again: Array) -> Array:
    """Marks what the reference did not compute. `want` is its result on poison, and `again` on the inverted poison."""
    return np.asarray((bits_of(want) == poison_bits(want.dtype)) & (bits_of(again) != poison_bits(want.dtype)))


# helper: ignores_poison
def ignores_poison(want: Array, again: Array) -> bool:
    """Whether each value is the same in the reference's two runs, or untouched in both."""
    first, second, poison = bits_of(want), bits_of(again), poison_bits(want.dtype)
    return bool(np.all((first == second) | ((first == poison) & (second == ~poison))))


# helper: has_no_nan
def has_no_nan(values: Array) -> bool:
    return not np.isnan(values).any()


# helper: typical_size
def typical_size(values: Array) -> float:
    """The median magnitude in a sample of the values, without zeros and infinities."""
    samples = min(values.size, 1024)
    jitter = (random_bits(0, samples) % (values.size // samples)).astype(np.int64)
    sizes = np.abs(values[np.arange(samples) * values.size // samples + jitter])
    sizes = np.sort(sizes[np.isfinite(sizes) & (sizes > 0)])
    return float(sizes[(sizes.size - 1) // 2]) if sizes.size else 0


# helper: Tolerance
class Tolerance:
    """An integer passes within abs. A float passes within abs + rel * |expected|, or ulp units in the last place."""

    def __init__(self, abs: float = 0, rel: float = 0, ulp: int = 0) -> None:
        self.abs, self.rel, self.ulp = abs, rel, ulp

    def allows(self, got: Array, want: Array) -> Array:
        is_poison = bits_of(got) == poison_bits(got.dtype)
        if got.dtype.kind != "f":
            is_unwritten = is_poison & (got.itemsize >= 4)
            return np.asarray((got == want) | ((distance_between(got, want) <= self.abs) & ~is_unwritten))
        with np.errstate(all="ignore"):
            g, w = got.astype(np.float64), want.astype(np.float64)
            close = np.abs(g - w) <= self.abs + self.rel * np.abs(w)
            if self.ulp > 0:
                a, b = bits_of(np.abs(got)).astype(np.uint64), bits_of(np.abs(want)).astype(np.uint64)
                close |= np.where((g < 0) != (w < 0), a + b, np.maximum(a, b) - np.minimum(a, b)) <= self.ulp
            alike = (g == w) | (np.isnan(g) & np.isnan(w) & ~is_poison)
            return np.where(np.isfinite(g) & np.isfinite(w), close, alike)


# helper: Check
class Check:
    """Collects what one run of the steps shows."""

    def __init__(self) -> None:
        self.compared, self.mismatches, self.unexplained = 0, 0, 0
        self.reference_ignores_poison = True
        self.text, self.faults, self.why_unverified = "", "", ""

    def compare(self, name: str, got: Array, want: Array, tolerance: Tolerance = Tolerance(),
                skipped: Array | None = None) -> int:
        """Returns how many values were compared."""
        if got.size != want.size:
            raise ValueError(f"{name} and its expected values differ in length")
        judged = np.ones(got.size, bool) if skipped is None else ~skipped
        count, wrong = int(judged.sum()), np.flatnonzero(judged & ~tolerance.allows(got, want))
        for i in wrong[:5]:
            value = "unwritten" if bits_of(got)[i] == poison_bits(got.dtype)[0] else got[i]
            self.text += f"{name}[{i}] is {value}, expected {want[i]}\n"
        self.text += f"{name}: {count - wrong.size} of {count} match\n"
        self.compared += count
        self.mismatches += wrong.size
        return count

    def require(self, condition: bool, why_not: str) -> None:
        """Unless the condition holds, values that match prove nothing."""
        if not condition and not self.why_unverified:
            self.why_unverified = why_not

    def failed(self) -> bool:
        return self.mismatches > 0 or self.unexplained > 0 or self.faults != ""

    def verdict(self) -> int:
        """Prints the verdict, and gives the exit code."""
        self.require(self.reference_ignores_poison, "the reference reads a buffer that has no fill")
        self.require(self.compared > 0, "nothing was compared")
        print(self.text + self.faults, end="")
        print("Failed" if self.failed() else f"Unverified: {self.why_unverified}" if self.why_unverified else "Passed")
        return 1 if self.failed() else 0


# helper: show
def show(check: Check, name: str, values: Array) -> None:
    check.text += f"{name}: not compared; starts with " + " ".join(map(str, values[:8])) + "\n"


# helper: guard_within
def guard_within(context: cl.Context, limit: int, buffer_bytes: int, guard_bytes: int) -> int:
    """Shortens a guard, so that with its buffer it stays within this limit of every device."""
    return max(0, min(guard_bytes, *(int(device.get_info(limit)) - buffer_bytes for device in context.devices)))


# helper: guard_values
def guard_values(dtype: DType, count: int, seed: int) -> Array:
    """Numbers of both signs and of middling size, so that nearly any arithmetic on them changes some."""
    bits, choices = random_bits(seed, count), {1: 100, 2: 900}.get(np.dtype(dtype).itemsize, 30000)
    whole = (20 + bits % choices).astype(np.int64) * np.where(bits >> 63, -1, 1)  # type: Array
    return (whole + 0.5 if np.dtype(dtype).kind == "f" else whole).astype(dtype)


# helper: Guards
class Guards:
    """Makes buffers with a pattern after their end, and finds the writes that a kernel should not have made."""

    def __init__(self, queue: cl.CommandQueue) -> None:
        self.queue = queue
        self.watched = []  # type: list[tuple[str, Callable[[Array], object], int, Array, list[slice]]]

    def buffer(self, name: str, flags: int, host: Array, guard_bytes: int,
               writable: list[tuple[int, int]] | None = None) -> cl.Buffer:
        """`writable` lists the regions that may change, as (first value, count). The default is all of `host`."""
        before = self.with_guard(host, guard_bytes)
        whole: Array | None
        if flags & cl.mem_flags.USE_HOST_PTR:  # such an array was made with room for the guard
            whole = assign(np.lib.stride_tricks.as_strided(host.view(np.uint8), before.shape), before)
        else:
            whole = before if flags & cl.mem_flags.COPY_HOST_PTR else None
        made = cl.Buffer(self.queue.context, flags, before.size, whole)
        if whole is None and before.size > host.nbytes:
            write_staged(self.queue, made, before[host.nbytes:], host.nbytes)
        self.watch(name, host, before, writable, lambda to: read_staged(self.queue, made, to))
        return made

    def with_guard(self, host: Array, guard_bytes: int) -> Array:
        """The bytes of `host`, and then those of a guard."""
        guard_bytes = guard_within(self.queue.context, cl.device_info.MAX_MEM_ALLOC_SIZE, host.nbytes, guard_bytes)
        guard = guard_values(host.dtype, guard_bytes // host.itemsize, len(self.watched))
        return np.concatenate([host.view(np.uint8), guard.view(np.uint8)])

    def watch(self, name: str, host: Array, before: Array, writable: list[tuple[int, int]] | None,
              read_into: Callable[[Array], object]) -> None:
        regions = [slice(first * host.itemsize, (first + count) * host.itemsize)
                   for first, count in ([(0, host.size)] if writable is None else writable)]
        self.watched.append((name, read_into, host.nbytes, before, regions))

    def inspect(self, check: Check) -> None:
        for name, read_into, size, before, writable in self.watched:
            now = np.empty_like(before)
            read_into(now)
            for region in writable:
                now[region] = before[region]
            if not np.array_equal(now[:size], before[:size]):
                check.faults += f"{name}: written where it is READ_ONLY, or where no step may write\n"
            elif not np.array_equal(now[size:], before[size:]):
                check.faults += f"{name}: written past its end\n"


# helper: guarded_svm
def guarded_svm(guards: Guards, name: str, svm: cl.SVM, host: Array, guard_bytes: int,
                writable: list[tuple[int, int]] | None = None) -> cl.SVM:
    """As Guards.buffer, for shared virtual memory that has room for the guard."""
    before = guards.with_guard(host, guard_bytes)
    write_svm(guards.queue, svm, before).wait()
    guards.watch(name, host, before, writable, lambda to: read_svm(guards.queue, svm, to).wait())
    return svm


# helper: Trial
class Trial:
    """How a further run of the steps differs from the first one."""

    def __init__(self, step: float = 0, pattern: int = 0, start: str = "") -> None:
        self.step = step  # each float input is multiplied by 1 + step or 1 - step
        self.pattern = pattern  # which set of random signs chooses between the two
        self.start = start  # "high", "low" or "zero": what the buffers without a fill start with


# helper: nudge
def nudge(trial: Trial, floats: Array, seed: int) -> None:
    if trial.step != 0:
        signs = random_bits(random_bits(seed, trial.pattern + 1)[-1], floats.size) & 1
        with np.errstate(all="ignore"):
            nudged = (floats.astype(np.float64) * np.where(signs, 1 + trial.step, 1 - trial.step)).astype(floats.dtype)
        is_code = (np.abs(floats) <= LARGEST_EXACT_CODE) & (floats == np.trunc(floats))  # a mask or a label is exact
        floats[:] = np.where(np.isfinite(nudged) & ~is_code, nudged, floats)


# helper: refill
def refill(trial: Trial, values: Array, high: float, low: float, zero: float) -> Array:
    if trial.start:
        values[:] = {"high": high, "low": low, "zero": zero}[trial.start]
    return values


# helper: Rounding
class Rounding:
    """Rounding explains an error of rel * |expected| + floor + gain * (the value's change when inputs are nudged)."""

    def __init__(self, rel: float, floor: float, gain: float = 0) -> None:
        self.rel, self.floor, self.gain = rel, floor, gain


# helper: Doubts
class Doubts:
    """The floats of the first run that are wrong unless rounding explains their error."""

    def __init__(self) -> None:
        self.results = {}  # type: dict[str, tuple[Rounding, Array, Array, Array]]
        self.indices = {}  # type: dict[str, Array]
        self.probes = {}  # type: dict[str, Array]

    def add(self, name: str, got: Array, want: Array, rounding: Rounding, skipped: Array | None = None) -> None:
        if name in self.results:
            return
        with np.errstate(all="ignore"):
            excess = np.abs(got.astype(np.float64) - want) - rounding.rel * np.abs(want.astype(np.float64))
        self.results[name] = rounding, got.copy(), want, excess
        self.indices[name] = np.flatnonzero((excess > rounding.floor) & (True if skipped is None else ~skipped))

    def probe(self, name: str, values: Array) -> None:
        """Keeps the values whose change shows how much rounding can do to a result."""
        self.probes[name] = values.astype(np.float64)

    def count(self) -> int:
        return sum(indices.size for indices in self.indices.values())

    def reject(self, check: Check) -> None:
        """Counts the doubts that are left as wrong, unless the check has failed already."""
        if check.failed():
            return
        for name, (_, got, want, _) in self.results.items():
            for i in self.indices[name][:1]:
                check.text += (f"{name}: {self.indices[name].size} of those differ by more than rounding explains; "
                               f"{name}[{i}] is {got[i]}, expected {want[i]}\n")
        check.unexplained = self.count()


# helper: explain_by_nudging
def explain_by_nudging(doubts: Doubts, check: Check, step: float, run_steps: Callable[[Trial], Check]) -> None:
    """Drops each doubt that some pattern explains in both directions. A jump, as in floor(), shows in only one."""
    plain = dict(doubts.probes)

    def probes_of(trial: Trial) -> dict[str, Array]:
        run_steps(trial)
        return dict(doubts.probes)

    for pattern in range(MOST_PATTERNS):
        before = doubts.count()
        if check.failed() or before == 0:
            return
        try:
            nudged = probes_of(Trial(step, pattern)), probes_of(Trial(-step, pattern))
        except (IndexError, ZeroDivisionError):
            continue  # a nudged input took an expression out of its range, so this pattern explains nothing
        for name, (rounding, _, want, excess) in doubts.results.items():
            at = doubts.indices[name]
            with np.errstate(all="ignore"):
                changes = np.array([np.abs(probes[name][at] - plain[name][at]) for probes in nudged])
                is_smooth = changes < typical_size(want) / 100 * JUMP_PERCENT
                explained = is_smooth & (excess[at] <= rounding.floor + rounding.gain * changes)
            doubts.indices[name] = at[~explained.all(axis=0)]
        if doubts.count() == before and before >= ENOUGH_UNEXPLAINED:
            return


# helper: try_other_starts
def try_other_starts(check: Check, names: str, run_steps: Callable[[Trial], Check]) -> None:
    """No result may depend on what a buffer without a fill held at the start. `names` are those a step may read."""
    if check.faults or check.unexplained > 0 or not check.reference_ignores_poison:
        return
    was_right = check.mismatches == 0
    for start in ["high", "low", "zero"] if was_right else ["zero", "high", "low"]:
        other = run_steps(Trial(start=start))
        if (other.mismatches == 0) == was_right:
            continue
        if was_right:
            check.text, check.mismatches = other.text, other.mismatches
        outcome = "wrong" if was_right else "right"
        check.text += (f"The result depends on what {names} held at the start, which nothing filled: "
                       f"it is {outcome} from a {start} start\n")
        return
