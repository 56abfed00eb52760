"""Seeded wrong kernels, none of which may pass, and right ones that round differently, all of which must.

One program for each type holds every operation and every mutation, chosen by arguments, so that hundreds of kernels
cost few builds. NumPy, in extended precision, is the judge of whatever clwb does not decide as expected.
"""
import json
import random
from dataclasses import dataclass

import numpy as np

from support import ClwbTest, clwb

N, TERMS = 512, 64
TYPES = {"char": np.int8, "uchar": np.uint8, "short": np.int16, "ushort": np.uint16, "int": np.int32, "uint": np.uint32,
         "long": np.int64, "ulong": np.uint64, "half": np.float16, "float": np.float32, "double": np.float64}
REL = {"half": 2e-3, "float": 1e-5, "double": 1e-12}

# For each operation: the expectation in C, and NumPy's terms, whose sum is the value and whose magnitudes bound its rounding.
INDEX = np.arange(N)
WINDOW = (INDEX[None, :] + np.arange(TERMS)[:, None]) % N
OPERATIONS = {
    "add": ("a[i] + b[i]", lambda a, b: [a, b]),
    "axpy": ("3 * a[i] - b[i]", lambda a, b: [3 * a, -b]),
    "product": ("a[i] * b[i]", lambda a, b: [a * b]),
    "stencil": ("a[(i + 511) % 512] - 2 * a[i] + a[(i + 1) % 512] + b[i]", lambda a, b: [np.roll(a, 1), -2 * a, np.roll(a, -1), b]),
    "squares": ("a[i] * a[i] - b[i] * b[i]", lambda a, b: [a * a, -b * b]),
    "dot": (None, lambda a, b: list(a[WINDOW] * b[:TERMS, None])),
    "masked": ("i % 4 ? MASK : a[i] + b[i]", None),
    "versine": ("1 - cos(a[i])", lambda a, b: [np.ones(N), -np.cos(a)]),
}
MUTATIONS = ["none", "drops b", "reads the next element", "negates", "is slightly large", "spoils the smallest value", "skips the last element",
             "zeroes small values", "adds to its output", "takes the maximum with its output", "drops the last term", "loses precision",
             "swaps neighbours"]

KERNEL = """
#pragma OPENCL FP_CONTRACT OFF
#define A(k) LOAD(a, ((k) + shift + N) % N)
#define B(k) (mutation == 1 ? 0 : LOAD(b, k))
kernel void k(global const T *a, global const T *b, global T *c, int operation, int way, int mutation, int smallest, float small)
{
    int i = get_global_id(0), shift = mutation == 2, terms = TERMS - (mutation == 10);
    W x = A(i), y = B(i), r = 0, other = 0;
    switch (operation) {
    case 0: r = way == 1 ? (x + y / 2) + y / 2 : way == 2 ? (x / 3 + y / 3) * 3 : x + y; break;
    case 1: r = way == 1 ? FMA((W)3, x, -y) : way == 2 ? (x - y) + 2 * x : 3 * x - y; break;
    case 2: r = way == 1 ? (x / 3) * (y * 3) : way == 2 ? (x * 7) * y / 7 : x * y; break;
    case 3: r = way == 1 ? (A(i - 1) - x) + (A(i + 1) - x) + y : way == 2 ? y + A(i + 1) + A(i - 1) - 2 * x : A(i - 1) - 2 * x + A(i + 1) + y; break;
    case 4: r = way == 1 ? (x - y) * (x + y) : way == 2 ? FMA(x, x, -y * y) : x * x - y * y; break;
    case 5:
        for (int k = 0; k < terms; ++k) {
            int j = way == 1 ? terms - 1 - k : k;
            if (way == 2 && k % 2)
                other = FMA((W)A(i + j), (W)B(j), other);
            else
                r += (W)A(i + j) * (W)B(j);
        }
        r += other;
        break;
    case 6: r = i % 4 ? MASK : way == 1 ? (x + y / 2) + y / 2 : x + y; break;
    case 7: r = VERSINE; break;
    }
    if (mutation == 3 && (operation != 6 || i % 4 == 0)) r = -r;
    if (mutation == 4 && (operation != 6 || i % 4 == 0)) r = SLIGHTLY_LARGER(r);
    if (mutation == 5 && i == smallest) r = r + r / 8 + STEP;
    if (mutation == 6 && i == N - 1) return;
    if (mutation == 7 && r < small && r > -small) r = 0;
    if (mutation == 8) r += LOAD(c, i);
    if (mutation == 9) r = MAX(r, (W)LOAD(c, i));
    if (mutation == 11 && (operation != 6 || i % 4 == 0)) r = COARSE(r);
    STORE(c, mutation == 12 ? i ^ 1 : i, r);
}
"""


