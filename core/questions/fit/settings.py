"""The settings of a curve fit and of its best setting, and their limits."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field
from numbers import Real
from typing import Literal, get_args

from ...errors import InputError
from ...methods.basis_regression.linear import Method
from ...settings import require_choice, require_range
from ...stats.bases import Basis
from ...words import quoted

BASES: tuple[Basis, ...] = get_args(Basis)
METHODS: tuple[Method, ...] = get_args(Method)

MIN_ROWS = 3
MAX_SIZE = 30
MAX_INPUTS = 50
MAX_AUTO_INPUTS = 200
MAX_CATEGORIES = 200
MAX_WEIGHTS = 600
MAX_CELLS = 400_000_000
"""Rows times weights."""
MAX_AUTO_CELLS = 40_000_000
"""Rows times inputs."""
WIDTHS = (0.1, 5.0)
PENALTIES = (1e-12, 1e9)


@dataclass(frozen=True)
class FitSettings:
    """The keyword arguments of `fit_curve`."""

    target: str
    inputs: tuple[str, ...]
    basis: Basis | Literal["auto"] = "polynomial"
    """With "auto", each input earns its own shape, and the four settings below do not apply."""
    size: int | None = None
    """Basis functions per input, beside the constant. None has it chosen from the data."""
    method: Method = "bayes"
    width: float = 1.0
    """The width of a Gaussian or sigmoid function, in multiples of the distance between centres."""
    penalty: float | None = None
    """The strength of the ridge penalty. None has it chosen by cross-validation."""
    yes: str | None = None
    """For a target of categories, with "auto": the one whose chance is predicted."""
    categories: tuple[str, ...] | None = None
    """The inputs whose numbers are only codes. In a project, None stands for what the roles and kinds say."""

    def __post_init__(self) -> None:
        require_choice("basis", self.basis, ("auto", *BASES))
        require_choice("method", self.method, METHODS)
        require_range("width", self.width, *WIDTHS)
        if self.size is not None:
            require_range("size", self.size, 0, MAX_SIZE)
        if self.penalty is not None:
            require_range("penalty", self.penalty, *PENALTIES)
        if not self.inputs:
            raise InputError(f"Choose at least one input from which to predict {quoted(self.target)}.")
        most = MAX_AUTO_INPUTS if self.basis == "auto" else MAX_INPUTS
        if len(self.inputs) > most:
            raise InputError(f"There are {len(self.inputs):,} inputs. Choose {most} or fewer.")
        if self.target in self.inputs:
            raise InputError(
                f"{quoted(self.target)} is both the target and an input. Take it out of the inputs."
            )

    @property
    def columns_used(self) -> tuple[str, ...]:
        return (self.target, *self.inputs)


@dataclass(frozen=True)
class BestSettings:
    """The keyword arguments of `best_setting`."""

    goal: str | float = "max"
    """The highest ("max"), the lowest ("min"), or a number to aim for."""
    fixed: dict[str, float | str] = field(default_factory=dict)
    """The inputs that are held at one value. Dates are ISO text."""
    limits: dict[str, tuple[float | str | None, float | str | None]] = field(default_factory=dict)
    """The lowest and the highest value allowed. None leaves that end open."""

    def __post_init__(self) -> None:
        if not (isinstance(self.goal, Real) and math.isfinite(self.goal)) and self.goal not in ("max", "min"):
            raise InputError(f"The goal cannot be {quoted(self.goal)}. Choose “max”, “min” or a number.")

    @property
    def columns_used(self) -> tuple[str, ...]:
        return (*self.fixed, *self.limits)

    def among(self, inputs: Collection[str]) -> "BestSettings":
        """These settings, without what they say of columns that are not among the inputs."""
        fixed = {name: value for name, value in self.fixed.items() if name in inputs}
        return BestSettings(
            self.goal, fixed, {name: ends for name, ends in self.limits.items() if name in inputs}
        )
