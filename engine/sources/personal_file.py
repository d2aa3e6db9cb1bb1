"""One person's ratings and saved places: from Google Takeout, Yelp's export, or any table."""

import csv
import html
import io
import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from itertools import count, islice

from engine.core.addresses import split_address
from engine.core.errors import ForkcastError
from engine.core.members import LONGEST_NOTE
from engine.language.translation import mark, number, tr
from engine.sources import takeout
from engine.sources.attachments import MAX_BYTES, MAX_MB, TextLimits, archive_files, decompress
from engine.sources.cells.dates import parse_moment
from engine.sources.cells.scales import (
    STARS,
    Scale,
    personal_scales,
    read_score,
    to_stars,
)
from engine.sources.cells.values import is_missing, one_line, unreadable
from engine.sources.files import Stream, reading
from engine.sources.records import ReadReport
from engine.sources.registry import TAKEOUT
from engine.sources.tables.fields import PERSONAL_COLUMNS
from engine.sources.tables.header import Header, TableStart, refuse_table
from engine.sources.tables.place_rows import read_position
from engine.sources.tables.rows import ReportedTable, Row
from engine.sources.workbooks import read_sheets

__all__ = ["MAX_BYTES", "PersonalFile", "PersonalRow", "read_personal"]

MAX_ROWS = 10_000
_TABLES_TRIED = 10
"""In an archive or a workbook, besides Takeout's lists."""
_SAVED_LIST = re.compile(r"^\w+,\w+,URL(,\w+){0,2}\r?$", re.MULTILINE)
_ROW_TAG = re.compile(r"<tr\b[^<>]*>", re.IGNORECASE)
_CELL_TAG = re.compile(r"<t[dh]\b[^<>]*>", re.IGNORECASE)
_END_TAG = re.compile(r"</t(?:[dhr]|able)\s*>", re.IGNORECASE)
_ANY_TAG = re.compile(r"<[^<>]*>")
_PAGE_COLUMNS = 10
_BEEN = frozenset({"visited", "went", "eaten"})
_YELP_HEADINGS = {"Business Name", "Rating"}


@dataclass(frozen=True, slots=True)
class PersonalRow:
    line: int
    """In a web page or Takeout's JSON, which have no useful lines, the number of the review."""
    name: str
    stars: float = 0
    """0 for a saved place, and while the scale is in doubt."""
    score: str = ""
    """The cell that `stars` comes from."""
    address: str = ""
    city: str = ""
    neighbourhood: str = ""
    regions: tuple[str, ...] = ()
    """Its state, and whatever follows its town or ends its address, which may be a country."""
    country: str = ""
    latitude: float | None = None
    longitude: float | None = None
    rated_at: datetime | None = None
    """As the file writes it, which is often with no time zone."""
    place_id: str = ""
    note: str = ""


@dataclass(slots=True)
class PersonalFile:
    rows: list[PersonalRow] = field(default_factory=list)
    saved: list[PersonalRow] = field(default_factory=list)
    """The rows that have no score."""
    skipped: list[tuple[int, str]] = field(default_factory=list)
    """Line and reason."""
    scales: tuple[Scale, ...] = ()
    """Those that the scores could be on, if they leave doubt."""
    details: list[str] = field(default_factory=list)
    """Sentences on which column became which field, and on what went unread."""
    lists_visits: bool = False
    """Whether its dates are headed as those of visits, and so need no score to be one."""


def read_personal(name: str, content: bytes) -> PersonalFile:
    """The ratings and saved places in a file that a member sent, whose kind its content shows."""
    reader = _Reader(name)
    with reading(name):
        sent = decompress(name, content)
        is_archive = sent.is_tar or (sent.is_zip and not sent.is_workbook)
        for stream in _unpack(sent) if is_archive else [sent]:
            reader.read(stream)
    reader.result.skipped.sort()
    return reader.result


