"""The job runner: slow calls run in the background, take turns, and are remembered.

A call is known by its function and the content of its arguments, so everyone who asks for the same call
shares one job. A job runs for as long as somebody watches it. Its first moments are free; after that it
needs one of a few turns, and gives way to quick work.
"""

import inspect
import itertools
import pickle
import threading
import time
import weakref
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import fields, is_dataclass
from typing import Any, Generic, TypeVar

import joblib
from cachetools import TTLCache

from ..errors import Cancelled
from .progress import Progress, Step
from .shelf import Shelf

T = TypeVar("T")

_PLAIN = (str, int, float, bool, type(None))
_SURE_SHARE = 0.25
_FREE_TURNS = 3
"""On a busy server, work of a second or two takes several. It must not have to queue behind long work."""
_digests: dict[int, str] = {}
_numbers = itertools.count()


def _digest(value: object) -> str:
    """A hash of the whole content. Tables and results are never changed, so each object is hashed once."""
    if id(value) in _digests:
        return _digests[id(value)]
    content = value
    if is_dataclass(value) and not isinstance(value, type):
        # Equal settings would pickle differently, by how they were made and what they have cached since.
        parts = (getattr(value, each.name) for each in fields(value))
        content = type(value), repr([part if type(part) in _PLAIN else [_digest(part)] for part in parts])
    return _known_as(value, joblib.hash(content, hash_name="sha1"))


def _known_as(value: object, digest: str) -> str:
    if type(value).__weakrefoffset__ and id(value) not in _digests:
        _digests[id(value)] = digest
        weakref.finalize(value, _digests.pop, id(value), None)
    return digest


def call_key(function: Callable[..., Any], args: Sequence[Any], kwargs: Mapping[str, Any]) -> Hashable:
    named = tuple((name, _digest(value)) for name, value in sorted(kwargs.items()))
    return function.__module__, function.__qualname__, tuple(map(_digest, args)), named


def call(function: Callable[..., T], args: Sequence[Any], kwargs: Mapping[str, Any], progress: Progress) -> T:
    """Make the call, with the callback if the function takes one."""
    wanted = "progress" in inspect.signature(function).parameters
    return function(*args, **kwargs, **({"progress": progress} if wanted else {}))


def _size(value: object) -> int:
    """Bytes held, measured without copying any array."""
    buffers: list[pickle.PickleBuffer] = []
    rest = pickle.dumps(value, protocol=5, buffer_callback=buffers.append)
    return len(rest) + sum(memoryview(buffer).nbytes for buffer in buffers)


class Job(Generic[T]):
    """One call. It runs while somebody is inside `wanted`, or has lately called `watch`."""

    def __init__(self, key: Hashable) -> None:
        self.key = key
        self.number = next(_numbers)
        """Tells it from an earlier, cancelled job of the same call."""
        self.future: Future[T] = Future()
        self.step = Step(0.0, "")
        self.waiting = True
        self.size = 0
        self.from_shelf = False
        self.askers: set[Hashable] = set()
        """Whoever has asked for it, so that they can have it forgotten."""
        self._watchers: set[object] = set()
        self.watched_at = self.turn_ends_at = time.monotonic()

    @contextmanager
    def wanted(self) -> Iterator[None]:
        """Keeps the job alive, however long the server pauses between two calls of `watch`."""
        self._watchers.add(watcher := object())
        try:
            yield
        finally:
            self.watched_at = time.monotonic()
            self._watchers.remove(watcher)

    def abandoned_for(self) -> float:
        """The seconds since anybody wanted the result."""
        return 0.0 if self._watchers else time.monotonic() - self.watched_at

    def watch(self, seconds: float) -> bool:
        """Wait up to `seconds` for the end, and say whether it came."""
        self.watched_at = time.monotonic()
        try:
            self.future.exception(seconds)
        except TimeoutError:
            return False
        return True


