"""Compiles kernels with numba, and keeps their machine code for later processes.

Importing numba takes longer than analysing a typical part, so later processes load the machine code with llvmlite
alone. Calls go through ctypes, which releases the GIL, and follow numba's `CPUCallConv`: a pointer for the result,
a pointer for an exception, then the arguments, each array as the fields of its `ArrayModel`.

A kernel takes C-contiguous arrays, ints and floats, and returns nothing or an int. It allocates nothing, raises
nothing, and calls only `math` and `helper` functions.
"""

import contextlib
import ctypes
import functools
import hashlib
import inspect
import logging
import os
import platform
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from inertia.errors import InertiaError
from inertia.files import atomic_path

Function = TypeVar("Function", bound=Callable[..., Any])
Signature = tuple[tuple[str, int], ...]  # each argument's dtype and number of dimensions

_ENTRY = "entry"
_RETURNED = (0, -2)  # the status after returning a value, and after returning None
_unregistered_helpers: list[Callable[..., Any]] = []
_lock = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock._at_fork_reinit)  # type: ignore[attr-defined]


def helper(function: Function) -> Function:
    """Let kernels call the function. It stays callable from Python."""
    _unregistered_helpers.append(function)
    return function


def kernel(function: Callable[..., Any]) -> "Kernel":
    """Compile the function on first use, with every operation rounded as written."""
    return Kernel(function, reorder=False)


def summing_kernel(function: Callable[..., Any]) -> "Kernel":
    """As `kernel`, but let the compiler reorder sums and fuse products, which vectorises reductions."""
    return Kernel(function, reorder=True)


class Kernel:
    """A function that is compiled once for each combination of argument types."""

    def __init__(self, function: Callable[..., Any], reorder: bool) -> None:
        self.function = function
        self.reorder = reorder
        self._loaded: dict[Signature, Any] = {}

    def __call__(self, *arguments: Any) -> int:
        kinds, flat = [], []
        for argument in arguments:
            if isinstance(argument, np.ndarray):
                if not (argument.flags.c_contiguous and argument.flags.aligned and argument.dtype.isnative):
                    raise TypeError(f"{self.function.__name__} needs contiguous, aligned arrays")
                kinds.append((argument.dtype.char, argument.ndim))
                flat += [None, None, argument.size, argument.itemsize, argument.ctypes.data]
                flat += argument.shape + argument.strides
            else:
                kinds.append(("d" if isinstance(argument, float | np.floating) else "q", 0))
                flat.append(argument)
        signature = tuple(kinds)
        if signature not in self._loaded:
            with _lock:
                if signature not in self._loaded:
                    self._loaded[signature] = self._load(signature)
        result, exception = ctypes.c_int64(), ctypes.c_void_p()
        if self._loaded[signature](ctypes.byref(result), ctypes.byref(exception), *flat) not in _RETURNED:
            raise RuntimeError(f"the kernel {self.function.__name__} failed")
        return result.value

    def _load(self, signature: Signature) -> Any:
        path = self._cache_path(signature)
        try:
            owner = _link(path.read_bytes())
            address = owner[_ENTRY]
        except (OSError, RuntimeError):
            owner = self._compile(signature)
            address = owner.library.get_pointer_to_function(owner.fndesc.llvm_func_name)
            with contextlib.suppress(OSError, InertiaError):  # with nowhere to write, each process compiles
                path.parent.mkdir(parents=True, exist_ok=True)
                with atomic_path(path) as scratch:
                    scratch.write_bytes(_machine_code(owner))
        function: Any = ctypes.CFUNCTYPE(ctypes.c_int32, *_parameters(signature))(address)
        function.owner = owner  # the code lives as long as its owner does
        return function

    def _cache_path(self, signature: Signature) -> Path:
        import platformdirs

        folder = os.environ.get("INERTIA_CACHE_DIR") or platformdirs.user_cache_dir("inertia")
        key = _fingerprint(self.function.__module__) + repr((signature, self.reorder))
        return Path(folder, f"{self.function.__name__}-{hashlib.sha256(key.encode()).hexdigest()[:24]}.bin")

    def _compile(self, signature: Signature) -> Any:
        _explain_the_wait()
        import numba
        import numba.extending

        options = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
        while _unregistered_helpers:
            numba.extending.register_jitable(forceinline=True, **options)(_unregistered_helpers.pop())
        elements = [(numba.from_dtype(np.dtype(dtype)), ndim) for dtype, ndim in signature]
        types = tuple(numba.types.Array(element, ndim, "C") if ndim else element for element, ndim in elements)
        fastmath = {"reassoc", "contract", "nsz"} if self.reorder else False
        dispatcher = numba.njit([types], fastmath=fastmath, no_cpython_wrapper=True, **options)(self.function)
        compiled = dispatcher.overloads[types]
        entry = compiled.library.get_function(compiled.fndesc.llvm_func_name)
        if len(list(entry.arguments)) != len(_parameters(signature)):
            raise RuntimeError(f"numba {numba.__version__} passes arguments in a way that inertia does not know")
        return compiled


def _parameters(signature: Signature) -> list[Any]:
    pointer, size = ctypes.c_void_p, ctypes.c_ssize_t
    types: list[Any] = [pointer, pointer]
    for dtype, ndim in signature:
        scalar = ctypes.c_double if dtype == "d" else ctypes.c_int64
        types += [pointer, pointer, size, size, pointer] + [size] * (2 * ndim) if ndim else [scalar]
    return types


@functools.cache
def _explain_the_wait() -> None:
    logging.getLogger("inertia").warning("inertia: compiling for this processor; this takes a few seconds, once")


@functools.cache
def _processor() -> dict[str, str]:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return {"cpu": llvm.get_host_cpu_name(), "features": llvm.get_host_cpu_features().flatten()}


@functools.cache
def _fingerprint(module: str) -> str:
    """Everything that the machine code of a module's kernels depends on."""
    import llvmlite

    callees = {value.__module__ for value in vars(sys.modules[module]).values() if inspect.isfunction(value)}
    sources = [Path(str(sys.modules[name].__file__)).read_bytes() for name in sorted({module, __name__, *callees})]
    return repr((sources, llvmlite.__version__, sys.platform, platform.machine(), _processor()))


def _target_machine() -> Any:
    import llvmlite.binding as llvm

    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(**_processor(), opt=3, reloc="pic", codemodel="small", jit=True)


@functools.cache
def _linker() -> Any:
    import llvmlite.binding as llvm

    return llvm.create_lljit_compiler(_target_machine())


def _machine_code(compiled: Any) -> bytes:
    """An object file that exports the kernel, after its checksum."""
    import llvmlite.binding as llvm

    module = llvm.parse_assembly(compiled.library.get_llvm_str())
    module.get_function(compiled.fndesc.llvm_func_name).name = _ENTRY
    code = _target_machine().emit_object(module)
    return hashlib.sha256(code).digest() + code


def _link(stored: bytes) -> Any:
    import llvmlite.binding as llvm

    checksum, code = stored[:32], stored[32:]
    if hashlib.sha256(code).digest() != checksum:
        raise RuntimeError("damaged machine code")
    library = llvm.JITLibraryBuilder().add_object_img(code).add_current_process().export_symbol(_ENTRY)
    return library.link(_linker(), os.urandom(8).hex())
