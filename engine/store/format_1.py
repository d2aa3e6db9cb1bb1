"""Reading back the texts of a format 1 catalogue, so that it can be converted.

It kept no text, but its FTS5 index, `texts`, has the Porter stem at each position of each text.
`text_places` has an int32 place row for each of their rowids, or -1.
"""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import numpy as np

from engine.core.arrays import Ints
from engine.store.catalogue import opened
from engine.store.catalogue_schema import INT

_STEMS = "CREATE VIRTUAL TABLE temp.stems USING fts5vocab(main, texts, instance)"


def read_tips(path: Path) -> dict[int, str]:
    with opened(path) as db:
        return dict(db.execute("SELECT place, text FROM tips"))


def text_places(path: Path) -> Ints:
    """The place of each text, or -1 for one that does not count."""
    with opened(path) as db:
        return np.frombuffer(db.execute("SELECT places FROM text_places").fetchone()[0], INT)


def vocabulary(path: Path) -> list[str]:
    with opened(path) as db:
        db.execute("CREATE VIRTUAL TABLE temp.stems USING fts5vocab(main, texts, row)")
        return [stem for (stem,) in db.execute("SELECT term FROM stems")]


def stemmed_texts(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each text's place and its stems in order, by ascending place. SQLite sorts them on disk."""
    with opened(path) as db:
        db.execute(_STEMS)
        db.execute("CREATE TEMP TABLE text_place (doc INTEGER PRIMARY KEY, place INTEGER)")
        db.executemany(
            "INSERT INTO text_place VALUES (?, ?)", enumerate(map(int, text_places(path)))
        )
        rows = db.execute(
            "SELECT place, doc, term FROM stems CROSS JOIN text_place USING (doc)"
            " WHERE place >= 0 ORDER BY place, doc, offset"
        )
        for (place, _), stems in groupby(rows, itemgetter(0, 1)):
            yield place, list(map(itemgetter(2), stems))


def porter_stems(words: Sequence[str]) -> list[tuple[str, str]]:
    """The words in order, each with the stem that format 1 has for it."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE texts USING fts5(text, tokenize='porter unicode61')")
        db.execute(_STEMS)
        db.executemany("INSERT INTO texts (rowid, text) VALUES (?, ?)", enumerate(words))
        stems = db.execute("SELECT doc, term FROM stems ORDER BY doc")
        return [(words[at], stem) for at, stem in stems]
