"""What kind of word a word is, going by `words.toml`. Kinds are flags, which may be combined."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from engine.store.text_terms import CONJUNCTIONS, NEGATORS, STOP_WORDS, stem

STOP, CONJUNCTION, NEGATOR, ARTICLE, JOINING, ORDERING, DEPENDENT = (1 << n for n in range(7))
DISH, INGREDIENT, ENDING, PLAIN, PRAISE, COMPLAINT, UNQUOTABLE = (1 << n for n in range(7, 14))
URGING = 1 << 14
FOOD = DISH | INGREDIENT | ENDING


@cache
def word_lists() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))


@cache
def listed(name: str) -> frozenset[str]:
    """The words of one list."""
    return frozenset(word_lists()[name].split())


def phrases(text: str) -> list[str]:
    """The entries of a list that commas divide."""
    return [phrase.strip() for phrase in text.split(",")]


@cache
def listed_phrases(name: str) -> frozenset[str]:
    return frozenset(phrases(word_lists()[name]))


@cache
def listed_stems(name: str) -> frozenset[str]:
    return frozenset(map(stem, listed(name)))


def kinds_of(word: str) -> int:
    """The kinds of a word in lower-case ASCII. A word of no kind may be part of a dish's name."""
    kinds = _kinds().get(word, 0)
    if not word:
        return STOP
    if kinds & (FOOD | STOP) or word in listed("in_dishes"):
        return kinds
    plain = kinds or word.endswith("ly") or word[0].isdigit() or stem(word) in listed_stems("plain")
    return kinds | PLAIN if plain else 0


@cache
def _kinds() -> dict[str, int]:
    lists = {
        STOP: STOP_WORDS,
        CONJUNCTION: CONJUNCTIONS,
        NEGATOR: NEGATORS,
        ARTICLE: frozenset({"the", "their"}),
        JOINING: frozenset({"and", "n"}),
        ORDERING: listed("ordering"),
        URGING: listed("urging"),
        DEPENDENT: listed("dependent"),
        DISH: _with_plurals(listed("dishes")),
        INGREDIENT: _with_plurals(listed("ingredients")),
        ENDING: _with_plurals(listed("endings")),
        PRAISE: listed("praising"),
        COMPLAINT: listed("complaining"),
        UNQUOTABLE: listed("unquotable"),
    }
    kinds: dict[str, int] = {}
    for flag, words in lists.items():
        for word in words:
            kinds[word] = kinds.get(word, 0) | flag
    return kinds


def _with_plurals(words: frozenset[str]) -> frozenset[str]:
    plurals = {f"{word}s" for word in words}
    plurals |= {f"{word}es" for word in words if word.endswith(("o", "h", "s"))}
    return words | plurals | {f"{word[:-1]}ies" for word in words if word.endswith("y")}
