"""Dates, and whether a column writes the day or the month first."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta
from functools import lru_cache

from dateutil import parser

from engine.language.translation import mark
from engine.sources.cells.values import is_missing, plain, unreadable

_DAY_OR_MONTH_FIRST = re.compile(r"(\d{1,2})([./-]) ?(\d{1,2})\2 ?(?:\d{4}|\d{2})\b")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_NO_YEAR = datetime(1, 1, 1)
_LONGEST = 64


class _PastYears(parser.parserinfo):
    """A year of two digits is the latest that is not in the future."""

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        if year >= 100 or century_specified:
            return year
        now = datetime.now(UTC).year
        return now - (now - year) % 100


_PARSER = parser.parser(_PastYears())


def day_comes_first(cells: Iterable[str]) -> bool | None:
    """How a column writes dates such as 03/04/2024. None unless its dates show one order."""
    orders = set()
    for cell in cells:
        if found := _DAY_OR_MONTH_FIRST.match(plain(cell)):
            first, second = int(found[1]), int(found[3])
            if first > 12 or second > 12 or found[2] == ".":
                orders.add(second <= 12)
    return orders.pop() if len(orders) == 1 else None


def is_ambiguous(cell: str) -> bool:
    """Whether the day and the month of a date could be swapped."""
    found = _DAY_OR_MONTH_FIRST.match(plain(cell))
    return bool(found and 12 >= int(found[1]) != int(found[3]) <= 12)


def parse_date(cell: str, day_first: bool | None = None) -> datetime | None:
    """A moment, taken as UTC unless the cell has an offset."""
    moment = _parse(cell, day_first, _NO_YEAR)
    return moment and moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)


def parse_moment(cell: str, day_first: bool | None = None) -> datetime | None:
    """A day or a moment as it is written: with no time zone unless the cell has an offset.

    Midnight in UTC has none either, as that is how programs write a day that has no time.
    """
    moment = _parse(cell, day_first, _NO_YEAR)
    if moment and moment.day == 1 and moment != _parse(cell, day_first, _NO_YEAR.replace(day=2)):
        raise unreadable(cell, mark('"{cell}" is not a date with its day'))
    is_day = moment and moment.time() == time() and not moment.utcoffset()
    return moment.replace(tzinfo=None) if moment and is_day else moment


def _parse(cell: str, day_first: bool | None, default: datetime) -> datetime | None:
    if is_missing(cell):
        return None
    if day_first is None and is_ambiguous(cell):
        raise unreadable(
            cell, mark('"{cell}" is not clear about whether the day or the month comes first')
        )
    if len(cell) <= _LONGEST:
        with suppress(ValueError, ArithmeticError, OSError):
            moment = _moment(plain(cell), bool(day_first), default)
            if 1970 <= moment.year < 2200:
                return moment
    raise unreadable(cell, mark('"{cell}" is not a date'))


@lru_cache(maxsize=1 << 13)
def _moment(text: str, day_first: bool, default: datetime) -> datetime:
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):
        days = float(text.replace(",", "."))
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(days * 86_400))
    if stamp := re.fullmatch(r"(\d{9,10})(?:\d{3})?(?:\.\d+)?", text):
        return datetime.fromtimestamp(int(stamp[1]), UTC)
    return _PARSER.parse(
        text.upper(),
        default=default,
        tzinfos=lambda name, offset: offset,
        dayfirst=day_first and bool(_DAY_OR_MONTH_FIRST.match(text)),
    )