class _Reader:
    """Gathers the rows of an upload's files. The limit on rows holds for all of them together."""

    def __init__(self, name: str) -> None:
        self.result = PersonalFile()
        self._name, self._rows, self._limits = name, 0, TextLimits(name)

    def read(self, stream: Stream) -> None:
        if stream.is_workbook:
            self._read_table(read_sheets(stream, MAX_MB)[:_TABLES_TRIED])
        elif stream.is_json:
            self._read_takeout(stream)
        elif stream.opening.lstrip().startswith("<"):
            self._read_table([_page_as_table(stream, self._limits)], is_page=True)
        else:
            self._read_table([stream])

    def _read_takeout(self, stream: Stream) -> None:
        text = self._limits.admit(stream.json_text().read(), is_table=False)
        features = takeout.read_features(stream.name, text)
        self._count(len(features))
        rows = list(enumerate(map(takeout.feature_cells, features), 1))
        fields = [name for name in (rows[0][1] if rows else ()) if name != "stars"]
        fields += ["stars"] * any(cells["stars"] for _, cells in rows)
        header = Header("", 0, fields, {name: at for at, name in enumerate(fields)})
        table = ReportedTable(stream, header, ReadReport(stream.name, unit="place"))
        self._add(table, rows, Scale(1, TAKEOUT.scale or STARS.top))

    def _read_table(self, sheets: list[Stream], is_page: bool = False) -> None:
        """Read the first sheet with names and scores, or else the first with names."""
        starts = [(sheet, TableStart(sheet)) for sheet in sheets]
        unread = {"notes": ""} if is_page else {}  # Yelp's comments are whole reviews.
        found = (
            (sheet, header)
            for required in (("name", "stars"), ("name",))
            for sheet, start in starts
            if (header := start.find_header(PERSONAL_COLUMNS, required, unread))
        )
        sheet, header = next(found, (sheets[0], None))
        if header is None:
            # Translators: fills {columns} in "{file} needs a header row with {columns}".
            wanted = tr("a name column, and a stars column if it holds ratings")
            raise refuse_table(sheet, wanted)
        report = ReadReport(sheet.name)
        text = self._limits.admit(sheet.text(report.notes.append).read(), is_table=True)
        table = ReportedTable(Stream.of(sheet.name, text.encode()), header, report)
        rows = islice(table.rows(self._skip_misshapen), MAX_ROWS + 1)
        numbered = [(line - is_page, cells) for line, cells in rows]
        self._count(len(numbered))
        if len(sheets) > 1:
            title = sheet.name.rpartition("/")[2]
            report.notes.append(tr('Only the sheet "{sheet}" was read.', sheet=title))
        self._add(table, numbered, STARS if is_page and {*header.cells} >= _YELP_HEADINGS else None)

    def _add(self, table: ReportedTable, rows: list[Row], stated: Scale | None) -> None:
        result, scale = self.result, None
        if "stars" in table.header.positions:
            scores = Counter(cells["stars"] for _, cells in rows)
            heading = table.header.worded("stars", "scores")
            scales = (stated,) if stated else personal_scales(heading, scores)
            scale, result.scales = (None, scales) if len(scales) > 1 else (scales[0], ())
            table.note_scale(scale)
        if "date" in table.header.positions:
            words = table.header.meaning("date").split()
            result.lists_visits = not _BEEN.isdisjoint(words)
        day_first = table.day_comes_first([cells.get("date", "") for _, cells in rows])
        for line, cells in rows:
            try:
                row = _row(table, (line, cells), scale, day_first)
            except ValueError as error:
                result.skipped.append((line, str(error)))
            else:
                (result.rows if row.score else result.saved).append(row)
        result.details += [line for line in table.report.details() if line not in result.details]

    def _skip_misshapen(self, line: int, reason: str) -> None:
        self.result.skipped.append((line, reason))
        self._count(1)

    def _count(self, rows: int) -> None:
        self._rows += rows
        if self._rows > MAX_ROWS:
            raise ForkcastError(
                tr(
                    "{file} has over {limit} rows, the limit. Send it in parts.",
                    file=self._name,
                    limit=number(MAX_ROWS),
                )
            )