class Runner:
    def __init__(
        self,
        *,
        turns: int = max(1, joblib.cpu_count() // 4),
        turn_seconds: float = 3.0,
        patience_seconds: float = 3.0,
        most_jobs: int = 24,
        cache_bytes: int = 300 * 2**20,
        cache_seconds: float = 3600.0,
        shelf: Shelf | None = None,
    ) -> None:
        """The runner reads the `shelf`, and never writes to it."""
        self._shelf = shelf
        self._turns, self._turn_seconds, self._patience = turns, turn_seconds, patience_seconds
        self._threads = ThreadPoolExecutor(most_jobs, thread_name_prefix="job")
        self._changed = threading.Condition()
        self._line: deque[Job[Any]] = deque()  # Heavy jobs. The first `turns` of them are running.
        self._running: dict[Hashable, Job[Any]] = {}
        self._finished: TTLCache[Hashable, Job[Any]] = TTLCache(
            cache_bytes, cache_seconds, getsizeof=lambda job: job.size
        )

    def submit(self, function: Callable[..., T], *args: Any, **kwargs: Any) -> Job[T]:
        """Start the call, or join it."""
        key = call_key(function, args, kwargs)
        with self._changed:
            job = self._finished.get(key) or self._running.get(key)
            if job is None:
                job = self._running[key] = Job(key)
                self._threads.submit(self._run, job, function, args, kwargs)
            job.watched_at = time.monotonic()
            return job

    def sweep(self) -> None:
        """Drop the results that have expired, which otherwise happens only when another is added."""
        with self._changed:
            self._finished.expire()

    def forget(self, asker: Hashable) -> None:
        """Drop the results that nobody else has asked for."""
        with self._changed:
            for key, job in list(self._finished.items()):
                if job.askers == {asker}:
                    self._finished.pop(key, None)
                job.askers.discard(asker)

    def _run(
        self, job: Job[T], function: Callable[..., T], args: Sequence[Any], kwargs: dict[str, Any]
    ) -> None:
        job.waiting, job.turn_ends_at = False, time.monotonic() + _FREE_TURNS * self._turn_seconds
        try:
            self._require_watcher(job)
            result = self._result(job, function, args, kwargs)
            job.size = _size(result) + 2**12
            # A result that is passed on need not be hashed: the call that made it says as much. Proposed
            # settings must be, or they would differ from the equal ones that a page makes.
            if not (is_dataclass(result) and type(result).__eq__ is not object.__eq__):
                _known_as(result, joblib.hash(job.key, hash_name="sha1"))
        except Exception as error:
            self._retire(job, keep=False)
            job.future.set_exception(error)
        else:
            self._retire(job, keep=job.size <= self._finished.maxsize)
            job.future.set_result(result)

    def _result(
        self, job: Job[T], function: Callable[..., T], args: Sequence[Any], kwargs: dict[str, Any]
    ) -> T:
        if self._shelf is not None:
            with suppress(KeyError):
                result, job.from_shelf = self._shelf[job.key], True
                return result
        return call(function, args, kwargs, lambda step: self._report(job, step))

    def _retire(self, job: Job[Any], *, keep: bool) -> None:
        with self._changed:
            del self._running[job.key]
            if keep:
                self._finished[job.key] = job
            if job in self._line:
                self._line.remove(job)
            self._changed.notify_all()

    def _require_watcher(self, job: Job[Any]) -> None:
        if job.abandoned_for() > self._patience:
            raise Cancelled

    def _report(self, job: Job[Any], step: Step) -> None:
        """The progress callback, in any of the job's threads: here a job stops, or waits its turn."""
        job.step = step
        self._require_watcher(job)
        if time.monotonic() < job.turn_ends_at:
            self._give_way(job)
            return
        with self._changed:
            if job.future.done() or job.key not in self._running:
                raise Cancelled  # Another of its threads has failed.
            if not job.waiting:
                job.waiting = True
                if job in self._line:
                    self._line.remove(job)
                self._line.append(job)
                self._changed.notify_all()
            while job in self._line and self._line.index(job) >= self._turns:
                self._require_watcher(job)
                self._changed.wait(0.25)
            job.waiting, job.turn_ends_at = False, time.monotonic() + self._turn_seconds

    def _give_way(self, job: Job[Any]) -> None:
        """A heavy job pauses while a quick one runs, but keeps the end of its turn, so it cannot starve."""
        with self._changed:
            if job in self._line:
                self._changed.wait_for(
                    lambda: len(self._running) == len(self._line),
                    job.turn_ends_at - _SURE_SHARE * self._turn_seconds - time.monotonic(),
                )
