"""Asking a question as a user would, who knows the table and replies truthfully."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from core import Roles, answer
from core.questions.answer import Answer
from core.questions.asks import Ask

Reply = Callable[[Ask], int]


def by_words(replies: Mapping[str, str]) -> Reply:
    """`replies` gives, for a kind of ask, words of the option to choose. Otherwise the first is chosen."""

    def reply(ask: Ask) -> int:
        wanted = replies.get(ask.kind, "")
        if wanted in ask.options:
            return ask.options.index(wanted)
        return next((place for place, option in enumerate(ask.options) if wanted in option), 0)

    return reply


def settled(
    frame: pd.DataFrame, question: str, reply: Reply, roles: Roles | None = None, **settings: Any
) -> tuple[Answer[Any], list[Ask]]:
    """The answer once nothing is open, and what was asked on the way."""
    asked: list[Ask] = []
    while (found := answer(frame, question, roles=roles, **settings)).asks:
        ask = found.asks[0]
        if any((ask.kind, ask.columns) == (each.kind, each.columns) for each in asked):
            raise RuntimeError(f"Asked again: {ask.text}")
        asked.append(ask)
        roles = ask.reply(reply(ask))
    return found, asked
