"""Turns words into the classifier's tokens: a kind, such as FOOD, in place of each particular."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

from engine.conversation.classifier import Classifier
from engine.conversation.examples import OPINIONS, examples, known_words, plain_words, word_list
from engine.core.places import DIETS
from engine.language.frequency import commonness
from engine.search import query as q
from engine.search.hours import DAYS
from engine.search.index import Scope
from engine.search.parsing.tokens import split_words
from engine.search.spelling import Speller
from engine.search.vocabulary import Vocabulary, lexicon_terms

_DAYS = frozenset(
    {spelling for day in map(str.lower, DAYS) for spelling in (day, f"{day}s", day[:3])}
    | {"tues", "weds", "thur", "thurs", "today", "tomorrow", "yesterday", "weekend", "weekends"}
)
SHORT_FORMS = {
    short: word
    for word, shorts in {
        "you": "u ya yu",
        "your": "ur",
        "are": "r",
        "what": "wat wut wot wht",
        "whats": "wats wuts",
        "the": "teh da tha",
        "about": "abt bout",
        "tomorrow": "tmrw tmr tmw tomoz 2moro 2morrow",
        "tonight": "tonite 2nite",
        "yesterday": "yday",
        "night": "nite",
        "till": "til",
        "hours": "hrs",
        "with": "w",
        "something": "smth sth sumthin somethin sumthing",
        "favorite": "favourite fav",
        "neighborhood": "neighbourhood",
        "please": "plz",
        "pricey": "pricy",
        "love": "luv",
        "that": "dat tht",
        "this": "dis",
        "cheaper": "cheapr",
        "where": "wer whr",
        "and": "n nd",
        "be": "b",
        "closer": "closr",
        "fourth": "forth",
    }.items()
    for short in shorts.split()
}
_DRAWN_OUT = re.compile(r"([a-z])\1{2,}")
_FILTERS = (q.Price, q.Chains, q.NearMe, q.Downtown, q.AlwaysOpen, q.Sort, q.Mood)
_LONGEST_AREA = 4
_REAL_WORD = 3.0
"""A word this common in English, on the Zipf scale, is not a slip."""


@cache
def classifier() -> Classifier:
    """Trained at its first use, which takes a fraction of a second."""
    vocabulary = Vocabulary(lexicon_terms())

    def tokens(text: str) -> list[str]:
        return [*filter(None, _tags(text.replace("?", " ?").split(), vocabulary, lambda _: 0))]

    return Classifier((tokens(text), intent, weight) for text, intent, weight in examples())


@cache
def _speller() -> Speller:
    return Speller(sorted(plain_words() | _DAYS))


@lru_cache(4096)
def mended(word: str) -> str:
    """The word of ordinary conversation that this is short for, or a slip for, or else itself."""
    if word in SHORT_FORMS or word in known_words() or not word.isalpha():
        return SHORT_FORMS.get(word, word)
    for short in (
        _DRAWN_OUT.sub(r"\1\1", word),
        _DRAWN_OUT.sub(r"\1", word),
        word.rstrip(word[-1]) + word[-1],
    ):
        if short in known_words():
            return short
    return word if commonness(word) >= _REAL_WORD else _speller().correct(word) or word


def tag(scope: Scope, words: Sequence[str]) -> list[str]:
    """A token for each word. It is empty where the word continues the phrase before it."""
    gazetteer, vocabulary = scope.main.gazetteer, scope.main.vocabulary

    def area(rest: Sequence[str]) -> int:
        if not gazetteer.could_start(rest[0]):
            return 0
        lengths = range(min(len(rest), _LONGEST_AREA), 0, -1)
        return next((length for length in lengths if gazetteer.exactly(rest[:length])), 0)

    plain = [word if vocabulary.longest([word]) or area([word]) else mended(word) for word in words]
    return _tags([SHORT_FORMS.get(word, word) for word in plain], vocabulary, area)


def has_filter(scope: Scope, words: Sequence[str]) -> bool:
    """Whether words that no token marks would narrow a search, as "cheap" and "chains" do."""
    phrases = (scope.main.vocabulary.longest(words[at:]) for at in range(len(words)))
    chat = word_list("praise")
    pairs = zip(words, phrases, strict=True)
    return any(p and isinstance(p[1].meaning, _FILTERS) and word not in chat for word, p in pairs)


def _tags(
    words: Sequence[str], vocabulary: Vocabulary, area: Callable[[Sequence[str]], int]
) -> list[str]:
    tokens: list[str] = []
    while (at := len(tokens)) < len(words):
        length, token = _phrase(words[at:], vocabulary)
        unclaimed = (token == "WORD" or token.islower()) and words[at] not in plain_words()
        if (in_area := area(words[at:])) >= length and (in_area > 1 or unclaimed):
            length, token = in_area, "AREA"
        tokens += [token, *[""] * (length - 1)]
    return tokens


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
    if word in ("celiac", "coeliac", "gluten"):
        return 1, "DIET"
    if not word.isascii() and split_words(word):
        return 1, "FOOD"  # An emoji that search can spell out.
    if word in _DAYS:
        return 1, "DAY"
    if word[0].isdigit():
        return 1, "NUMBER"
    if stars := OPINIONS.get(word):
        return 1, "GOOD" if stars > 3 else "BAD"
    return 1, word if word in known_words() or not word[0].isalnum() else "WORD"
