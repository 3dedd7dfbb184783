import html
import signal
from pathlib import Path

import openpyxl
import pytest

import cli
from core.export.batch import WRITERS
from core.export.project_file import save_project
from core.project import Choices, Project, read_dataset
from core.questions.fit.settings import FitSettings

from .browser.driver import free_port


def line(slope):
    return ("x,y\n" + "".join(f"{x + 0.5},{slope * x + (-1) ** x / 1000}\n" for x in range(30))).encode()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    choices = Choices(fit=FitSettings("y", ("x",), size=1, method="ml"))
    project = Project(read_dataset("old.csv", line(2), choices.reading), choices)
    (tmp_path / "p.whycast").write_bytes(save_project(project))
    (tmp_path / "template.whycast").write_bytes(save_project(project, with_data=False))
    (tmp_path / "idle.whycast").write_bytes(save_project(Project(project.dataset)))
    (tmp_path / "new.csv").write_bytes(line(7))
    (tmp_path / "other.csv").write_bytes(line(7).replace(b"x,y", b"x,z"))
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_run_writes_a_report_and_shows_progress(folder, capsys):
    cli.main(["run", "p.whycast", "--out", "report.html"])
    assert "by 2 a unit" in html.unescape((folder / "report.html").read_text(encoding="utf-8"))
    assert "% Fitting the curve" in capsys.readouterr().err


@pytest.mark.parametrize("saved", ["p.whycast", "template.whycast"])
def test_run_takes_new_data(saved):
    cli.main(["run", saved, "--data", "new.csv", "--out", "results.xlsx"])
    assert openpyxl.load_workbook("results.xlsx")["Weights"]["B3"].value == pytest.approx(7, abs=1e-3)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("absent.whycast --out r.html", "“absent.whycast” cannot be used"),
        ("new.csv --out r.html", "not a Whycast project"),
        ("template.whycast --out r.html", "--data"),
        ("p.whycast --data other.csv --out r.html", "lacks columns that the project needs: “y”"),
        ("p.whycast --out r.pdf", "must end in .html"),
        ("p.whycast --out nowhere/r.html", "no folder"),
    ],
)
def test_a_failure_is_a_plain_message_and_no_file(folder, words, message):
    with pytest.raises(SystemExit) as stop:
        cli.main(["run", *words.split()])
    assert message in stop.value.code
    assert not list(folder.glob("r.*")) + list(folder.glob("*.part"))


def test_a_project_with_no_analysis_gets_a_drafted_report(folder):
    cli.main(["run", "idle.whycast", "--out", "report.html"])
    assert 'class="finding"' in (folder / "report.html").read_text(encoding="utf-8")


def test_an_interrupted_run_leaves_the_earlier_report(folder, monkeypatch):
    def interrupted(project, pinned):
        raise KeyboardInterrupt

    (folder / "report.html").write_text("earlier")
    monkeypatch.setitem(WRITERS, ".html", interrupted)
    with pytest.raises(SystemExit):
        cli.main(["run", "p.whycast", "--out", "report.html"])
    assert (folder / "report.html").read_text() == "earlier"
    assert not list(folder.glob("*.part"))


def test_a_terminated_run_leaves_no_draft(folder, monkeypatch):
    before = set(folder.iterdir())

    def write(project, pinned):
        assert set(folder.iterdir()) == before
        return b"report"

    def terminated(*_):
        assert callable(signal.getsignal(signal.SIGTERM)) and list(folder.glob(".*.part"))
        signal.raise_signal(signal.SIGTERM)

    monkeypatch.setitem(WRITERS, ".html", write)
    monkeypatch.setattr(Path, "replace", terminated)
    with pytest.raises(SystemExit, match="143"):
        cli.main(["run", "p.whycast", "--out", "report.html"])
    assert set(folder.iterdir()) == before


def test_a_place_that_cannot_be_written_to_is_found_before_the_work(folder, capsys):
    (folder / "taken.html").mkdir()
    with pytest.raises(SystemExit, match="cannot be written to"):
        cli.main(["run", "p.whycast", "--out", "taken.html"])
    assert not capsys.readouterr().err


def test_an_unreachable_scheduler_stops_the_start(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("core.runtime.cluster._CONNECT_SECONDS", 0.5)
    with pytest.raises(SystemExit, match="cannot be reached"):
        cli.main(["--scheduler", f"tcp://127.0.0.1:{free_port()}"])
