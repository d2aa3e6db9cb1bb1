"""Turns words into the classifier's tags: a kind, such as FOOD, in place of each particular."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from engine.core.places import DIETS
from engine.language.derived import derived
from engine.language.frequency import commonness
from engine.language.lexicon import meanings, pattern, word_set
from engine.reading.acts.classifier import Classifier
from engine.reading.acts.examples import examples, known_words, plain_words
from engine.reading.asks import Ask
from engine.reading.phrases import Phrases
from engine.reading.references import Pointer
from engine.reading.tokens import Line
from engine.search import query as q
from engine.search.index import Scope
from engine.search.name_fit import Speller
from engine.search.query import Query
from engine.search.vocabulary import Vocabulary, lexicon_terms

_DRAWN_OUT = re.compile(r"([a-z])\1{2,}")
_FILTERS = (q.Price, q.Chains, q.NearMe, q.Downtown, q.AlwaysOpen, q.Sort, q.Mood)
_REAL_WORD = 3.0
"""A word this common, on the Zipf scale, is not a slip."""


@dataclass(frozen=True, slots=True)
class Sentence:
    """A message with everything that was found in it, before its act is known."""

    line: Line
    plain: Line
    """With short forms and slips of everyday words spelt out."""
    query: Query
    pointers: Sequence[Pointer]
    tags: Sequence[str]
    """One for each word. It is empty where the word continues the phrase before it."""
    narrows: bool
    """It has words that would narrow a search and that no tag marks, as "cheap" does."""
    compares: bool
    """It has a word such as "cheaper"."""
    asks: tuple[Ask, ...] = ()
    """What it asks for in so many words."""
    requested: frozenset[int] = frozenset()
    """The positions of those words."""


def sentence_of(
    phrases: Phrases, plain: Line, query: Query, pointers: Sequence[Pointer], compares: bool
) -> Sentence:
    def area(at: int) -> int:
        region = phrases.named_region(at)
        return region.end - at if region else 0

    line, tags = phrases.line, _tags(plain.words, phrases.scope.main.vocabulary, area)
    averages = [clause for clause, _ in query.each(q.MinAverage)]
    scores = [
        (first, end)
        for first, (end, score) in line.scores.items()
        if score.marked
        and not (first and line.words[first - 1] in word_set("before_a_day"))
        and not any(least.start <= first and end < least.end for least in averages)
    ]
    terms = (
        phrases.term(at) for at, word in enumerate(line.words) if word not in word_set("praise")
    )
    filters = any(term and isinstance(term[1].meaning, _FILTERS) for term in terms)
    narrows = filters or compares or line.says("narrowing")
    return Sentence(line, plain, query, pointers, masked(tags, scores, "SCORE"), narrows, compares)


def masked(tags: Sequence[str], spans: Iterable[tuple[int, int]], tag: str) -> list[str]:
    result = list(tags)
    for first, end in spans:
        result[first:end] = [tag, *[""] * (end - first - 1)]
    return result


def plainly(scope: Scope, line: Line) -> Line:
    """The line with the short forms and slips of everyday words spelt out."""
    main = scope.main

    def spelt(word: str) -> str:
        if word in meanings("short_forms"):
            return meanings("short_forms")[word]
        meant = _mended(word)
        taken = meant != word and (main.vocabulary.longest([word]) or word in main.gazetteer.words)
        return word if taken else meant

    return line.respelt([spelt(word) for word in line.words])


@cache
def classifier() -> Classifier:
    return derived("acts", Classifier, _train)


def _train() -> Classifier:
    vocabulary = Vocabulary(lexicon_terms())

    def tags(text: str) -> list[str]:
        return [*filter(None, _tags(text.replace("?", " ?").split(), vocabulary, lambda _: 0))]

    return Classifier.train((tags(text), act, weight) for text, act, weight in examples())


@cache
def _speller() -> Speller:
    return Speller(sorted(plain_words().union(meanings("weekdays"))))


@lru_cache(4096)
def _mended(word: str) -> str:
    if word in known_words() or not word.isalpha():
        return word
    for short in (
        _DRAWN_OUT.sub(r"\1\1", word),
        _DRAWN_OUT.sub(r"\1", word),
        word.rstrip(word[-1]) + word[-1],
    ):
        if short in known_words():
            return short
    return word if commonness(word) >= _REAL_WORD else _speller().correct(word) or word


def _tags(words: Sequence[str], vocabulary: Vocabulary, area: Callable[[int], int]) -> list[str]:
    tags: list[str] = []
    while (at := len(tags)) < len(words):
        length, tag = _phrase(words[at:], vocabulary)
        unclaimed = (tag == "WORD" or tag.islower()) and words[at] not in plain_words()
        if (in_area := area(at)) >= length and (in_area > 1 or unclaimed):
            length, tag = in_area, "AREA"
        tags += [tag, *[""] * (length - 1)]
    return tags


def _phrase(words: Sequence[str], vocabulary: Vocabulary) -> tuple[int, str]:
    word = words[0]
    if word.isupper():
        return 1, word
    length, term = vocabulary.longest(words) or (1, None)
    match term.meaning if term else None:
        case q.Food():
            return length, "FOOD"
        case q.Feature(name):
            return length, "DIET" if name in DIETS else "FEATURE"
    if meanings("feature_hints").get(word) in DIETS:
        return 1, "DIET"
    if pattern("day_word").fullmatch(word):
        return 1, "DAY"
    if word[0].isdigit():
        return 1, "NUMBER"
    if stars := meanings("opinions").get(word):
        return 1, "GOOD" if int(stars) > 3 else "BAD"
    return 1, word if word in known_words() or not word[0].isalnum() else "WORD"
