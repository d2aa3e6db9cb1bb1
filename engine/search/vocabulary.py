"""The phrases that mean the same in every query: the lexicon's, and a catalogue's categories."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple, cast

from engine.core.places import BROAD_CATEGORIES, FEATURES
from engine.core.text import fold
from engine.search import query as q
from engine.search.lexicon import WORDS, table
from engine.search.results import Order
from engine.search.spelling import Speller

_LONGEST_PHRASE = 5

_DRAWN_OUT = re.compile(r"(.)\1{2,}")
_FAMILIES = table("families")
_CUISINES = table("cuisines")


class Entry(NamedTuple):
    meaning: q.Meaning
    implied: bool = False


class Vocabulary:
    def __init__(self, categories: Iterable[str], with_lexicon: bool = True) -> None:
        """Without the lexicon, it holds only what these categories add to it."""
        own = {
            _stem(fold(name).split()): Entry(_cuisine(name))
            for name in categories
            if name not in BROAD_CATEGORIES
        }
        if with_lexicon:
            self._entries = own | _lexicon()
        else:
            self._entries = {key: own[key] for key in own.keys() - _lexicon().keys()}
        self._spellings = {
            spelling: key
            for key, entry in self._entries.items()
            if isinstance(entry.meaning, q.Food | q.Feature | q.Price | q.Chains | q.NearMe)
            or entry.meaning in (q.Filler(venue=True), q.Downtown())
            for spelling in (key.replace(" ", ""), key.replace(" ", "") + "s")
        }
        self._speller = Speller(self._spellings)
        self._first_words = frozenset(key.partition(" ")[0] for key in self._entries)

    def longest(self, words: Sequence[str]) -> tuple[int, Entry] | None:
        """The longest phrase that these words start with, and its length."""
        if _singular(words[0]) in self._first_words:
            for length in range(min(len(words), _LONGEST_PHRASE), 0, -1):
                if entry := self._entries.get(_stem(words[:length])):
                    return length, entry
        return None

    def misspelt(self, words: Sequence[str]) -> tuple[str, Entry] | None:
        """The phrase that these words are a slip for."""
        spelling = self._speller.correct(_DRAWN_OUT.sub(r"\1", "".join(words)))
        if spelling is None:
            return None
        key = self._spellings[spelling]
        return key, self._entries[key]


@cache
def _lexicon() -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    for phrases, entry in _phrases():
        for phrase in phrases:
            entries[_stem(fold(phrase).split())] = entry
    return entries


def _phrases() -> Iterator[tuple[Sequence[str], Entry]]:
    """Where a phrase comes twice, the later meaning holds."""
    yield WORDS["filler"], Entry(q.Filler())
    yield WORDS["descriptions"], Entry(q.Word(describes=True))
    yield WORDS["venues"], Entry(q.Filler(venue=True))
    members = {name for names in _FAMILIES.values() for name in names}
    for name in (*sorted(members), *_CUISINES):
        yield [name, *_CUISINES.get(name, ())], Entry(_cuisine(name))
    for served_by, dishes in table("dishes").items():
        for dish in dishes:
            words = tuple(dish.split("/"))
            food = q.Food(words[0].capitalize(), tuple(served_by.split(", ")), words, is_dish=True)
            yield words, Entry(food)
    synonyms = table("features")
    for name in FEATURES:
        yield [name, *synonyms.get(name, ())], Entry(q.Feature(name))
    for name, phrases in table("occasions").items():
        yield phrases, Entry(q.Feature(name), implied=True)
    for span, phrases in table("prices").items():
        yield phrases, Entry(q.Price(*map(int, span.split())))
    for order, phrases in table("superlatives").items():
        yield phrases, Entry(q.Sort(cast(Order, order)), implied=True)
    for kind, phrases in table("waivers").items():
        yield phrases, Entry(q.Waiver(kind))
    yield WORDS["negations"], Entry(q.Negation())
    yield WORDS["near_me"], Entry(q.NearMe())
    yield WORDS["new"], Entry(q.Unrated())
    yield WORDS["chains"], Entry(q.Chains(wanted=True))
    yield WORDS["independent"], Entry(q.Chains(wanted=False))
    yield WORDS["always_open"], Entry(q.AlwaysOpen())
    yield WORDS["downtown"], Entry(q.Downtown())


def _cuisine(name: str) -> q.Food:
    words = (fold(name), *_CUISINES.get(name, ()))
    return q.Food(name, (name, *_FAMILIES.get(name, ())), words)


def _stem(words: Sequence[str]) -> str:
    return " ".join(map(_singular, words))


def _singular(word: str) -> str:
    """Not always a word, but the same for a word and its plural."""
    if len(word) < 4:
        return word
    if word.endswith(("ies", "ie")) and len(word) > 5:
        return word.removesuffix("s")[:-2] + "y"
    if word.endswith(("ches", "shes", "oes")):
        return word[:-2]
    return word[:-1] if word.endswith("s") and not word.endswith("ss") else word
