"""Every question on real tables: does it crash, say something impossible, or hang on what should not matter?

python -m benchmarks.sweep --peer-python PYTHON --seed 1 [--count 100] [--sentences FILE]

Each table is also asked in disguise: with a few blank cells, with a column moved to Kelvin, and with its
names in German or Japanese.
"""

import re
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from core import InputError, propose_roles, read_table
from core.project import ANALYSES
from core.questions.answer import Answer
from core.questions.asks import Ask
from core.questions.grading import GRADE_WORDS
from core.tables.clues.measures import measure_of
from core.tables.schema import as_table

from .common import parser, print_table, real_tables
from .replying import settled

IN_DISGUISE = ("summary", "drivers", "effect", "change", "forecast")
_NAMES = """year Jahr 年, yr Jahr 年, month Monat 月, week Woche 週, day Tag 日, date Datum 日付, time Zeit
    時間, quarter Quartal 四半期, period Periode 期間, hour Stunde 時, age Alter 年齢, sex Geschlecht 性別,
    gender Geschlecht 性別, price Preis 価格, sales Umsatz 売上, income Einkommen 所得, state Bundesland 州,
    country Land 国, region Gebiet 地域, id Nummer 番号, subject Proband 被験者, group Gruppe 群,
    name Name 名前, count Anzahl 件数, freq Häufigkeit 度数, weight Gewicht 重量, height Größe 身長,
    treatment Behandlung 処置, dose Dosis 用量, score Punkte 点数, temp Temperatur 温度, value Wert 値,
    temperature Temperatur 温度, population Einwohner 人口, wage Lohn 賃金, salary Gehalt 給与, cost Kosten
    費用, education Bildung 学歴, yield Ertrag 収量, rate Quote 率, total Summe 合計, type Art 種類, shop
    Filiale 店舗, revenue Erlös 売上高, orders Bestellungen 注文数, units Menge 数量, discount Rabatt 割引,
    churned Gekündigt 解約"""
TRANSLATED = {words[0]: words[1:] for words in map(str.split, _NAMES.split(","))}
_IMPOSSIBLE = {
    "not a number": r"\b(nan|inf|NaT)\b|(by|of|was|to|between|about) unknown",
    "rounding error": r"\de−(0[89]|[1-9]\d)",
    "a share beyond its bounds": r"(−[\d,.]+|\d{3}(?<!100)|[\d,]{5,})% of (the|its) (variation|rows)",
    "a label without its column": (
        r"(is from|part from|led by|against) "
        r"“(yes|no|true|false|\(blank\)|[\d.]+)”"
    ),
}


@dataclass
class Swept:
    grades: Counter[tuple[str, str]] = field(default_factory=Counter)
    faults: list[tuple[str, str]] = field(default_factory=list)
    """The kind of each, and what was seen."""
    sentences: list[str] = field(default_factory=list)


def impossible(found: Answer[Any], frame: pd.DataFrame, question: str) -> Iterator[str]:
    told = " ".join([found.headline, found.reason, found.advice, *found.caveats, *found.context])
    yield from (kind for kind, words in _IMPOSSIBLE.items() if re.search(words, told.replace("“inf”", "")))
    if question not in ("causes", "summary", "source", "odd") and not re.search("“|series", found.headline):
        yield "no column is named"
    points = re.findall(r"(\d[\d,.]*)(?: to \S+| and \S+)? percentage points", told)
    if "the chance" in told and any(float(each.replace(",", "")) > 100 for each in points):
        yield "a chance moves by over 100 points"
    result = found.result
    if question == "effect" and len(result.outcome.levels) == 2:
        ends = result.curve.index[[0, -1]]
        if not result.curve.stack().between(0, 1).all() or np.abs(result.between(*ends)).max() > 1:
            yield "a chance beyond its bounds"
    if question == "change" and not result.subject.apart:
        scale = abs(result.before) + abs(result.after)
        if abs(result.parts["contribution"].sum() - result.total) > 1e-9 * scale:
            yield "parts that do not add up"
    if question == "forecast" and (result.history.min() >= 0).all() and (result.lower < 0).any(axis=None):
        yield "a negative forecast of what is never negative"


