"""Reading back the file that `export` writes, even after a spreadsheet has saved it again."""

import io
import zipfile
import zlib
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

import msgspec

from engine.core.errors import ForkcastError
from engine.core.geo import Area
from engine.core.members import (
    ADDED,
    FIRST_YEAR,
    LONGEST_NOTE,
    MOST_CORRECTIONS,
    MOST_ENTRIES,
    MOST_RATINGS,
    MOST_SKIPPED,
    MOST_WANTS,
    Correction,
    DiaryEntry,
    Draft,
    DraftRow,
    Preferences,
    Snapshot,
)
from engine.core.places import DIETS
from engine.language.translation import languages, mark, number, tr
from engine.recommender.member_files.export import COLUMNS, FILE_NAME, OWN, UNDATED
from engine.sources.cells import parse_number, parse_stars
from engine.sources.tables import read_table

MAX_UNPACKED_MB = 40
MAX_LINES = 100_000
LONGEST_CELL = 300
_OUR_HEADINGS = ("kind", "name", "stars", "source", "id", "given")
_WAYS_GIVEN = ("message", "slash", "button", "terminal")
_LISTS = ("liked", "disliked", "diets", "skipped", "hidden")
_ALLOWED: dict[str, tuple[object, ...]] = {
    "budget": (1, 2, 3, 4),
    "thrift": (1, 2),
    "units": ("km", "mi"),
    "language": languages(),
}


@dataclass(slots=True)
class _Gathered:
    ratings: list[DraftRow] = field(default_factory=list)
    wants: list[Snapshot] = field(default_factory=list)
    corrections: list[Correction] = field(default_factory=list)
    diary: list[DiaryEntry] = field(default_factory=list)
    preferences: dict[str, Any] = field(default_factory=dict)

    def add(self, row: dict[str, str]) -> None:
        """Take in one row, or raise ValueError. Other kinds record what cannot be given back."""
        match row["kind"].lower().split():
            case ["rating"]:
                self.ratings.append(_rating(row))
            case ["visit" | "note" as kind]:
                self.diary.append(_entry(kind == "visit", row))
            case ["to", "try"]:
                self.wants.append(_place(row))
            case ["added" | "closed" | "edited" as kind, "place"] if row["given"].lower() == OWN:
                self.corrections.append(_correction(kind, row))
            case ["home"]:
                home = _place(row)
                self.preferences["home"] = Area(home.name, home.city, home.latitude, home.longitude)
            case ["preference"]:
                self.preferences[row["name"]] = _preference(row["name"], row["value"])


def read_export(name: str, content: bytes) -> tuple[Draft, list[tuple[int, str]]] | None:
    """What an export holds, as the file gives it, with the line and cause of each unreadable row.

    None if the file is not an export.
    """
    content = _unzipped(name, content)
    opening = content[:8192].replace(b"\0", b"").lower().splitlines()
    if not any(all(word.encode() in line for word in _OUR_HEADINGS) for line in opening):
        return None
    if max(content.count(b"\n"), content.count(b"\r")) > MAX_LINES:
        raise ForkcastError(
            tr(
                "{file} has over {most} lines, the limit for an export.",
                file=name,
                most=number(MAX_LINES),
            )
        )
    found, skipped = _Gathered(), list[tuple[int, str]]()
    columns = dict.fromkeys(COLUMNS, ())
    for line, row in read_table(
        content, name, columns, _OUR_HEADINGS, lambda *r: skipped.append(r)
    ):
        try:
            # The export puts an apostrophe before text that a spreadsheet would run.
            found.add({column: row.get(column, "").removeprefix("'") for column in COLUMNS})
        except ValueError as error:
            skipped.append((line, str(error)))
    for rows, most, complaint in (
        (
            found.ratings,
            MOST_RATINGS,
            mark("{file} has more ratings than the {most} that a member can keep."),
        ),
        (
            found.wants,
            MOST_WANTS,
            mark("{file} has more places to try than the {most} that a member can keep."),
        ),
        (
            found.corrections,
            3 * MOST_CORRECTIONS,
            mark(
                "{file} has more added, edited and closed places "
                "than the {most} that a member can keep."
            ),
        ),
        (
            found.diary,
            MOST_ENTRIES,
            mark("{file} has more visits and notes than the {most} that a member can keep."),
        ),
    ):
        if len(rows) > most:
            raise ForkcastError(tr(complaint, file=name, most=number(most)))
    draft = Draft(
        matched=_undate_imports(found.ratings),
        wants=tuple(found.wants),
        corrections=tuple(found.corrections),
        preferences=Preferences(**found.preferences),
        diary=tuple(found.diary),
    )
    return draft, skipped


