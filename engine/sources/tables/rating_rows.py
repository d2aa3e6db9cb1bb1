"""Ratings, tips and friends from tables, a batch at a time."""

from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from typing import TypeVar

import msgspec
import numpy as np

from engine.core.arrays import Floats
from engine.core.errors import ForkcastError
from engine.sources.cells.dates import is_ambiguous, parse_date
from engine.sources.cells.lists import split_list
from engine.sources.cells.scales import (
    STARS,
    Scale,
    parse_scale,
    possible_scales,
    read_score,
    to_stars,
)
from engine.sources.records import NO_TEXT, FriendList, Review, Tip
from engine.sources.registry import Source
from engine.sources.tables.rows import ReportedTable, Row

_BATCH = 20_000

Record = TypeVar("Record")


def decide_scale(
    table: ReportedTable, cells: Mapping[str, int], source: Source, given: str, averages: bool
) -> Scale:
    """The scale of the "stars" column: as its source or heading says, or as its values show.

    Where they leave doubt it is the one `given` by the operator, and with none the file is refused.
    """
    heading = table.header.heading("stars")
    worded = table.header.worded("stars", "scores")
    stated = Scale(1, source.scale) if source.scale else parse_scale(worded)
    scales = (stated,) if stated else possible_scales(cells, averages)
    scale = scales[0] if len(scales) == 1 else parse_scale(given)
    if scale is None:
        raise ForkcastError(
            f'{table.report.name}: the scores under "{heading}" could be on a scale of '
            f"{' or '.join(map(str, scales))}. "
            f"Say which, as in --scale {scales[0]}"
            + (", or leave them out with --column stars=." if averages else ".")
        )
    if averages and scale.top >= STARS.top:
        scale = Scale(1, scale.top)
    table.note_scale(scale)
    return scale


class RatingRows:
    """A table of ratings, whose scale is known only after its last row.

    Until then each review's `stars` is the number of its cell among the column's distinct cells.
    """

    def __init__(self, table: ReportedTable, source: Source, scale: str) -> None:
        self._table, self._source, self._given = table, source, scale
        self._numbers: dict[str, int] = {}
        self._counts: list[int] = []
        self._first_lines: list[int] = []
        self._stars: Floats = np.empty(0)

    def batches(self) -> Iterator[list[Review]]:
        yield from _batches(self._table, self._review)
        report = self._table.report
        cells = dict(zip(self._numbers, self._counts, strict=True))
        scale = decide_scale(self._table, cells, self._source, self._given, averages=False)
        self._stars = np.full(len(cells), np.nan)
        for number, (cell, count) in enumerate(cells.items()):
            try:
                stars = to_stars(cell, scale)
            except ValueError as error:
                report.good -= count
                report.skip(self._first_lines[number], str(error), count)
                continue
            self._stars[number] = stars or np.nan
            report.unrated += 0 if stars else count
        report.check()

    def stars(self, numbers: Floats) -> Floats:
        """After the last batch: the stars that those numbers stand for, or NaN."""
        return self._stars[numbers.astype(np.int32)]

    def _review(self, line: int, row: dict[str, str]) -> Review:
        user, place, cell = _needed(row, "user_id"), _needed(row, "business_id"), row["stars"]
        if (number := self._numbers.get(cell)) is None:
            read_score(cell)  # What is no score on any scale is a bad row at once.
            number = self._numbers[cell] = len(self._counts)
            self._counts.append(0)
            self._first_lines.append(line)
        self._counts[number] += 1
        text = msgspec.Raw(msgspec.json.encode(row["text"])) if row.get("text") else NO_TEXT
        return Review(user, place, number, row.get("date"), text)


def read_tips(table: ReportedTable) -> Iterator[list[Tip]]:
    yield from _batches(
        table, lambda _, row: Tip(_needed(row, "business_id"), row["text"], row.get("date"))
    )
    table.report.check()


def read_friends(table: ReportedTable) -> Iterator[list[FriendList]]:
    yield from _batches(table, _friend_list)
    table.report.check()


def _friend_list(line: int, row: dict[str, str]) -> FriendList:
    friends = split_list(row.get("friend_id") or row.get("friends"))
    return FriendList(_needed(row, "user_id"), list(friends))


def _needed(row: dict[str, str], field: str) -> str:
    if not row[field] or row[field] == "#NAME?":  # What a spreadsheet makes of the id "-x1".
        raise ValueError(f"no {field}")
    return row[field]


def _batches(
    table: ReportedTable, convert: Callable[[int, dict[str, str]], Record]
) -> Iterator[list[Record]]:
    rows, report, day_first = table.rows(), table.report, None
    while batch := list(islice(rows, _BATCH)):
        if "date" in table.header.positions:
            day_first = _standardise_dates(table, batch, day_first)
        records = []
        for line, row in batch:
            try:
                records.append(convert(line, row))
                report.good += 1
            except ValueError as error:
                report.skip(line, str(error))
        yield records


def _standardise_dates(
    table: ReportedTable, rows: list[Row], day_first: bool | None
) -> bool | None:
    """Rewrite the date cells in ISO 8601. Returns whether the day comes first, if that is known."""
    others = [row for row in rows if row[1]["date"][4:5] != "-"]
    if day_first is None:
        day_first = table.day_comes_first([cells["date"] for _, cells in others])
    for row in others:
        line, cells = row
        if day_first is None and is_ambiguous(cells["date"]):
            raise ForkcastError(
                f'{table.report.name}, line {line}: "{cells["date"][:40]}" could have the day or '
                "the month first. Write the dates as year-month-day, like 2024-03-25, or leave "
                "them out with --column date=."
            )
        moment = table.cell(row, "date", lambda cell: parse_date(cell, day_first))
        cells["date"] = moment.isoformat()[:19] if moment else ""
    return day_first
