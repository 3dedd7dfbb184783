"""The one place where work is spread over threads or a cluster."""

import itertools
import os
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import joblib

from .cluster import spread_remotely
from .progress import Progress, Step, silent
from .threads import as_worker, is_worker

T = TypeVar("T")

SCHEDULER = "WHYCAST_SCHEDULER"
"""The environment variable that holds the address of a Dask scheduler."""


def spread(
    function: Callable[..., T],
    items: Iterable[Any],
    *shared: Any,
    progress: Progress = silent,
    message: str = "Working",
    at_once: int | None = None,
) -> list[T]:
    """`[function(item, *shared) for item in items]`, on all cores or on the cluster.

    `function` is defined at the top level of a module, and depends on its arguments alone: a seed travels
    in the item. Large data travels in `shared`, which a cluster sends to each worker once. A `spread`
    inside another runs in its caller's thread. `at_once` keeps memory from growing with the cores.
    """
    items = list(items)
    done = itertools.count(1)
    most = len(items) if at_once is None else min(at_once, len(items))

    def tick(result: T) -> T:
        progress(Step(next(done) / len(items), message))
        return result

    def run(item: Any) -> T:
        # Reporting from the worker's thread lets the callback hold the work up, as well as stop it.
        return tick(as_worker(function, item, *shared))

    progress(Step(0.0, message))
    if most < 2 or is_worker():
        return [tick(function(item, *shared)) for item in items]
    if address := os.environ.get(SCHEDULER):
        batches = (items[start : start + most] for start in range(0, len(items), most))
        return [each for batch in batches for each in spread_remotely(address, function, batch, shared, tick)]
    threads = joblib.Parallel(n_jobs=min(most, joblib.cpu_count()), backend="threading")
    return threads(joblib.delayed(run)(item) for item in items)
