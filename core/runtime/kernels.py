"""Compiled loops. Importing this module imports numba, which is slow."""

import hashlib
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import event
from numba.extending import is_jitted

from .progress import COMPILING

F = TypeVar("F", bound=Callable[..., Any])


def kernel(**options: Any) -> Callable[[F], F]:
    """`numba.njit`, cached on disk, and releasing the interpreter lock so that threads can share the cores.

    Never pass `parallel=True`: numba's default thread pool aborts the process when two visitors use it.
    A helper of a `fastmath` kernel takes `inline="always"`, or its cached copy may round differently.
    """

    def compile_(function: F) -> F:
        function.__qualname__ = _cache_name(function)
        try:
            return numba.njit(nogil=True, cache=True, **options)(function)
        except RuntimeError:  # No folder can be written to, so each start compiles anew.
            return numba.njit(nogil=True, **options)(function)

    return compile_


def _cache_name(function: Callable[..., Any]) -> str:
    """numba names a cache file after the qualified name, and checks only the function's own source file.

    So the name carries the module's, since code cached under `core` does not load under `whycast.core`, and
    a digest of the kernels that the module imports. A test fails if numba stops naming its files so.
    """
    digest = hashlib.sha256()
    for helper in function.__globals__.values():
        if is_jitted(helper) and helper.py_func.__module__ != function.__module__:
            digest.update(helper.py_func.__qualname__.encode())
            digest.update(Path(inspect.getfile(helper.py_func)).read_bytes())
    return f"{function.__module__}.{function.__qualname__}_{digest.hexdigest()[:8]}"


class _CompileListener(event.Listener):
    """Lets a page say why a first run is slow."""

    def on_start(self, started: event.Event) -> None:
        COMPILING.append(None)

    def on_end(self, ended: event.Event) -> None:
        COMPILING.pop()


event.register("numba:compile", _CompileListener())
