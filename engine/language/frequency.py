"""How common a word is in ordinary English, which tells chat from dishes and names."""

from functools import cache
from math import log10

_EVERYDAY, _CHAT = 4.3, 5.3
"""Zipf frequencies: about those of "pizza" and of "until"."""
_NO_ADVERBS = ("italy", "sicily", "philly", "belly", "jelly", "chilly", "kelly", "billy", "molly")
_CONTRACTED = ("t", "s", "d", "m", "ll", "re", "ve")


def commonness(word: str) -> float:
    """A folded word's Zipf frequency: 6 for "again", 4 for "melt", and 0 below 3."""
    frequencies = _frequencies()
    spellings = [word, *(f"{word[: -len(e)]}'{e}" for e in _CONTRACTED if word.endswith(e))]
    return log10(max(frequencies.get(spelling, 1e-9) for spelling in spellings)) + 9


def is_english(word: str) -> bool:
    """Whether a word is among the 29,000 commonest, and so is unlikely to be a slip."""
    return commonness(word) > 0


def is_everyday(word: str) -> bool:
    """Whether a word is too common to stand for a name or a dish without other evidence."""
    return word.isdigit() or commonness(word) >= _EVERYDAY


def is_chat(word: str) -> bool:
    """Whether a word alone says nothing about a place: a number, "cant", "until", "truly"."""
    if word.replace("/", "").isdigit() or len(word) < 3:
        return True
    return commonness(word) >= (_EVERYDAY if is_adverb(word) else _CHAT)


def is_adverb(word: str) -> bool:
    return word.endswith("ly") and word not in _NO_ADVERBS and is_english(word)


@cache
def _frequencies() -> dict[str, float]:
    from wordfreq import get_frequency_dict

    return get_frequency_dict("en", "small")
