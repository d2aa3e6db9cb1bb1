"""Words that point at a place just shown: "it", "the second one", "#3"."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from engine.conversation.examples import FUNCTION_WORDS
from engine.conversation.tagging import mended
from engine.conversation.words import TypedWord, joined, split
from engine.search.results import Named

_ORDINALS = {
    word: at
    for at, words in enumerate(
        ("first 1st top former", "second 2nd", "third 3rd middle", "fourth 4th", "fifth 5th")
    )
    for word in words.split()
} | dict.fromkeys(("last", "bottom", "latter", "final"), -1)
_NUMBERS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_NUMBERING = frozenset({"number", "no", "nr", "num", "option", "choice", "result"})
_THINGS = frozenset(
    {"one", "ones", "place", "option", "spot", "result", "choice", "pick", "restaurant", "joint"}
)
_AMOUNT_AFTER = frozenset({"at", "under", "within", "top", "by", "until", "till", "after", "page"})
_PRONOUN = re.compile(
    r"\b(?:(?:that|this|the) (?:place|one|spot|restaurant|joint)"
    r"|it|its|they|them|their|theyre|that|this|(?<!is )(?<!are )there)\b"
)


@dataclass(frozen=True, slots=True)
class Shown:
    """The rows that a member has just seen."""

    page: tuple[int, ...] = ()
    numbered: Mapping[int, int] = field(default_factory=dict)
    """By the number beside each, earlier pages included."""
    subject: int | None = None
    """The one place that the last reply was about."""
    rivals: tuple[int, ...] = ()
    """Other places that the subject's name could have meant."""

    def it(self) -> Named:
        """What "it" means: the subject, or else perhaps any place on the page."""
        rows = self.page if self.subject is None else (self.subject, *self.rivals)
        return Named("", rows, len(rows) == 1, grade="exact", tied=len(rows))


@dataclass(frozen=True, slots=True)
class Pointer:
    first: int
    last: int
    row: int | None
    """None if the list has no such place."""
    plain: bool = True
    """It can mean nothing else, unlike a bare number."""


def has_pronoun(words: Sequence[TypedWord]) -> bool:
    return _PRONOUN.search(joined(words)) is not None


def pointers(line: str, words: Sequence[TypedWord], shown: Shown) -> Iterator[Pointer]:
    """The runs of words that pick a place from the last list."""
    texts = ["", *(mended(word.text) for word in words), ""]
    for at, word in enumerate(words):
        before, text, after = texts[at : at + 3]
        first, last = at - (before == "the"), at + 1 + (after in _THINGS)
        number = int(text) if text.isdecimal() and len(text) < 4 else _NUMBERS.get(text)
        if text in _ORDINALS or (text == "other" and before == "the"):
            stands_alone = not after or after in FUNCTION_WORDS or after[0].isdigit()
            if after in _THINGS or (stands_alone and text not in ("top", "bottom")):
                plain = after in _THINGS or before == "the"
                yield Pointer(first, last, _by_position(text, shown), plain)
        elif number and (line[: word.start].rstrip().endswith("#")):
            yield Pointer(at, at + 1, shown.numbered.get(number))
        elif number and before in _NUMBERING and (before != "no" or number in shown.numbered):
            yield Pointer(at - 1, at + 1, shown.numbered.get(number), before != "no")
        elif (
            number and text.isdecimal() and number in shown.numbered and before not in _AMOUNT_AFTER
        ):
            yield Pointer(at, at + 1, shown.numbered[number], plain=False)


def _by_position(word: str, shown: Shown) -> int | None:
    if word == "other":
        others = [row for row in shown.page if row != shown.subject]
        return others[0] if len(others) == 1 else None
    at = _ORDINALS[word]
    return shown.page[at] if -len(shown.page) <= at < len(shown.page) else None


def spelt_out(line: str, shown: Shown, name_of: Callable[[int], str]) -> str:
    """The line with a name in place of each "the second one", for a search to read."""
    words = split(line)
    for pointer in reversed([*pointers(line, words, shown)]):
        if pointer.plain and pointer.row is not None:
            start, end = words[pointer.first].start, words[pointer.last - 1].end
            line = line[:start].removesuffix("#") + name_of(pointer.row) + line[end:]
    return line


def pointed_at(text: str, shown: Shown) -> Named | None:
    """The place meant, if the whole text points at one that was shown."""
    words = split(text)
    if _PRONOUN.fullmatch(joined(words)):
        return shown.it() if shown.it().rows else None
    for pointer in pointers(text, words, shown):
        if pointer.plain and pointer.row is not None and pointer.last - pointer.first == len(words):
            return Named("", (pointer.row,), True, grade="exact", tied=1)
    return None
