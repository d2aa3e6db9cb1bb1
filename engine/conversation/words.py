"""A message as words that remember where they stood."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from engine.core.text import fold

_TOKEN = re.compile(
    r"(?P<word>(?i:id):\S+|[^\W_]+(?:(?:['’`]|(?<=\d)[.,:](?=\d))[^\W_]+)*|&)"
    r"|(?P<pause>[,;.!?:()\n…—]| [-–]+ )"
    r"|(?P<picture>[\u2b50\u2600-\u27bf\U0001f300-\U0001faff])"
)


class TypedWord(NamedTuple):
    text: str
    """Folded, unless it is an emoji or a number."""
    start: int
    end: int
    clause: int
    """How many pauses come before it."""


def split(line: str) -> list[TypedWord]:
    words, clause = [], 0
    for found in _TOKEN.finditer(line):
        if found["pause"]:
            clause += 1
            continue
        as_typed = found["picture"] or found[0][0].isdigit()
        if (
            text := found[0].lower().replace("'", "").replace("’", "")
            if as_typed
            else fold(found[0])
        ):
            words.append(TypedWord(text, found.start(), found.end(), clause))
    return words


def joined(words: Sequence[TypedWord]) -> str:
    return " ".join(word.text for word in words)
