"""Splits a line into words."""

import re
from functools import lru_cache

from anyascii import anyascii

from engine.language.lexicon import table
from engine.search.spelling import spaced

LONGEST_LINE = 250
MOST_WORDS = 30
_EMOJI = {sign: words for words, signs in table("emoji").items() for sign in signs}
_PICTURE = re.compile("([\U0001f1e6-\U0001f1ff]{2}|[\u2190-\u2bff\U0001f000-\U0001faff])\\1*")
ID = re.compile(r"(?<!\S)(?i:id):(\S+)")
COORDINATES = r"(-?\d{1,3}\.\d{2,}),(-?\d{1,3}\.\d{2,})"
_NUMBERS = {words[0]: number for number, words in table("numbers").items()}
_COUNTED = re.compile(
    rf"\b({'|'.join(_NUMBERS)})"
    r"(?=[ -](?:stars?|miles?|km|dollars|bucks|[ap] ?m|oclock|minutes?|people|of us)\b)"
)
_REWRITES = [
    (re.compile(pattern), words)
    for pattern, words in (
        (r"['`]", ""),
        (r"&", " and "),
        (r"(?<=\d\.\d\d)(\d*)(?:\s*,\s*|\s+)(?=-?\d{1,3}\.\d\d)", r"\1,"),
        (r"(?<=[\d$])\+", " or more "),
        (r"<=?", " up to "),
        (r"\bw/o\b", "without"),
        (r"\b([ap])\.m\b", r"\1m"),
        (r"(?<=\d )([ap]) m\b", r"\1m"),
        (r"(?<=\d) th\b", "th"),
    )
]
_WORD = re.compile(
    rf"{COORDINATES}|\$+\d*|\.\d+|[a-z0-9]+(?:(?<=\d)[.:,]\d[a-z0-9]*)?"
    r"|(?<=[a-z]{3})/(?=[a-z]{3})|(?<!\S)-(?=[a-z]{3})"  # thai/indian, -pizza
    r"|(?P<pause>[,;.!?()]| -+ )"
)


def is_too_long(line: str) -> bool:
    return len(line) > LONGEST_LINE or len(split_line(line)[0]) > MOST_WORDS


def split_words(line: str) -> list[str]:
    return list(split_line(line)[0])


@lru_cache(8)  # A line is split to check its length, and again to parse it.
def split_line(line: str) -> tuple[tuple[str, ...], frozenset[int]]:
    """Lower-case ASCII words, and the positions of those that follow punctuation.

    Food emoji are spelt out, and an `id:` keeps its case.
    """
    words, pauses = [], set()
    for position, part in enumerate(ID.split(line)):
        if position % 2:
            words.append(f"id:{part}")
            continue
        text = anyascii(spaced(_PICTURE.sub(_spell_out, part))).lower()
        text = _COUNTED.sub(lambda found: _NUMBERS[found[1]], text)
        for pattern, replacement in _REWRITES:
            text = pattern.sub(replacement, text)
        for found in _WORD.finditer(text):
            if found["pause"]:
                pauses.add(len(words))
            else:
                words.append(found[0])
    return tuple(words), frozenset(pauses)


def _spell_out(picture: re.Match[str]) -> str:
    return f" {_EMOJI.get(picture[1], '')} "