def source_for(scalar):
    macros = {"T": scalar, "W": scalar, "N": N, "TERMS": TERMS, "MASK": mask_of(scalar), "LOAD(p, k)": "p[k]", "STORE(p, k, v)": "p[k] = v"}
    if scalar in REL:
        bits = {"half": "as_float(as_uint(r) & 0xfffc0000)", "float": "as_float(as_uint(r) & 0xffffe000)", "double": "(float)r"}
        macros |= {"FMA": "fma", "MAX": "fmax", "STEP": 0, "SLIGHTLY_LARGER(r)": f"r * (W){1 + 20 * REL[scalar]!r}", "COARSE(r)": bits[scalar],
                   "VERSINE": "way == 1 ? 2 * sin(x / 2) * sin(x / 2) : 1 - cos(x)"}
    else:
        macros |= {"W": "long", "FMA(x, y, z)": "((x) * (y) + (z))", "MAX(x, y)": "max((T)x, (T)y)", "STEP": 1, "SLIGHTLY_LARGER(r)": "r + (i % 97 == 0)",
                   "COARSE(r)": "(int)r & ~1", "VERSINE": 0}
    if scalar == "half":
        macros |= {"W": "float", "LOAD(p, k)": "vload_half(k, p)", "STORE(p, k, v)": "vstore_half(v, k, p)"}
    return "".join(f"#define {name} {value}\n" for name, value in macros.items()) + KERNEL


def mask_of(scalar):
    return -60000 if scalar == "half" else -1000000000 if scalar in REL else 99


def ranges_of(scalar):
    if scalar not in REL:
        info = np.iinfo(TYPES[scalar])
        return {"small": lambda rng: rng.integers(0, 10, N), "ramp": lambda rng: INDEX % min(info.max, N),
                "wide": lambda rng: rng.integers(max(info.min, -2 ** 28), min(info.max, 2 ** 28), N)}
    decades, extreme = (1, 8) if scalar == "half" else (3, 1e12)
    return {"unit": lambda rng: rng.random(N), "signed": lambda rng: rng.uniform(-1, 1, N), "tiny": lambda rng: rng.uniform(-1, 1, N) / extreme,
            "huge": lambda rng: rng.uniform(-1, 1, N) * extreme, "ramp": lambda rng: INDEX / 64 + rng.random(N),
            "wide": lambda rng: rng.choice([-1, 1], N) * 10 ** rng.uniform(-decades, decades, N)}


@dataclass(frozen=True)
class Case:
    scalar: str
    values: str
    operation: str
    form: str
    way: int
    mutation: str

    def __str__(self):
        return f"{self.scalar} {self.operation} of {self.values} values, way {self.way}, expected by {self.form}: {self.mutation}"

    def inputs(self):
        rng = np.random.default_rng(7)
        return [ranges_of(self.scalar)[self.values](rng).astype(TYPES[self.scalar]) for _ in "ab"]

    def truth(self):
        """The right values, and for each the sum of its terms' magnitudes."""
        a, b = (array.astype(np.longdouble if self.scalar in REL else np.int64) for array in self.inputs())
        if self.operation == "masked":
            terms = [np.where(INDEX % 4, mask_of(self.scalar), a), np.where(INDEX % 4, 0, b)]
        else:
            terms = OPERATIONS[self.operation][1](a, b)
        return sum(terms).astype(TYPES[self.scalar]), sum(abs(term) for term in terms)


def any_case(rng, scalars, mutations, ways):
    while True:
        scalar = rng.choice(scalars)
        case = Case(scalar, rng.choice(list(ranges_of(scalar))), rng.choice(list(OPERATIONS)), rng.choice(["expression", "reference", "file", "list"]),
                    rng.choice(ways), rng.choice(mutations))
        makes_sense = [case.operation != "dot" or case.form != "expression", case.mutation != "drops the last term" or case.operation == "dot",
                       case.operation != "versine" or (scalar in REL and case.values in ("unit", "signed", "ramp") and case.mutation != "drops b"),
                       case.form != "expression" or scalar in REL or case.values != "wide"]  # C's int would wrap where NumPy's does not
        if all(makes_sense):
            return case


