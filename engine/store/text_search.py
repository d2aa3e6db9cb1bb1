"""Looking up words and phrases in the index of reviews and tips."""

import sqlite3
import threading
from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import reduce
from typing import Any, NamedTuple

import msgspec
import numpy as np
from cachetools import LRUCache, cachedmethod
from scipy import sparse

from engine.core.arrays import Floats
from engine.store.catalogue_schema import HALF, INT, KEY, NO_POSTINGS
from engine.store.term_blocks import read_postings
from engine.store.text_terms import TextTerm, phrase_terms, term_key

MAX_PHRASE_WORDS = 12
_CACHED_POSTINGS = 1_000_000


class Counted(NamedTuple):
    """A dish, or something else that comes up at a place."""

    name: str
    texts: int
    """How many of the place's reviews and tips mention it."""
    weight: float
    """How much it marks the place out."""


class TextIndex:
    """Words and pairs, counted by place. Safe to call from any thread.

    Postings are arrays of `POSTING`, by ascending place, and must not be changed.
    """

    def __init__(self, db: sqlite3.Connection, lock: AbstractContextManager[bool]) -> None:
        self._db, self._lock = db, lock
        (self._places,) = self._all("SELECT coalesce(max(row) + 1, 0) FROM places")[0]
        self._cache = LRUCache[object, np.ndarray](_CACHED_POSTINGS, lambda found: len(found) + 100)
        self._cache_lock = threading.Lock()
        none = bytes(self._places * INT.itemsize)
        self.texts = np.frombuffer(self._total("texts") or none, INT)
        """For each place, how many reviews and tips were indexed."""
        self.amounts = np.frombuffer(self._total("words") or none, INT)
        """For each place, how much text that is."""

    @cachedmethod(
        lambda self: self._cache, lambda _, term: term[:3], lock=lambda self: self._cache_lock
    )
    def term(self, term: TextTerm) -> np.ndarray:
        stems = dict(self._all("SELECT * FROM stems WHERE stem IN (?, ?)", term.first, term.second))
        first, second = stems.get(term.first), stems.get(term.second) if term.second else 0
        if first is None or second is None:
            return NO_POSTINGS
        with self._lock:
            return read_postings(self._db, int(term_key(first, second, term.marked)))

    def phrase(self, phrase: str) -> np.ndarray:
        """The postings of a run of words. Three or more count as the rarest of their pairs."""
        terms = phrase_terms(phrase) if len(phrase.split()) <= MAX_PHRASE_WORDS else []
        return reduce(_fewest, map(self.term, terms)) if terms else NO_POSTINGS

    def count(self, phrase: str, row: int) -> int:
        """How many of one place's texts hold a phrase, whatever their stars."""
        found = self.phrase(phrase)
        return int(all_texts(found[found["place"] == row]).sum())

    def sentences(self, row: int) -> list[str]:
        """Those that were kept of a place's texts."""
        if not self._all("SELECT 1 FROM sqlite_master WHERE name = 'sentences'"):
            return []
        found = self._all("SELECT text FROM sentences WHERE place = ?", int(row))
        return found[0][0].split("\n") if found else []

    def topics(self) -> Floats:
        """(places, topics): orthonormal columns, in which places with like reviews are alike."""
        stored = np.frombuffer(self._total("topics"), HALF)
        return stored.reshape(self._places, len(stored) // self._places).astype(np.float32)

    def tone(self) -> Floats:
        """For each place, how far its texts praise more than they complain."""
        return np.frombuffer(self._total("tone"), HALF).astype(np.float32)

    def dishes(self, row: int) -> list[Counted]:
        """What a place may be known for, weightiest first."""
        found = self._all("SELECT json FROM dishes WHERE place = ?", int(row))
        return msgspec.json.decode(found[0][0], type=list[Counted]) if found else []

    def common_words(self) -> sparse.csr_array | None:
        """(places, terms): how many of each place's texts hold each common word."""
        keys = np.frombuffer(self._total("common"), KEY).tolist()
        with self._lock:
            terms = [read_postings(self._db, key) for key in keys]
        return count_matrix(terms, self._places).tocsr() if terms else None

    def _all(self, sql: str, *values: int | str) -> list[Any]:
        with self._lock:
            return self._db.execute(sql, values).fetchall()

    def _total(self, column: str) -> bytes:
        return b"".join(blob for (blob,) in self._all(f"SELECT {column} FROM text_totals"))


def all_texts(postings: np.ndarray) -> Floats:
    """For each posting, the texts that hold the term, whatever their stars."""
    texts: Floats = np.add(postings["liked"], postings["panned"], dtype=np.float32)
    return texts


def count_matrix(terms: Sequence[np.ndarray], places: int) -> "sparse.csc_array[Any]":
    """(places, terms): how many texts hold each term, from the terms' postings."""
    starts = np.cumsum([0, *map(len, terms)], dtype=np.int32)
    rows = np.concatenate([postings["place"] for postings in terms])
    counts = np.concatenate([all_texts(postings) for postings in terms])
    return sparse.csc_array((counts, rows, starts), shape=(places, len(terms)))


def _fewest(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The places in both postings, each with the lower of its counts."""
    _, here, there = np.intersect1d(one["place"], other["place"], True, return_indices=True)
    both = one[here]
    for count in ("liked", "panned"):
        both[count] = np.minimum(both[count], other[count][there])
    return both
