"""Splitting thousands of texts into tokens at once, by the rules of `engine.store.text_terms`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Bools, Ints
from engine.reviews import word_kinds as kind
from engine.store.text_terms import REACH, STEM_BITS, plain_word, stem

MAX_CHARACTERS = 5000
"""Of one text. Yelp allows no more."""
MIX = np.int64(0x2545F4914F6CDD1D)
"""An odd multiplier, which spreads numbers over the high bits."""
_MAX_WORD_BYTES = 40
_SLOT_BITS = 19
_PAUSE, _FULL_STOP = 1, 2
_FIRST_BYTES = np.array([(1 << 8 * n) - 1 for n in range(8)] + [-1], dtype=np.int64)
_LETTERS = bytes(
    ord(c.lower()) if c.isascii() and (c.isalnum() or c in "'&") else n if n > 127 else 0
    for n, c in enumerate(map(chr, range(256)))
)
"""Translates a word's bytes to lower case, and all others to zero."""
_MARKS = bytes(_FULL_STOP if c in b".!?\n" else _PAUSE if c in b",;:()" else 0 for c in range(256))
_FOREIGN_MARK = re.compile(r"[^\x00-\x7f\w]")
_PLAIN_MARKS = {"’": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "—": ", ", "…": "..."}


@dataclass(frozen=True, slots=True)
class Tokens:
    """The words of some texts, without stop words. Arrays have one entry for each."""

    content: bytes
    """The texts, in UTF-8."""
    start: Ints
    end: Ints
    text: Ints
    spelling: Ints
    """A number for the word as it is spelt."""
    stem: Ints
    """The number of its stem; 0 for a "not", which is no term."""
    kinds: Ints
    """Flags of `word_kinds`."""
    distance: Ints
    """How many words after the token before it comes; 0 if the two make no pair."""
    negated: Bools
    ordered: Bools
    """It follows words like "ordered the"."""
    joined: Bools
    """Only an "and" stands between it and the token before."""
    sentence: Ints
    sentence_start: Ints
    """For each sentence, as are the rest."""
    sentence_end: Ints
    sentence_kinds: Ints
    """The kinds of all its words."""
    sentence_opening: Ints
    """The kinds of its first word."""


