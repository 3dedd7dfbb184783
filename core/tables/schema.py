"""A table together with what its columns mean, worked out once and passed on.

The public functions take a plain DataFrame, so what the values cannot tell crosses that door in the frame's
`attrs`: `as_table` reads them, and `Table.to_frame` writes them. Inside, a frame has no `attrs`.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa

from ..errors import InputError
from ..notes import Note, Weight
from ..stats.outliers import is_missing_code, is_wild
from ..words import amount, counted, listed, quoted
from .roles import Roles
from .time.timeline import when
from .variables import MEASURED, Variable, infer_variable

_PREFIX = "whycast."
Asked = ParamSpec("Asked")
Found = TypeVar("Found")


@dataclass(frozen=True)
class Declarations:
    """What the file or the user says of the columns, by their names."""

    variables: Mapping[str, Variable] = field(default_factory=dict)
    """Each holds for as long as the values fit it."""
    units: Mapping[str, str] = field(default_factory=dict)
    """Of columns whose kind is left to their values."""
    cuts: Mapping[str, str] = field(default_factory=dict)
    """For a column that only sorts the values of another into classes: that other."""
    typed: bool = False
    """Whether the reader has typed the columns, so that their text is not to be read again."""
    summed: tuple[str, ...] = ()
    """The columns that a total row of the file added up."""
    roles: Roles | None = None
    """What is stated of the rows and measures. Only `cases.tidied` sets it, and it stays inside."""

    @classmethod
    def decode(cls, texts: Mapping[Any, Any]) -> "Declarations":
        def part(name: str) -> Any:
            return msgspec.json.decode(texts.get(_PREFIX + name, "{}"))

        # Not msgspec's own conversion, which would refuse a DataFrame's numbered columns.
        variables = {
            each["name"]: Variable(**each | {key: tuple(each[key]) for key in ("levels", "transforms")})
            for each in part("variables")
        }
        return cls(variables, part("units"), part("cuts"), _PREFIX + "typed" in texts, tuple(part("summed")))

    def renamed(self, names: Mapping[str, str]) -> "Declarations":
        def new(old: str) -> str:
            return names.get(old, old)

        return replace(
            self,
            variables={new(old): replace(each, name=new(old)) for old, each in self.variables.items()},
            units={new(old): unit for old, unit in self.units.items()},
            summed=tuple(map(new, self.summed)),
        )

    def encode(self) -> dict[str, str]:
        """As JSON text, since pandas deep-copies `attrs` in every operation and writes them into Parquet."""
        parts = {"variables": [*self.variables.values()], "units": self.units, "cuts": self.cuts}
        parts["summed"] = self.summed
        texts = {name: msgspec.json.encode(part).decode() for name, part in parts.items() if part}
        return {
            _PREFIX + name: text for name, text in (texts | {"typed": "yes"} if self.typed else texts).items()
        }


class Schema(Mapping[str, Variable]):
    """Each column's variable. It is inferred when first asked for, since a question needs few of them."""

    def __init__(self, frame: pd.DataFrame, declared: Declarations) -> None:
        self._frame = frame
        self._declared = declared
        self._variables: dict[str, Variable] = {}
        self._wild: dict[str, np.ndarray] = {}
        self._facts: dict[Hashable, Any] = {}

    def __getitem__(self, name: str) -> Variable:
        if name not in self._variables:
            said, unit = self._declared.variables.get(name), self._declared.units.get(str(name), "")
            self._variables[name] = infer_variable(self._frame[name], said, unit)
        return self._variables[name]

    def __contains__(self, name: object) -> bool:
        return name in self._frame.columns

    def __iter__(self) -> Iterator[str]:
        return iter(self._frame.columns)

    def __len__(self) -> int:
        return self._frame.shape[1]

    def wild_rows(self, name: str) -> np.ndarray:
        """The positions of the values that are taken for codes or slips."""
        if name not in self._wild:
            variable, column = self[name], self._frame[name]
            screened = variable.kind in MEASURED and not variable.keep_outliers
            values = variable.numbers(column) if screened else np.empty(0)
            values = np.where(np.isinf(values), np.nan, values)
            self._wild[name] = np.flatnonzero(
                coded if (coded := is_missing_code(values)).any() else is_wild(values)
            )
        return self._wild[name]

    def _inherit(self, other: "Schema", changed: Iterable[str]) -> None:
        """Take over what `other` knows of the same rows. With nothing changed, both go on learning as one."""
        self._variables, self._wild = other._variables, other._wild
        if stale := set(changed):
            self._variables, self._wild = dict(self._variables), dict(self._wild)
            for name in stale:
                self._variables.pop(name, None)
                self._wild.pop(name, None)


