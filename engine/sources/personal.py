"""One person's own ratings: from Google Takeout, Yelp's export, any table, or our own export."""

import csv
import html
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from typing import Any

from engine.core.errors import ForkcastError
from engine.sources import table_records
from engine.sources.attachments import MAX_BYTES, archive_files, bounded_text, decompress
from engine.sources.business import one_line, position
from engine.sources.cells import day_comes_first, parse_date, parse_number, parse_stars
from engine.sources.files import Stream, reading
from engine.sources.json_records import read_document
from engine.sources.tables import Columns, Row, Skip, find_header, read_rows, refuse_table

__all__ = ["MAX_BYTES", "PersonalFile", "PersonalRow", "read_personal"]

MAX_ROWS = 10_000

_COLUMNS: Columns = {
    "name": (*table_records.NAME, "location"),
    "stars": table_records.STARS,
    "date": (*table_records.DATE, "date visited", "visited"),
    **table_records.WHERE,
    "id": ("business id", "place id"),
    "source": (),
    "kind": (),
    "given": (),
}
_REQUIRED = ("name", "stars")
_OUR_EXPORT = {"kind", "source", "id", "given"}
_TAKEOUT_RATING = re.compile(r'"(five_star_rating_published|Star Rating)"')
_ROW_TAG = re.compile(r"<tr\b[^<>]*>", re.IGNORECASE)
_CELL_TAG = re.compile(r"<t[dh]\b[^<>]*>", re.IGNORECASE)
_END_TAG = re.compile(r"</t(?:[dhr]|able)\s*>", re.IGNORECASE)
_ANY_TAG = re.compile(r"<[^<>]*>")


@dataclass(frozen=True, slots=True)
class PersonalRow:
    line: int
    """In a web page or Takeout's JSON, which have no useful lines, the number of the review."""
    name: str
    stars: float
    address: str = ""
    latitude: float | None = None
    longitude: float | None = None
    rated_at: datetime | None = None
    """Aware of its time zone."""
    place_id: str = ""
    source: str = ""
    """Where `place_id` comes from. Only our own export says."""


@dataclass(frozen=True, slots=True)
class PersonalFile:
    rows: list[PersonalRow] = field(default_factory=list)
    skipped: list[tuple[int, str]] = field(default_factory=list)
    """Line and reason."""


def read_personal(name: str, content: bytes) -> PersonalFile:
    """The ratings in a file that a member sent, whose kind is told from its content."""
    result = PersonalFile()

    def skip(line: int, reason: str) -> None:
        result.skipped.append((line, reason))
        _check_count(name, len(result.skipped))

    with reading(name):
        stream = _unpack(decompress(name, content))
        rows = list(islice(_rows(stream, skip), MAX_ROWS + 1))
    _check_count(name, len(rows) + len(result.skipped))
    _check_scale(name, rows)
    day_first = day_comes_first(name, ((line, row.get("date", "")) for line, row in rows))
    for line, row in rows:
        try:
            result.rows.append(_rating(line, row, day_first))
        except ValueError as error:
            skip(line, str(error))
    result.skipped.sort()
    return result


def _rating(line: int, row: dict[str, str], day_first: bool) -> PersonalRow:
    name, stars = one_line(row["name"]), parse_stars(row["stars"])
    if not name or stars is None:
        raise ValueError("no rating" if name else "no name")
    # A rating is still worth having if its date or position cannot be read.
    latitude = longitude = rated_at = None
    with suppress(ValueError):
        latitude, longitude = position(
            parse_number(row.get("latitude", "")), parse_number(row.get("longitude", ""))
        )
    with suppress(ValueError):
        rated_at = parse_date(row.get("date", ""), day_first)
    address = ", ".join(filter(None, (row.get("address"), row.get("city"))))
    return PersonalRow(
        line,
        name,
        stars,
        one_line(address),
        latitude,
        longitude,
        rated_at,
        row.get("id", ""),
        row.get("source", ""),
    )


def _rows(stream: Stream, skip: Skip) -> Iterator[Row]:
    opening = stream.opening.lstrip()
    text = bounded_text(stream.name, stream.text().read(), not opening.startswith(("{", "<")))
    stream = Stream.of(stream.name, text.encode())
    if opening.startswith("{"):
        return _takeout_rows(stream)
    if opening.startswith("<"):
        return ((line - 1, row) for line, row in _table_rows(_page_as_table(stream), skip))
    return _table_rows(stream, skip)


