"""The code behind the clicks: a script on the public API that gives a report's numbers again."""

from collections.abc import Callable, Sequence
from dataclasses import is_dataclass
from pathlib import PurePath
from typing import Any

import numpy as np

from ..project import Dataset, Project
from ..questions.answer import Call, Code
from ..questions.pins import PinnedAnswer
from ..settings import given
from ..tables.measures import OncePer, Ratio
from ..version import VERSION

_WIDTH = 96
_STEPS = f"""\
# The numbers of a report, as set up in Whycast {VERSION}.
# 1. Save this script and its table in one folder, and open a terminal there.
# 2. If Whycast is installed with pip, run:  python whycast_script.py
#    If you start it with start.py, run:     python PATH/TO/start.py script whycast_script.py"""


def table_file(dataset: Dataset) -> tuple[str, Callable[[], bytes]]:
    """The name and content of the file that a script reads: the upload or, from a project, its table."""
    if (content := dataset.content) is not None:
        return dataset.name, lambda: content
    return f"{PurePath(dataset.name).stem}.parquet", dataset.table.frame.to_parquet


def script(project: Project, pinned: Sequence[PinnedAnswer]) -> str:
    """Users' text appears only in strings."""
    dataset = project.require_dataset()
    reading = given(project.choices.reading) if dataset.content is not None else {}
    names: set[str] = set()
    lines = _statement(Call("table", "read_table", [table_file(dataset)[0]], reading), names)
    for each in pinned:
        lines += ["", f"print({each.title!r})"]
        lines += [line for call in each.answer.calls[1:] for line in _statement(call, names)]
        lines += [f"print({value})" for value in each.answer.printed]
    imports = ", ".join(sorted(names))
    return "\n".join(
        [
            _STEPS,
            "try:",
            f"    from whycast.core import {imports}",
            "except ModuleNotFoundError:",
            f"    from core import {imports}",
            "",
            *lines,
            "",
        ]
    )


def _statement(call: Call, names: set[str]) -> list[str]:
    names.add(call.function)
    words = [_literal(value, names) for value in call.arguments]
    words += [f"{name}={_literal(value, names)}" for name, value in call.keywords.items()]
    start = f"{call.result} = {call.function}("
    end = f").{call.attribute}" if call.attribute else ")"
    line = start + ", ".join(words) + end
    return [line] if len(line) <= _WIDTH else [start, *(f"    {word}," for word in words), end]


def _literal(value: Any, names: set[str]) -> str:
    """Python source for a setting. The classes that it needs are added to `names`."""
    if isinstance(value, Code):
        return value.source
    if is_dataclass(value):
        names.add(name := type(value).__name__)
        keywords = (f"{field}={_literal(each, names)}" for field, each in given(value).items())
        return f"{name}({', '.join(keywords)})"
    if isinstance(value, Ratio | OncePer):
        names.add(type(value).__name__)
    if isinstance(value, tuple | list):
        return f"[{', '.join(_literal(each, names) for each in value)}]"
    if isinstance(value, dict):
        pairs = (f"{_literal(key, names)}: {_literal(each, names)}" for key, each in value.items())
        return f"{{{', '.join(pairs)}}}"
    return repr(value.item() if isinstance(value, np.generic) else value)
