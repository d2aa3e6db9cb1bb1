"""Mends up to two slips in typed words, towards the words that names use."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import groupby, islice, product

from rapidfuzz import process
from rapidfuzz.distance import DamerauLevenshtein, Indel

from engine.language.frequency import is_english
from engine.language.lexicon import EMPTY_WORDS, GENERIC_WORDS
from engine.search.names.trigrams import Trigrams
from engine.search.postings import Postings

_SLIPS = 2
_SHORTEST, _LONG = 4, 6
"""The letters in a word that can be mended, and in one that two slips leave recognisable."""
_SOUNDED = 9
"""From this many letters, a word's consonants are enough to know it by."""
_CONSONANTS = str.maketrans("cqz", "kks", "aeiouyh")
_MOST_READINGS = 64
_LONG_GENERIC_WORDS = sorted(word for word in GENERIC_WORDS if len(word) > _LONG)


class Spellchecker:
    """Knows the words of one catalogue's names."""

    def __init__(self, words: Postings, trigrams: Trigrams) -> None:
        self._words = words
        by_length = tuple(sorted(filter(str.isalpha, words.keys), key=len))
        # One line is looked up in several ways, each with the same strange word.
        self._spellings = lru_cache(64)(partial(_spellings, by_length, trigrams))

        long = (word for word in by_length if len(word) >= _SOUNDED)
        self._by_sound = {_sound(word): word for word in long}

    def sounding_like(self, words: Sequence[str]) -> str | None:
        """The long word of a name that these words spell by ear: "farenheight", "brau house"."""
        typed = "".join(words)
        meant = self._by_sound.get(_sound(typed)) if len(typed) >= _SOUNDED else None
        if meant is None or all(word in self._words or is_english(word) for word in words):
            return None
        return meant if DamerauLevenshtein.distance(typed, meant) <= len(typed) // 3 else None

    def suspects(self, words: Sequence[str]) -> bool:
        """Whether the words may hold two slips: one is in no name, and is not plain English.

        Beside a distinctive word of a name, even an English one may be a slip: "boba tea hoe".
        """
        strange = [word for word in words if word not in self._words]
        if not strange or not all(map(is_english, strange)):
            return bool(strange)
        others = set(words).difference(strange, GENERIC_WORDS, EMPTY_WORDS)
        return sum(map(len, others)) >= _SHORTEST

    def readings(self, words: Sequence[str]) -> Iterator[tuple[list[str], int]]:
        """The words with every strange one mended, and the slips that this takes."""
        strange = [word for word in words if word not in self._words]
        if not 0 < len(strange) <= _SLIPS or not all(map(str.isalpha, strange)):
            return
        most = _SLIPS // len(strange)
        options = [
            self._spellings(word, most, len(words) > 1) if word in strange else [(0, word)]
            for word in words
        ]
        for reading in islice(product(*options), _MOST_READINGS):
            yield [word for _, word in reading], sum(slips for slips, _ in reading)


def generic_word_meant(word: str) -> str | None:
    """The long generic word that this is a slip for, as "resteraunt" is for "restaurant"."""
    if len(word) < _LONG or word in GENERIC_WORDS:
        return None
    near = process.extractOne(
        word,
        _LONG_GENERIC_WORDS,
        scorer=DamerauLevenshtein.distance,
        score_cutoff=(len(word) - 3) // 2,
    )
    return near[0] if near and not is_english(word) else None


def _sound(word: str) -> str:
    """A word's first letter and the consonants that are heard in it."""
    heard = word.replace("ght", "t").replace("ph", "f").replace("ow", "ou")
    return heard[0] + "".join(letter for letter, _ in groupby(heard[1:].translate(_CONSONANTS)))


def _spellings(
    by_length: Sequence[str], trigrams: Trigrams, word: str, most: int, supported: bool
) -> list[tuple[int, str]]:
    """The words of names that are at most so many slips away, each after its slips."""
    first, last = (
        bisect_left(by_length, length, key=len)
        for length in (max(len(word) - most, _SHORTEST), len(word) + most + 1)
    )
    # A slip is at most one letter out and one in, which is far quicker to count.
    near = process.extract(
        word,
        by_length[first:last],
        scorer=Indel.distance,
        score_cutoff=2 * most,
        limit=None,
    )
    garbled = trigrams.is_garbled(word)
    spellings = []
    for meant, _, _ in near:
        slips = DamerauLevenshtein.distance(word, meant)
        if slips == 1 or (slips <= most and _is_credible(word, meant, garbled, supported)):
            spellings.append((slips, meant))
    return sorted(spellings)


def _is_credible(word: str, meant: str, garbled: bool, supported: bool) -> bool:
    """Whether two slips are likelier than another name: "Sakura" is not "Takara" mistyped."""
    if len(meant) < _LONG:
        return garbled and supported
    return garbled or word[0] == meant[0] or word[:2] == meant[1::-1] or word[1:5] == meant[1:5]
