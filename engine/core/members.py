"""What is kept about members and servers.

Preferences, Trail and Draft are stored as JSON, so their field names are part of the members
database's format: add fields with defaults, and rename none without a migration.
"""

from dataclasses import dataclass
from datetime import date
from typing import Literal, Self

import msgspec

from engine.core.geo import Area
from engine.core.places import Place
from engine.language.formats import written

DISLIKED_BELOW = 2.75
"""A rating under this takes the place out of the member's lists."""
MOST_RATINGS = 20_000
MOST_WANTS = 1000
MOST_ENTRIES = 20_000
"""Visits and notes in one diary."""
LONGEST_NOTE = 500
FIRST_YEAR = 1990
"""No visit is earlier."""
MOST_CORRECTIONS = 1000
"""Of each kind, for one server or one member."""
MOST_SKIPPED = 500
MOST_HIDDEN = 100
ADDED = "added"
"""The source of a place that a member added."""


class Snapshot(msgspec.Struct, frozen=True, gc=False):
    """Enough of a place to find it again in a catalogue whose ids have changed."""

    source: str
    id: str
    name: str
    address: str = ""
    city: str = ""
    latitude: float | None = None
    longitude: float | None = None

    @classmethod
    def of(cls, place: Place) -> Self:
        return cls(*(getattr(place, name) for name in cls.__struct_fields__))


class Rating(msgspec.Struct, frozen=True, gc=False):
    place: Snapshot
    stars: float
    given: str
    """How: "message", "slash", "button", "terminal" or "import"."""
    rated_at: int
    predicted: float | None = None
    """What we predicted before the member first rated this place."""
    average: float | None = None
    serial: int = 0
    """Its number in the members database, never reused; 0 if it is not stored there."""
    dated: bool = True
    """False if they had been there on some unknown day, as in `!start`: it stands for no visit."""


class Want(msgspec.Struct, frozen=True, gc=False):
    place: Snapshot
    serial: int


class DiaryEntry(msgspec.Struct, frozen=True, gc=False):
    """A visit, a note, or a visit with a note."""

    place: Snapshot
    day: date
    went: bool = True
    stars: float | None = None
    note: str = ""
    serial: int = 0
    """0 if it is not stored, as a first visit that a rating stands for is not."""


class Correction(msgspec.Struct, frozen=True, gc=False):
    """A place that members added or reported closed, or the details that they gave of one."""

    kind: Literal["added", "closed", "edited"]
    place: Snapshot
    metro: str = ""
    categories: tuple[str, ...] = ()
    price: int | None = None
    serial: int = 0
    server: str | None = None
    """None if it applies to one member only."""


class Preferences(msgspec.Struct, frozen=True, omit_defaults=True):
    home: Area | None = None
    liked: tuple[str, ...] = ()
    disliked: tuple[str, ...] = ()
    diets: tuple[str, ...] = ()
    budget: int | None = None
    within_km: float | None = None
    thrift: int = 0
    """How much price matters: 0 not at all, 1 a little, 2 a lot."""
    units: str | None = None
    """Overrides the server's."""
    at_tables: bool = False
    """They have agreed that their diet and budget may shape a public table."""
    no_chains: bool = False
    skipped: tuple[str, ...] = ()
    """Ids of the places that `!start` need not ask about again."""
    hidden: tuple[str, ...] = ()
    """Names whose places, and the rest of their chains, are left out of lists."""
    language: str = ""
    """The code of the one that they chose for replies."""


class Trail(msgspec.Struct, frozen=True, omit_defaults=True):
    """Where a member was last, and what they were shown."""

    server: str | None = None
    seen_at: int = 0
    """When they last used that server."""
    looked_at: tuple[str, ...] = ()
    """Place ids, the latest first."""


class Member(msgspec.Struct, frozen=True):
    id: str
    revision: int = 0
    preferences: Preferences = Preferences()
    trail: Trail = Trail()
    has_corrections: bool = False
    """They have added or closed places for themself alone."""


class Server(msgspec.Struct, frozen=True):
    """A server, as it concerns one member."""

    id: str | None = None
    revision: int = 0
    area: Area | None = None
    units: str = ""
    """Empty until a manager has chosen them."""
    sharing: bool = False
    """That member shares their ratings here."""
    has_sharers: bool = False
    language: str = ""
    """Empty until a manager has chosen one."""


class Holdings(msgspec.Struct, frozen=True):
    """A member's ratings and to-try list."""

    ratings: tuple[Rating, ...] = ()
    """Oldest first."""
    wants: tuple[Want, ...] = ()


class Additions(msgspec.Struct, frozen=True):
    """What an import would change for a member."""

    ratings: tuple[Rating, ...] = ()
    replaces: tuple[int, ...] = ()
    """The serials of the ratings that go."""
    wants: tuple[Snapshot, ...] = ()
    corrections: tuple[Correction, ...] = ()
    preferences: Preferences | None = None
    diary: tuple[DiaryEntry, ...] = ()


class SharedRating(msgspec.Struct, frozen=True, gc=False):
    place: Snapshot
    member: str
    nickname: str
    stars: float


class RatingTotal(msgspec.Struct, frozen=True, gc=False):
    """A server's shared ratings of one place, added up."""

    place: Snapshot
    total: float
    count: int


@dataclass(frozen=True, slots=True)
class Period:
    """A month, or a whole year, of a diary."""

    year: int
    month: int | None = None

    def __contains__(self, day: date) -> bool:
        return day.year == self.year and self.month in (None, day.month)

    def __str__(self) -> str:
        return written(self.first_day, "yMMMM") if self.month else str(self.year)

    @property
    def first_day(self) -> date:
        return date(self.year, self.month or 1, 1)


class DraftRow(msgspec.Struct, frozen=True, gc=False, omit_defaults=True):
    """One rating, or one doubtful place to try, from an uploaded file."""

    place: Snapshot
    """The place that it matched; as the file gave it if there is doubt, or no match."""
    stars: float
    """0 for a place to try, and for a `score`."""
    rated_at: int | None
    candidates: tuple[Snapshot, ...] = ()
    given: str = "import"
    predicted: float | None = None
    average: float | None = None
    dated: bool = True
    """Only our own export has these last four, which are as in a Rating."""
    score: str = ""
    """As the file has it, until the member has said which scale it is on."""
    day: date | None = None
    """That of the visit which the row records. Our own export has its visits apart."""
    note: str = ""


class Draft(msgspec.Struct, frozen=True):
    """An uploaded file's contents, waiting for the member to confirm them."""

    matched: tuple[DraftRow, ...] = ()
    doubtful: tuple[DraftRow, ...] = ()
    wants: tuple[Snapshot, ...] = ()
    corrections: tuple[Correction, ...] = ()
    """Places that the member added or closed for themself alone."""
    preferences: Preferences = Preferences()
    """Those that are set replace the member's own."""
    diary: tuple[DiaryEntry, ...] = ()
