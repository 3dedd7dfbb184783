"""The one place where work is spread over threads or a cluster."""

import itertools
import threading
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import joblib

from .progress import Progress, Step, silent

T = TypeVar("T")

_worker = threading.local()


def spread(
    function: Callable[..., T],
    items: Iterable[Any],
    *shared: Any,
    progress: Progress = silent,
    message: str = "Working",
) -> list[T]:
    """`[function(item, *shared) for item in items]`, on all cores.

    `function` is defined at the top level of a module, and depends on its arguments alone: a seed travels
    in the item. Large data travels in `shared`, which a cluster sends to each worker once. A `spread`
    inside another runs in its caller's thread.
    """
    items = list(items)
    done = itertools.count(1)
    nested = getattr(_worker, "busy", False)

    def run(item: Any) -> T:
        _worker.busy = True
        try:
            result = function(item, *shared)
        finally:
            _worker.busy = nested
        progress(Step(next(done) / len(items), message))
        return result

    progress(Step(0.0, message))
    threads = 1 if nested else max(1, min(len(items), joblib.cpu_count()))
    return joblib.Parallel(n_jobs=threads, backend="threading")(joblib.delayed(run)(item) for item in items)
