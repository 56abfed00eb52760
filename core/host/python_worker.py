"""Runs Python references for clwb. The build embeds this file, and python_process.cpp starts it.

A request is a line of JSON on standard input, and so is its reply on standard output. The scalars of the arrays that a
line describes follow it as bytes. A fault of the reference is a reply with `error`, `line`, `column` and `detail`.

    parse        the file's bytes                 ->  nothing, and none of the file has run
    load         the file's bytes                 ->  the parameters of its function
    call         the arguments                    ->  the keys of the dict that the function returned
    collect      the layout of each result        ->  the results, in those layouts
    check_files                                   ->  whether a file that was read has changed since

It needs Python 3.9 or later.
"""
import sys

# The runner's working folder is arbitrary, so nothing may be imported from it.
sys.path = [folder for folder in sys.path if folder]

import ast
import faulthandler
import importlib.util
import inspect
import io
import json
import linecache
import os
import select
import signal
import time
import traceback
import types
import warnings
from collections.abc import Mapping
from typing import Any


def end_with_runner() -> None:
    """Forks a process that kills this process group once the runner is gone.

    A thread could not do that while the reference holds the interpreter's lock.
    """
    if os.fork() != 0:
        return
    os.close(0)
    os.close(1)
    watch = select.poll()
    watch.register(2, 0)  # a pipe reports an error when its reader has closed it
    watch.poll()
    os.killpg(0, signal.SIGKILL)


end_with_runner()
requests = os.fdopen(os.dup(0), "rb")
replies = os.fdopen(os.dup(1), "wb")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)


def greet(fault: str) -> None:
    replies.write(f"\nclwb-python:{' '.join(fault.split())[:300]}\n".encode(errors="replace"))
    replies.flush()


try:
    import numpy as np
except Exception as import_error:
    greet(f"{sys.executable}: {import_error}")
    sys.exit(1)


class Fault(Exception):
    """What is wrong with the reference's function, or with what it returned."""


def dtype_of(layout: dict[str, Any]) -> Any:
    if "fields" not in layout:
        return np.dtype(layout["dtype"])
    fields = layout["fields"]
    formats = [(field["dtype"], (field["lanes"],)) if field["lanes"] > 1 else field["dtype"] for field in fields]
    return np.dtype({"names": [field["name"] for field in fields], "formats": formats,
                     "offsets": [field["offset"] for field in fields], "itemsize": layout["size"]})


def read_argument(layout: dict[str, Any]) -> Any:
    if "integer" in layout:
        return int(layout["integer"])
    if "real" in layout:
        return float(layout["real"])
    array = np.empty(layout["shape"], dtype_of(layout))
    requests.readinto(array.reshape(-1).view(np.uint8).data)
    return array if array.ndim else array[()]


def field_of(records: Any, layout: dict[str, Any]) -> Any:
    """A member of a nested struct may be records["inner.x"] or records["inner"]["x"]."""
    field = layout["field"]
    for name in [field] if field in (records.dtype.names or ()) else field.split("."):
        if name not in (records.dtype.names or ()):
            raise Fault(f"{layout['key']} holds structs, and what the reference returns for it has no field {field}: "
                        f"return records with every field, or each field under a key such as '{layout['name']}'")
        records = records[name]
    return records


def numbers_of(value: Any, layout: dict[str, Any]) -> Any:
    """The value as an array of real numbers."""
    name = layout["name"]
    if hasattr(value, "mask") and isinstance(value, np.ma.MaskedArray) and np.any(value.mask):
        raise Fault(f"the reference returns masked values for {name}: say what they are with filled()")
    try:
        array = np.asarray(value)
    except Exception as error:
        raise Fault(f"what the reference returns for {name} is no array: {error}") from None
    if "field" in layout:
        array = field_of(array, layout)
    if array.dtype.kind == "c" and dtype_of(layout).kind == "f":
        array = np.stack([array.real, array.imag], axis=-1)
    if array.dtype.kind not in "biuf":
        what = "None" if value is None else f"{type(value).__name__} with dtype {array.dtype}"
        raise Fault(f"the reference returns {what} for {name}, which holds {layout['type']}: return an array of such numbers")
    return array


