"""The index of names, which shortlists candidates for `name_fit.fit` to score."""

import re
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np
from cachetools import LRUCache, cachedmethod
from rapidfuzz.distance import OSA

from engine.core.arrays import Bools, Floats, Ints, mask_of
from engine.core.catalogue import Catalogue
from engine.core.places import Place
from engine.core.text import fold, is_latin
from engine.language.frequency import is_english
from engine.language.lexicon import GENERIC_WORDS
from engine.search.name_fit import (
    CLOSE,
    Fit,
    core_words,
    fit,
    fit_through_two_slips,
    may_be_a_part,
    respellings,
    squeeze,
    transliteration,
    with_added,
    with_slips,
)
from engine.search.names.spellchecker import Spellchecker, generic_word_meant
from engine.search.names.trigrams import Trigrams
from engine.search.postings import REBUILT_PLACES, Postings

_NO_NAMES = np.empty(0, dtype=np.int32)
_CONTAINING = 25
_REMEMBERED = 64
"""One reply looks up the same words to tell their language, to read them and to search."""
_TELLING_LETTERS = 8
"""Part of a name is found through two slips only if it has this many distinctive letters."""
_LONG_NAME = 9
"""Only a name of this many letters is found through two slips and an added word."""
_ANY_PLACE = ("restaurant", "ristorante", "restaurante", "place")
_BEFORE_A_NAME = (*_ANY_PLACE[:3], "cafe", "caffe", "bar", "pizzeria", "bistro")
_MAY_SHORTEN = re.compile("saint|sankt|sint|strasse")
_Measure: TypeAlias = Callable[[Sequence[str], Sequence[str]], Fit | None]
_folded = lru_cache(REBUILT_PLACES)(fold)


class NameMatch(NamedTuple):
    fit: Fit
    name: str
    """The name, folded."""
    rows: Ints
    popularity: float
    """The log of its review count, which breaks ties between equal fits."""
    other: bool = False
    """Some place has it as one of its other names."""

    @property
    def spelling(self) -> str:
        """A key shared by names that differ only in spacing, "the" and "and"."""
        return squeeze(core_words(self.name.split()))


