"""`spread` on a Dask cluster, through joblib.

The app imports this package as `core`, while a worker has it installed as `whycast.core`, and the scheduler
need not have it at all. So calls and results cross as opaque bytes, which each side reads under its own name.
"""

import io
import pickle
import re
import uuid
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from typing import Any, TypeVar

import joblib

from ..errors import InputError
from ..version import VERSION
from .threads import as_worker, one_blas_thread

T = TypeVar("T")

_PACKAGE = __name__.removesuffix(".runtime.cluster")
_CONNECT_SECONDS = 5
_SILENCE_SECONDS = 900


class _Renamer(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        return super().find_class(re.sub(r"^(whycast\.)?core(?=\.)", _PACKAGE, module), name)


def _load(payload: bytes) -> Any:
    return _Renamer(io.BytesIO(payload)).load()


def connect(address: str) -> Any:
    """A client of a cluster that has workers."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            'A cluster needs Dask. Add it with: python -m pip install "dask[distributed]"'
        ) from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"The Dask scheduler at {address} cannot be reached. Check the address and that the scheduler is "
            "running, or start Whycast without --scheduler."
        ) from error
    if not client.nthreads():
        client.close()
        raise InputError(f"The Dask scheduler at {address} has no workers. Start one: dask worker {address}")
    return client


@one_blas_thread()
def answer(parcel: Any, item: bytes) -> bytes:
    """One call, on a worker. An `InputError` travels as a value, since its class too has two names."""
    try:
        if parcel.version != VERSION:
            raise InputError(f"A Dask worker has Whycast {VERSION}. Install {parcel.version} there, as here.")
        if parcel.opened is None:
            parcel.opened = _load(parcel.payload)
        function, shared = parcel.opened
        return pickle.dumps(as_worker(function, _load(item), *shared))
    except InputError as error:
        return pickle.dumps(error)


def spread_remotely(
    address: str,
    function: Callable[..., T],
    items: Sequence[Any],
    shared: Sequence[Any],
    tick: Callable[[T], T],
) -> list[T]:
    with closing(connect(address)) as client:
        from distributed import WorkerPlugin

        name = f"whycast-{uuid.uuid4().hex}"

        # Both are defined here so that they travel by value. A plugin, unlike scattered data, reaches each
        # worker exactly once, also one that joins late, and is not lost with a worker that dies.
        class Parcel(WorkerPlugin):
            version, opened = VERSION, None
            payload = pickle.dumps((function, shared))

        def call(item: bytes) -> bytes | None:
            import importlib.util

            import distributed

            installed = importlib.util.find_spec("whycast") is not None
            if not installed and importlib.util.find_spec("core") is None:
                return None
            cluster = importlib.import_module("whycast." * installed + "core.runtime.cluster")
            return cluster.answer(distributed.get_worker().plugins[name], item)

        def received(reply: bytes | None) -> T:
            if reply is None:
                raise InputError("A Dask worker does not have Whycast. Install it on every worker.")
            if isinstance(result := _load(reply), InputError):
                raise result
            return result

        try:
            client.register_plugin(Parcel(), name=name)
            with joblib.parallel_config(backend="dask", client=client):
                run = joblib.Parallel(
                    n_jobs=-1, batch_size=1, return_as="generator", timeout=_SILENCE_SECONDS
                )
                with closing(run(joblib.delayed(call)(pickle.dumps(item)) for item in items)) as replies:
                    return [tick(received(reply)) for reply in replies]
        finally:
            with suppress(OSError):
                client.unregister_worker_plugin(name)
