"""Set Whycast up in `.venv`, then run it. Needs only Python 3.11 or later.

python start.py [options]    open the app; the options are those of the `whycast` command
python start.py test [args]  run the tests; the arguments go to pytest
python start.py script FILE  run a script that Whycast exported
python start.py add neural   add PyTorch, for the neural forecasts (or `add dask`, for a cluster)
"""

import hashlib
import os
import platform
import re
import subprocess
import sys
import venv
from pathlib import Path

HOME = Path(__file__).resolve().parent
VENV = HOME / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
EXTRAS = ("neural", "dask")
COMPILED = (
    "llvmlite",
    "numba",
    "numpy",
    "pandas",
    "pyarrow",
    "python-calamine",
    "scikit-learn",
    "scipy",
    "torch",
)
THIS_PYTHON = f"Python {platform.python_version()} on {platform.system()} {platform.machine()}"


def why_it_failed(errors: str) -> str:
    """What pip's messages mean for someone who does not code. Offline, it too finds no distribution."""
    if re.search("ConnectionError|ConnectTimeout|ProxyError|SSLError|timed out|Retrying", errors):
        return "The installation could not reach the internet. Check the connection, and try again."
    if lacking := re.search(r"No matching distribution found for ([\w.-]+)", errors):
        return (
            f"The library {lacking[1]} has no build for {THIS_PYTHON}. Start again with Python 3.11, on "
            "which Whycast is tested; on Windows for ARM, with its x64 build. On an Intel Mac, open Whycast "
            "in your browser from another computer that runs it: see docs/serving.md."
        )
    return "The installation failed, for the reason above."


def install(name: str, purpose: str) -> None:
    """Install a requirements file, unless it is installed as it now stands."""
    requirements = HOME / name
    stamp = VENV / f"{requirements.stem}.installed"
    digest = hashlib.sha256(requirements.read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == digest:
        return
    print(
        f"Installing {purpose}. This happens once, needs the internet, and takes a few minutes.", flush=True
    )
    pip = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", "-r", str(requirements)]
    # Without a wheel, pip would try for minutes to compile these, and then fail for want of a compiler.
    done = subprocess.run([*pip, "--only-binary", ",".join(COMPILED)], stderr=subprocess.PIPE, text=True)
    if done.returncode:
        sys.exit(f"{done.stderr}\n{why_it_failed(done.stderr)}")
    stamp.write_text(digest)


def make_environment() -> None:
    """An environment that another Python made, and failed to fill, is made anew."""
    if PYTHON.exists() and any(VENV.glob("*.installed")):
        return
    print(f"Making a private Python environment in {VENV}", flush=True)
    try:
        venv.create(VENV, clear=True, with_pip=True, symlinks=os.name != "nt")
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"That failed: {error}\nOn Debian and Ubuntu, first install the package python3-venv.")


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Whycast needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    command, rest = arguments[:1], arguments[1:]
    if command == ["add"] and not (rest and set(rest) <= set(EXTRAS)):
        sys.exit(f"Say what to add: {' or '.join(EXTRAS)}.")
    make_environment()
    install("requirements.txt", "the libraries that Whycast uses")
    if command == ["add"]:
        for extra in rest:
            install(f"requirements/{extra}.txt", f"the {extra} extra")
        return 0
    if command == ["test"]:
        install("requirements/test.txt", "the test tools")
        workers = min((os.cpu_count() or 1) + 1, 4)  # One of them mostly waits for the browser.
        shared = ["-n", str(workers), "--dist", "loadgroup", "--no-loadscope-reorder"]
        alone = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        return subprocess.call([PYTHON, "-m", "pytest", *shared, *rest], cwd=HOME, env=alone | os.environ)
    if command == ["script"]:
        if not rest:
            sys.exit("Name the script to run.")
        return subprocess.call([PYTHON, *rest], env=os.environ | {"PYTHONPATH": str(HOME)})
    app = [str(PYTHON), str(HOME / "cli.py"), *arguments]
    if os.name != "nt":
        os.execv(PYTHON, app)  # The server takes this process's place, so a signal to stop reaches it.
    return subprocess.call(app)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
