"""The rows of a table below its header."""

import csv
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import TypeAlias, TypeVar

from engine.core.errors import ForkcastError
from engine.language.translation import tr
from engine.sources.cells.dates import day_comes_first, is_ambiguous
from engine.sources.cells.scales import STARS, Scale
from engine.sources.cells.values import one_line
from engine.sources.files import Stream
from engine.sources.languages.cells import column_in_english, plain_text
from engine.sources.records import MAX_LINE, ReadReport, line_too_long
from engine.sources.tables.header import SAMPLE_ROWS, Header, heading_words

Row: TypeAlias = tuple[int, dict[str, str]]
Skip: TypeAlias = Callable[[int, str], None]
"""Told the line of a row that cannot be used, and why."""
Value = TypeVar("Value")

_NEVER_BLANK = {"name", "business_id", "user_id", "friend_id", "state"}
_WORST_MARK = 6
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u2060\x1a"))
_MARKDOWN = re.compile(r"(```|~~~)\w*|(:?---+:?)+")


class ReportedTable:
    """A table whose reading is reported: its columns, its bad rows and its unreadable cells."""

    def __init__(self, stream: Stream, header: Header, report: ReadReport) -> None:
        self.header, self.report = header, report
        self.is_english = False
        """Whether its source is known to write nothing else."""
        self._stream, self._has_doubt = stream, False

    def rows(self, skip: Skip | None = None) -> Iterator[Row]:
        """The rows, with any cells in another language put into English."""
        header, report = self.header, self.report
        report.columns = [(header.heading(field), field) for field in header.positions]
        report.unused = header.unused()
        rows = self._read(skip or report.skip)
        return rows if self.is_english else self._in_english(rows)

    def _in_english(self, rows: Iterator[Row]) -> Iterator[Row]:
        first, languages = list(islice(rows, SAMPLE_ROWS)), self.header.languages
        columns = {}
        for field in self.header.positions:
            sample = [cells[field] for _, cells in first]
            if english := column_in_english(field, languages, sample, self._note_doubt):
                columns[field] = english
        blanks = [language.words("missing") for language in languages]
        optional = self.header.positions.keys() - _NEVER_BLANK if languages else ()
        for line, cells in chain(first, rows):
            for field in optional:
                if any(blank.fullmatch(plain_text(cells[field][:40])) for blank in blanks):
                    cells[field] = ""
            for field, english in columns.items():
                cells[field] = english(cells[field])
            yield line, cells

    def _note_doubt(self, cell: str) -> None:
        if not self._has_doubt:
            self._has_doubt = True
            self.report.notes.append(
                f'"{one_line(cell)[:40]}" means different things in different languages, and was '
                "not read. Write its words in full."
            )

    def day_comes_first(self, cells: Sequence[str]) -> bool | None:
        """The order that the dates show, or else that of the headings' language, which is noted."""
        if (shown := day_comes_first(cells)) is not None:
            return shown
        example, languages = next(filter(is_ambiguous, cells), None), self.header.languages
        if not (example and languages and all(each.writes_day_first for each in languages)):
            return None
        note = tr("Dates such as {date} were read with the day first.", date=one_line(example)[:40])
        self.report.notes.append(note)
        return True

    def _read(self, skip: Skip) -> Iterator[Row]:
        return read_rows(self._stream, self.header, skip, self.report.notes.append)

    def note_scale(self, scale: Scale | None) -> None:
        """Say so if the scores are converted, or could be school marks."""
        heading = self.header.heading("stars")
        marks = (each.words("lowest_is_best") for each in self.header.languages)
        could_be_marks = scale is None or scale.top <= _WORST_MARK
        if could_be_marks and any(mark.fullmatch(heading_words(heading)) for mark in marks):
            self.report.notes.append(
                tr(
                    'Under "{heading}", a higher number was taken to be better. If 1 is the best, '
                    "as in school marks, turn the scores round first.",
                    heading=heading,
                )
            )
        if scale and scale != STARS:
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