def _undate_imports(rows: list[DraftRow]) -> tuple[DraftRow, ...]:
    """Older exports do not mark undated ratings. They are told as in schema 3's migration."""
    times = Counter(r.rated_at for r in rows if r.given == "import" and (r.rated_at or 0) % 3600)
    return tuple(
        msgspec.structs.replace(r, dated=False)
        if r.given == "import" and times[r.rated_at] > 1
        else r
        for r in rows
    )


def _unzipped(name: str, content: bytes) -> bytes:
    """The export inside a zip; otherwise `content`, of which any damage is reported later."""
    limit = MAX_UNPACKED_MB << 20
    with (
        suppress(zipfile.BadZipFile, zlib.error, KeyError, RuntimeError, EOFError, ValueError),
        zipfile.ZipFile(io.BytesIO(content)) as archive,
    ):
        if archive.getinfo(FILE_NAME).compress_type <= zipfile.ZIP_DEFLATED:
            with archive.open(FILE_NAME) as file:
                content = file.read(limit + 1)
    if len(content) > limit:
        raise ForkcastError(
            tr(
                "{file} unpacks to over {most} MB, the limit for an export.",
                file=name,
                most=MAX_UNPACKED_MB,
            )
        )
    return content


def _place(row: dict[str, str]) -> Snapshot:
    texts = [row[column] for column in ("source", "id", "name", "address", "city")]
    if not row["name"]:
        raise ValueError(tr("no name"))
    if max(map(len, texts)) > LONGEST_CELL:
        raise ValueError(tr("a cell of over {most} characters", most=LONGEST_CELL))
    source, place_id, name, address, city = texts
    latitude, longitude = parse_number(row["latitude"]), parse_number(row["longitude"])
    if latitude is None or longitude is None or abs(latitude) > 90 or abs(longitude) > 180:
        latitude = longitude = None
    return Snapshot(source, place_id, name, address, city, latitude, longitude)


def _rating(row: dict[str, str]) -> DraftRow:
    if (stars := parse_stars(row["stars"])) is None:
        raise ValueError(tr("no rating"))
    rated_at = None
    with suppress(ValueError):  # A rating is still worth having if its date cannot be read.
        moment = datetime.fromisoformat(row["date"])
        rated_at = max(0, int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()))
    return DraftRow(
        _place(row),
        stars,
        rated_at,
        given=row["given"] if row["given"] in _WAYS_GIVEN else "import",
        predicted=_stars_or_none(row["predicted"]),
        average=_stars_or_none(row["value"].removeprefix("average ")),
        dated=row["visit"].lower() != UNDATED,
    )


def _entry(went: bool, row: dict[str, str]) -> DiaryEntry:
    if len(note := " ".join(row["value"].split())) > LONGEST_NOTE:
        raise ValueError(tr("a note of over {most} characters", most=LONGEST_NOTE))
    if not (went or note):
        raise ValueError(tr("no note"))
    try:
        day = datetime.fromisoformat(row["date"]).date()
    except ValueError:
        raise ValueError(tr("no day in the form 2027-01-31")) from None
    if day.year < FIRST_YEAR:
        raise ValueError(tr("a day before {year}", year=FIRST_YEAR))
    return DiaryEntry(_place(row), day, went, parse_stars(row["stars"]) if went else None, note)


def _stars_or_none(cell: str) -> float | None:
    with suppress(ValueError):
        if (stars := parse_number(cell)) is not None and 1 <= stars <= 5:
            return stars
    return None


def _correction(kind: str, row: dict[str, str]) -> Correction:
    place = _place(row)
    if kind == "closed":
        return Correction("closed", place)
    if (
        (place.source == ADDED) != (kind == "added")
        or not place.id
        or len(row["value"]) > LONGEST_CELL
    ):
        raise ValueError(tr("not a place as I export them"))
    details = list(filter(None, row["value"].split("; " if ";" in row["value"] else ", ")))
    price = next((len(detail) for detail in details if detail in "$$$$"), None)
    categories = tuple(detail for detail in details if detail not in "$$$$")
    return Correction("added" if kind == "added" else "edited", place, "", categories, price)


def _preference(name: str, cell: str) -> object:
    items = [item.strip() for item in cell.split(";") if item.strip()]
    given = {name: items if name in _LISTS else cell.lower().replace(",", ".")}
    with suppress(msgspec.ValidationError, AttributeError):
        value = getattr(msgspec.convert(given, Preferences, strict=False), name)
        if (
            name in Preferences.__struct_fields__
            and value in _ALLOWED.get(name, (value,))
            and len(items) <= MOST_SKIPPED
            and all(len(item) <= LONGEST_CELL for item in items)
            and (name != "diets" or set(items) <= set(DIETS))
            and (name != "within_km" or (value is not None and 0 < value < 1e6))
        ):
            return value
    raise ValueError(
        tr("“{text}” is not a setting of {preference}", text=cell[:40], preference=name[:40])
    )
