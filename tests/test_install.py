"""The built wheel, used from another folder."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pandas as pd
import pytest

from core.export.project_file import save_project
from core.export.script import script, table_file
from core.project import Choices, Project
from core.questions.answer import directly
from core.questions.change.settings import ChangeSettings
from core.questions.fit.settings import FitSettings
from core.questions.forecast.settings import ForecastSettings
from core.questions.pins import answer_pin, pins_of
from core.questions.summary.settings import SummarySettings
from core.samples import open_sample

from .browser.driver import ROOT, serving, visit
from .cluster import cluster

SOURCES = ["core", "pages", "data", ".streamlit"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder with the wheel installed in it. Its dependencies are those of the running Python."""
    work = tmp_path_factory.mktemp("wheel")
    for name in SOURCES:
        shutil.copytree(ROOT / name, work / "source" / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("app.py", "cli.py", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, work / "source")
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run(
        [*pip, "wheel", "--no-deps", "--no-build-isolation", "-w", work, work / "source"], check=True
    )
    subprocess.run([*pip, "install", "--no-deps", "--target", work / "site", *work.glob("*.whl")], check=True)
    return work / "site"


@pytest.fixture
def env(site):
    return {"PYTHONPATH": str(site)}


@pytest.fixture
def whycast(site):
    return shutil.which("whycast", path=os.pathsep.join([str(site / "bin"), str(site / "Scripts")]))


def test_the_wheel_has_every_file_and_only_one_package(site):
    packed = zipfile.ZipFile(next(site.parent.glob("*.whl"))).namelist()
    files = [path for name in SOURCES for path in (ROOT / name).rglob("*") if path.is_file()]
    wanted = {
        f"whycast/{path.relative_to(ROOT).as_posix()}" for path in files if "__pycache__" not in path.parts
    }
    assert wanted <= set(packed)
    assert {name.split("/")[0].split("-")[0] for name in packed} == {"whycast"}


def test_the_installed_command_uses_a_cluster_of_installed_workers(site, whycast, env, tmp_path):
    """The command knows the package as `core`, the workers as `whycast.core`, and all share compiled code."""
    choices = Choices(forecast=ForecastSettings(method="autoregression"))
    (tmp_path / "saved.whycast").write_bytes(save_project(Project(open_sample("shops").dataset, choices)))
    command = [whycast, "run", "saved.whycast", "--out"]
    subprocess.run([*command, "here.xlsx"], cwd=tmp_path, env=os.environ | env, check=True)
    with cluster(cwd=tmp_path, env=env) as (address, _):
        subprocess.run(
            [*command, "there.xlsx", "--scheduler", address], cwd=tmp_path, env=os.environ | env, check=True
        )
    assert list(site.rglob("*whycast.core.methods*.nbi")), "the workers did no work"
    here, there = (
        pd.read_excel(tmp_path / name, "Forecast", engine="calamine") for name in ("here.xlsx", "there.xlsx")
    )
    pd.testing.assert_frame_equal(here, there, rtol=1e-9)


def test_the_installed_api_imports_without_streamlit(env, tmp_path):
    code = "import sys; from whycast.core import *; assert forecast and 'streamlit' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=os.environ | env, check=True)


def test_an_exported_script_and_the_installed_command_give_the_apps_numbers(whycast, env, tmp_path):
    choices = Choices(
        summary=SummarySettings("Sales", ("Region",), "sum"),
        fit=FitSettings("Units", ("Price",), "polynomial", 2),
        change=ChangeSettings(("Sales",), period="quarter", by=("Shop",)),
    )
    project = Project(open_sample("campaign").dataset, choices)
    pinned = [answer_pin(project, pin, directly) for pin in pins_of(choices)]
    summary, fit, change = (each.answer.result for each in pinned)
    name, content = table_file(project.dataset)
    (tmp_path / name).write_bytes(content())
    (tmp_path / "saved.whycast").write_bytes(save_project(project))
    numbers = "[summary.overall, fit.held_out_error, change.total]"
    source = f"{script(project, pinned)}print(read_table.__module__)\nprint(list(map(float, {numbers})))"
    (tmp_path / "whycast_script.py").write_text(source, encoding="utf-8")

    def run(*command):
        options = {"cwd": tmp_path, "env": os.environ | env | {"PYTHONUTF8": "1"}, "encoding": "utf-8"}
        return subprocess.check_output(command, **options).splitlines()

    *_, module, printed = run(sys.executable, "whycast_script.py")
    assert module.startswith("whycast.core.")
    assert json.loads(printed) == pytest.approx([summary.overall, fit.held_out_error, change.total])
    run(whycast, "run", "saved.whycast", "--out", "results.xlsx")
    lines = pd.read_excel(tmp_path / "results.xlsx", "Summary", engine="calamine")["Text"]
    assert {each.answer.headline for each in pinned} <= set(lines)


def test_the_installed_app_opens_a_deep_link_and_keeps_to_itself(whycast, env, tmp_path, page):
    import psutil

    requested = []
    page.on("request", lambda request: requested.append(request.url))
    with serving([whycast], cwd=tmp_path, env=env) as url:
        visit(page, f"{url}/fit").locator(".js-plotly-plot").first.wait_for()
        sockets = [
            each for child in psutil.Process().children(recursive=True) for each in child.net_connections()
        ]
    assert {
        each.laddr.ip for each in sockets if each.status == "LISTEN" and url.endswith(f":{each.laddr.port}")
    } == {"127.0.0.1"}
    assert [address for address in requested if not address.startswith((url, "data:", "blob:"))] == []
