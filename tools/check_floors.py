"""Run the tests on the oldest libraries that `pyproject.toml` allows, in an environment that is thrown away.

python tools/check_floors.py [--extras] [arguments for pytest]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def floors(*, extras: bool) -> list[str]:
    """Every dependency at exactly its lowest version."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    groups = [project["dependencies"], *(project["optional-dependencies"].values() if extras else ())]
    return [each.replace(">=", "==") for group in groups for each in group]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--extras", action="store_true", help="also Dask and PyTorch, which takes gigabytes")
    options, arguments = parser.parse_known_args()
    wanted = [*floors(extras=options.extras), "-r", "requirements/test.txt"]
    with tempfile.TemporaryDirectory() as folder:
        venv.create(folder, with_pip=True)
        python = Path(folder, "Scripts" if os.name == "nt" else "bin", "python")
        subprocess.run([python, "-m", "pip", "install", "--no-compile", *wanted], cwd=ROOT, check=True)
        # The usual environment's compiled code is neither used nor replaced.
        env = os.environ | {"NUMBA_CACHE_DIR": str(Path(folder, "numba"))}
        return subprocess.call([python, "-m", "pytest", *arguments], cwd=ROOT, env=env)


if __name__ == "__main__":
    sys.exit(main())