def _table_rows(stream: Stream, skip: Skip) -> Iterator[Row]:
    header = find_header(stream, _COLUMNS, _REQUIRED)
    if header is None:
        raise refuse_table(stream, "the columns name and stars")
    ours = header.positions.keys() >= _OUR_EXPORT
    for line, row in read_rows(stream, header, skip):
        if not ours:
            yield line, row | {"source": ""}
        elif row["kind"].lower() == "rating":
            # The export puts an apostrophe before text that a spreadsheet would run.
            yield line, {column: cell.removeprefix("'") for column, cell in row.items()}


def _page_as_table(stream: Stream) -> Stream:
    """The rows of a page's tables as CSV, one line each, so that one reader serves both."""
    table = io.StringIO()
    writer = csv.writer(table)
    for row in _ROW_TAG.split(stream.text().read(), MAX_ROWS + 100)[1:]:
        cells = (_END_TAG.split(cell, 1)[0] for cell in _CELL_TAG.split(row, 50)[1:])
        writer.writerow(one_line(html.unescape(_ANY_TAG.sub(" ", cell[:2000]))) for cell in cells)
    if not table.tell():
        raise ForkcastError(
            f"{stream.name} is a web page with no table. From Yelp's export, send user_review.html."
        )
    return Stream.of(stream.name, table.getvalue().encode())


def _takeout_rows(stream: Stream) -> Iterator[Row]:
    text = stream.text().read()
    features = read_document(stream.name, text, dict[str, Any]).get("features")
    if not isinstance(features, list) or (features and not _TAKEOUT_RATING.search(text)):
        raise ForkcastError(
            f"{stream.name} holds no star ratings. From Google Takeout, send Reviews.json, "
            'which is under "Maps (your places)".'
        )
    for number, feature in enumerate(features, 1):
        review = _part(feature, "properties")
        place = _part(review, "location") or _part(review, "Location")
        spot = _part(place, "Geo Coordinates") or place
        match _part(feature, "geometry").get("coordinates"):
            case [longitude, latitude, *_] if longitude or latitude:
                pass
            case _:
                latitude, longitude = spot.get("Latitude"), spot.get("Longitude")
        cells = {
            "name": place.get("name") or place.get("Business Name"),
            "stars": review.get("five_star_rating_published") or review.get("Star Rating"),
            "date": review.get("date") or review.get("Published"),
            "address": place.get("address") or place.get("Address"),
            "latitude": latitude,
            "longitude": longitude,
        }
        yield number, {key: "" if cell is None else str(cell) for key, cell in cells.items()}


def _part(value: Any, key: str) -> dict[str, Any]:
    part = value.get(key) if isinstance(value, dict) else None
    return part if isinstance(part, dict) else {}


def _unpack(stream: Stream) -> Stream:
    """The file of reviews in an archive, whose name depends on the account's language."""
    if not stream.is_zip and not stream.is_tar:
        return stream
    for member in archive_files(stream):
        opening = member.opening
        if (
            _TAKEOUT_RATING.search(opening)
            or member.name.endswith("/user_review.html")
            or (member.name.lower().endswith(".csv") and find_header(member, _COLUMNS, _REQUIRED))
        ):
            return member
    raise ForkcastError(
        f"{stream.name} holds no file of ratings. Unpack it and send Reviews.json (Google), "
        "user_review.html (Yelp) or a CSV file."
    )


def _check_count(name: str, rows: int) -> None:
    if rows > MAX_ROWS:
        raise ForkcastError(f"{name} has over {MAX_ROWS:,} rows, the limit. Send it in parts.")


def _check_scale(name: str, rows: list[Row]) -> None:
    """Out of ten, a 4 is a poor meal. Skipping only the 6s to 10s would turn it into praise."""
    high = []
    for line, row in rows:
        with suppress(ValueError):
            if 5 < (parse_number(row["stars"]) or 0) <= 10:
                high.append((line, row["stars"]))
    if len(high) > 1 and 4 * len(high) > len(rows):
        raise ForkcastError(
            f"{name} seems to be scored out of ten (line {high[0][0]} has {high[0][1]}). "
            "Give 1 to 5 stars, or write each score like 8/10."
        )
