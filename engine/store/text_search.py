"""Counting mentions in the index of reviews and tips."""

import re
import sqlite3

import numpy as np
from scipy import sparse

from engine.core.arrays import Ints
from engine.store.catalogue_schema import INT

MAX_PHRASE_WORDS = 12
_WORD = re.compile(r"[^\W_]+")


def plain_text(text: str) -> str:
    """Text as the index sees it: "Ed's mac & cheese" becomes "Eds mac and cheese"."""
    return text.replace("'", "").replace("’", "").replace("&", " and ")


def plain_words(text: str) -> list[str]:
    return _WORD.findall(plain_text(text).lower())


def plain_phrase(text: str) -> str:
    """Nothing but words, so that no query syntax is left. Empty if too long to be a dish."""
    words = plain_words(text)
    return " ".join(words) if len(words) <= MAX_PHRASE_WORDS else ""


def mentions(db: sqlite3.Connection, phrase: str, place_of_text: Ints) -> tuple[Ints, Ints]:
    """Place rows and their counts of texts that hold a `plain_phrase`."""
    ready = db.execute("SELECT places, counts FROM common_phrases WHERE phrase = ?", (phrase,))
    if found := ready.fetchone():
        return np.frombuffer(found[0], INT), np.frombuffer(found[1], INT)
    # One string of numbers crosses into Python several times faster than a row for each.
    matches = db.execute("SELECT group_concat(rowid) FROM texts(?)", (f'"{phrase}"',))
    texts = np.fromstring(matches.fetchone()[0] or "", dtype=np.int32, sep=",")
    counts = np.bincount(place_of_text[texts] + 1)[1:]
    rows = np.flatnonzero(counts)
    return rows.astype(INT), counts[rows].astype(INT)


def read_text_places(db: sqlite3.Connection) -> Ints:
    return np.frombuffer(db.execute("SELECT places FROM text_places").fetchone()[0], INT)


def read_words(db: sqlite3.Connection, places: int) -> sparse.csr_array | None:
    """(places, terms): how many of each place's texts hold each common word."""
    terms = db.execute(
        "SELECT places, counts FROM common_phrases WHERE is_term ORDER BY rowid"
    ).fetchall()
    if not terms:
        return None
    starts = np.cumsum([0, *(len(rows) // INT.itemsize for rows, _ in terms)], dtype=np.int32)
    rows, counts = (np.frombuffer(b"".join(part), INT) for part in zip(*terms, strict=True))
    shape = (places, len(terms))
    del terms
    return sparse.csc_array((counts.astype(np.float32), rows, starts), shape=shape).tocsr()
