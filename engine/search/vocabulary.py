"""The phrases that mean the same in every query: the lexicon's, and a catalogue's categories."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import Any, NamedTuple, cast

from engine.core.places import BROAD_CATEGORIES, FEATURES
from engine.core.text import fold
from engine.language.lexicon import REGIMENS as _REGIMENS
from engine.language.lexicon import read_tables, split_list, table, word_set
from engine.search import query as q
from engine.search.name_fit import Speller
from engine.search.query import Order
from engine.sources.cells.script_foods import in_english

_CORRECTED = (q.Food, q.Mood, q.Ingredient, q.Feature, q.Price, q.Chains, q.NearMe)
"""The meanings whose phrases are recognised through a misspelling."""

_DRAWN_OUT = re.compile(r"(.)\1{2,}")
_FAMILIES = table("families")
_CUISINES = table("cuisines")
_DISHES = {
    words[0].capitalize(): q.Food(words[0].capitalize(), tuple(kinds.split(", ")), words, True)
    for kinds, dishes in table("dishes").items()
    for words in (tuple(dish.split("/")) for dish in dishes)
}


def _mood(label: str, entry: Mapping[str, Any]) -> q.Mood:
    kinds, features, words = (
        tuple(split_list(entry.get(key, ""))) for key in ("kinds", "features", "words")
    )
    prices = tuple(map(int, entry.get("prices", "").split()))
    sit_down, rule = entry.get("sit_down", False), entry.get("rule", "")
    return q.Mood(label, kinds, features, prices, words, sit_down, rule)


_ENTRIES = {_mood(label, entry): entry for label, entry in read_tables("moods").items()}
_MOODS = {mood: split_list(entry["said"]) for mood, entry in _ENTRIES.items()}
MOOD_OF = {phrase: mood for mood, phrases in _MOODS.items() for phrase in phrases}
STAND_INS = {
    name: mood for mood, entry in _ENTRIES.items() for name in split_list(entry.get("replaces", ""))
}
"""For a filter, the mood that is searched for in its place where the data lacks it."""


class Term(NamedTuple):
    meaning: q.Meaning
    implied: bool = False


class Vocabulary:
    """Looks up phrases, as typed or misspelt."""

    def __init__(self, terms: Mapping[str, Term]) -> None:
        self._terms = terms
        self._spellings = {
            spelling: key
            for key, term in self._terms.items()
            if isinstance(term.meaning, _CORRECTED)
            or term.meaning in (q.Filler(venue=True), q.Downtown())
            for spelling in (key.replace(" ", ""), key.replace(" ", "") + "s")
        }
        self._speller = Speller(self._spellings)
        self._most_words = {
            key.partition(" ")[0]: key.count(" ") + 1
            for key in sorted(terms, key=lambda key: key.count(" "))
        }
        """The length of the longest phrase that starts with each word."""

    def longest(self, words: Sequence[str]) -> tuple[int, Term] | None:
        """The longest phrase that these words start with, and its length."""
        if not words[0].isascii():
            # One character is looked for in names, where it is mostly found.
            if len(words[0]) > 1 and (english := in_english(words[0])) != words[0]:
                term = self._terms.get(stem(english.split()))
                return term and (1, term)
            words = [*map(fold, words)]
        for length in range(min(len(words), self._most_words.get(_singular(words[0]), 0)), 0, -1):
            if term := self._terms.get(stem(words[:length])):
                return length, term
        return None

    def misspelt(self, words: Sequence[str]) -> tuple[str, Term] | None:
        """The phrase that these words are a slip for."""
        spelling = self._speller.correct(_DRAWN_OUT.sub(r"\1", "".join(words)))
        if spelling is None:
            return None
        key = self._spellings[spelling]
        return key, self._terms[key]


def category_terms(categories: Iterable[str]) -> dict[str, Term]:
    """A term for each of these categories that the lexicon lacks, or has only as a mood."""
    keys = {stem(fold(name).split()): name for name in categories if name not in BROAD_CATEGORIES}
    lacking = (
        key for key in keys if key not in lexicon_terms() or key in word_set("also_cuisines")
    )
    return {key: Term(cuisine(keys[key])) for key in lacking}


@cache
def lexicon_terms() -> dict[str, Term]:
    terms: dict[str, Term] = {}
    for phrases, term in _phrases():
        for phrase in phrases:
            terms[stem(fold(phrase).split())] = term
    return terms


@cache
def ingredients() -> Vocabulary:
    """The ingredients that can be refused. Elsewhere their words mean a dish or a name."""
    rows = {
        tuple(filter(None, built_on.split(", "))): [entry.split("/") for entry in entries]
        for built_on, entries in table("ingredients").items()
    }
    diets = {name: diet for diet, names in table("diets").items() for name in names}
    terms: dict[str, Term] = {}
    for categories, entries in rows.items():
        # Avoiding shrimp rules out a Crab Shack too.
        related = entries if categories else []
        for words in entries:
            called = tuple(dict.fromkeys(chain(words, *related)))
            cuisines = tuple(map(cuisine, categories))
            ingredient = q.Ingredient(words[0], called, cuisines, diets.get(words[0], ""))
            terms |= {stem(phrase.split()): Term(ingredient) for phrase in words}
    return Vocabulary(terms)


def _phrases() -> Iterator[tuple[Sequence[str], Term]]:
    """The lexicon's phrases with their meanings. Of two meanings, the later one holds."""
    yield table("words")["filler"], Term(q.Filler())
    for mood, phrases in _MOODS.items():
        yield phrases, Term(mood)
    yield table("words")["descriptions"], Term(q.Word(describes=True))
    yield table("words")["venues"], Term(q.Filler(venue=True))
    members = {name for names in _FAMILIES.values() for name in names}
    for name in (*sorted(members), *_CUISINES):
        yield [name, *_CUISINES.get(name, ())], Term(cuisine(name))
    for dish in _DISHES.values():
        yield dish.words, Term(dish)
    synonyms = table("features")
    for name in FEATURES:
        yield [name, *synonyms.get(name, ())], Term(q.Feature(name))
    for span, phrases in table("prices").items():
        yield phrases, Term(q.Price(*map(int, span.split())))
    for order, phrases in table("superlatives").items():
        yield phrases, Term(q.Sort(cast(Order, order)), implied=True)
    for kind, phrases in table("waivers").items():
        yield phrases, Term(q.Waiver(kind))
    for label, regimen in REGIMENS.items():
        yield split_list(_REGIMENS[label]["said"]), Term(regimen)
    yield table("words")["negations"], Term(q.Negation())
    yield table("words")["near_me"], Term(q.NearMe())
    yield table("words")["new"], Term(q.Unrated())
    yield table("words")["chains"], Term(q.Chains(wanted=True))
    yield table("words")["independent"], Term(q.Chains(wanted=False))
    yield table("words")["always_open"], Term(q.AlwaysOpen())
    yield table("words")["downtown"], Term(q.Downtown())


