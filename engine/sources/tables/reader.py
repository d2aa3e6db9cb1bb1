"""Telling from its headings whether a table holds places, ratings, tips or friends."""

import re
from collections.abc import Iterator
from functools import partial

from engine.core.text import fold
from engine.sources.files import Stream
from engine.sources.records import DataFile, FileKind, ReadOptions, ReadReport
from engine.sources.registry import TABLE, YELP
from engine.sources.tables import fields
from engine.sources.tables.header import Column, Header, TableStart, fields_named
from engine.sources.tables.json_rows import SITE_FIELDS, JsonRecords, JsonTable
from engine.sources.tables.place_rows import read_places
from engine.sources.tables.rating_rows import RatingRows, read_friends, read_tips
from engine.sources.tables.rows import ReportedTable

_RELEASE_HEADINGS = (
    {"business_id", "stars", "review_count", "is_open", "categories"},
    {"business_id", "stars", "review_count", "open", "categories"},
    {"review_id", "user_id", "business_id", "stars"},
    {"user_id", "friends", "yelping_since"},
)
_API_HEADINGS = {"id", "alias", "is_closed", "review_count", "rating"}
_LAYOUTS = (
    (FileKind.REVIEWS, fields.RATING_COLUMNS, ("user_id", "business_id", "stars")),
    (FileKind.FRIENDS, fields.FRIEND_COLUMNS, ("user_id", "friend_id")),
    (FileKind.FRIENDS, fields.FRIEND_COLUMNS, ("user_id", "friends")),
    (FileKind.TIPS, fields.TIP_COLUMNS, ("user_id", "business_id", "text")),
    (FileKind.UNUSED, (Column("business_id"), Column("checkins")), ("business_id", "checkins")),
    (FileKind.UNUSED, (Column("user_id"), Column("name")), ("user_id", "name")),
    # Ratings whose scores we cannot find must not pass for a list of places.
    (None, (Column("user_id", "user, reviewer"),), ("user_id",)),
    (FileKind.PLACES, fields.PLACE_COLUMNS, ("name",)),
)
_TABLE_NAME = re.compile(r"\.(csv|tsv|xls|ods)", re.IGNORECASE)


def recognise(stream: Stream, options: ReadOptions) -> DataFile | None:
    if stream.is_json:
        return _recognise_json(stream, options)
    for kind, header in _headers(TableStart(stream), options):
        # One heading alone, such as "Name", also occurs in licences and read-me files.
        if options.named or len(header.positions) > 1 or _TABLE_NAME.search(stream.name):
            return _data_file(kind, ReportedTable(stream, header, ReadReport(stream.name)), options)
    return None


def _recognise_json(stream: Stream, options: ReadOptions) -> DataFile | None:
    """Much JSON in a folder has a name or a title, so there it takes more to pass for a table."""
    seen = fields_named((*fields.PLACE_COLUMNS, *fields.RATING_COLUMNS), stream.json_fields)
    if not options.named and seen.isdisjoint(SITE_FIELDS) and not seen >= {"user_id", "stars"}:
        return None
    records = JsonRecords(stream, options.tables.columns)
    for kind, header in _headers(records.start(), options):
        if options.named or not {*SITE_FIELDS, "user_id"}.isdisjoint(header.positions):
            return _data_file(kind, JsonTable(stream, header, records), options)
    return None


def _headers(start: TableStart, options: ReadOptions) -> Iterator[tuple[FileKind, Header]]:
    """What the table could hold, the likeliest first."""
    for kind, columns, required in _LAYOUTS:
        if header := start.find_header(columns, required, options.tables.columns):
            if kind is None:
                return
            yield kind, header


def _data_file(kind: FileKind, table: ReportedTable, options: ReadOptions) -> DataFile:
    """A table as a data file. It counts as Yelp's only if it has the headings of Yelp's own."""
    headings = {fold(cell).replace(" ", "_") for cell in table.header.cells}
    is_release = any(headings >= theirs for theirs in _RELEASE_HEADINGS)
    source = YELP if is_release or headings >= _API_HEADINGS else TABLE
    table.is_english = source is YELP
    ratings = RatingRows(table, source, options.tables.scale)
    return DataFile(
        kind,
        source,
        table.report,
        places=partial(read_places, table, source, options.tables.scale, is_release),
        reviews=ratings.batches,
        stars=ratings.stars,
        tips=partial(read_tips, table),
        friends=partial(read_friends, table),
    )
