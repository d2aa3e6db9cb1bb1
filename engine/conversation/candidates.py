"""The runs of words in a message that may name a place, and the places that they name."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from engine.conversation.examples import FUNCTION_WORDS, plain_words
from engine.conversation.references import Shown, pointers
from engine.conversation.tagging import SHORT_FORMS, mended
from engine.conversation.words import TypedWord, joined
from engine.core.arrays import Bools
from engine.language.frequency import commonness
from engine.language.lexicon import GENERIC_WORDS
from engine.search.index import Scope
from engine.search.names.lookup import name_place
from engine.search.parsing.tokens import is_too_long
from engine.search.results import Named

# What each kind of evidence adds to the classifier's score for reading the words as a name.
_POINTER = 0.8
_WHOLE = 0.7
_ON_THE_PAGE = 0.6
_WHOLE_OF_ORDINARY_WORDS = 0.4
_PART = 0.35
_UNKNOWN = 0.15
_PART_OF_ORDINARY_WORDS = -0.05
_UNLIKELY = -0.15
_PER_WORD = 0.06

_LONGEST = 8
_SHORTEST_PART = 3
_MOST = 5
_MOST_NAMED = 4
_ORDINARY = 4.0
"""A word this common in English, on the Zipf scale, is often said with no name in mind."""
_RARE = 3.5
"""Words that match no name are taken for one only if one is rarer than this."""
_NEVER_IN_A_PART = ("DAY", "SCORE", "GOOD", "BAD", "NUMBER", "FEATURE", "DIET")
_JOINERS = ("and", "of", "the", "of the", "on the", "in the", "a")
_BEFORE_ADDRESS = ("on", "in", "at")


@dataclass(frozen=True, slots=True)
class NameCandidate:
    first: int
    last: int
    """It is words `first` up to `last`."""
    weight: float
    pointed: Named | None = None
    """The place, if the words point at the last list."""

    @property
    def span(self) -> range:
        return range(self.first, self.last)

    def covers(self, other: "NameCandidate") -> bool:
        return self.first <= other.first and other.last <= self.last


@dataclass(frozen=True, slots=True)
class Message:
    line: str
    words: Sequence[TypedWord]
    tokens: Sequence[str]
    has_filter: bool
    asks: bool
    compares: bool
    """It has a word such as "cheaper"."""

    def typed(self, first: int, last: int) -> str:
        return self.line[self.words[first].start : self.words[last - 1].end]

    def word_before(self, at: int) -> str:
        """Empty at the start of a clause."""
        return (
            self.words[at - 1].text
            if at and self.words[at - 1].clause == self.words[at].clause
            else ""
        )

    def is_location(self, first: int, last: int) -> bool:
        after_preposition = self.word_before(first) in ("in", "around", "near")
        area = last < len(self.words) and self.words[last].text in ("area", "side", "neighborhood")
        return after_preposition or area or [*filter(None, self.tokens[first:last])] == ["AREA"]

    def may_be_in_a_name(self, at: int) -> bool:
        """Whether a word says nothing else in the sentence. A whole name may hold any word."""
        word, token = self.words[at].text, self.tokens[at]
        said = token in _NEVER_IN_A_PART or not word[0].isalnum()
        return not said and mended(word) not in FUNCTION_WORDS


def name_candidates(scope: Scope, message: Message, shown: Shown) -> list[NameCandidate]:
    """The likeliest first. None lies within a likelier one."""
    found = [*_pointed(message, shown), *_whole_names(scope, message)]
    for run in _runs(message):
        found += _parts(scope, message, run, shown)
    kept: list[NameCandidate] = []
    for candidate in sorted(found, key=lambda candidate: -candidate.weight):
        if not any(other.covers(candidate) for other in kept):
            kept.append(candidate)
    return kept[:_MOST]


def _pointed(message: Message, shown: Shown) -> Iterator[NameCandidate]:
    for pointer in pointers(message.line, message.words, shown):
        rows = () if pointer.row is None else (pointer.row,)
        if "SCORE" not in message.tokens[pointer.first : pointer.last] and (rows or pointer.plain):
            named = Named("", rows, bool(rows), grade="exact", tied=len(rows))
            weight = (_POINTER if rows else _PART) if pointer.plain else _UNKNOWN
            yield NameCandidate(pointer.first, pointer.last, weight, named)


def _whole_names(scope: Scope, message: Message) -> Iterator[NameCandidate]:
    words, count = message.words, len(message.words)
    for first in range(count):
        if words[first].text.startswith("id "):
            yield NameCandidate(first, first + 1, _POINTER)
        if words[first].text == "and":
            continue
        for last in range(first + 1, min(count, first + _LONGEST) + 1):
            texts = joined(words[first:last]).replace(".", " ").split()
            if texts[-1] in ("and", "the") or not any(p.names.spelt(texts) for p in scope.parts):
                continue
            tokens = [t for t in message.tokens[first:last] if t and t != "the"]
            if (FUNCTION_WORDS.issuperset(texts) and len(texts) < 3) or tokens == ["SCORE"]:
                continue
            if any(_is_particular(message, at) for at in range(first, last)):
                weight = _WHOLE if len(texts) > 1 or _is_rare(texts) else _UNKNOWN
            elif len(tokens) == 1 or GENERIC_WORDS.issuperset(set(texts) - FUNCTION_WORDS):
                weight = _UNLIKELY
            else:
                weight = _WHOLE_OF_ORDINARY_WORDS
            yield NameCandidate(first, last, weight + _PER_WORD * len(texts))


def _is_particular(message: Message, at: int) -> bool:
    """Whether a word is no part of conversation, as it was typed."""
    token, word = message.tokens[at], message.words[at].text
    plain = word in plain_words() or word in SHORT_FORMS
    return (token == "WORD" or (token.islower() and not plain)) and word not in GENERIC_WORDS


def _runs(message: Message) -> Iterator[range]:
    """The stretches of words, within a clause, that could all belong to a name."""
    words = message.words
    keys = [(message.may_be_in_a_name(at), word.clause) for at, word in enumerate(words)]
    last = range(0)
    for (inside, _), group in groupby(range(len(keys)), keys.__getitem__):
        positions = list(group)
        if inside:
            run = range(positions[0], min(positions[-1] + 1, positions[0] + _LONGEST))
            yield run
            if last and joined(words[last.stop : run.start]) in _JOINERS:
                yield range(last.start, min(run.stop, last.start + _LONGEST))
            last = run


def _parts(scope: Scope, message: Message, run: range, shown: Shown) -> Iterator[NameCandidate]:
    """Parts of names within a run, and the run itself as a name with slips, or an unknown one."""
    for first in run:
        for last in range(first + 1, run.stop + 1):
            texts = joined(message.words[first:last]).split()
            if not all(any(text in part.names.words for part in scope.parts) for text in texts):
                break
            particular = any(_is_particular(message, at) for at in range(first, last))
            if len("".join(texts)) < _SHORTEST_PART:
                continue
            if not particular and (len(texts) == 1 or GENERIC_WORDS.issuperset(texts)):
                continue
            having = scope.column(lambda part: part.names.with_words(texts))  # noqa: B023
            if not having.any():
                break
            weight = (
                _PART
                if _is_rare(texts) or (particular and last - first > 1)
                else _PART_OF_ORDINARY_WORDS
            )
            if _is_a_theme(scope, having) or message.is_location(first, last):
                weight = _UNLIKELY
            elif particular and having[list(shown.page)].any():
                weight = _ON_THE_PAGE
            yield NameCandidate(first, last, weight + _PER_WORD * len(texts))
    particulars = [at for at in run if _is_particular(message, at)]
    if particulars:
        rare = any(commonness(message.words[at].text) < _RARE for at in particulars)
        likely = rare and not message.is_location(run.start, run.stop)
        weight = _UNKNOWN + _PER_WORD * len(run) if likely else _UNLIKELY
        yield NameCandidate(run.start, run.stop, weight)


def _is_a_theme(scope: Scope, having: Bools) -> bool:
    """Whether so many unrelated places have these words that they name none, as "garden" does."""
    chains = scope.column(lambda part: part.catalogue.chain)[having]
    return int((chains < 0).sum()) > _MOST_NAMED


def _is_rare(words: Sequence[str]) -> bool:
    return any(commonness(word) < _ORDINARY for word in words)


def resolve(scope: Scope, message: Message, candidate: NameCandidate, shown: Shown) -> Named:
    """Look a candidate up. It is certain only with every word beside it that may belong to it."""
    if candidate.pointed:
        return candidate.pointed
    first, last = _widened(message, candidate.first, candidate.last)
    spans = [
        (first, _with_address(message, last)),
        (first, last),
        (candidate.first, candidate.last),
    ]
    for attempt, span in enumerate(dict.fromkeys(spans)):
        text = message.typed(*span)
        named = Named(text, (), False) if is_too_long(text) else name_place(scope, text, False)
        if named.rows and (named.grade != "loose" or span == spans[-1]):
            return _shown_first(replace(named, certain=named.certain and not attempt), shown)
    return named


def _widened(message: Message, first: int, last: int) -> tuple[int, int]:
    words = message.words

    def joins(at: int, beside: int) -> bool:
        inside = 0 <= at < len(words) and words[at].clause == words[beside].clause
        chatter = (
            inside and message.tokens[at] in plain_words() and words[at].text not in GENERIC_WORDS
        )
        return inside and not chatter and message.may_be_in_a_name(at)

    while joins(first - 1, first):
        first -= 1
    while joins(last, last - 1):
        last += 1
    return first, last


def _with_address(message: Message, last: int) -> int:
    """The end of "on Main Street" or "in Tempe", if that follows."""
    words, end = message.words, last + 1
    if end >= len(words) or words[last].text not in _BEFORE_ADDRESS:
        return last
    while end < len(words) and words[end].clause == words[last].clause:
        ordinal = words[end].text[0].isdigit() and words[end].text.endswith(
            ("st", "nd", "rd", "th")
        )
        if not (ordinal or message.may_be_in_a_name(end)):
            break
        end += 1
    located = any(
        token in ("AREA", "WORD", "NUMBER", "downtown") for token in message.tokens[last:end]
    )
    return end if located else last


def _shown_first(named: Named, shown: Shown) -> Named:
    """Of the places that a name may mean, those just seen are the likeliest."""
    seen = [row for row in named.rows if row == shown.subject or row in shown.page]
    if named.certain or not seen:
        return named
    rows = tuple(dict.fromkeys([*seen, *named.rows]))
    return replace(named, rows=rows, tied=len(seen))
