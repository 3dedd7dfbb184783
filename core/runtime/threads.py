"""The state of a thread, or of a cluster's worker, that does a share of an analysis."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

T = TypeVar("T")

_worker = threading.local()
_libraries = cache(ThreadpoolController)
_holders: list[Any] = []
_holding = threading.Lock()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Decorates an analysis. Linear algebra's own threads would spin against ours, and change the rounding.

    The setting is the whole process's, so the last analysis to end puts it back.
    """
    with _holding:
        _holders.append(_holders[0] if _holders else _libraries().limit(limits=1, user_api="blas"))
    try:
        yield
    finally:
        with _holding:
            limit = _holders.pop()
            if not _holders:
                limit.restore_original_limits()


def as_worker(function: Callable[..., T], *args: Any) -> T:
    """Make one of `spread`'s calls, within which nothing is spread further."""
    _worker.busy = True
    try:
        return function(*args)
    finally:
        _worker.busy = False


def is_worker() -> bool:
    return getattr(_worker, "busy", False)
