"""The rows of a table below its header."""

import csv
import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import islice
from typing import TypeAlias, TypeVar

from engine.core.errors import ForkcastError
from engine.language.translation import tr
from engine.sources.cells.scales import STARS, Scale
from engine.sources.files import Stream
from engine.sources.records import MAX_LINE, ReadReport, line_too_long
from engine.sources.tables.header import Header

Row: TypeAlias = tuple[int, dict[str, str]]
Skip: TypeAlias = Callable[[int, str], None]
"""Told the line of a row that cannot be used, and why."""
Value = TypeVar("Value")

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u2060\x1a"))
_MARKDOWN = re.compile(r"(```|~~~)\w*|(:?---+:?)+")


class ReportedTable:
    """A table whose reading is reported: its columns, its bad rows and its unreadable cells."""

    def __init__(self, stream: Stream, header: Header, report: ReadReport) -> None:
        self.header, self.report = header, report
        self._stream = stream

    def rows(self, skip: Skip | None = None) -> Iterator[Row]:
        header, report = self.header, self.report
        report.columns = [(header.heading(field), field) for field in header.positions]
        report.unused = header.unused()
        return self._read(skip or report.skip)

    def _read(self, skip: Skip) -> Iterator[Row]:
        return read_rows(self._stream, self.header, skip, self.report.notes.append)

    def note_scale(self, scale: Scale | None) -> None:
        """Say so if the scores are converted."""
        if scale and scale != STARS:
            heading = self.header.heading("stars")
            self.report.notes.append(
                tr(
                    '"{heading}" is on a scale of {scale}, and became 1-5 stars.',
                    heading=heading,
                    scale=scale,
                )
            )

    def cell(self, row: Row, field: str, parse: Callable[[str], Value]) -> Value | None:
        """The parsed cell. None if it is empty, or unreadable, which is counted."""
        if not (text := row[1].get(field)):
            return None
        try:
            return parse(text)
        except ValueError as error:
            self.report.skip_cell(self.header.heading(field), row[0], str(error))
            return None


def read_rows(
    stream: Stream,
    header: Header,
    skip: Skip | None = None,
    note: Callable[[str], None] | None = None,
) -> Iterator[Row]:
    """The rows below `header`, without empty ones, comments and repeats of the header."""
    for field, at in header.positions.items():
        if header.cells[at] and header.cells.count(header.cells[at]) > 1:
            raise ForkcastError(
                tr(
                    '{file} has two columns headed "{heading}". Rename or remove one.',
                    file=stream.name,
                    heading=header.heading(field),
                )
            )

    def stop(line: int, reason: str) -> None:
        raise ForkcastError(
            tr(
                "{file}, line {line}: {cause}. Mend that row.",
                file=stream.name,
                line=line,
                cause=reason,
            )
        )

    width, positions = len(header.cells), header.positions.items()
    for line, cells in _split(_lines(stream, note), header, skip or stop, stop):
        if not any(cells) or cells == header.cells or _is_comment(cells, width):
            continue
        if len(cells) > width and any(cells[width:]):
            reason = tr(
                'more cells than headings; put quotes around text with "{separator}"',
                separator=header.separator,
            )
            (skip or stop)(line, reason)
            continue
        yield line, {ours: cells[at] if at < len(cells) else "" for ours, at in positions}


def _split(
    lines: Iterator[str], header: Header, skip: Skip, stop: Skip
) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(MAX_LINE)
    lines = islice(lines, header.line, None)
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
            (stop if swallowed else skip)(line, tr("a quotation mark is not closed or not doubled"))


def _lines(stream: Stream, note: Callable[[str], None] | None) -> Iterator[str]:
    text = stream.text(note)
    number = 0
    while line := text.readline(MAX_LINE + 1):
        number += 1
        if len(line) > MAX_LINE:
            raise line_too_long(stream.name, number)
        yield normalise(line)


def normalise(text: str) -> str:
    """The text with composed accents, and no invisible marks."""
    if text.isascii() and "\x1a" not in text:
        return text
    return unicodedata.normalize("NFC", text).translate(_INVISIBLE)


def _is_comment(cells: list[str], width: int) -> bool:
    """Whether a row is a "# remark", or the fence or rule of a table pasted from Markdown."""
    if cells[0].startswith("# "):
        return len(cells) != width or not any(cells[1:])
    return cells[0][:1] in "`~:-" and bool(_MARKDOWN.fullmatch("".join(cells)[:2000]))
