"""The text index of a format 1 catalogue, which knows nothing of stars, negation or topics.

Its tables are `texts`, an FTS5 index; `text_places`, an int32 place row for each rowid of `texts`
or -1; and `common_phrases`, with ready int32 places and counts for the slowest phrases.
"""

import re
import sqlite3
from contextlib import AbstractContextManager

import numpy as np
from cachetools import cachedmethod

from engine.core.arrays import Floats, Ints
from engine.store.catalogue_schema import INT, NO_POSTINGS, POSTING
from engine.store.text_search import MAX_PHRASE_WORDS, TextIndex
from engine.store.text_terms import TextTerm

_WORD = re.compile(r"[^\W_]+")


class FtsIndex(TextIndex):
    def __init__(self, db: sqlite3.Connection, lock: AbstractContextManager[bool]) -> None:
        super().__init__(db, lock)
        self._place_of_text = np.frombuffer(self._all("SELECT places FROM text_places")[0][0], INT)
        self.texts = self.amounts = self._by_place(self._place_of_text)

    def term(self, term: TextTerm) -> np.ndarray:
        # Looking for "not" before a word is slow, and would find few of its negations.
        return NO_POSTINGS if term.marked and not term.second else self.phrase(term.words)

    @cachedmethod(lambda self: self._cache, lock=lambda self: self._cache_lock)
    def phrase(self, phrase: str) -> np.ndarray:
        # Nothing but words, so that no query syntax is left.
        words = _WORD.findall(re.sub("['’]", "", phrase).replace("&", " and ").lower())
        if not 0 < len(words) <= MAX_PHRASE_WORDS:
            return NO_POSTINGS
        plain = " ".join(words)
        if ready := self._all("SELECT places, counts FROM common_phrases WHERE phrase = ?", plain):
            return _postings(*(np.frombuffer(blob, INT) for blob in ready[0]))
        # One string of numbers crosses into Python several times faster than a row for each.
        ((matches,),) = self._all("SELECT group_concat(rowid) FROM texts(?)", f'"{plain}"')
        texts = np.fromstring(matches or "", dtype=np.int32, sep=",")
        counts = self._by_place(self._place_of_text[texts])
        return _postings(np.flatnonzero(counts), counts[counts > 0])

    def topics(self) -> Floats:
        return np.empty((self._places, 0), dtype=np.float32)

    def tone(self) -> Floats:
        return np.zeros(self._places, dtype=np.float32)

    def dishes(self, row: int) -> None:
        return None

    def _common(self) -> list[np.ndarray]:
        terms = self._all("SELECT places, counts FROM common_phrases WHERE is_term ORDER BY rowid")
        return [_postings(*(np.frombuffer(blob, INT) for blob in term)) for term in terms]

    def _by_place(self, places: Ints) -> Ints:
        return np.bincount(places + 1, minlength=self._places + 1)[1:]


def _postings(places: Ints, counts: Ints) -> np.ndarray:
    postings = np.zeros(len(places), POSTING)
    postings["place"], postings["liked"] = places, counts.clip(max=np.iinfo(np.uint16).max)
    return postings
