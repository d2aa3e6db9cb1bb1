"""How common a word is, which tells chat from dishes and names, and one language from another."""

from array import array
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache, lru_cache
from math import log10
from zlib import crc32

from anyascii import anyascii

from engine.language.derived import derived

_EVERYDAY, _CHAT = 4.3, 5.3
"""Zipf frequencies: about those of "pizza" and of "until"."""
_STEPS = 30
"""To a Zipf unit, so that a frequency fits in a byte."""
_NO_ADVERBS = ("italy", "sicily", "philly", "belly", "jelly", "chilly", "kelly", "billy", "molly")
_CONTRACTED = ("t", "s", "d", "m", "ll", "re", "ve")


@lru_cache(4096)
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
    if word.replace("/", "").isdigit() or (len(word) < 3 and word.isascii()):
        return True
    return commonness(word) >= (_EVERYDAY if is_adverb(word) else _CHAT)


def is_adverb(word: str) -> bool:
    return word.endswith("ly") and word not in _NO_ADVERBS and is_english(word)


def commonness_in(code: str, word: str, least: float = 3.0) -> float:
    """A lower-case word's Zipf frequency in another language, and 0 below `least`."""
    (keys, zipfs), key = _common_words(code, least), _key(word)
    at = bisect_left(keys, key)
    return zipfs[at] / _STEPS if at < len(keys) and keys[at] == key else 0.0


@cache
def listed_languages() -> list[str]:
    def read() -> list[str]:
        from wordfreq import available_languages

        return sorted(available_languages("small"))

    return derived("languages", list[str], read)


def _key(word: str) -> int:
    unaccented = word if word.isascii() or not is_latin(word) else anyascii(word)
    return crc32(unaccented.encode(errors="replace"))


def is_latin(word: str) -> bool:
    return word[0] < "\u0370" or "\u1e00" <= word[0] < "\u1f00"


@cache
def _common_words(code: str, least: float) -> tuple[Sequence[int], bytes]:
    """Sorted checksums of words, and their frequencies. At five bytes a word, a list is 150 kB."""
    name = f"words-{code}-{least}"
    keys, zipfs = derived(name, tuple[bytes, bytes], lambda: _read_words(code, least))
    return array("I", keys), zipfs


def _read_words(code: str, least: float) -> tuple[bytes, bytes]:
    """Read past wordfreq's own cache, which would keep every word of every language."""
    from wordfreq import available_languages, cB_to_zipf, read_cBpack

    path = available_languages("small").get(code)
    bands = [(cB_to_zipf(-at), words) for at, words in enumerate(read_cBpack(path) if path else ())]
    zipfs = {_key(word): zipf for zipf, words in bands[::-1] if zipf >= least for word in words}
    keys = array("I", sorted(zipfs))
    return keys.tobytes(), bytes(round(zipfs[key] * _STEPS) for key in keys)


@cache
def _frequencies() -> dict[str, float]:
    def read() -> dict[str, float]:
        from wordfreq import get_frequency_dict

        return get_frequency_dict("en", "small")

    return derived("words-en", dict[str, float], read)
