"""Finding the source whose reader knows a file."""

import re
from importlib import import_module

from engine.core.errors import ForkcastError
from engine.sources.files import Stream, refuse_kml
from engine.sources.records import DataFile, FileKind, ReadOptions
from engine.sources.registry import SOURCES
from engine.sources.tables.header import refuse_table
from engine.sources.workbooks import read_sheets

_DATA_NAME = re.compile(
    r"(business|restaurant|place|review|rating|tip|friend|user|dataset)[^/]*"
    r"\.(json|jsonl|ndjson|geojson|csv|tsv|xlsx?|ods|tar|tgz|zip)(\.gz)?$",
    re.IGNORECASE,
)


def recognise(stream: Stream, options: ReadOptions) -> DataFile | None:
    """What `stream` holds, judged from its head. None for a stray file in a folder or an archive.

    An unknown file that the operator named, or whose name promises data, is refused: going on
    without it would quietly lose what it should have held.
    """
    file = None if stream.is_kml else _ask_readers(stream, options)
    if file is None and _promises_data(stream, options):
        raise _refuse(stream)
    return file


def recognise_sheets(workbook: Stream, options: ReadOptions) -> list[tuple[str, DataFile | None]]:
    """Each sheet's name and what it holds, in reading order. One known sheet is enough."""
    sheets = read_sheets(workbook)
    files = [(sheet.name, _ask_readers(sheet, options)) for sheet in sheets]
    if not any(file for _, file in files) and _promises_data(workbook, options):
        raise _refuse(sheets[0])
    return sorted(files, key=lambda pair: pair[1].kind if pair[1] else FileKind.UNUSED)


def _ask_readers(stream: Stream, options: ReadOptions) -> DataFile | None:
    readers = (import_module(source.reader) for source in SOURCES.values() if source.reader)
    return next(filter(None, (reader.recognise(stream, options) for reader in readers)), None)


def _promises_data(stream: Stream, options: ReadOptions) -> bool:
    blank = stream.opening.strip() in ("", "[]")
    return options.named or (not blank and bool(_DATA_NAME.search(stream.name)))


def _refuse(stream: Stream) -> ForkcastError:
    if stream.is_kml:
        return refuse_kml(stream.name)
    if stream.is_json:
        return ForkcastError(
            f"{stream.name} is JSON, but holds no businesses or other places (with a name), and no "
            "reviews (user_id, business_id, stars). Check that it is the right file. To name a "
            'field outright, add --column "name=Its key".'
        )
    return refuse_table(
        stream,
        "name (for places), user_id, business_id and stars, or user_id and friend_id",
        'To name a column outright, add --column "name=Its heading".',
    )
