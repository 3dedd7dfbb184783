"""The order in which the packages may use each other."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
ORDER = """version errors words notes settings runtime stats methods charts tables
questions samples lessons export"""
QUESTIONS = (
    "grading answer table asks panel summary fit drivers causes source forecast change impact effect "
    "budget asking pins"
)
"""Each part of `core`, and of its questions, imports only those before it."""

MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): path
    for folder in ("core", "pages")
    for path in (ROOT / folder).rglob("*.py")
    if path.stem != "__init__"
}


def imported_by(module):
    """Also what a function imports when it is called."""
    for node in ast.walk(ast.parse(MODULES[module].read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            yield from (
                name if (name := f"{source}.{alias.name}") in MODULES else source for alias in node.names
            )


@pytest.fixture(scope="module")
def imports():
    return [(module, other) for module in MODULES for other in imported_by(module)]


def part(module):
    return module.split(".")[1]


def rank(module):
    _, first, *rest = module.split(".")
    return ORDER.split().index(first), QUESTIONS.split().index(rest[0]) if first == "questions" else 0


def test_core_imports_in_one_direction(imports):
    within = [(user, used) for user, used in imports if user.startswith("core.") and used.startswith("core.")]
    assert len(within) > 100
    layered = [pair for pair in within if "core.project" not in pair]
    assert [(user, used) for user, used in layered if rank(used) > rank(user)] == []


def test_a_project_knows_only_the_settings_of_the_questions(imports):
    used = [used for user, used in imports if user == "core.project" and used.startswith("core.questions")]
    assert {each.rpartition(".")[2] for each in used} == {"settings"}
    users = {user for user, used in imports if used == "core.project" and user.startswith("core.")}
    assert {part(user) for user in users} <= {"questions", "samples", "export"}


def test_no_modules_import_each_other(imports):
    sorter = TopologicalSorter()
    for user, used in imports:
        sorter.add(user, used)
    assert set(sorter.static_order()) >= {user for user, _ in imports}


def test_core_knows_nothing_of_the_pages(imports):
    used = {used.split(".")[0] for user, used in imports if user.startswith("core.")}
    assert not used & {"streamlit", "pages"}


def test_a_pages_parts_are_its_own(imports):
    borrowed = [
        (user, used)
        for user, used in imports
        if used.startswith("pages.") and part(used).endswith("_parts")
        if part(user).removesuffix("_parts") != part(used).removesuffix("_parts")
    ]
    assert borrowed == []


def test_attrs_are_read_and_written_only_at_the_doors():
    """They survive arithmetic that makes them untrue, so nothing inside may rest on them."""
    users = {
        module
        for module, path in MODULES.items()
        if any(
            getattr(node, "attr", None) == "attrs" for node in ast.walk(ast.parse(path.read_text("utf-8")))
        )
    }
    doors = {"core.tables.schema", "core.tables.time.panels.frames"}
    assert {
        module for module in users if not module.endswith(".filling")
    } == doors  # That one writes its notes.
