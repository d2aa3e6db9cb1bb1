"""Tables as spreadsheets save them: any usual separator, title rows, any header spelling."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeAlias

from engine.core.errors import ForkcastError
from engine.core.text import fold
from engine.sources.files import Stream, reading
from engine.sources.records import MAX_LINE, line_too_long

Columns: TypeAlias = Mapping[str, Sequence[str]]
"""Our name for each column, and its other spellings, the most specific first.

Case, spaces, punctuation and a remark in brackets do not count: "Stars (1-5)" is "stars".
"""
Row: TypeAlias = tuple[int, dict[str, str]]
Skip: TypeAlias = Callable[[int, str], None]
"""Told the line of a row that cannot be used, and why."""

_SEPARATORS = ",;\t|"
_TITLE_ROWS = 30
_REMARK = re.compile(r"\(.*?\)|\[.*?\]")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u2060\x1a"))


@dataclass(frozen=True, slots=True)
class Header:
    """Where a table starts and how it is laid out."""

    separator: str
    line: int
    """The last line that the header takes up."""
    cells: list[str]
    positions: dict[str, int]
    """For each of our columns that the table has."""
    repeated: list[str]
    """Headings that we need and that stand over more than one column."""


def read_table(
    content: Path | bytes,
    name: str,
    columns: Columns,
    required: Collection[str],
    skip: Skip | None = None,
) -> Iterator[Row]:
    """Each row's line number and its cells, keyed by those of `columns` that the table has.

    A misshapen row is reported to `skip` with its line and the reason, or else stops the reading.
    """
    with (
        reading(name),
        content.open("rb") if isinstance(content, Path) else io.BytesIO(content) as raw,
        Stream.open(name, raw) as stream,
    ):
        header = find_header(stream, columns, required)
        if header is None:
            raise refuse_table(stream, f"the columns {', '.join(required)}")
        yield from read_rows(stream, header, skip)


def find_header(stream: Stream, columns: Columns, required: Collection[str]) -> Header | None:
    """The early row, under whichever separator, that names the most of `columns`."""
    spellings = {ours: [_key(s) for s in (ours, *others)] for ours, others in columns.items()}
    opening = stream.opening
    best = None
    for separator in _SEPARATORS:
        for line, cells in _first_rows(opening, separator):
            keys = [_key(cell) for cell in cells]
            positions = _positions(keys, spellings)
            if positions.keys() >= set(required) and len(positions) > len(
                best.positions if best else ()
            ):
                repeated = [cells[at] for at in positions.values() if cells.count(cells[at]) > 1]
                best = Header(separator, line, cells, positions, repeated)
    return best


def refuse_table(stream: Stream, wanted: str) -> ForkcastError:
    """Why a file in which no header was found cannot be read."""
    if stream.is_zip or stream.head.startswith(b"\xd0\xcf\x11\xe0"):
        return ForkcastError(
            f'{stream.name} is a workbook or a zip. Save each sheet as "CSV UTF-8", or unpack it.'
        )
    first = stream.opening.strip().partition("\n")[0].strip()[:80]
    if not first:
        return ForkcastError(f"{stream.name} is empty. Download or save it again.")
    found = f'it starts "{first}"' if first.replace("\t", " ").isprintable() else "it is not text"
    return ForkcastError(f"{stream.name} needs a header row with {wanted}, but {found}.")


def read_rows(stream: Stream, header: Header, skip: Skip | None = None) -> Iterator[Row]:
    """The rows below `header`, without empty ones, comments and repeats of the header."""
    if header.repeated:
        raise ForkcastError(
            f'{stream.name} has two columns headed "{header.repeated[0]}". Rename or remove one.'
        )

    def stop(line: int, reason: str) -> None:
        raise ForkcastError(f"{stream.name}, line {line}: {reason}. Mend that row.")

    width, positions = len(header.cells), header.positions.items()
    for line, cells in _split(stream, header, skip or stop, stop):
        if not any(cells) or cells == header.cells or _is_comment(cells, width):
            continue
        if len(cells) > width and any(cells[width:]):
            reason = f'more cells than headings; put quotes around text with "{header.separator}"'
            (skip or stop)(line, reason)
            continue
        yield line, {ours: cells[at] if at < len(cells) else "" for ours, at in positions}


def _split(
    stream: Stream,
    header: Header,
    skip: Skip,
    stop: Skip,
) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(MAX_LINE)
    lines = islice(_lines(stream), header.line, None)
    reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True)
    while True:
        before = reader.line_num
        line = header.line + before + 1
        try:
            yield line, [cell.strip() for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error:
            # An open quote swallows the rows after it, and nobody can tell how many.
            swallowed = reader.line_num > before + 1
            (stop if swallowed else skip)(line, "a quotation mark is not closed or not doubled")


def _lines(stream: Stream) -> Iterator[str]:
    text = stream.text()
    number = 0
    while line := text.readline(MAX_LINE + 1):
        number += 1
        if len(line) > MAX_LINE:
            raise line_too_long(stream.name, number)
        if not line.isascii() or "\x1a" in line:
            line = unicodedata.normalize("NFC", line).translate(_INVISIBLE)
        yield line


def _first_rows(opening: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    lines = io.StringIO(opening, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    for cells in islice(filter(any, reader), _TITLE_ROWS):
        yield reader.line_num, [cell.strip() for cell in cells]


def _positions(keys: list[str], spellings: Mapping[str, list[str]]) -> dict[str, int]:
    positions: dict[str, int] = {}
    present = set(keys)
    for ours, choices in spellings.items():
        if key := next((key for key in choices if key in present), None):
            positions[ours] = keys.index(key)
            present.remove(key)
    return positions


def _key(heading: str) -> str:
    return fold(_REMARK.sub("", heading[:80])).replace(" ", "")


def _is_comment(cells: list[str], width: int) -> bool:
    return cells[0].startswith("# ") and (len(cells) != width or not any(cells[1:]))
