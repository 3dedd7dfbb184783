import os

import numpy as np
import pytest

from core.runtime.jobs import Runner, call_key
from core.runtime.shelf import Shelf

from .test_jobs import finish


@pytest.fixture
def source(tmp_path):
    folder = tmp_path / "source"
    (folder / "deep").mkdir(parents=True)
    (folder / "deep" / "module.py").write_text("x = 1")
    return folder


def test_a_later_start_reads_a_result_without_computing_it(tmp_path, source):
    Shelf(tmp_path / "cache", source)[call_key(sum, [(1, 2)], {})] = "from before"
    runner = Runner(shelf=Shelf(tmp_path / "cache", source))
    assert finish(runner.submit(sum, (1, 2))) == "from before"


def test_the_runner_never_writes_to_disk(tmp_path, source):
    runner = Runner(shelf=Shelf(tmp_path / "cache", source))
    assert finish(runner.submit(lambda size: size + 1, 2)) == 3
    assert not (tmp_path / "cache").exists()


def test_edited_code_or_another_package_version_starts_an_empty_shelf(tmp_path, source, monkeypatch):
    home = tmp_path / "cache"
    Shelf(home, source)["key"] = np.arange(3)
    assert Shelf(home, source)["key"].tolist() == [0, 1, 2]
    with monkeypatch.context() as patch:
        (tmp_path / "site" / "numpy-99.0.dist-info").mkdir(parents=True)
        patch.syspath_prepend(tmp_path / "site")
        with pytest.raises(KeyError):
            Shelf(home, source)["key"]
    (source / "deep" / "module.py").write_text("x = 22")
    with pytest.raises(KeyError):
        Shelf(home, source)["key"]


def test_only_the_latest_editions_are_kept(tmp_path, source):
    home = tmp_path / "cache"
    for number in range(6):
        (source / f"module_{number}.py").touch()
        Shelf(home, source)["key"] = number
        for folder in home.iterdir():
            os.utime(folder, (0, folder.stat().st_mtime - 10))
    assert len(list(home.iterdir())) == 3
    assert Shelf(home, source)["key"] == 5


def test_a_damaged_file_is_a_miss(tmp_path, source):
    shelf = Shelf(tmp_path / "cache", source)
    shelf["key"] = list(range(100))
    (file,) = (tmp_path / "cache").glob("*/*")
    file.write_bytes(file.read_bytes()[:50])
    with pytest.raises(KeyError):
        shelf["key"]


def test_a_folder_that_cannot_be_made_keeps_nothing(tmp_path, source):
    (tmp_path / "file").touch()
    shelf = Shelf(tmp_path / "file" / "cache", source)
    shelf["key"] = 1
    with pytest.raises(KeyError):
        shelf["key"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
@pytest.mark.parametrize("place", [".", "*", "*/*", "owner"])
def test_nothing_is_loaded_that_someone_else_could_have_written(tmp_path, source, place, monkeypatch):
    home = tmp_path / "cache"
    shelf = Shelf(home, source)
    shelf["key"] = 1
    assert shelf["key"] == 1
    if place == "owner":
        monkeypatch.setattr(os, "geteuid", lambda: home.stat().st_uid + 1)
    else:
        (home if place == "." else next(home.glob(place))).chmod(0o770)
    with pytest.raises(KeyError):
        shelf["key"]
