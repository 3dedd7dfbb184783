"""Compiled loops. Importing this module imports numba, which is slow."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba
from numba.core import event

from .progress import COMPILING

F = TypeVar("F", bound=Callable[..., Any])


def kernel(**options: Any) -> Callable[[F], F]:
    """`numba.njit`, cached on disk, and releasing the interpreter lock so that threads can share the cores.

    Never pass `parallel=True`: numba's default thread pool aborts the process when two visitors use it.
    A helper of a `fastmath` kernel takes `inline="always"`, or its cached copy may round differently.
    """

    def compile_(function: F) -> F:
        # This package is imported both as `core` and as `whycast.core`, and code cached under one name does
        # not load under the other. numba names a cache file after the qualified name, so that carries both.
        function.__qualname__ = f"{function.__module__}.{function.__qualname__}"
        return numba.njit(nogil=True, cache=True, **options)(function)

    return compile_


class _Herald(event.Listener):
    """Lets a page say why a first run is slow."""

    def on_start(self, started: event.Event) -> None:
        COMPILING.append(None)

    def on_end(self, ended: event.Event) -> None:
        COMPILING.pop()


event.register("numba:compile", _Herald())