def cuisine(name: str) -> q.Food:
    """A category with the categories that it takes in and the other words for it."""
    words = (fold(name), *_CUISINES.get(name, ()))
    return q.Food(name, (name, *_FAMILIES.get(name, ())), words)


REGIMENS = {
    label: q.Ingredient(
        label, tuple(split_list(entry["names"])), tuple(map(cuisine, split_list(entry["kinds"])))
    )
    for label, entry in _REGIMENS.items()
}
"""What is avoided by each diet that no source lists."""


def meaning_of(kind: type, label: str, other: bool = False) -> q.Meaning:
    """The food, ingredient or mood with a label. Its `other` is a dish or a regimen."""
    if kind is q.Mood:
        return next((mood for mood in _MOODS if mood.label == label), q.Mood(label))
    if kind is q.Food:
        return _DISHES.get(label, cuisine(label)) if other else cuisine(label)
    found = ingredients().longest(label.split()) if label and not other else None
    return (
        found[1].meaning
        if found
        else REGIMENS.get(label, q.Ingredient())
        if other
        else q.Ingredient()
    )


def wider_cuisine(food: q.Food) -> q.Food | None:
    """The cuisine that serves a dish, or the narrowest family that takes in a cuisine."""
    if food.is_dish:
        return cuisine(food.categories[0])
    families = [name for name, members in _FAMILIES.items() if food.label in members]
    family = min(families, key=lambda name: len(_FAMILIES[name]), default="Other")
    return None if family == "Other" else cuisine(family)


def stem(words: Sequence[str]) -> str:
    return " ".join(map(_singular, words))


@lru_cache(4096)
def _singular(word: str) -> str:
    """A stem that a word shares with its plural."""
    if len(word) < 4:
        return word
    if word.endswith(("ies", "ie")) and len(word) > 5:
        return word.removesuffix("s")[:-2] + "y"
    if word.endswith(("ches", "shes", "oes")):
        return word[:-2]
    return word[:-1] if word.endswith("s") and not word.endswith("ss") else word
