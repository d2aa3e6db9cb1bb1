"""Splits a line into words that remember where they stood."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import Self

from anyascii import anyascii

from engine.core.scores import Score, find_scores
from engine.core.text import in_another_script
from engine.language.lexicon import expanded, meanings, pattern, table
from engine.search.names.lookup import ID

LONGEST_LINE = 500
MOST_WORDS = 100
STARS = "*"
"""The word for a row of stars."""
_QUESTION_MARKS = frozenset("?？¿؟❓❔⁉")
_SIGNS = table("signs")
_CHARACTER = re.compile(
    "(?P<stars>(?:[⭐★🌟☆]\ufe0f? ?)+)"
    "|(?P<picture>[\U0001f1e6-\U0001f1ff]{2}|[\u2190-\u2bff\U0001f000-\U0001faff])(?P=picture)*"
    "|[\x00-\x7f]+|."
)
_TOKEN = re.compile(
    rf"(?P<id>(?<!\S){ID}\S*[^\s,:;?])|https?://\S+|<(?P<stamp>t:\d+)(?::\w)?>"
    r"|(?P<latitude>-?\d{1,3}\.\d{2,})(?:\s*,\s*|\s+)(?P<longitude>-?\d{1,3}\.\d{2,})"
    rf"|(?P<sign>{'|'.join(f'({signs[0]})' for signs in _SIGNS.values())})"
    rf"|(?P<dictated>(?<=\w )\b{expanded(table('words')['dictated'])}\b)"
    r"|(?P<word>\d{4}-\d\d?-\d\d?\b|\d\d?[-./]\d\d?[-./]\d{4}\b|\d\d?/\d\d?/\d\d\b"
    r"|(?!24/7)\d\d?/\d\d?\b|\$+\d*|\.\d+|\x01"
    r"|[a-z0-9]+(?:['`][a-z0-9]+)*(?:(?<=\d)[.:,]\d[a-z0-9]*)?"
    r"|[^\x00-\x7f]+(?:['`\"][^\x00-\x7f]+)*"
    r"|(?<=[a-z]{3})/(?=[a-z]{3})|(?<!\S)-(?=[a-z]{3}))"  # thai/indian, -pizza
    r"|(?P<pause>[,;.!?():\n]| -+ )"
)
_FINAL_SIGMA = re.compile(r"(?<=\w)σ\b")
_FIRST_SIGN = _TOKEN.groupindex["sign"] + 1


@dataclass(frozen=True)
class Line:
    typed: str
    words: Sequence[str] = ()
    """In lower case, except an `id:`. Latin letters are ASCII, and food emoji are spelt out."""
    spans: Sequence[tuple[int, int]] = ()
    """Where each word stands in what was typed."""
    pauses: frozenset[int] = frozenset()
    """The positions of the words that follow punctuation."""
    pictures: Sequence[str] = field(default=())
    """The other emoji."""

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def text(self) -> str:
        """The words, each followed by one space, as patterns expect."""
        return "".join(f"{word} " for word in self.words)

    @cached_property
    def offsets(self) -> list[int]:
        return [*accumulate((len(word) + 1 for word in self.words), initial=0)]

    @cached_property
    def scores(self) -> dict[int, tuple[int, Score]]:
        """By its first word, where each possible score ends, and the score."""
        starts = [start for start, _ in self.spans]
        scores = {}
        for score in find_scores(self.typed):
            first, end = (bisect_left(starts, at) for at in score.span)
            if first < end:
                scores[first] = end, score
        return scores

    @property
    def is_too_long(self) -> bool:
        """Whether it is longer than a search or a name may be."""
        return len(self.typed) > LONGEST_LINE or len(self.words) > MOST_WORDS

    @property
    def questioned(self) -> bool:
        return not _QUESTION_MARKS.isdisjoint(self.typed)

    @property
    def asks(self) -> bool:
        return self.questioned or self.match("question") is not None

    def opens_a_clause(self, at: int) -> bool:
        """Whether only words such as "ok" or "and" stand before this one in its clause."""
        start = max((pause for pause in self.pauses if pause <= at), default=0)
        before = self.text[self.offsets[start] : self.offsets[at]]
        return not before or pattern("clause_opening").search(before) is not None

    def respelt(self, words: Sequence[str]) -> Self:
        return self if words == self.words else replace(self, words=words)

    def only(self, positions: Sequence[int]) -> Self:
        """The line with just these words, and a pause wherever others stood."""
        bounds = [0, *(start for start, _ in self.spans[1:]), len(self.typed)]
        typed, spans, pauses = "", [], set()
        for new, at in enumerate(positions):
            start, end = (edge - bounds[at] + len(typed) for edge in self.spans[at])
            spans.append((start, end))
            typed += self.typed[bounds[at] : bounds[at + 1]]
            pauses |= {new} if new and (at in self.pauses or positions[new - 1] < at - 1) else set()
        words = [self.words[at] for at in positions]
        return replace(self, typed=typed, words=words, spans=spans, pauses=frozenset(pauses))

    def match(self, name: str, at: int = 0, end: int | None = None) -> re.Match[str] | None:
        """The language's pattern of this name, if it starts at a word."""
        stop = len(self.text) if end is None else self.offsets[end]
        return pattern(name).match(self.text, self.offsets[at], stop)

    def past(self, name: str, at: int) -> int:
        """The position after a pattern that starts at a word, or else that word's."""
        return self.end_of(found) if (found := self.match(name, at)) else at

    def find(self, name: str, key: str = "") -> Iterator[tuple[int, int]]:
        """The first word and the end of each match of a pattern."""
        for found in pattern(name, key).finditer(self.text):
            yield bisect_left(self.offsets, found.start()), self.end_of(found)

    def says(self, name: str) -> bool:
        return pattern(name).search(self.text) is not None

    def end_of(self, found: re.Match[str]) -> int:
        return bisect_left(self.offsets, found.end())

    def next_pause(self, at: int) -> int:
        """Where the clause that holds this word ends."""
        return min((pause for pause in self.pauses if pause > at), default=len(self.words))

    def as_typed(self, first: int, end: int) -> str:
        return self.typed[self.spans[first][0] : self.spans[end - 1][1]] if first < end else ""

    def gap(self, at: int) -> str:
        """What was typed between a word and the one before it."""
        start = self.spans[at - 1][1] if at else 0
        return self.typed[start : self.spans[at][0] if at < len(self.words) else None]


