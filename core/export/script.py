"""The code behind the clicks: a script on the public API that gives an answer's numbers again."""

from dataclasses import is_dataclass
from typing import Any

import numpy as np

from ..answers.answer import Answer, Call, Code
from ..settings import given
from ..version import VERSION

_WIDTH = 96


def script(answer: Answer[Any]) -> str:
    """Users' text appears only in strings."""
    names: set[str] = set()
    lines = [line for call in answer.calls for line in _statement(call, names)]
    imports = ", ".join(sorted(names))
    return "\n".join(
        [
            f"# As set up in Whycast {VERSION}. Run it in the folder of the table's file.",
            "try:",
            f"    from whycast.core import {imports}",
            "except ModuleNotFoundError:  # Not installed: put this script in Whycast's own folder.",
            f"    from core import {imports}",
            "",
            *lines,
            "",
            *(f"print({value})" for value in answer.printed),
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
    if isinstance(value, tuple | list):
        return f"[{', '.join(_literal(each, names) for each in value)}]"
    if isinstance(value, dict):
        pairs = (f"{_literal(key, names)}: {_literal(each, names)}" for key, each in value.items())
        return f"{{{', '.join(pairs)}}}"
    return repr(value.item() if isinstance(value, np.generic) else value)
