"""Decorators that compile a loop with numba on its first call, so that importing it costs nothing.

A kernel takes C-contiguous arrays, ints and floats, and runs without the GIL. One that returns arrays only reads its
arguments; one that returns nothing or an int may fill them. Whatever it calls or reads lives in this folder, in the
file of its formula, or is a function that this file imports, as the cache is keyed on their source.
"""

import contextlib
import functools
import hashlib
import inspect
import logging
import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])
Signature = tuple[tuple[Any, int, bool], ...]  # each argument's dtype, its dimensions, and whether it can be written to

_unregistered_helpers: list[tuple[Callable[..., Any], Callable[..., Any]]] = []  # what is called, and what runs
_helpers: set[int] = set()
_lock = threading.Lock()
if hasattr(os, "register_at_fork"):  # a child must not inherit numba halfway through compiling
    os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release)


def helper(function: Function) -> Function:
    """Let kernels call the function. It stays plain Python, so a NumPy definition can call it on whole arrays."""
    return compiled_as(function)(function)


def compiled_as(body: Callable[..., Any]) -> Callable[[Function], Function]:
    """Run `body` wherever a kernel calls the decorated function, whose own body is for NumPy alone."""

    def register(plain: Function) -> Function:
        _unregistered_helpers.append((plain, body))
        _helpers.add(id(plain))
        return plain

    return register


def kernel(function: Callable[..., Any]) -> "Kernel":
    """Compile the function on first use, with every operation rounded as written."""
    return Kernel(function, reorder=False)


class Kernel:
    """A function that is compiled once for each combination of argument types. `function` stays plain Python.

    To `reorder` is to let the compiler regroup sums and fuse products, which vectorises reductions.
    A loop that serves several formulas is told which `formula` it calls, so that each has a cache of its own.
    """

    def __init__(self, function: Callable[..., Any], reorder: bool, formula: Callable[..., Any] | None = None) -> None:
        self.function = function
        self.formula = formula or function
        self.reorder = reorder
        self._fills = function.__annotations__["return"] in (None, int)
        self._compiled: dict[Signature, Callable[..., Any]] = {}

    def __call__(self, *arguments: Any) -> Any:
        signature = tuple(map(self._kind, arguments))
        if signature not in self._compiled:
            with _lock:
                if signature not in self._compiled:
                    self._compiled[signature] = self._compile(signature)
        return self._compiled[signature](*arguments)

    @functools.cached_property
    def is_cached(self) -> bool:
        """Whether an earlier process compiled it. Asking neither starts numba nor writes anything."""
        return any(_cache_folder(self.formula).rglob("*.nbc"))

    def _kind(self, argument: Any) -> tuple[Any, int, bool]:
        if isinstance(argument, np.ndarray):
            return argument.dtype, argument.ndim, self._fills and argument.flags.writeable
        return "d" if isinstance(argument, float | np.floating) else "q", 0, False

    def _compile(self, signature: Signature) -> Callable[..., Any]:
        import numba

        while _unregistered_helpers:
            _register(*_unregistered_helpers.pop())
        types = []
        for dtype, ndim, writable in signature:
            element = numba.from_dtype(np.dtype(dtype))
            types.append(numba.types.Array(element, ndim, "C", readonly=not writable) if ndim else element)
        fastmath = {"reassoc", "contract", "nsz"} if self.reorder else False
        jit = functools.partial(numba.njit, [tuple(types)], nogil=True, error_model="numpy", fastmath=fastmath)

        folder = _cache_folder(self.formula) / _digest(repr(signature).encode())
        if not any(folder.rglob("*.nbc")):
            _explain_the_wait()
        with contextlib.suppress(OSError):  # where nothing can be written, each process compiles for itself
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
            try:
                return jit(cache=True)(self.function)
            except Exception:  # a damaged file or a full disk; a fault in the kernel is raised again below
                shutil.rmtree(folder, ignore_errors=True)
            finally:
                numba.config.CACHE_DIR = theirs
        return jit()(self.function)


def _register(plain: Callable[..., Any], body: Callable[..., Any]) -> None:
    from numba.extending import overload

    overload(plain, jit_options={"forceinline": True, "error_model": "numpy"}, strict=False)(lambda *types: body)


def _cache_folder(formula: Callable[..., Any]) -> Path:
    """The folder for one kernel, which has another in it for each signature.

    By itself, numba misses a change to a callee in another file, and two processes that store different signatures at
    once can give them the same file.
    """
    from importlib.metadata import version

    import platformdirs

    root = os.environ.get("INERTIA_CACHE_DIR") or platformdirs.user_cache_dir("inertia")
    digest = _digest(_source(formula) + (sys.version + version("numba")).encode())
    return Path(root, f"{formula.__name__}-{digest}").absolute()


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


@functools.cache
def _source(formula: Callable[..., Any]) -> bytes:
    helpers = [each for each in formula.__globals__.values() if id(each) in _helpers]
    files = {Path(inspect.getfile(each)) for each in [formula, *helpers]}
    return b"".join(path.read_bytes() for path in sorted(files.union(Path(__file__).parent.glob("*.py"))))


@functools.cache
def _explain_the_wait() -> None:
    logging.getLogger("inertia").warning("inertia: compiling for this processor; this takes a few seconds, once")
