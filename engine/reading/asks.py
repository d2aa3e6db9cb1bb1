"""What is asked for in so many words: a phone number, an address, or a booking that we cannot make.

These may stand anywhere in a message, beside a name or a search.
"""

from collections.abc import Iterator
from typing import NamedTuple

from babel import Locale

from engine.core.text import fold
from engine.language.lexicon import meanings, pattern, table
from engine.language.translation import ENGLISH
from engine.reading.tokens import Line

CANNOT = tuple(table("cannot"))
"""The topics that are things to do, and beyond us."""


class Ask(NamedTuple):
    topic: str
    detail: str = ""
    """The time or the things asked about."""


def asks_for_map(text: str) -> bool:
    return pattern("map_request").fullmatch(fold(text)) is not None


def language_asked_for(text: str) -> tuple[str, bool] | None:
    """The language's English name, and whether they only ask if we have it."""
    found = pattern("language_request").fullmatch(fold(text))
    if found and found["language"].title() in Locale(ENGLISH).languages.values():
        return found["language"], bool(found["asked"])
    return None


def requests(plain: Line) -> Iterator[tuple[Ask, int, int]]:
    """Each request and where it stands. "The price" is one only in a list with a surer one."""
    for topic in CANNOT if plain.says("may_be_beyond_us") else ():
        yield from ((Ask(topic), *span) for span in plain.find("cannot", topic))
    for first, end in plain.find("list_of_details") if plain.says("sure_detail") else ():
        listed = plain.text[plain.offsets[first] : plain.offsets[end]]
        if any(first <= at < end for at, _ in plain.find("sure_detail")):
            for found in pattern("detail").finditer(listed):
                yield Ask(meanings("details")[found[0]]), first, end
