"""The tables of a catalogue database, the record that describes it, and its packed ratings."""

from datetime import date
from pathlib import Path

import msgspec
import numpy as np

from engine.core.dataset import Ratings
from engine.core.places import Place
from engine.core.selection import Selection, TableOptions, Town

FORMAT = 2
"""Stored as SQLite's user_version. Format 1 is converted, as its sources may be gone."""

INT = np.dtype("<i4")
RATING = np.dtype([("reviewer", INT), ("place", INT), ("day", INT), ("stars", "<f4")])
KEY = np.dtype("<i8")
POSTING = np.dtype([("place", INT), ("liked", "<u2"), ("panned", "<u2")])
"""A place's texts that hold a term, outside and inside reviews of one or two stars."""
NO_POSTINGS = np.empty(0, POSTING)
DEGREES = np.dtype("<f4")
HALF = np.dtype("<f2")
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
    related TEXT NOT NULL,         -- JSON list of ids
    lacks TEXT NOT NULL            -- JSON list
);

-- A packed rating is 16 bytes, little-endian: int32 reviewer, place and day, and float32 stars.
CREATE TABLE place_ratings (place INTEGER PRIMARY KEY, ratings BLOB NOT NULL);
CREATE TABLE reviewers (row INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, ratings BLOB NOT NULL);

-- Pairs of int32 reviewer rows, in parts of a few megabytes.
CREATE TABLE friendships (part INTEGER PRIMARY KEY, pairs BLOB NOT NULL);

-- The index of reviews and tips; the text itself is not kept. Format 1 has other tables in place
-- of these, which `format_1` reads.
CREATE TABLE stems (stem TEXT PRIMARY KEY, number INTEGER NOT NULL) WITHOUT ROWID;
-- Terms and their postings, as `term_blocks` packs them.
CREATE TABLE terms (
    last INTEGER PRIMARY KEY,      -- the block's last key
    keys BLOB NOT NULL,            -- int64, ascending
    edges BLOB NOT NULL,           -- int32: where each key's postings start, and the last one's end
    gaps BLOB NOT NULL,            -- uint16 for each posting
    counts BLOB NOT NULL,          -- uint8 for each posting
    large BLOB NOT NULL            -- int32 gap and two uint16 counts, for each that needs them
);
-- One row, or none if there is no text.
CREATE TABLE text_totals (
    texts BLOB NOT NULL,           -- int32 for each place
    words BLOB NOT NULL,           -- int32 for each place: the amount of its text
    tone BLOB NOT NULL,            -- float16 for each place: log(praising / complaining words)
    common BLOB NOT NULL,          -- int64 keys of the columns of Dataset.words
    topics BLOB NOT NULL           -- float16 (places, topics)
);
CREATE TABLE dishes (place INTEGER PRIMARY KEY, json TEXT NOT NULL);  -- [[name, texts, weight]]
-- The line to quote, from a tip or a review.
CREATE TABLE tips (place INTEGER PRIMARY KEY, text TEXT NOT NULL);
-- Sentences to answer questions with, one a line. Older catalogues of this format lack the table.
CREATE TABLE sentences (place INTEGER PRIMARY KEY, text TEXT NOT NULL);

-- The towns' names in any language, folded. Older catalogues of this format lack the table.
CREATE TABLE towns (spelling TEXT NOT NULL, town TEXT NOT NULL);

-- The town's map. Older catalogues of this format lack both tables.
CREATE TABLE spots (
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    latitude REAL NOT NULL,
    longitude REAL NOT NULL,
    other_names TEXT NOT NULL,     -- JSON list
    fame INTEGER NOT NULL
);
CREATE TABLE map_lines (
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    south REAL NOT NULL,
    west REAL NOT NULL,
    north REAL NOT NULL,
    east REAL NOT NULL,
    points BLOB NOT NULL           -- float32 latitude and longitude of each
);
"""


class CatalogueInfo(msgspec.Struct, frozen=True):
    """Where a catalogue came from and how much it holds."""

    paths: tuple[Path, ...]
    """Absolute, so that the import can be repeated from any folder."""
    selection: Selection
    source: str | None
    """The source that every place was given, if the import overrode it."""
    sources: tuple[str, ...]
    data_date: date | None
    """The day of the newest review or tip, or else the date that a map export carries."""
    attribution: str
    """The credit that the data's licence requires wherever it is shown; often empty."""
    places: int
    reviewers: int
    ratings: int
    tables: TableOptions = msgspec.field(default_factory=TableOptions)
    units: str = "km"
    """What the country of most places uses for distances: "km" or "mi"."""
    town: Town | None = None
    """What was downloaded. The files of a download are not among `paths`."""


def pack_ratings(ratings: Ratings) -> np.ndarray:
    packed = np.empty(len(ratings), RATING)
    for name in ("reviewer", "place", "day", "stars"):
        packed[name] = getattr(ratings, name)
    return packed


def unpack_ratings(blob: bytes) -> Ratings:
    packed = np.frombuffer(blob, RATING)
    return Ratings(*(packed[name].copy() for name in ("reviewer", "place", "stars", "day")))
