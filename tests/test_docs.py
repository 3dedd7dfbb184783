"""The manual's examples run, and its links lead somewhere."""

import io
import re
import zipfile
from pathlib import Path

import pytest

from core.export.project_file import open_project

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(name, language):
    return re.findall(f"```{language}\n(.*?)```", (ROOT / "docs" / name).read_text("utf-8"), re.DOTALL)


def test_the_api_examples_run(monkeypatch):
    monkeypatch.chdir(ROOT / "data")
    names = {}
    exec("".join(blocks("api.md", "python")).replace("whycast.core", "core"), names)
    assert names["result"].mean.shape == (12, 8)
    assert names["event"].lower > 0 > names["dearer"].upper
    assert names["change"].parts["contribution"].sum() == pytest.approx(names["change"].total)


def test_the_example_template_opens():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("project.json", *blocks("project-format.md", "json"))
    assert open_project(buffer.getvalue()).choices.forecast.horizon == 13


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_to_files_and_headings(page):
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_the_source_files_that_a_page_names_exist(page):
    files = [
        path.as_posix()
        for folder in ("core", "pages", "tests", "tools")
        for path in (ROOT / folder).rglob("*")
    ]
    files += [path.as_posix() for path in ROOT.iterdir()]
    named = re.findall(r"`((?:core|pages|tests)/[a-z_0-9/.]*|[a-z_/]+\.py)`", page.read_text("utf-8"))
    assert [name for name in named if not any(file.endswith("/" + name.rstrip("/")) for file in files)] == []
