"""Phone numbers, web addresses and a place's other names."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress

from engine.sources.cells.values import is_missing, one_line, unreadable

MAX_OTHER_NAMES = 8
_LONGEST_ADDRESS = 300
_PHONE = re.compile(r"(?:tel\.?:? ?)?([+(]*\d[\d ()./–-]{3,28}\d)(?: ?(?:x|ext\.?) ?\d+)?", re.I)
_WEBSITE = re.compile(r"(https?://)?(?:[\w-]+\.)+[^\W\d_][\w-]+(?::\d+)?([/?#][^\s<>\"]*)?", re.I)


def parse_phone(cell: str) -> str:
    """The first number of a cell, as it is written."""
    first = re.split(r"[;,|]| / (?=[+(]|[\d -]{9})| or ", one_line(cell))[0].strip(" '")
    if is_missing(first):
        return ""
    # A data frame writes a column of numbers with gaps as floats.
    found = _PHONE.fullmatch(re.sub(r"^(\d+)\.0$", r"\1", first))
    if not found or not 6 <= sum(map(str.isdigit, found[1])) <= 15:
        raise unreadable(cell, '"{cell}" is not a phone number')
    return found[1]


def parse_website(cell: str) -> str:
    """The first web address of a cell, starting with http:// or https://."""
    first = re.split(r"[;,]?\s|;", cell[: 2 * _LONGEST_ADDRESS].strip())[0]
    if is_missing(cell):
        return ""
    found = len(first) <= _LONGEST_ADDRESS and first.isprintable() and _WEBSITE.fullmatch(first)
    if not found:
        raise unreadable(cell, '"{cell}" is not a web address')
    return found[1].lower() + first[len(found[1]) :] if found[1] else f"http://{first}"


def first_phone(cells: Iterable[str | None]) -> str:
    """The first number that can be read, or nothing."""
    return _first(parse_phone, cells)


def first_website(cells: Iterable[str | None]) -> str:
    """The first web address that can be read, or nothing."""
    return _first(parse_website, cells)


def other_names(name: str, names: Iterable[str]) -> tuple[str, ...]:
    """The first few of `names` that differ from `name` and from each other by more than case."""
    found = {name.casefold(): name}
    for other in map(one_line, names):
        if not is_missing(other):
            found.setdefault(other.casefold(), other)
    return tuple(found.values())[1 : 1 + MAX_OTHER_NAMES]


def _first(parse: Callable[[str], str], cells: Iterable[str | None]) -> str:
    for cell in filter(None, cells):
        with suppress(ValueError):
            if found := parse(cell):
                return found
    return ""