def _row(
    table: ReportedTable, row: Row, scale: Scale | None, day_first: bool | None
) -> PersonalRow:
    """A rating is still worth having if its date or position cannot be read."""
    line, cells = row
    name, score = one_line(cells["name"]), one_line(cells.get("stars", ""))
    if not name:
        raise ValueError(tr("no name"))
    if score.startswith("#"):  # A formula that failed is no sign that they have not been there.
        raise unreadable(score, mark('"{cell}" is not a score'))
    if "stars" not in table.header.positions or read_score(score) is None:
        score = ""
    stars = to_stars(score, scale) if scale and score else 0
    if stars is None:
        raise ValueError(tr("no rating"))
    text = {key: "" if is_missing(cell) else one_line(cell) for key, cell in cells.items()}
    city, *beyond = map(str.strip, text.get("city", "").split(",", 3))
    where = split_address(address := text.get("address", ""), city, guess=True)
    regions = (text.get("state"), *beyond, where.state, *address.rsplit(",", 2)[2:])
    return PersonalRow(
        line,
        name,
        stars,
        score,
        where.street,
        city or where.city,
        text.get("neighbourhood", ""),
        tuple(dict.fromkeys(region.strip() for region in regions if region)),
        text.get("country", ""),
        *read_position(table, row),
        table.cell(row, "date", partial(parse_moment, day_first=day_first)),
        text.get("id", ""),
        table.cell(row, "notes", _note) or "",
    )


def _note(cell: str) -> str:
    if len(note := " ".join(cell.replace("\0", " ").split())) > LONGEST_NOTE:
        raise unreadable(
            cell, mark('"{cell}" is not a note of {limit} characters or fewer'), limit=LONGEST_NOTE
        )
    return "" if is_missing(note) else note


def _page_as_table(stream: Stream, limits: TextLimits) -> Stream:
    """The rows of a page's tables as CSV, one line each, so that one reader serves both."""
    page = limits.admit(stream.text().read(), is_table=False)
    table = io.StringIO()
    writer = csv.writer(table)
    for row in _ROW_TAG.split(page, MAX_ROWS + 100)[1:]:
        cells = (_END_TAG.split(cell, 1)[0] for cell in _CELL_TAG.split(row, _PAGE_COLUMNS)[1:])
        writer.writerow(one_line(html.unescape(_ANY_TAG.sub(" ", cell[:2000]))) for cell in cells)
    if not table.tell():
        raise ForkcastError(
            tr(
                "{file} is a web page with no table. From Yelp's export, send user_review.html.",
                file=stream.name,
            )
        )
    return Stream.of(stream.name, table.getvalue().encode())


def _unpack(archive: Stream) -> list[Stream]:
    """The first file of ratings in an archive, and Takeout's saved places and lists.

    They are known by their content, as their names depend on the account's language.
    """
    tables, has_ratings = count(), False

    def is_wanted(file: Stream) -> bool:
        nonlocal has_ratings
        if takeout.is_takeout(file):
            if takeout.RATING_FIELDS.isdisjoint(file.json_fields):
                return True
        elif not file.is_workbook and not file.name.endswith("/user_review.html"):
            if not file.name.lower().endswith((".csv", ".tsv")):
                return False
            if _SAVED_LIST.search(file.opening[:500]):
                return True
            if has_ratings or next(tables) >= _TABLES_TRIED:
                return False
            if not TableStart(file).find_header(PERSONAL_COLUMNS, ("name", "stars")):
                return False
        is_first, has_ratings = not has_ratings, True
        return is_first

    if files := archive_files(archive, is_wanted):
        return files
    raise ForkcastError(
        tr(
            "{file} holds no file of ratings or saved places. Unpack it and send "
            "Reviews.json (Google), user_review.html (Yelp) or a spreadsheet.",
            file=archive.name,
        )
    )
