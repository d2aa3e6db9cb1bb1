"""The index of names, which shortlists candidates for `spelling.fit` to score."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from engine.core.arrays import Bools, Floats, Ints, mask_of
from engine.core.catalogue import Catalogue
from engine.core.matrices import spans
from engine.search.postings import REBUILT_PLACES, Postings
from engine.search.spelling import JOINING_WORDS, Fit, core_words, fit, fold_name, squeeze

_NO_NAMES = np.empty(0, dtype=np.int32)
_SHORTLIST = 14
_CONTAINING = 25
_SHORT_NAME = 7
"""One slip can change most trigrams of a name this short, so these are scanned instead."""
_LETTERS = "\n_0123456789abcdefghijklmnopqrstuvwxyz"
_LETTER_CODES = bytes.maketrans(_LETTERS.encode(), bytes(range(len(_LETTERS))))
_folded = lru_cache(REBUILT_PLACES)(fold_name)


class NameMatch(NamedTuple):
    fit: Fit
    name: str
    """The name, folded."""
    rows: Ints
    popularity: float
    """The log of its review count, which breaks ties between equal fits."""

    @property
    def spelling(self) -> str:
        """A key shared by names that differ only in spacing, "the" and "and"."""
        return squeeze(core_words(self.name.split()))


class NameIndex:
    """Indexes names by word and by trigram. A name's number is its position in sorted order."""

    def __init__(self, catalogue: Catalogue) -> None:
        folded = {name: _folded(name) for name in {place.name for place in catalogue.places}}
        self._rows = Postings([folded[place.name] for place in catalogue.places])
        self._names = self._rows.keys
        count = len(self._names)
        reviews = (catalogue.review_count + 1) * np.where(catalogue.closed, 0.1, 1)
        self._popularity: Floats = np.log1p(np.bincount(self._rows.codes, reviews, count))
        # Words are split twice because 50,000 live lists would set off the garbage collector.
        self._lengths: Ints = np.array([len(name.split()) for name in self._names], dtype=np.int32)
        self.words = Postings(
            " ".join(self._names).split(), np.repeat(np.arange(count), self._lengths)
        )
        squeezed = [squeeze(core_words(name.split())) for name in self._names]
        self._spellings = Postings(squeezed)
        self._short = tuple(key for key in self._spellings.keys if len(key) <= _SHORT_NAME)
        self._letters: Ints = np.fromiter(map(len, squeezed), np.int32, count)
        trigrams = _trigrams(squeezed)
        owners = np.repeat(np.arange(count, dtype=np.int32), self._letters + 1)[: len(trigrams)]
        order = np.argsort(trigrams, kind="stable")
        self._trigrams, self._owners = trigrams[order], owners[order]

    def match(self, words: Sequence[str], fuzzy: bool = True) -> list[NameMatch]:
        """Names that the words could mean, unordered. Without `fuzzy`, those with every word."""
        core = squeeze(core_words(words))
        if not core:
            return []
        having = self._having(words)
        if len(having) > _CONTAINING:
            order = self._lengths[having] - self._popularity[having] / 20
            for word in JOINING_WORDS.intersection(words):
                order -= 2 * np.isin(having, self.words[word], kind="table")
            having = having[np.argpartition(order, _CONTAINING)[:_CONTAINING]]
        spelt = (
            *self._spellings[core].tolist(),
            *self._spellings[core.removeprefix("the")].tolist(),
        )
        matches = self._fitted(words, {*spelt, *having.tolist()})
        if fuzzy and not any(match.fit.exact for match in matches):
            matches += self._fitted(words, self._alike(core).difference(having.tolist()))
        return matches

    def with_words(self, words: Sequence[str]) -> Bools:
        """The places whose name has every one of these words."""
        return self._places(self._having(words))

    def spelt(self, words: Sequence[str]) -> list[int]:
        """The rows of exactly this name."""
        names = self._spellings[squeeze(core_words(words))]
        return [row for name in names for row in self._rows.at(name).tolist()]

    def with_any(self, phrases: Sequence[Sequence[str]]) -> Bools:
        return self._places(np.concatenate([self._having(words) for words in phrases]))

    def completing(self, words: Sequence[str]) -> tuple[Ints, Bools]:
        """Rows whose name has these words, the last unfinished, and whether it starts so."""
        count = len(self._names)
        starts = mask_of(self._spellings.starting(squeeze(core_words(words))), count)
        has = mask_of(self.words.starting(words[-1]), count)
        if len(words) > 1:
            has &= mask_of(self._having(words[:-1]), count)
        rows = np.flatnonzero((starts | has).take(self._rows.codes))
        return rows, starts[self._rows.codes[rows]]

    def _places(self, names: Ints) -> Bools:
        if len(names) > _CONTAINING:
            return mask_of(names, len(self._names)).take(self._rows.codes)
        mask = np.zeros(len(self._rows.codes), dtype=np.bool_)
        for name in names.tolist():
            mask[self._rows.at(name)] = True
        return mask

    def _having(self, words: Sequence[str]) -> Ints:
        words = core_words(words)
        if not words or not all(word in self.words for word in words):
            return _NO_NAMES
        lists = sorted((self.words[word] for word in words), key=len)
        names = lists[0]
        for others in lists[1:]:
            if len(names):
                names = names[others.take(others.searchsorted(names), mode="clip") == names]
        return names

    def _alike(self, core: str) -> set[int]:
        """The names that share most trigrams with this spelling."""
        codes = np.unique(_trigrams([core]))
        owners = [self._owners[span] for span in spans(self._trigrams, codes)]
        shared = np.bincount(np.concatenate(owners), minlength=1)
        names = np.flatnonzero(shared >= max(1, (shared.max() + 1) // 2))
        if len(names) > _SHORTLIST:
            # Untyped letters count for little, since people leave words out.
            closeness = shared[names] - np.abs(self._letters[names] - len(core)) * 0.12
            names = names[np.argpartition(-closeness, _SHORTLIST)[:_SHORTLIST]]
        alike = set(names.tolist())
        if 2 < len(core) <= _SHORT_NAME:
            near = process.extract(core, self._short, scorer=OSA.distance, score_cutoff=1, limit=8)
            alike.update(chain.from_iterable(self._spellings[key].tolist() for key, _, _ in near))
        return alike

    def _fitted(self, words: Sequence[str], names: set[int]) -> list[NameMatch]:
        return [
            NameMatch(found, self._names[name], self._rows.at(name), float(self._popularity[name]))
            for name in names
            if (found := fit(words, self._names[name].split()))
        ]


def _trigrams(spellings: Sequence[str]) -> Ints:
    """A code for each run of three letters, the ends of a spelling counting as a letter."""
    text = "\n".join(["", *spellings, ""]).encode().translate(_LETTER_CODES)
    letters = np.frombuffer(text, dtype=np.uint8).astype(np.uint16)
    base = len(_LETTERS)
    # 38³ fits 16 bits, which numpy sorts by radix.
    codes: Ints = (letters[:-2] * base + letters[1:-1]) * base + letters[2:]  # type: ignore[assignment]
    return codes