class NameIndex:
    """Indexes names, other names too, by word and trigram. They are numbered in sorted order.

    A name in another script is indexed as it is, and in Latin letters for whoever types them.
    """

    def __init__(self, catalogue: Catalogue) -> None:
        places = catalogue.places
        folded = {name: _folded(name) for name in {place.name for place in places}}
        called = [folded[place.name] for place in places]
        others = [
            (name, row)
            for row, place in enumerate(places)
            if place.other_names
            for name in _other_names(place)
        ]
        self._others = frozenset(name for name, _ in others)
        unusual = {
            name: spellings
            for name, plain in folded.items()
            if (not name.isascii() or _MAY_SHORTEN.search(plain))
            and (spellings := _other_spellings(name))
        }
        if unusual:
            others += [(s, row) for row, p in enumerate(places) for s in unusual.get(p.name, ())]
            others = list(dict.fromkeys(others))
        self._place_count = len(places)
        self._other_rows: Ints = np.array([row for _, row in others], dtype=np.int32)
        owners = np.concatenate([np.arange(len(places)), self._other_rows])
        self._rows = Postings(called + [name for name, _ in others], owners)
        self._names = self._rows.keys
        count = len(self._names)
        reviews = (catalogue.review_count + 1) * np.where(catalogue.closed, 0.1, 1)
        self._popularity: Floats = np.log1p(np.bincount(self._rows.codes, reviews[owners], count))
        # Words are split twice because 50,000 live lists would set off the garbage collector.
        self._lengths: Ints = np.array([len(name.split()) for name in self._names], dtype=np.int32)
        self.words = Postings(
            " ".join(self._names).split(), np.repeat(np.arange(count), self._lengths)
        )
        squeezed = [squeeze(core_words(name.split())) for name in self._names]
        self._spellings = Postings(squeezed)
        self._in_scripts = [(at, s) for at, s in enumerate(squeezed) if not s.isascii()]
        self._trigrams = Trigrams(squeezed)
        self._spellchecker = Spellchecker(self.words, self._trigrams)
        self._matches = LRUCache[object, list[NameMatch]](_REMEMBERED)
        self._lock = threading.Lock()

    def match(self, words: Sequence[str], fuzzy: bool = True) -> list[NameMatch]:
        """Names that the words could mean, unordered. Without `fuzzy`, those with every word."""
        return list(self._match(tuple(words), fuzzy))

    @cachedmethod(lambda self: self._matches, lock=lambda self: self._lock)
    def _match(self, typed: tuple[str, ...], fuzzy: bool) -> list[NameMatch]:
        words = _refolded(list(typed))
        if not fuzzy:
            return _cheapest(self._containing(words))
        matches = self._mistyped(words)
        if not _has_close(matches):
            matches += self._without_generic_words(words)
        return _cheapest(matches)

    def _mistyped(self, words: Sequence[str]) -> list[NameMatch]:
        """Names with every word, then those one slip away, then two, until one is close."""
        matches = self._containing(words)
        if not words or any(match.fit.exact for match in matches):
            return matches
        alike = self._trigrams.alike(squeeze(core_words(words)))
        matches += self._fitted(words, alike)
        if not _has_close(matches) and self._spellchecker.suspects(words):
            matches += self._fitted(words, alike, fit_through_two_slips)
            matches += self._mended(words)
            if not matches and (meant := self._spellchecker.sounding_like(words)):
                heard = self._containing([meant])
                matches = [match._replace(fit=with_slips(match.fit, 2)) for match in heard]
        return matches

    def _mended(self, words: Sequence[str]) -> Iterator[NameMatch]:
        telling = len("".join(_distinctive(words))) >= _TELLING_LETTERS
        for mended, slips in self._spellchecker.readings(words):
            for match in self._containing(mended):
                starts = _distinctive(match.name.split())[:1] == _distinctive(mended)[:1]
                if not match.fit.slips and (match.fit.whole or (telling and starts)):
                    yield match._replace(fit=with_slips(match.fit, slips))

    def _without_generic_words(self, words: Sequence[str]) -> Iterator[NameMatch]:
        """Names that lack the "restaurant" or "cafe" at one end of the words."""
        core, slips = list(core_words(words)), 0
        if core and (meant := generic_word_meant(core[-1])):
            core[-1], slips = meant, 1
        readings = []
        if len(core) > 1 and core[-1] in GENERIC_WORDS:
            readings.append((core[:-1], self._mistyped, core[-1] in _ANY_PLACE))
        if len(core) > 1 and core[0] in _BEFORE_A_NAME:
            readings.append((core[1:], self._containing, False))
        for rest, find, any_place in readings:
            for match in find(rest):
                if _takes_generic_word(match, rest, any_place):
                    added = with_added(match.fit)
                    yield match._replace(fit=with_slips(added, slips))

    def _containing(self, words: Sequence[str]) -> list[NameMatch]:
        core = squeeze(core_words(words))
        if not core:
            return []
        having = self._having(words)
        if len(having) > _CONTAINING:
            order = self._lengths[having] - self._popularity[having] / 20
            having = having[np.argpartition(order, _CONTAINING)[:_CONTAINING]]
        spelt = (
            *self._spellings[core].tolist(),
            *self._spellings[core.removeprefix("the")].tolist(),
        )
        return self._fitted(words, {*spelt, *having.tolist()})

    def with_words(self, words: Sequence[str]) -> Bools:
        """The places whose name has every one of these words."""
        return self._places(self._having(_refolded(words)))

    def spelt(self, words: Sequence[str]) -> list[int]:
        """The rows of exactly this name."""
        names = self._spellings[squeeze(core_words(_refolded(words)))]
        return list(dict.fromkeys(row for name in names for row in self._rows.at(name).tolist()))

    def with_any(self, phrases: Sequence[Sequence[str]]) -> Bools:
        return self._places(np.concatenate([self._having(words) for words in phrases]))

    def completing(self, words: Sequence[str]) -> tuple[Ints, Bools]:
        """Rows whose name has these words, the last unfinished, and whether it starts so."""
        count, words = len(self._names), _refolded(words)
        starts = mask_of(self._spellings.starting(squeeze(core_words(words))), count)
        has = mask_of(self.words.starting(words[-1]), count)
        if may_be_a_part(words[-1]):
            has[self._with(words[-1])] = True
        if len(words) > 1:
            has &= mask_of(self._having(words[:-1]), count)
        rows = np.flatnonzero(self._by_place(starts | has))
        return rows, self._by_place(starts)[rows]

    def _by_place(self, names: Bools) -> Bools:
        """For each place, whether any name of it is marked."""
        marked = names.take(self._rows.codes)
        places: Bools = marked[: self._place_count]
        places[self._other_rows[marked[self._place_count :]]] = True
        return places

    def _places(self, names: Ints) -> Bools:
        if len(names) > _CONTAINING:
            return self._by_place(mask_of(names, len(self._names)))
        mask = np.zeros(self._place_count, dtype=np.bool_)
        for name in names.tolist():
            mask[self._rows.at(name)] = True
        return mask

    def _having(self, words: Sequence[str]) -> Ints:
        words = core_words(words)
        if not words or not all(word in self.words or not word.isascii() for word in words):
            return _NO_NAMES
        lists = sorted(map(self._with, words), key=len)
        names = lists[0]
        for others in lists[1:]:
            if len(names):
                names = names[others.take(others.searchsorted(names), mode="clip") == names]
        return names

    def _with(self, word: str) -> Ints:
        if may_be_a_part(word):
            return np.array([at for at, name in self._in_scripts if word in name], dtype=np.int32)
        return self.words[word]

    def _fitted(
        self, words: Sequence[str], names: set[int], measure: _Measure = fit
    ) -> list[NameMatch]:
        return [
            NameMatch(
                found,
                self._names[name],
                self._rows.at(name),
                float(self._popularity[name]),
                self._names[name] in self._others,
            )
            for name in names
            if (found := measure(words, self._names[name].split()))
        ]


