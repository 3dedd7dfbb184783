"""The settings of the search for causes, and their limits."""

from dataclasses import dataclass
from typing import Literal, get_args

from ...errors import InputError
from ...settings import MAX_SEED, require_choice, require_range
from ...words import quoted
from .knowledge import Knowledge

Method = Literal["auto", "direct", "ica", "pc", "ges"]
METHODS: tuple[Method, ...] = get_args(Method)
METHOD_NAMES = {"auto": "Automatic", "direct": "DirectLiNGAM", "ica": "ICA-LiNGAM", "pc": "PC", "ges": "GES"}

MIN_ROWS = 8
MAX_COLUMNS = 200
MAX_COLUMNS_OF = {"pc": 50, "ges": 30}
MAX_MIXED = 60
"""With more columns than this, only numbers take part, and links are straight."""
MAX_LEVELS = 30
MAX_DELAY = 24
MAX_WATCHED = 40
MAX_CELLS = 30_000_000
MAX_RESAMPLES = 2000


@dataclass(frozen=True)
class CausalSettings:
    """The arguments of `discover`."""

    columns: tuple[str, ...] | None = None
    """None stands for every usable column."""
    method: Method = "auto"
    knowledge: Knowledge | None = None
    resamples: int = 200
    seed: int = 0
    longest_delay: int | None = None
    """In periods. None stands for 4, or 7 days."""

    def __post_init__(self) -> None:
        if isinstance(self.columns, str):
            raise InputError(f"The setting {quoted('columns')} needs a list of two or more column names.")
        if self.columns is not None:
            object.__setattr__(self, "columns", tuple(dict.fromkeys(self.columns)))
        if not isinstance(self.knowledge, Knowledge | None):
            raise InputError(f"The setting {quoted('knowledge')} needs a Knowledge(...), or None.")
        require_choice("method", self.method, METHODS)
        require_range("resamples", self.resamples, 0, MAX_RESAMPLES)
        if self.longest_delay is not None:
            require_range("longest_delay", self.longest_delay, 0, MAX_DELAY)
        require_range("seed", self.seed, 0, MAX_SEED)

    @property
    def columns_used(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*(self.columns or ()), *(self.knowledge or Knowledge()).columns)))


@dataclass(frozen=True)
class KnownGraph:
    """Arrows from elsewhere, which the methods are compared with and do not use."""

    arrows: tuple[tuple[str, str], ...]

    @property
    def columns_used(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for arrow in self.arrows for name in arrow))
