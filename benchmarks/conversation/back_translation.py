"""A reply put back into English by the bot's own catalogue, so that one check suits any language.

Only the catalogue's messages, weekdays, times, decimals, "and" and "or" are put back.
Other words stay.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from babel.messages.pofile import read_po

from engine.language.formats import joined, time_of_day, weekday
from engine.language.translation import CATALOGUE, ENGLISH, number, speaking, tr

_PLACEHOLDER = re.compile(r"\{(\w*)\}")
_PLAIN = str.maketrans("\xa0\u202f’", "  '")
_CLAUSE = r"(?!(?<=[,:;.·]) )(?:(?![,:;.] |  )[^·()“”]|“[^“”]*”)*"
"""What a placeholder at either end of a message may take from the text around it."""
_PRIVATE_USE = 0xE000
_MOST_MEANINGS = 3


class _Message(NamedTuple):
    """A translation. `pieces` are its fixed words, in lower case, around the `names`."""

    pieces: tuple[str, ...]
    names: tuple[str, ...]
    english: str


def in_english(text: str, code: str, names: Sequence[str] = ()) -> list[str]:
    """The readings of a text, with these names of places left as they are.

    Messages may share a translation: French "à Tempe" is both "at Tempe" and "in Tempe".
    """
    if code == ENGLISH:
        return [text]
    longest_first = sorted(names, key=len, reverse=True)
    masks = dict(enumerate(longest_first, _PRIVATE_USE))
    for mask, name in masks.items():
        text = text.replace(name, chr(mask))
    with speaking(code):
        point = re.escape(number(0.5, ".1f")[1])
    lines = re.sub(rf"(?<=\d){point}(?=\d)", ".", _plain(text, code)).split("\n")
    return [
        "\n".join(_put_back(line, messages) for line in lines).translate(masks)
        for messages in _readings(code)
    ]


def _put_back(text: str, messages: Sequence[_Message]) -> str:
    """The longest message that is found, and then what lies in it and on each side of it."""
    lower = text.lower()
    likely = [each for each in messages if all(piece in lower for piece in each.pieces)]
    for message in likely:
        if found := _pattern(message.pieces).search(text):
            english = message.english
            for name, value in zip(message.names, found.groups(), strict=True):
                english = english.replace(f"{{{name}}}", _put_back(value, likely))
            left, right = text[: found.start()], text[found.end() :]
            return _put_back(left, likely) + english + _put_back(right, likely)
    return text


@cache
def _pattern(pieces: tuple[str, ...]) -> re.Pattern[str]:
    pattern = ""
    for at, piece in enumerate(pieces):
        if at:
            outer = (at == 1 and not pieces[0]) or (at == len(pieces) - 1 and not piece)
            pattern += f"({_CLAUSE})" if outer else "(.+?)"
        start, end = r"(?<!\w)" * piece[:1].isalnum(), r"(?!\w)" * piece[-1:].isalnum()
        pattern += start + re.escape(piece) + end
    return re.compile(pattern, re.IGNORECASE)


@cache
def _readings(code: str) -> list[list[_Message]]:
    """The messages, longest first, once for each reading.

    In the first, a word with several meanings gets them all, as in "shut / closed".
    """
    meanings: dict[tuple[str, ...], list[_Message]] = {}
    for english, translated in (
        *_catalogue(code),
        *zip(_formatted(ENGLISH), _formatted(code), strict=True),
    ):
        parts = _PLACEHOLDER.split(_plain(translated, code))
        pieces = tuple(piece.lower() for piece in parts[::2])
        if any(map(str.isalnum, "".join(pieces))):
            meanings.setdefault(pieces, []).append(_Message(pieces, tuple(parts[1::2]), english))
    groups = [
        sorted({m.english.lower(): m for m in same}.values(), key=lambda each: len(each.english))
        for _, same in sorted(meanings.items(), key=lambda item: -len("".join(item[0])))
    ]
    together = [
        same[0] if same[0].names else same[0]._replace(english=" / ".join(m.english for m in same))
        for same in groups
    ]
    return [together, *([same[at % len(same)] for same in groups] for at in range(_MOST_MEANINGS))]


def _catalogue(code: str) -> Iterator[tuple[str, str]]:
    with (files("engine.language") / code / CATALOGUE).open("rb") as source:
        catalogue = read_po(source)
    for message in catalogue:
        if isinstance(message.id, str):
            if message.id and isinstance(message.string, str):
                yield message.id, message.string
        else:
            yield from zip(message.id, message.string or (), strict=False)


def _formatted(code: str) -> list[str]:
    with speaking(code):
        days = [name for day in range(7) for name in (weekday(day), weekday(day, "abbreviated"))]
        joints = [joined(["", ""]).strip(), joined(["", ""], "or").strip()]
        return [*days, *joints, *map(time_of_day, range(24 * 60))]


def _plain(text: str, code: str) -> str:
    """With plain spaces and apostrophes, and English punctuation."""
    with speaking(code):
        opening, closing = tr("“{words}”", words="|").translate(_PLAIN).split("|")
    quoted = f"{re.escape(opening)}(.*?){re.escape(closing)}"
    return re.sub(r" (?=[:;!?](?!\w))", "", re.sub(quoted, r"“\1”", text.translate(_PLAIN)))
