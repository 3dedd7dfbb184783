"""The one place where work is spread over threads or a cluster."""

import itertools
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

import joblib
from threadpoolctl import ThreadpoolController

from .progress import Progress, Step, silent

T = TypeVar("T")

SCHEDULER = "WHYCAST_SCHEDULER"
"""The environment variable that holds the address of a Dask scheduler."""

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


def spread(
    function: Callable[..., T],
    items: Iterable[Any],
    *shared: Any,
    progress: Progress = silent,
    message: str = "Working",
) -> list[T]:
    """`[function(item, *shared) for item in items]`, on all cores or on the cluster.

    `function` is defined at the top level of a module, and depends on its arguments alone: a seed travels
    in the item. Large data travels in `shared`, which a cluster sends to each worker once. A `spread`
    inside another runs in its caller's thread.
    """
    items = list(items)
    done = itertools.count(1)
    alone = len(items) < 2 or getattr(_worker, "busy", False)

    def tick(result: T) -> T:
        progress(Step(next(done) / len(items), message))
        return result

    def run(item: Any) -> T:
        # Reporting from the worker's thread lets the callback hold the work up, as well as stop it.
        return tick(as_worker(function, item, *shared))

    progress(Step(0.0, message))
    if alone:
        return [tick(function(item, *shared)) for item in items]
    if address := os.environ.get(SCHEDULER):
        from .cluster import spread_remotely

        return spread_remotely(address, function, items, shared, tick)
    threads = joblib.Parallel(n_jobs=min(len(items), joblib.cpu_count()), backend="threading")
    return threads(joblib.delayed(run)(item) for item in items)


def as_worker(function: Callable[..., T], *args: Any) -> T:
    """Make one of `spread`'s calls, within which nothing is spread further."""
    _worker.busy = True
    try:
        return function(*args)
    finally:
        _worker.busy = False