class Tokeniser:
    """Numbers words and stems as it meets them. For one thread."""

    def __init__(self) -> None:
        self.stems: dict[str, int] = {}
        self._spellings: dict[int, int] = {}
        self._stem_of = np.zeros(1024, dtype=np.int32)
        self._kinds_of = np.zeros(1024, dtype=np.int16)
        # A cache in front of `_spellings` that whole arrays can be looked up in.
        self._slot_hash = np.zeros(1 << _SLOT_BITS, dtype=np.int64)
        self._slot_spelling = np.zeros(1 << _SLOT_BITS, dtype=np.int32)

    def read(self, texts: Sequence[str]) -> Tokens:
        encoded = [_plain(text[:MAX_CHARACTERS]).encode() for text in texts]
        content = b"\n".join([b"", *encoded, bytes(8)])
        letters = content.translate(_LETTERS)
        inside = np.frombuffer(letters, np.uint8) > 0
        edges = np.flatnonzero(inside[1:] != inside[:-1]) + 1
        start, end = edges[::2].copy(), edges[1::2].copy()
        spelling = self._look_up(letters, start, end)
        kinds = self._kinds_of[spelling]

        # The strongest punctuation before each word.
        marks = np.frombuffer(content.translate(_MARKS), np.uint8)
        marked = np.flatnonzero(marks > 0)
        following = np.searchsorted(start, marked)
        before = np.zeros(len(start) + 1, dtype=np.uint8)
        before[following] = _PAUSE
        # The point in "4.5" or "a.m" ends no sentence.
        within = inside[marked + 1] & inside[marked - 1]
        ends = (marks[marked] == _FULL_STOP) & ~(
            within & (np.frombuffer(content, np.uint8)[marked] == ord("."))
        )
        before[following[ends]] = _FULL_STOP
        opens = before[:-1] == _FULL_STOP
        clause = np.cumsum((before[:-1] > 0) | (kinds & kind.CONJUNCTION > 0), dtype=np.int32)
        openers = np.flatnonzero(opens)

        at = np.flatnonzero(kinds & kind.STOP == 0)
        distance = np.diff(at, prepend=-REACH - 1).astype(np.int32)
        distance *= (distance <= REACH) & (np.diff(clause[at], prepend=0) == 0)
        own = kinds[at]
        first_negated = np.roll(own & kind.NEGATOR > 0, 1) & (distance > 0)
        negated = first_negated | (np.roll(first_negated, 1) & (distance == 1))
        stems = self._stem_of[spelling[at]]
        usable = (stems > 0) & ~negated
        distance *= usable & np.roll(usable, 1)
        previous, token_start = kinds[at - 1], start[at]
        text_starts = np.cumsum([1, *(len(text) + 1 for text in encoded)])
        return Tokens(
            content=content,
            start=token_start,
            end=end[at],
            text=np.repeat(
                np.arange(len(texts), dtype=np.int32),
                np.diff(token_start.searchsorted(text_starts)),
            ),
            spelling=spelling[at],
            stem=stems,
            kinds=own,
            distance=distance,
            negated=negated,
            ordered=(previous & kind.ARTICLE > 0) & (kinds[(at - 2).clip(0)] & kind.ORDERING > 0),
            joined=(distance == 2) & (previous & kind.JOINING > 0),
            sentence=np.cumsum(opens, dtype=np.int32)[at] - 1,
            sentence_start=start[openers],
            sentence_end=end[np.roll(openers, -1) - 1],
            sentence_kinds=np.bitwise_or.reduceat(kinds, openers),
            sentence_opening=kinds[openers],
        )

    def _look_up(self, letters: bytes, start: Ints, end: Ints) -> Ints:
        """The number of each word's spelling, by a hash of its first and last eight bytes."""
        eights = np.ndarray(len(letters) - 7, "<i8", letters, strides=(1,))
        length = end - start
        hashes = (eights[start] & _FIRST_BYTES[np.minimum(length, 8)]) * MIX
        long = np.flatnonzero(length > 8)
        hashes[long] = (hashes[long] + (hashes[long] >> 29) + eights[end[long] - 8]) * MIX
        hashes[long] += length[long]
        slots = hashes >> 64 - _SLOT_BITS  # Negative ones count from the end.
        spelling: Ints = self._slot_spelling[slots]
        missed = np.flatnonzero(self._slot_hash[slots] != hashes)
        new, first, which = np.unique(hashes[missed], return_index=True, return_inverse=True)
        first = missed[first]
        numbers = [
            self._spellings.get(code) or self._learn(code, letters[a:b])
            for code, a, b in zip(
                new.tolist(), start[first].tolist(), end[first].tolist(), strict=True
            )
        ]
        spelling[missed] = np.array(numbers, dtype=np.int32)[which]
        self._slot_hash[slots[first]] = new
        # Two new words may share a slot, which must get the number of the one that stayed.
        stayed = first[self._slot_hash[slots[first]] == new]
        self._slot_spelling[slots[stayed]] = spelling[stayed]
        return spelling

    def _learn(self, code: int, written: bytes) -> int:
        """Number a new spelling. Once there are a million, new ones get 0, which has no stem."""
        number = len(self._spellings) + 1
        if number >> STEM_BITS or len(written) > _MAX_WORD_BYTES:
            return 0
        if number == len(self._stem_of):
            self._stem_of = np.pad(self._stem_of, (0, number))
            self._kinds_of = np.pad(self._kinds_of, (0, number))
        self._spellings[code] = number
        word = plain_word(written.decode())
        self._kinds_of[number] = kinds = kind.kinds_of(word)
        if not kinds & (kind.STOP | kind.NEGATOR):
            # Scattered, so that equal ranges of keys hold about as many postings.
            scattered = (len(self.stems) + 1) * 648_055 % (1 << STEM_BITS)
            self._stem_of[number] = self.stems.setdefault(stem(word), scattered)
        return number


def _plain(text: str) -> str:
    """A text in which every character beyond ASCII is a letter, and "&" is a word."""
    if not text.isascii():
        text = _FOREIGN_MARK.sub(lambda mark: _PLAIN_MARKS.get(mark[0], " "), text)
    return text.replace("&", " & ").replace("(Translated by Google)", "\n")
