"""What a member said of a place, kept with the reply that offers or stores it."""

from datetime import date
from typing import Literal, TypeAlias

import msgspec

Act: TypeAlias = Literal[
    "rating", "visit", "chain", "hide", "unhide", "want", "closed", "unrate", "unwant"
]


class Said(msgspec.Struct, frozen=True, array_like=True, omit_defaults=True):
    act: Act
    places: tuple[str, ...]
    """The reference of the place, or of each that its name may mean."""
    stars: float = 0
    day: date | None = None
    note: str = ""
    name: str = ""
    """As it was typed, while there is doubt of the place."""
    stored: bool = False
    undo: tuple[str, ...] = ()
    """What the buttons run that take back all that was stored of it, the latest first."""


class Several(msgspec.Struct, frozen=True):
    said: tuple[Said, ...]


class Lines(msgspec.Struct, frozen=True):
    """What several buttons run, for one that presses them all."""

    lines: tuple[str, ...]