def gist(found: Answer[Any], question: str) -> tuple[Any, float, float]:
    """What must stay the same, a figure that must stay near, and how near."""
    result = found.result
    if question == "drivers":
        leaders = result.leaders if found.grade == "good" else []
        rivals = [
            each for each in result.drivers if leaders and each.importance > 0.7 * leaders[0].importance
        ]
        return {each.position for each in rivals} or None, 0.0, 0.0
    if question == "effect":
        return None, result.estimate, np.inf if found.grade == "poor" else 2 * result.change.margin + 1e-12
    if question == "change":
        return result.names, np.nan_to_num(result.total), 1e-6 * abs(np.nan_to_num(result.after))
    if question == "forecast":
        width = float((result.upper - result.lower).mean(axis=None))
        return result.mean.shape, float(result.mean.mean(axis=None)), width / 4
    return len(result.values) > 0, np.nan_to_num(result.overall), 1e-6 * abs(np.nan_to_num(result.overall))


def agree(one: tuple[Any, float, float], other: tuple[Any, float, float]) -> bool:
    if isinstance(one[0], set) or isinstance(other[0], set):
        return not (one[0] and other[0]) or bool(one[0] & other[0])
    return one[0] == other[0] and abs(one[1] - other[1]) <= max(one[2], other[2])


