"""Numbers, scores and dates as people and spreadsheets write them.

Each parser returns None for an empty cell, and raises ValueError, in words fit to show, for a cell
that it cannot read.
"""

import math
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from engine.core.errors import ForkcastError
from engine.core.scores import trailing_score

_MISSING = frozenset({"", "-", "–", "—", "?", "n/a", "#n/a", "na", "nan", "none", "null", "\\n"})
_YES = frozenset({"1", "1.0", "true", "yes", "y", "t", "x", "✓", "✔", "wahr", "vrai", "verdadero"})
_NO = frozenset({"0", "0.0", "false", "no", "n", "f", "falsch", "faux", "falso"})
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE)
_ACCOUNTANTS_MINUS = re.compile(r"\((.+)\)|(.+)-")
_GROUPED = re.compile(r"\d{1,3}([., '’]\d{2,3})*[., '’]\d{3}")
_NUMERIC_DATE = re.compile(r"(\d{1,2})([./-]) ?(\d{1,2})\2 ?(\d{4}|\d{2})\b,? *(.*)")
_YEAR_FIRST = re.compile(r"(\d{4})[./-](\d{1,2})[./-](\d{1,2})\b,? *(.*)")
_DAY_AND_NAME = re.compile(
    r"(\d{1,2})(?:st|nd|rd|th)?[ .-]+([a-z]{3,})[ .,-]+(\d{4}|\d{2})\b,? *(.*)"
)
_NAME_AND_DAY = re.compile(r"([a-z]{3,})\.? (\d{1,2})(?:st|nd|rd|th)?,? (\d{4})\b,? *(.*)")
_CLOCK = re.compile(r"(?:at )?(\d{1,2}):(\d\d)(?::(\d\d))? *([ap]m)? *(?:utc|gmt|z)?")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in _MISSING


def parse_flag(cell: str) -> bool | None:
    """Yes or no; None for anything else."""
    word = cell.strip().lower()
    return True if word in _YES else False if word in _NO else None


def parse_number(cell: str) -> float | None:
    """A measure such as a coordinate, in which a lone comma or point is the decimal mark."""
    if is_missing(cell):
        return None
    text = _plain(cell).replace("−", "-").removesuffix("°").replace(",", ".")
    if negative := _ACCOUNTANTS_MINUS.fullmatch(text):
        text = f"-{negative[1] or negative[2]}"
    if not _NUMBER.fullmatch(text) or not math.isfinite(number := float(text)):
        raise ValueError(f"{_quote(cell)} is not a number")
    return number


def parse_count(cell: str) -> int | None:
    """A whole number, in which a comma, point or space before three digits marks thousands."""
    text = _plain(cell)
    number = parse_number(re.sub(r"\D", "", text) if _GROUPED.fullmatch(text) else cell)
    if number is not None and not (number.is_integer() and 0 <= number < 2**31):
        raise ValueError(f"{_quote(cell)} is not a count")
    return None if number is None else int(number)


@lru_cache(maxsize=256)
def parse_stars(cell: str) -> float | None:
    """A score of 1 to 5, from "4", "4,5", "4 stars", "9/10" or "★★★★☆"."""
    if is_missing(cell):
        return None
    try:
        stars = parse_number(cell)
    except ValueError:
        score = trailing_score(cell.removeprefix("'"))
        if score is None or score.before or score.scale not in (5, 10):
            raise ValueError(f"{_quote(cell)} is not a score") from None
        stars = score.amount * 5 / score.scale
    if stars is None or not 1 <= stars <= 5:
        raise ValueError(f"{_quote(cell)} is not 1 to 5 stars")
    return stars


def day_comes_first(name: str, cells: Iterable[tuple[int, str]]) -> bool:
    """Whether a column of (line, cell) writes dates such as 03/04/2024 with the day first.

    One date past the 12th settles it for the column. With none, the file is refused.
    """
    orders = set()
    unsure = None
    for line, cell in cells:
        if found := _NUMERIC_DATE.match(_plain(cell)):
            first, second = int(found[1]), int(found[3])
            if first > 12 or second > 12 or found[2] == ".":
                orders.add(second <= 12)
            elif first != second:
                unsure = unsure or (line, cell)
    if unsure and len(orders) != 1:
        raise ForkcastError(
            f"{name}, line {unsure[0]}: {_quote(unsure[1])} could have the day or the month "
            "first. Write the dates as year-month-day, like 2024-03-25, or remove that column."
        )
    return True in orders


def parse_date(cell: str, day_first: bool = False) -> datetime | None:
    """A moment, taken as UTC unless the cell has an offset."""
    if is_missing(cell):
        return None
    with suppress(ValueError, OverflowError, OSError):
        moment = _read_date(_plain(cell), day_first)
        if 1970 <= moment.year < 2200:
            return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    raise ValueError(f"{_quote(cell)} is not a date")


def _read_date(text: str, day_first: bool) -> datetime:
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):
        days = float(text.replace(",", "."))
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(days * 86_400))
    if re.fullmatch(r"\d{9,10}|\d{12,13}", text):
        return datetime.fromtimestamp(int(text) / (1000 if len(text) > 10 else 1), UTC)
    with suppress(ValueError):
        return datetime.fromisoformat(text.upper().removesuffix(" UTC"))
    if found := _NUMERIC_DATE.fullmatch(text):
        month, _, day, year, rest = found.groups()
        if int(month) > 12 or (day_first and int(day) <= 12):
            day, month = month, day
    elif found := _YEAR_FIRST.fullmatch(text):
        year, month, day, rest = found.groups()
    elif found := _DAY_AND_NAME.search(text):
        day, month, year, rest = found.groups()
    elif found := _NAME_AND_DAY.search(text):
        month, day, year, rest = found.groups()
    else:
        raise ValueError(text)
    number = int(month) if month.isdigit() else _MONTHS.index(month[:3]) + 1
    date = datetime(int(year) + (2000 if len(year) == 2 else 0), number, int(day))
    if not rest:
        return date
    if clock := _CLOCK.fullmatch(rest):
        hour = hour_of_day(int(clock[1]), clock[4])
        return date.replace(hour=hour, minute=int(clock[2]), second=int(clock[3] or 0))
    return datetime.fromisoformat(f"{date:%Y-%m-%d}T{rest.replace(' ', '').upper()}")


def hour_of_day(hour: int, half: str | None) -> int:
    """An hour on the 24-hour clock, given "am", "pm" or neither."""
    return hour % 12 + (12 if half == "pm" else 0) if half else hour


def _plain(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).strip().removeprefix("'").lower()


def _quote(cell: str) -> str:
    return f'"{cell[:40]}"'
