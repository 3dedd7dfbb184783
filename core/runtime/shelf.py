"""Results kept on disk from one start to the next. Only the samples' go there, never a visitor's."""

import hashlib
import os
import pickle
import shutil
import sys
import tempfile
from collections.abc import Hashable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

_EDITIONS_KEPT = 3


def _name(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:32]


def edition(source: Path) -> str:
    """Changes with the code in `source`, with Python, and with the version of any installed package."""
    code = [
        (str(path), (stat := path.stat()).st_size, stat.st_mtime_ns) for path in sorted(source.rglob("*.py"))
    ]
    packages = {each.name for folder in sys.path for each in Path(folder).glob("*.dist-info")}
    return _name((code, sys.version, sorted(packages)))


def _require_own(*places: os.stat_result) -> None:
    """Loading a pickle can run code, so nobody else may have been able to write it."""
    if sys.platform == "win32":  # It has no such owner and mode, and a user's cache folder is private.
        return
    if any(each.st_uid != os.geteuid() or each.st_mode & 0o022 for each in places):
        raise PermissionError


class Shelf:
    """Results by their `call_key`. Whatever cannot be read or written is simply computed again."""

    def __init__(self, home: Path, source: Path = Path(__file__).parents[1]) -> None:
        self._home, self._source = home, source

    @cached_property
    def _folder(self) -> Path:
        return self._home / edition(self._source)

    def __getitem__(self, key: Hashable) -> Any:
        try:
            with (self._folder / _name(key)).open("rb") as file:
                # The open file is judged itself, since its path could be made to lead elsewhere meanwhile.
                _require_own(self._home.stat(), self._folder.stat(), os.fstat(file.fileno()))
                return pickle.load(file)
        except Exception as problem:  # A damaged pickle can raise anything.
            raise KeyError(key) from problem

    def __setitem__(self, key: Hashable, result: object) -> None:
        with suppress(OSError):
            self._home.mkdir(0o700, parents=True, exist_ok=True)
            _require_own(self._home.stat())
            if not self._folder.exists():
                self._folder.mkdir(0o700, exist_ok=True)
                self._drop_old_editions()
            with tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as draft:
                pickle.dump(result, draft, protocol=5)
            Path(draft.name).replace(self._folder / _name(key))

    def _drop_old_editions(self) -> None:
        by_age = sorted(self._home.iterdir(), key=lambda folder: folder.stat().st_mtime_ns)
        for folder in by_age[:-_EDITIONS_KEPT]:
            shutil.rmtree(folder, ignore_errors=True)
