"""A real Dask scheduler and two worker processes, on loopback."""

import os
import subprocess
import sys
from contextlib import contextmanager
from importlib.util import find_spec

import pytest

from .browser.driver import ROOT, free_port


@contextmanager
def cluster(*, cwd=ROOT, env=None):
    """The scheduler's address, and the workers' processes."""
    if not find_spec("distributed"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "Dask is not installed: python start.py add dask"
        )
    from distributed import Client

    port = free_port()
    address = f"tcp://127.0.0.1:{port}"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", address, "--nthreads", "1", "--no-nanny", *local]
    processes = [
        subprocess.Popen([sys.executable, "-m", "dask", *words], cwd=cwd, env={**os.environ, **(env or {})})
        for words in (["scheduler", "--port", str(port), *local], worker, worker)
    ]
    try:
        with Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()