def _other_names(place: Place) -> list[str]:
    """A place's other names, folded, except those like "Bakery" that only say what it is."""
    names = dict.fromkeys(map(_folded, place.other_names))
    names |= {s: None for n in place.other_names if not n.isascii() for s in _other_spellings(n)}
    names.pop(_folded(place.name), None)
    return [name for name in names if _distinctive(name.split())]


def _other_spellings(name: str) -> list[str]:
    return respellings(name, _folded(name)) + ([] if is_latin(name) else [transliteration(name)])


def _refolded(words: Sequence[str]) -> Sequence[str]:
    """A line's words keep their accents and kana if they are in another script."""
    return words if all(map(str.isascii, words)) else fold(" ".join(words)).split() or words


def _has_close(matches: Iterable[NameMatch]) -> bool:
    return any(match.fit.cost <= CLOSE for match in matches)


def _distinctive(words: Sequence[str]) -> list[str]:
    return [word for word in core_words(words) if word not in GENERIC_WORDS]


def _cheapest(matches: Iterable[NameMatch]) -> list[NameMatch]:
    """The best fit of each name, however it is spelt."""
    dearest_first = sorted(matches, key=lambda match: match.fit, reverse=True)
    return list({match.rows.tobytes(): match for match in dearest_first}.values())


def _takes_generic_word(match: NameMatch, typed: Sequence[str], any_place: bool) -> bool:
    """Whether the name is still meant when a generic word was typed besides these.

    Part of a name must be telling, unless the word suits `any_place`: "heron restaurant".
    """
    found, name = match.fit, core_words(match.name.split())
    if found.added or (found.slips > 1 and len(match.spelling) < _LONG_NAME):
        return False
    if GENERIC_WORDS.issuperset(typed) or GENERIC_WORDS.issuperset(name):
        return found.whole and len(name) > 1
    if found.whole:
        return True
    if found.slips:
        long = len(typed[0]) >= _TELLING_LETTERS
        return any_place and long and OSA.distance(typed[0], name[0]) <= 1
    kept = _distinctive(typed)
    if len(kept) > 1 or (len(kept[0]) > 3 and not is_english(kept[0].removesuffix("s"))):
        return True
    if not any_place:
        return False  # "Royal Pizza" is not "Royal Buffet".
    return name[0] == typed[0] or GENERIC_WORDS.issuperset(set(name) - set(typed))
