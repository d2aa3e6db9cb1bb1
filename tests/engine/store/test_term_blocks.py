import sqlite3
from contextlib import closing

import numpy as np
import pytest

from engine.store.catalogue_schema import POSTING, SCHEMA
from engine.store.term_blocks import pack_blocks, read_postings


@pytest.mark.parametrize("places", [6000, 3_000_000])
def test_postings_of_any_size_are_read_back_as_they_were_packed(places):
    dice, terms = np.random.default_rng(places), []
    for size in dice.choice([1, 2, 40, 700, 5000], 60):
        postings = np.empty(size, POSTING)
        postings["place"] = np.sort(dice.choice(places, size, replace=False))
        postings["liked"] = dice.choice([0, 1, 30, 31, 32, 3000], size)
        postings["panned"] = dice.choice([0, 0, 6, 7, 8, 1500], size)
        terms.append(postings)
    keys, edges = 2 * np.arange(1, 61) << 34, np.cumsum([0, *map(len, terms)])
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(SCHEMA)
        blocks = pack_blocks(keys, edges, np.concatenate(terms))
        db.executemany("INSERT INTO terms VALUES (?, ?, ?, ?, ?, ?)", blocks)
        for key, postings in zip(keys.tolist(), terms, strict=True):
            assert read_postings(db, key).tolist() == postings.tolist()
            assert len(read_postings(db, key + 1)) == 0


def test_no_terms_make_no_blocks():
    assert list(pack_blocks(np.empty(0, int), np.zeros(1, int), np.empty(0, POSTING))) == []
