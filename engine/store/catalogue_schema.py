"""The tables of a catalogue database, and how ratings are packed into them."""

import numpy as np

from engine.core.dataset import Ratings
from engine.core.places import Place

FORMAT = 2
"""Stored as SQLite's user_version. Older formats are still read: their sources may be gone."""

INT = np.dtype("<i4")
RATING = np.dtype([("reviewer", INT), ("place", INT), ("day", INT), ("stars", "<f4")])
PLACE_COLUMNS = Place.__struct_fields__

# Ratings are packed, once by place and once by reviewer, because they are only ever read in bulk:
# as a row each, the millions in a Yelp release would take seconds to load.
SCHEMA = """
CREATE TABLE info (json TEXT NOT NULL);

CREATE TABLE places (
    row INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    source TEXT NOT NULL,
    address TEXT NOT NULL,
    city TEXT NOT NULL,
    state TEXT NOT NULL,
    postal_code TEXT NOT NULL,
    neighbourhoods TEXT NOT NULL,  -- JSON list
    metro TEXT NOT NULL,
    latitude REAL,
    longitude REAL,
    categories TEXT NOT NULL,      -- JSON list
    average REAL,
    review_count INTEGER NOT NULL,
    price INTEGER,
    features TEXT NOT NULL,        -- JSON list
    hours TEXT NOT NULL,           -- JSON list of [opens, closes], minutes since Monday 00:00
    timezone TEXT NOT NULL,
    closed INTEGER NOT NULL,
    chain TEXT NOT NULL,           -- the last column in format 1
    phone TEXT NOT NULL,
    website TEXT NOT NULL,
    other_names TEXT NOT NULL,     -- JSON list
    related TEXT NOT NULL          -- JSON list of ids
);

-- A packed rating is 16 bytes, little-endian: int32 reviewer, place and day, and float32 stars.
CREATE TABLE place_ratings (place INTEGER PRIMARY KEY, ratings BLOB NOT NULL);
CREATE TABLE reviewers (row INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, ratings BLOB NOT NULL);

-- Pairs of int32 reviewer rows, in parts of a few megabytes.
CREATE TABLE friendships (part INTEGER PRIMARY KEY, pairs BLOB NOT NULL);

CREATE TABLE tips (place INTEGER PRIMARY KEY, text TEXT NOT NULL);

-- An index of reviews and tips. The text itself is not kept.
CREATE VIRTUAL TABLE texts USING fts5(
    text, content='', columnsize=0, tokenize='porter unicode61 remove_diacritics 2'
);
-- One row: an int32 place row for each rowid of `texts`, or -1 for a text that does not count.
CREATE TABLE text_places (places BLOB NOT NULL);
-- Ready answers for the phrases that would take longest to count: int32 place rows and counts.
CREATE TABLE common_phrases (
    phrase TEXT NOT NULL UNIQUE,
    is_term INTEGER NOT NULL,      -- a column of Dataset.words
    places BLOB NOT NULL,
    counts BLOB NOT NULL
);
"""


def pack_ratings(ratings: Ratings) -> np.ndarray:
    packed = np.empty(len(ratings), RATING)
    for name in ("reviewer", "place", "day", "stars"):
        packed[name] = getattr(ratings, name)
    return packed


def unpack_ratings(blob: bytes) -> Ratings:
    packed = np.frombuffer(blob, RATING)
    return Ratings(*(packed[name].copy() for name in ("reviewer", "place", "stars", "day")))