def check_shape(array: Any, layout: dict[str, Any]) -> None:
    """Nothing is broadcast, and a shape that could be a transposed one is refused."""
    name, wanted, lanes = layout["name"], tuple(layout["shape"]), layout["lanes"]
    size = int(np.prod(wanted))
    if array.size != size:
        raise Fault(f"the reference returns {array.size:,} {'value' if array.size == 1 else 'values'} for {name}, in "
                    f"the shape {array.shape}, and {name} has {size:,}, in the shape {wanted}: make them agree")
    axes = [length for length in array.shape if length != 1]
    if len(axes) <= 1 or axes in ([length for length in wanted if length != 1], [size // lanes, lanes]):
        return
    if layout["has_shape"] or (lanes > 1 and axes[-1] != lanes):
        raise Fault(f"the reference returns the shape {array.shape} for {name}, which has the shape {wanted}: "
                    "transpose or reshape it")


def converted(array: Any, layout: dict[str, Any]) -> Any:
    """The flat array in the buffer's type. Only the rounding of a wider number to a float may change a value."""
    name, type_name, dtype = layout["name"], layout["type"], dtype_of(layout)
    flat = np.ascontiguousarray(array).reshape(-1)
    if flat.dtype == dtype or flat.dtype.kind == "b":
        return flat.astype(dtype, copy=False)

    def refuse(wrong: Any, why: str) -> None:
        if wrong.any():
            index = int(wrong.argmax())
            raise Fault(f"the reference returns {flat[index]} for {name}[{index}], {why}")

    is_float = flat.dtype.kind == "f"
    if dtype.kind == "f":
        if is_float and flat.itemsize < dtype.itemsize:
            raise Fault(f"the reference returns {flat.dtype} for {name}, which is too coarse to check {type_name}: "
                        f"compute in {dtype}, or convert with astype(numpy.{dtype}) if the values are exact")
        result = flat.astype(dtype)
        refuse(np.isinf(result) & np.isfinite(flat),
               f"which is too large for {type_name}: convert with astype(numpy.{dtype}) if infinity is meant")
        return result
    limits = np.iinfo(dtype)
    if is_float:
        refuse(np.isnan(flat), f"and {name} holds {type_name}: check that each buffer which it reads has a fill")
        refuse(flat != np.trunc(flat), f"and {name} holds {type_name}: round it as the kernel should")
        outside = (flat < np.float64(limits.min)) | (flat.astype(np.float64) >= float(limits.max + 1))
    else:
        own = np.iinfo(flat.dtype)
        lowest, highest = flat.dtype.type(max(limits.min, own.min)), flat.dtype.type(min(limits.max, own.max))
        outside = (flat < lowest) | (flat > highest)
    refuse(outside, f"which does not fit {type_name} ({limits.min} to {limits.max}): clip it, or wrap it around with "
                    f"astype(numpy.{dtype})")
    if is_float:
        refuse(np.abs(flat) >= 2.0 ** (np.finfo(flat.dtype).nmant + 1),
               f"where {flat.dtype} no longer holds every whole number: compute it in integers")
    return flat.astype(dtype)


def stamp_of(path: str) -> tuple[int, ...]:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


class FilesRead:
    """The files and modules that this interpreter has read, as they were then."""

    def __init__(self) -> None:
        self.stamps: dict[str, tuple[int, ...]] = {}
        sys.addaudithook(self.audit)

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "ctypes.dlopen" or (event == "open" and arguments[2] & os.O_ACCMODE != os.O_WRONLY):
            self.add(arguments[0])

    def add(self, name: object) -> None:
        if isinstance(name, (str, bytes, os.PathLike)):
            path = os.path.abspath(os.fsdecode(name))
            if path not in self.stamps and not path.startswith(("/proc/", "/sys/")):
                self.stamps[path] = stamp_of(path)

    def add_modules(self) -> None:
        """An import opens neither a compiled extension nor a source that has bytecode."""
        for module in list(sys.modules.values()):
            if isinstance(module, types.ModuleType):
                self.add(object.__getattribute__(module, "__dict__").get("__file__"))

    def have_changed(self) -> bool:
        return any(stamp_of(path) != stamp for path, stamp in list(self.stamps.items()))


class Call:
    """One call of a reference. Its file is run anew, so no global is left from an earlier call."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.line = 1  # where a Fault is shown
        self.definition: ast.FunctionDef | None = None
        self.function: Any = None
        self.returned: dict[Any, Any] = {}

    def parse(self, source: bytes) -> None:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # load() shows them, in the run's output
            # Of bytes, an error's offset counts bytes in some releases of Python and characters in others.
            compile(importlib.util.decode_source(source), self.file, "exec", dont_inherit=True)

    def load(self, source: bytes) -> dict[str, Any]:
        tree = ast.parse(source, self.file)
        lines = [line + "\n" for line in importlib.util.decode_source(source).split("\n")]
        linecache.cache[self.file] = (len(source), None, lines, self.file)
        module = sys.modules["clwb_reference"] = types.ModuleType("clwb_reference")
        module.__file__ = self.file
        exec(compile(tree, self.file, "exec", dont_inherit=True), vars(module))
        self.function = vars(module).get("reference")
        if not callable(self.function):
            raise Fault("the reference defines no function named 'reference': write def reference(...):")
        for node in tree.body:
            if isinstance(node, ast.FunctionDef) and node.name == "reference":
                self.definition, self.line = node, node.lineno
        nodes = ast.walk(self.definition.args) if self.definition else iter(())
        line_of = {node.arg: node.lineno for node in nodes if isinstance(node, ast.arg)}
        parameters = inspect.signature(self.function).parameters.values()
        return {"takes_all": any(each.kind == each.VAR_KEYWORD for each in parameters),
                "parameters": [{"name": each.name, "line": line_of.get(each.name, self.line),
                                "has_default": each.default is not each.empty}
                               for each in parameters if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)]}

    def call(self, arguments: dict[str, Any]) -> dict[str, Any]:
        positional = [arguments.pop(each.name, each.default) for each in inspect.signature(self.function).parameters.values()
                      if each.kind == each.POSITIONAL_ONLY]
        start = time.perf_counter_ns()
        returned = self.function(*positional, **arguments)
        duration = time.perf_counter_ns() - start
        returns = [node for node in ast.walk(self.definition) if isinstance(node, ast.Return)] if self.definition else []
        if len(returns) == 1:
            self.line = returns[0].lineno
        remedy = 'return a dict of the expected arrays by their buffers\' names, such as {"c": a + b}'
        if not isinstance(returned, Mapping):
            raise Fault(f"the reference returns {'None' if returned is None else type(returned).__name__}: {remedy}")
        if not returned:
            raise Fault(f"the reference returns an empty dict, so it checks nothing: {remedy}")
        self.returned = dict(returned)
        for key in self.returned:
            if not isinstance(key, str) or not key.isprintable():
                raise Fault(f"the reference returns the key {key!r}, which is no name: {remedy}")
        return {"keys": list(self.returned), "line": self.line, "duration_ns": duration}

    def collect(self, layouts: list[dict[str, Any]]) -> list[Any]:
        results = []
        with np.errstate(all="ignore"):
            for layout in layouts:
                array = numbers_of(self.returned[layout["key"]], layout)
                check_shape(array, layout)
                results.append(converted(array, layout))
        return results

    def describe(self, error: BaseException) -> dict[str, Any]:
        if isinstance(error, Fault):
            return {"error": str(error), "line": self.line, "column": 0, "detail": ""}
        kind = type(error).__name__
        if isinstance(error, SyntaxError) and error.filename == self.file:
            column = len((error.text or "")[:max(0, (error.offset or 1) - 1)].encode(errors="replace")) + 1
            return {"error": f"{kind}: {error.msg}", "line": max(1, error.lineno or 1), "column": column, "detail": ""}
        frames = traceback.extract_tb(error.__traceback__)
        own = [index for index, frame in enumerate(frames) if frame.filename == self.file]
        message = " ".join("".join(traceback.format_exception_only(type(error), error)).split())[:1000]
        if isinstance(error, ModuleNotFoundError):
            message += f". Install it for {sys.executable}, or put its folder in PYTHONPATH: the reference's own is not searched"
        elif isinstance(error, FileNotFoundError):
            message += ". A reference does not run in its own folder: fill a buffer from the file, or give its whole path"
        calls = frames[own[0]:] if own else []
        return {"error": message, "line": frames[own[-1]].lineno or 1 if own else self.line, "column": 0,
                "detail": "".join(traceback.format_list(calls[-20:])) if len(calls) > 1 else ""}


class Surroundings:
    """The interpreter's settings that a reference commonly changes, as they were at the start."""

    def __init__(self) -> None:
        self.path, self.errors = list(sys.path), np.geterr()
        self.streams = sys.stdout, sys.stderr
        self.warning_filters = list(warnings.filters)
        self.folder = os.open(".", os.O_PATH)

    def restore(self) -> None:
        sys.path = list(self.path)
        sys.stdout, sys.stderr = self.streams
        np.seterr(**self.errors)
        warnings.resetwarnings()
        warnings.filters = list(self.warning_filters)
        os.fchdir(self.folder)
        importlib.invalidate_caches()


def serve() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    faulthandler.enable()
    surroundings, files, call = Surroundings(), FilesRead(), Call("")
    greet("")
    for line in requests:
        request = json.loads(line)
        action = request["action"]
        source = requests.read(request.get("size", 0))
        arguments = {layout["parameter"]: read_argument(layout) for layout in request.get("arguments", [])}
        reply: dict[str, Any] = {}
        results = []
        try:
            if action == "parse":
                call = Call(request["file"])
                call.parse(source)
            elif action == "load":
                surroundings.restore()
                call = Call(request["file"])
                reply = call.load(source)
            elif action == "call":
                reply = call.call(arguments)
            elif action == "collect":
                results = call.collect(request["results"])
                call = Call("")
            else:
                reply = {"changed": files.have_changed()}
        except BaseException as error:  # sys.exit() in a reference is a fault like any other
            reply = call.describe(error)
        if action == "call" or "error" in reply:
            files.add_modules()
        replies.write(json.dumps(reply, ensure_ascii=False).encode(errors="replace") + b"\n")
        while results:
            replies.write(results.pop(0).view(np.uint8).data)
        replies.flush()
        del arguments  # they may be large, and the next request may be long in coming


serve()