@dataclass(frozen=True, eq=False)
class Table:
    """Its fields are all that it is: the job runner hashes those, and never what the schema has cached."""

    frame: pd.DataFrame
    declared: Declarations = field(default_factory=Declarations)

    @cached_property
    def schema(self) -> Schema:
        return Schema(self.frame, self.declared)

    def __reduce__(self) -> tuple[Callable[..., "Table"], tuple[Any, ...]]:
        return Table, (self.frame, self.declared)

    def numbers(self, name: str) -> np.ndarray:
        """A column as floats, as `Variable.numbers` gives them."""
        return self.schema[name].numbers(self.frame[name])

    def select(self, names: Iterable[str]) -> "Table":
        names = list(dict.fromkeys(names))
        return self if names == list(self.frame) else self._derived(self.frame[names], self.declared)

    def drop(self, names: Iterable[str]) -> "Table":
        names = list(names)
        return self._derived(self.frame.drop(columns=names), self.declared) if names else self

    def renumbered(self) -> "Table":
        """With the rows labelled by their positions."""
        return self.labelled(pd.RangeIndex(len(self.frame)))

    def labelled(self, index: pd.Index) -> "Table":
        return (
            self
            if index.equals(self.frame.index)
            else self._derived(self.frame.set_axis(index), self.declared)
        )

    def rows(self, which: Any) -> "Table":
        """By positions or a mask. Fewer rows may have fewer levels, so the variables are inferred anew."""
        return Table(self.frame.iloc[which], self.declared)

    def assign(self, columns: Mapping[str, Any]) -> "Table":
        """With these columns added, or their values replaced."""
        frame = self.frame.copy(deep=False)
        for name, values in columns.items():
            frame[name] = values
        return self._derived(frame, self.declared, columns)

    def declare(
        self,
        variables: Iterable[Variable] = (),
        *,
        units: Mapping[str, str] | None = None,
        cuts: Mapping[str, str] | None = None,
    ) -> "Table":
        """With these declarations beside the earlier ones."""
        named, old = {variable.name: variable for variable in variables}, self.declared
        declared = replace(
            old,
            variables={**old.variables, **named},
            units={**old.units, **(units or {})},
            cuts={**old.cuts, **(cuts or {})},
        )
        return self._derived(self.frame, declared, [*named, *(units or ())])

    def stating(self, roles: Roles) -> "Table":
        """With the `facts` of these roles."""
        facts = roles.facts
        return (
            self
            if facts == self.declared.roles
            else self._derived(self.frame, replace(self.declared, roles=facts))
        )

    @property
    def stated(self) -> Roles:
        return self.declared.roles or Roles()

    def screened(self, names: Iterable[str]) -> tuple["Table", list[Note]]:
        """With a blank for each wild or infinite value in these columns, and a note on the wild ones.

        Every question screens the columns that it uses, once, so that no two pages disagree about a row.
        """
        columns, notes = {}, []
        for name in dict.fromkeys(names):
            column, wild = self.frame[name], self.schema.wild_rows(name)
            blank = np.zeros(len(column), bool)
            if column.dtype.kind in "fO" and self.schema[name].kind == "number":
                blank = np.isinf(self.numbers(name))
            blank[wild] = True
            if blank.any():
                columns[name] = column.mask(blank)
            if len(wild):
                notes.append(_wild_note(self.schema[name], column, wild))
        if not columns:
            return self, notes
        return self.assign(columns).declare(self.schema[name] for name in columns), notes

    def to_frame(self) -> pd.DataFrame:
        """The frame for a user, which carries the declarations into the next call or a Parquet file."""
        frame = self.frame.copy(deep=False)
        frame.attrs = self.declared.encode()
        return frame

    def _derived(self, frame: pd.DataFrame, declared: Declarations, changed: Iterable[str] = ()) -> "Table":
        table = Table(frame, declared)
        table.schema._inherit(self.schema, changed)
        return table


def as_table(frame: pd.DataFrame | Table) -> Table:
    if isinstance(frame, Table):
        return frame
    if not isinstance(frame, pd.DataFrame):
        raise InputError("The table must be a pandas DataFrame. Wrap an array in pandas.DataFrame(...).")
    plain = pd.DataFrame(frame, copy=False)
    for place, kind in enumerate(frame.dtypes):
        if isinstance(kind, pd.ArrowDtype):  # Its columns lack some of the arithmetic.
            plain.isetitem(place, pa.array(frame.iloc[:, place]).to_pandas(date_as_object=False).array)
    return Table(plain, Declarations.decode(frame.attrs))


def fact(infer: Callable[Concatenate[Table, Asked], Found]) -> Callable[Concatenate[Table, Asked], Found]:
    """Makes a function of a table and some names part of its schema: worked out once, when first needed."""

    @wraps(infer)
    def remembered(table: Table, /, *args: Asked.args, **kwargs: Asked.kwargs) -> Found:
        known, key = table.schema._facts, (infer.__qualname__, args, *kwargs.items())
        if key not in known:
            known[key] = infer(table, *args, **kwargs)
        return known[key]

    return remembered


def code_note(name: str, codes: np.ndarray) -> Note:
    text = (
        f"Left out {counted(len(codes), 'value')} of {quoted(name)}, as a code for no answer: "
        f"{listed(f'{code:.0f}' for code in np.unique(codes))}."
    )
    return Note(text, "codes", Weight.CONTEXT, [name])


def _wild_note(variable: Variable, column: pd.Series, wild: np.ndarray) -> Note:
    values = column.iloc[wild]
    if is_missing_code(variable.numbers(column)).any():
        return code_note(variable.name, variable.numbers(values))
    number = variable.numbers(values)[0] + variable.origin
    if variable.kind == "date":
        value = when(pd.Timestamp(0).as_unit("s") + np.timedelta64(round(number), "D"))
    else:
        value = amount(number, variable.unit_of_numbers, 6)
    count = len(values)
    text = (
        f"Left out {counted(count, 'value')} of {quoted(variable.name)}: {value} lies so far from the others "
        f"that it may be a code or a slip. If {'it is' if count == 1 else 'they are'} real, keep far values "
        "on the Data page, under Columns."
    )
    return Note(text, "wild", Weight.CAVEAT, [variable.name])