def tokenise(typed: str) -> Line:
    plain, origins, pictures = _plain(typed)
    words: list[str] = []
    spans, pauses = [], set()
    for found in _TOKEN.finditer(plain):
        span = origins[found.start()][0], origins[found.end() - 1][1]
        match found.lastgroup:
            case "word":
                said = [found[0].replace("'", "").replace("`", "").replace("\x01", STARS)]
                said = [unicodedata.normalize("NFC", said[0].replace('"', ""))]
            case "id":
                said = [ID + typed[span[0] + len(ID) : span[1]]]
            case "stamp":
                said = [found["stamp"]]
            case "longitude":
                said = [f"{found['latitude']},{found['longitude']}"]
            case "sign":
                said = next(w for at, w in enumerate(_SIGNS, _FIRST_SIGN) if found[at]).split()
            case _:
                pauses.add(len(words))
                continue
        words += said
        spans += [span] * len(said)
    return Line(typed, words, spans, frozenset(pauses), pictures)


def _plain(typed: str) -> tuple[str, list[tuple[int, int]], list[str]]:
    """The line as its words are written, where each character came from, and other emoji."""
    plain, origins, pictures = "", [], []
    for found in _CHARACTER.finditer(typed):
        if (text := found[0]).isascii():
            origins += [(at, at + 1) for at in range(*found.span())]
        else:
            if found["stars"]:
                text = " \x01 "
            elif found["picture"]:
                text = f" {meanings('emoji').get(found['picture'], '')} "
                pictures += [found["picture"]] * text.isspace()
            elif not in_another_script(text):
                text = anyascii(text)
            origins += [found.span()] * len(text)
        plain += text.lower()
    return _FINAL_SIGMA.sub("ς", plain), origins, pictures


def number(text: str) -> float:
    """A number in digits or in words. Any other word, such as "a", is one."""
    digits = meanings("numbers").get(text, text).replace(",", ".")
    return float(digits) if digits.replace(".", "").isdecimal() else 1.0
