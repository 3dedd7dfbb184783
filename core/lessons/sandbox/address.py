"""A world as a short text for the page's address."""

import base64
import zlib
from dataclasses import dataclass

import msgspec

from ...errors import InputError
from .graph import Drawing
from .points import Points
from .series import Mixture

World = Points | Drawing | Mixture
LONGEST = 1800
"""Characters. With the rest of an address, that is under the 2,000 or so that mail and chat programs keep."""
_MOST_BYTES = 20_000
DAMAGED = (
    "The drawing in this address is damaged: it may have been cut short when it was copied. Ask for the "
    "link again."
)


@dataclass(frozen=True)
class _Carried:
    points: Points | None = None
    drawing: Drawing | None = None
    mixture: Mixture | None = None


def encoded(world: World) -> str:
    text = msgspec.json.encode({type(world).__name__.lower(): world})
    return base64.urlsafe_b64encode(zlib.compress(text, 9)).decode().rstrip("=")


def decoded(code: str) -> World:
    try:
        unpacking = zlib.decompressobj()
        text = unpacking.decompress(base64.urlsafe_b64decode(code[:LONGEST] + "=="), _MOST_BYTES)
        carried = msgspec.json.decode(text, type=_Carried)
    except (ValueError, zlib.error, msgspec.DecodeError, InputError):
        raise InputError(DAMAGED) from None
    world = carried.points or carried.drawing or carried.mixture
    if world is None or not unpacking.eof:  # Only at its end is the checksum read.
        raise InputError(DAMAGED)
    return world
