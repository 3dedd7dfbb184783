"""Which column a table was collected to explain. Values cannot tell, so only a plain name settles it."""

from collections.abc import Sequence

from ..lexicon import ends_with, head_sense, is_called, means, mentions, name_words
from ..roles import Better, Roles
from ..schema import Table
from ..time.structure import find_time, is_whole
from ..variables import Variable
from .measures import named_measure
from .units import unit_column

_NAMED = ("outcome", "loss", "gain", "sales")
_RIVALS = ("profit", "result")
_MOST_LEVELS = 12
_FEW = 10


def possible_outcomes(table: Table, roles: Roles) -> list[str]:
    """The likeliest first: by their names, and then the columns that nobody sets, from the last."""
    taken = {*roles.time_columns, *roles.groups, *roles.ignored, roles.count}
    variables = (table.schema[name] for name in table.frame.columns[::-1] if name not in taken)
    usable = [
        each
        for each in variables
        if each.kind not in ("date", "text")
        and (each.kind != "category" or len(each.levels) <= min(_MOST_LEVELS, len(table.frame) / 2))
    ]

    amount = plain_amount(table, [each.name for each in usable if each.kind == "number"])

    def order(variable: Variable) -> tuple[bool, ...]:
        name = variable.name
        return (
            not _is_event(variable),
            not _is_named(table, name),
            name in roles.background or mentions(name, "lever"),
            not mentions(name, *_NAMED),
            not mentions(name, *_RIVALS),
            name != amount,
            variable.kind == "category" or variable.either_way,
        )

    return [each.name for each in sorted(usable, key=order) if table.frame[each.name].nunique() > 1]


def sure_outcome(table: Table, names: Sequence[str]) -> str | None:
    """Of the possible ones: the only one, or the only one that is named like an outcome."""
    measured = [
        name for name in names if table.schema[name].kind != "category" and not table.schema[name].either_way
    ]
    if len(measured) == 1 and _is_a_quantity(table, measured[0]):
        return measured[0]
    # A table of who left is about that, even if it has their sales too.
    events = [name for name in measured if _is_event(table.schema[name])]
    found = events or [name for name in measured if _is_named(table, name)]
    rivals = [] if events else [name for name in measured if mentions(name, *_NAMED, *_RIVALS)]
    if not found or len({*found, *rivals}) > 1:
        return None
    return found[0] if events or _stands_out(table, found[0], measured) else None


def _stands_out(table: Table, name: str, measured: Sequence[str]) -> bool:
    """Amid numbers whose names say nothing, the sales are as often one of many things that were recorded."""
    in_order = [each for each in table.frame if each in measured]
    plain = [each for each in in_order if mentions(each, "lever") or named_measure(table.schema[each])]
    at_an_end = name in (in_order[0], in_order[-1])
    return len(measured) <= _FEW and (at_an_end or 2 * len(plain) > len(measured))


def _is_a_quantity(table: Table, name: str) -> bool:
    """The one column of whole numbers in a list of names may be a code."""
    column, variable = table.frame[name], table.schema[name]
    dated = any(table.schema[each].kind == "date" for each in table.frame) or bool(
        find_time(table.frame.drop(columns=name))
    )
    return variable.kind == "number" and (
        dated or not is_whole(column) or named_measure(variable) is not None
    )


def _is_event(variable: Variable) -> bool:
    return variable.kind == "yes_no" and means(variable.name, "outcome", "loss", "gain")


def _is_named(table: Table, name: str) -> bool:
    if is_called(name, "outcome"):  # Beside an x and much else, a y may be a position.
        return len(str(name)) > 1 or table.frame.shape[1] == 2 or "x" not in map(name_words, table.frame)
    return ends_with(name, "loss", "gain", "sales") and head_sense(name, *_NAMED, "rate", "mean") in _NAMED


def named_better(outcome: str | None) -> Better | None:
    sense = head_sense(outcome, "loss", "gain", "sales", "profit", "money")
    return None if sense in (None, "money") else "lower" if sense == "loss" else "higher"


def plain_amount(table: Table, names: Sequence[str]) -> str | None:
    """What somebody would follow over time, if a name makes that plain: the sales, or else the money."""
    if len(names) == 1:
        return names[0]
    amounts = [name for name in names if named_measure(Variable(name)) == "amount"]
    for senses in (("sales",), ("total",), ("sum of money",), ("quantity", "count")):
        if found := [name for name in amounts if mentions(name, *senses)]:
            # One in a single currency, and the shortest name: "Sales", and not "Sales tax".
            return min(
                found, key=lambda name: (bool(unit_column(table, name)), len(name_words(name).split()))
            )
    return None