class MutationsTest(ClwbTest):
    def write_case(self, number, case):
        self.write(f"{case.scalar}.cl", source_for(case.scalar))
        stem = f"{case.scalar}_{case.values}"
        for name, array in zip("ab", case.inputs()):
            np.save(self.folder / f"{stem}_{name}.npy", array)
        want, _ = case.truth()
        output, keys = {"name": "c", "type": case.scalar, "count": N}, {}
        formula = (OPERATIONS[case.operation][0] or "").replace("MASK", str(mask_of(case.scalar)))
        wide = "long double" if case.scalar in REL else "long"
        if case.form == "expression":
            output["expect"] = formula.replace("a[", "(float)a[").replace("b[", "(float)b[") if case.scalar == "half" else formula
        elif case.form == "reference":
            body = f"c[i] = {formula};".replace("a[", f"({wide})a[").replace("b[", f"({wide})b[") if formula else \
                f"{wide} s = 0; for (int j = 0; j < {TERMS}; ++j) s += ({wide})a[(i + j) % {N}] * b[j]; c[i] = s;"
            scalar = "signed char" if case.scalar == "char" else case.scalar
            keys["reference"] = self.write(f"{case.scalar}_{case.operation}.c", f"void reference(const {scalar} *a, const {scalar} *b, {scalar} *c) "
                                           f"{{ for (int i = 0; i < {N}; ++i) {{ {body} }} }}").name
        elif case.form == "file":
            np.save(self.folder / f"{number}.npy", want)
            output["expect"] = {"file": f"{number}.npy"}
        else:
            output["expect"] = [value.item() for value in want]
        magnitudes = np.abs(want.astype(float))
        unmasked = magnitudes[::4] if case.operation == "masked" else magnitudes
        arguments = {"operation": list(OPERATIONS).index(case.operation), "way": case.way, "mutation": MUTATIONS.index(case.mutation),
                     "smallest": int(np.argmin(np.where(magnitudes > 0, magnitudes, np.inf))), "small": min(float(np.quantile(unmasked, 0.1)), 1e38)}
        inputs = [{"name": name, "type": case.scalar, "count": N, "fill": {"file": f"{stem}_{name}.npy"}} for name in "ab"]
        return self.write(f"{number}.json", json.dumps({"format": 1, "source": f"{case.scalar}.cl", **keys, "buffers": [*inputs, output],
                                                        "steps": [{"launch": "k", "global": [N], "local": [64], "args": arguments}]}))

    def statuses(self, cases):
        paths = [self.write_case(number, case) for number, case in enumerate(cases)]
        runs = []
        for first in range(0, len(paths), 100):
            runs += json.loads(clwb("run", *paths[first:first + 100], "--samples", 0, "--json", timeout=500).stdout)["runs"]
        return zip(cases, paths, (run["status"] for run in runs), strict=True)

    def errors_of(self, case, path):
        clwb("run", path, "--samples", 0, "--save", f"c={self.folder / 'got.npy'}")
        want, terms = case.truth()
        got = np.load(self.folder / "got.npy")
        return np.abs(got.astype(np.longdouble) - want.astype(np.longdouble)), np.abs(want.astype(np.longdouble)), terms

    def test_no_wrong_kernel_passes(self):
        rng = random.Random(1)
        cases = sorted({any_case(rng, [*TYPES, *REL, *REL, "float"], MUTATIONS[1:], [0]) for _ in range(260)}, key=str)
        caught = 0
        for case, path, status in self.statuses(cases):
            with self.subTest(str(case)):
                self.assertIn(status, ("mismatch", "passed"))
                caught += status == "mismatch"
                if status == "passed":
                    self.assertNotIn("its output", case.mutation)
                    errors, wanted, terms = self.errors_of(case, path)
                    # The mutation changed nothing, or no more than rounding its own terms or a constant near 1 could.
                    allowed = REL[case.scalar] * (2 * wanted + terms + 0.1) if case.scalar in REL else 0
                    self.assertTrue(np.all(errors <= allowed), f"a false pass, off by {errors.max()}")
                    print(f"cannot be told apart ({'changes no value' if errors.max() == 0 else f'off by {float(errors.max()):.1e}'}): {case}")
        print(f"{caught} of {len(cases)} wrong kernels were caught")
        self.assertGreaterEqual(caught, 200)

    def test_no_right_kernel_raises_a_new_alarm(self):
        rng = random.Random(2)
        cases = sorted({any_case(rng, ["half", "float", "float", "double"], ["none"], [0, 1, 2]) for _ in range(110)}, key=str)
        passed = 0
        for case, path, status in self.statuses(cases):
            with self.subTest(str(case)):
                self.assertIn(status, ("mismatch", "passed"))
                passed += status == "passed"
                if status == "mismatch":  # then it must be beyond the limit of `abs`, which no rule may widen
                    errors, wanted, _ = self.errors_of(case, path)
                    limit = REL[case.scalar] * (wanted + np.median(wanted[wanted > 0]))
                    self.assertTrue(np.any(errors > 0.9 * limit), "a false alarm within the limit")
                    print(f"beyond the limit of abs: {case}")
        print(f"{passed} of {len(cases)} right kernels passed")
        self.assertGreaterEqual(passed, 50)
