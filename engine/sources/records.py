"""What every reader is given and returns, and its report of what it could not read."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from enum import IntEnum
from typing import Annotated, TypeAlias

import msgspec

from engine.core.arrays import Floats
from engine.core.display import some
from engine.core.errors import ForkcastError
from engine.core.places import Place
from engine.core.selection import TableOptions
from engine.core.town_map import TownMap
from engine.language.translation import mark, number, tr, trc
from engine.sources.attributes import feature_for
from engine.sources.registry import Source

MAX_LINE_MB = 4
MAX_LINE = MAX_LINE_MB << 20
FEW_BAD_ROWS = 10
BAD_SHARE = 0.05
_EXAMPLES = 3
_LISTED = 40
_GIVE_UP_AFTER = 10_000

Id: TypeAlias = Annotated[str, msgspec.Meta(min_length=1)]
NO_TEXT = msgspec.Raw(b"null")


class Review(msgspec.Struct, gc=False):
    """One rating. The fields have Yelp's names, so that its files decode straight into them."""

    user_id: Id
    business_id: Id
    stars: Annotated[float, msgspec.Meta(ge=1, le=5)]
    date: str | None = None
    text: msgspec.Raw = NO_TEXT
    """Still JSON: most of a large release's text is never needed, so it is not decoded."""


class TimedReview(Review, gc=False):
    """A rating whose source gives a time in place of a date."""

    time: float = 0
    """Milliseconds since 1970, or seconds in some people's copies; 0 if unknown."""


class Tip(msgspec.Struct, gc=False):
    """A sentence or two about a place, with no rating."""

    business_id: Id
    text: str
    date: str | None = None


class FriendList(msgspec.Struct, gc=False):
    """The friends of one user, as a list or joined by commas."""

    user_id: Id
    friends: list[str] | str | None = None

    def ids(self) -> list[str]:
        if isinstance(self.friends, list):
            return self.friends
        if not self.friends or self.friends == "None":
            return []
        return self.friends.split(", " if ", " in self.friends else ",")


@dataclass(slots=True)
class ReadReport:
    """What was read from one file and what was not. Many bad rows stop the reading."""

    name: str
    unit: str = "line"
    good: int = 0
    bad: int = 0
    examples: list[str] = field(default_factory=list)
    unrated: int = 0
    """Rows of ratings that have no score."""
    columns: list[tuple[str, str]] = field(default_factory=list)
    """The heading and field of each column that was read."""
    unused: list[str] = field(default_factory=list)
    bad_cells: dict[str, tuple[int, str]] = field(default_factory=dict)
    """By heading: how many cells could not be read, and the first of them."""
    notes: list[str] = field(default_factory=list)

    def skip(self, position: int, reason: str, rows: int = 1) -> None:
        self.bad += rows
        if len(self.examples) < _EXAMPLES:
            self.examples.append(self._at(position, reason))
        if self.bad % _GIVE_UP_AFTER == 0:
            self.check()

    def skip_cell(self, heading: str, position: int, reason: str) -> None:
        count, example = self.bad_cells.get(heading, (0, self._at(position, reason)))
        self.bad_cells[heading] = count + 1, example

    def _at(self, position: int, reason: str) -> str:
        if self.unit == "line":
            return tr("line {line}: {cause}", line=position, cause=reason)
        if self.unit == "place":
            return tr("place {number}: {cause}", number=position, cause=reason)
        return f"{self.unit} {position}: {reason}"

    def note_uncategorised(self, places: Sequence[Place]) -> None:
        if places and not any(place.categories for place in places):
            self.notes.append("It has no categories, so every place is taken for a restaurant.")

    def details(self) -> list[str]:
        """Sentences on which column became which field, and on what went unread."""
        lines = []
        if self.columns:
            columns = some([_became(*column) for column in self.columns], _LISTED)
            lines.append(tr("Columns: {columns}.", columns=columns))
        if self.unused:
            lines.append(tr("Not used: {columns}.", columns=some(self.unused, _LISTED)))
        lines += self.notes
        for heading, (count, example) in self.bad_cells.items():
            # Translators: {count} is a number of cells in the column with that heading.
            message = mark('Could not read {count} under "{heading}" ({example}).')
            lines.append(tr(message, count=number(count), heading=heading, example=example))
        return lines

    def check(self) -> None:
        """Stop if too many of the rows so far were bad."""
        rows = self.good + self.bad
        if self.bad > self.good or self.bad > max(FEW_BAD_ROWS, BAD_SHARE * rows):
            raise ForkcastError(
                f"{self.name}: {self.bad:,} of {rows:,} rows cannot be read "
                f"({'; '.join(self.examples)}). Mend those rows, or download the file again."
            )


def _became(heading: str, name: str) -> str:
    if name.startswith("attributes."):
        name = name.removeprefix("attributes.")
        name = feature_for(name) or name
    name = _personal_fields().get(name, name)
    return (
        heading
        if heading.lower().removeprefix("attributes.") == name.lower()
        else f"{heading} → {name}"
    )


def _personal_fields() -> dict[str, str]:
    """What a member is told that their file's columns hold."""
    return {
        "name": trc("column", "name"),
        "stars": trc("column", "stars"),
        "date": trc("column", "date"),
        "notes": trc("column", "notes"),
        "latitude": trc("column", "latitude"),
        "longitude": trc("column", "longitude"),
        "position": trc("column", "position"),
        "address": trc("column", "address"),
        "neighbourhood": trc("column", "neighbourhood"),
        "city": trc("column", "city"),
        "state": trc("column", "state"),
        "country": trc("column", "country"),
    }


class FileKind(IntEnum):
    """What a file holds, in the order in which files are best read."""

    PLACES = 1
    ARCHIVE = 2
    REVIEWS = 3
    TIPS = 4
    FRIENDS = 5
    UNUSED = 6
    """A stray file, or a part of a release that we have no use for, such as check-ins."""


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """What the operator said about a file."""

    named: bool = False
    """They named this very file, so it cannot be a stray."""
    tables: TableOptions = field(default_factory=TableOptions)


@dataclass(frozen=True, slots=True)
class PlaceFile:
    """The places of one file, with their categories in Yelp's words."""

    places: Iterable[Place]
    """To be gone through once, before the other fields are read."""
    nameless: int = 0
    exported: date | None = None
    dropped: Mapping[str, int] = field(default_factory=dict)
    """How many places the reader left out, by reason."""
    descriptions: Sequence[Tip] = ()
    town_map: TownMap = field(default_factory=TownMap)


@dataclass(frozen=True, slots=True)
class DataFile:
    """A recognised file. Call the one reading function that fits its kind, once."""

    kind: FileKind
    source: Source
    report: ReadReport
    places: Callable[[], PlaceFile] = lambda: PlaceFile([])
    reviews: Callable[[], Iterable[list[Review]]] = tuple
    stars: Callable[[Floats], Floats] = lambda stars: stars
    """Once all reviews are read, turns their `stars` into 1 to 5, or NaN for no rating."""
    tips: Callable[[], Iterable[list[Tip]]] = tuple
    friends: Callable[[], Iterable[list[FriendList]]] = tuple


def line_too_long(name: str, line: int) -> ForkcastError:
    return ForkcastError(
        tr(
            "{file}: line {line} is longer than the limit of {limit} MB. "
            "Check that this is the right file, with one record a line.",
            file=name,
            line=number(line),
            limit=MAX_LINE_MB,
        )
    )


def cut_short(name: str, detail: object) -> ForkcastError:
    return ForkcastError(
        tr(
            "{file} is cut short or damaged ({cause}). Download or save it again.",
            file=name,
            cause=detail,
        )
    )