def disguises(frame: pd.DataFrame, kept: set[str], seed: int) -> dict[str, Callable[[pd.DataFrame], Any]]:
    """The columns that are `kept` hold the answer itself, so their values stay."""
    random = np.random.default_rng(seed)
    free = [name for name in frame if name not in kept]
    gaps = [(random.integers(len(frame)), random.choice(free)) for _ in range(3 if free else 0)]
    warm = [name for name in free if frame[name].dtype.kind == "f" and (frame[name] % 1 > 0).any()][:1]

    def blanks(table: pd.DataFrame) -> pd.DataFrame:
        table = table.copy()
        for row, name in gaps[: len(frame) // 30]:
            table[name] = table[name].mask(np.arange(len(table)) == row)
        return table

    def translated(table: pd.DataFrame) -> pd.DataFrame:
        names = [TRANSLATED.get(name.lower(), (name, name))[seed % 2] for name in table]
        return table.set_axis(names, axis="columns") if len(set(names)) == len(names) else table

    return {
        "blank cells": blanks,
        "Kelvin": lambda table: table.assign(**{name: (table[name] + 273.15).round(8) for name in warm}),
        "other names": translated,
    }


def _reply(original: pd.DataFrame, frame: pd.DataFrame, outcome: str | None) -> Callable[[Ask], int]:
    """As the original table has it. What that leaves open is averaged, known before, and real."""
    own = dict(zip(frame.columns, original.columns, strict=True))

    def reply(ask: Ask) -> int:
        if ask.kind == "outcome":
            return next((k for k, option in enumerate(ask.options) if own.get(option) == outcome), 0)
        if ask.kind != "measure":
            return int(ask.kind == "count")
        found = measure_of(as_table(original), own.get(ask.columns[0], original.columns[0]))
        words = {"amount": "added up", "level": "as it stood", "running": "the rise"}
        wanted = "averaged" if found.is_open else words.get(str(found.measure), "averaged")
        return next((k for k, option in enumerate(ask.options) if wanted in option), 0)

    return reply


def _same_question(found: Answer[Any], question: str, names: dict[str, str]) -> dict[str, Any]:
    settings = found.settings[question]
    if question == "effect":
        return {"lever": names[settings.lever], "outcome": names[settings.outcome], "design": settings.design}
    if question == "summary":
        by = [names[name] for name in settings.by]
        return {"value": names.get(settings.value), "by": by, "how": settings.how}
    return {}


def sweep(name: str, content: bytes, seed: int = 0) -> Swept:
    swept = Swept()
    frame = read_table(content).frame
    roles = propose_roles(frame)
    answers: dict[str, Answer[Any]] = {}

    def asked(table: pd.DataFrame, question: str, label: str, **settings: Any) -> Answer[Any] | None:
        try:
            return settled(table, question, _reply(frame, table, roles.outcome), **settings)[0]
        except InputError as refusal:
            swept.sentences.append(f"{label}: refused. {refusal}")
        except Exception:
            swept.faults.append(("a crash", f"{label}: {traceback.format_exc(-3)}"))
        return None

    for question in ANALYSES:
        label, settings = f"{name}, {question}", {}
        if question == "impact" and "forecast" in answers:
            times = answers["forecast"].result.history.index
            settings = {"start": str(times[3 * len(times) // 4])}
        if found := asked(frame, question, label, **settings):
            answers[question] = found
            swept.sentences.append(
                f"{label}: {found.headline} [{found.grade}: {found.reason}] {found.advice}"
            )
            swept.faults += [
                (kind, f"{swept.sentences[-1]} {found.caveats} {found.context}")
                for kind in impossible(found, frame, question)
            ]
        swept.grades[question, found.grade if found else "refused"] += 1

    kept = {*roles.columns_used} - {*roles.background, *roles.consequences}
    for question in set(answers) & {"summary", "change"}:
        kept.update(answers[question].settings[question].columns_used)
    for question in set(answers) & {"change", "forecast"}:
        kept.update(answers[question].settings["panel"].columns_used)
    changes = disguises(frame, kept, seed)

    def differs(question: str, *kinds: str) -> str:
        table = frame
        for kind in kinds:
            table = changes[kind](table)
        table = read_table(table.to_csv(index=False).encode()).frame
        if table.shape != frame.shape:
            return f"it is read as {table.shape}"
        first = answers[question]
        settings = _same_question(first, question, dict(zip(frame.columns, table.columns, strict=True)))
        found = asked(table, question, f"{name}, {question}, with {' and '.join(kinds)}", **settings)
        if found and agree(gist(first, question), gist(found, question)):
            return ""
        return f"{first.headline} BECOMES {found.headline if found else swept.sentences[-1]}"

    for question in IN_DISGUISE:
        if question in answers and (together := differs(question, *changes)):
            alone = {kind: seen for kind in changes if (seen := differs(question, kind))}
            for kind, seen in (alone or {"all three": together}).items():
                swept.faults.append((f"changed by {kind}", f"{name}, {question}: {seen}"))
    return swept


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--seed", type=int, default=1)
    options.add_argument("--count", type=int, default=100)
    options.add_argument("--jobs", type=int, default=-1)
    options.add_argument("--sentences", type=Path, help="a file to write every headline to")
    args = options.parse_args()
    tables = real_tables(args.peer_python, args.seed, args.count)
    every = Parallel(args.jobs)(delayed(sweep)(*table, seed) for seed, table in enumerate(tables))
    grades = sum((each.grades for each in every), Counter[tuple[str, str]]())
    titles = {grade: GRADE_WORDS[grade] for grade in ("good", "fair", "poor")} | {"refused": "Refused"}  # type: ignore[index]
    print_table(
        [
            {"Question": title} | {words: grades[question, grade] for grade, words in titles.items()}
            for question, title in ANALYSES.items()
        ]
    )
    faults = sorted(fault for each in every for fault in each.faults)
    print(*(f"{kind}: {seen}" for kind, seen in faults), sep="\n")
    print(dict(Counter(kind for kind, _ in faults)) or "No faults.")
    if args.sentences:
        args.sentences.write_text("\n".join(line for each in every for line in each.sentences), "utf-8")


if __name__ == "__main__":
    main()
