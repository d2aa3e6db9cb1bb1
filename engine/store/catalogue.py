"""Reading a catalogue database. Its tables are described in `catalogue_schema`."""

import sqlite3
import threading
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from engine.core.arrays import Ints
from engine.core.catalogue import Catalogue
from engine.core.dataset import Dataset, Ratings
from engine.core.errors import ForkcastError
from engine.core.places import Hours, Place
from engine.core.town_map import Box, LineKind, MapLine, Spot
from engine.store.catalogue_schema import (
    DEGREES,
    FORMAT,
    INT,
    PLACE_COLUMNS,
    CatalogueInfo,
    unpack_ratings,
)
from engine.store.disk import sqlite_uri
from engine.store.text_search import TextIndex


def read_info(path: Path) -> CatalogueInfo:
    with opened(path) as db:
        (text,) = db.execute("SELECT json FROM info").fetchone()
    return msgspec.json.decode(text, type=CatalogueInfo, dec_hook=lambda kind, text: kind(text))


def is_format_1(path: Path) -> bool:
    with opened(path) as db:
        return _format(db) == 1


def read_catalogue(path: Path) -> Catalogue:
    with opened(path) as db:
        places = list(_places(db.execute("SELECT * FROM places ORDER BY row")))
        rows = db.execute("SELECT * FROM spots") if _has_table(db, "spots") else ()
        spots = [
            Spot(name, kind, latitude, longitude, tuple(msgspec.json.decode(names)), fame)
            for name, kind, latitude, longitude, names, fame in rows
        ]
        towns = db.execute("SELECT * FROM towns ORDER BY rowid") if _has_table(db, "towns") else ()
        return Catalogue(places, spots, dict(towns))


def read_dataset(path: Path, words: bool = False, ids: bool = True) -> Dataset:
    """Everything that models learn from. Ratings are sorted by place, and then oldest first.

    `words` are read only on request: for a whole release they outweigh all the rest. A catalogue
    of format 1 has none until it is converted. Without `ids`, which training has no use for, each
    reviewer's is empty.
    """
    catalogue = read_catalogue(path)
    with opened(path) as db:
        named = db.execute("SELECT id FROM reviewers ORDER BY row")
        reviewers = [name if ids else "" for (name,) in named]
        ratings = _joined(db.execute("SELECT ratings FROM place_ratings ORDER BY place"))
        friends = _joined(db.execute("SELECT pairs FROM friendships ORDER BY part"))
        words = words and _format(db) == FORMAT
        return Dataset(
            catalogue,
            reviewers,
            unpack_ratings(ratings),
            np.frombuffer(friends, INT).reshape(-1, 2).copy(),
            TextIndex(db, threading.Lock()).common_words() if words else None,
        )


class RatingReader:
    """Look-ups in the ratings, too many to keep in memory. Safe to call from any thread."""

    def __init__(self, path: Path) -> None:
        self._lock = threading.Lock()
        with _checked(path):
            self._db = _connect(path)

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def reviewer_rows(self, ids: Sequence[str]) -> Ints:
        """The row of each user id; -1 for one that has no ratings here."""
        found = self._all(
            "SELECT coalesce((SELECT row FROM reviewers WHERE id = wanted.value), -1)"
            " FROM json_each(?) AS wanted ORDER BY wanted.key",
            msgspec.json.encode(list(ids)).decode(),
        )
        return np.array(found, dtype=np.int32).reshape(-1)

    def ratings_by(self, reviewers: Ints) -> Ratings:
        """All ratings by these reviewers, sorted by reviewer, then place, then oldest first."""
        found = self._all(
            "SELECT ratings FROM reviewers"
            " WHERE row IN (SELECT value FROM json_each(?)) ORDER BY row",
            msgspec.json.encode(np.asarray(reviewers).tolist()).decode(),
        )
        return unpack_ratings(_joined(found))

    def ratings_of(self, place: int) -> Ratings:
        """All ratings of one place, oldest first."""
        found = self._all("SELECT ratings FROM place_ratings WHERE place = ?", int(place))
        return unpack_ratings(_joined(found))

    def _all(self, sql: str, *values: float | str) -> list[Any]:
        with self._lock:
            return self._db.execute(sql, values).fetchall()


class CatalogueReader(RatingReader):
    """Look-ups in tips, reviews and the map's lines too."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        if _format(self._db) < FORMAT:
            self.close()
            raise ForkcastError(
                f"The catalogue {path} is in an old format. Run `forkcast train` to convert it."
            )
        with _checked(path):
            self.text = TextIndex(self._db, self._lock)
            self._has_lines = _has_table(self._db, "map_lines")
        self.has_text = bool(self.text.texts.any())

    def mentions(self, phrase: str) -> tuple[Ints, Ints]:
        """Rows, ascending, and how many of each one's reviews and tips contain `phrase`.

        Case, accents and English word endings do not count, nor does a mention that is negated or
        in a review of one or two stars. Any text is safe.
        """
        found = self.text.phrase(phrase)
        rows, counts = found["place"].astype(np.int32), found["liked"].astype(np.int32)
        return (rows, counts) if counts.all() else (rows[counts > 0], counts[counts > 0])

    def tip(self, row: int) -> str | None:
        """The line of a tip or review that was chosen to be quoted."""
        found = self._all("SELECT text FROM tips WHERE place = ?", int(row))
        return found[0][0] if found else None

    def lines(self, box: Box, kinds: Collection[LineKind]) -> list[MapLine]:
        """The lines of these kinds that may cross a box, each of them whole."""
        if not self._has_lines:
            return []
        found = self._all(
            "SELECT kind, name, points FROM map_lines WHERE north >= ? AND east >= ? AND south <= ?"
            " AND west <= ? AND kind IN (SELECT value FROM json_each(?))",
            *map(float, box),
            msgspec.json.encode(list(kinds)).decode(),
        )
        return [
            MapLine(kind, np.frombuffer(blob, DEGREES).reshape(-1, 2), name)
            for kind, name, blob in found
        ]


def _has_table(db: sqlite3.Connection, name: str) -> bool:
    return bool(db.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (name,)).fetchone())


def _format(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _connect(path: Path) -> sqlite3.Connection:
    # A catalogue never changes once written, so SQLite need not lock it or look for a journal.
    address = sqlite_uri(path.resolve(), "mode=ro&immutable=1")
    db = sqlite3.connect(address, uri=True, check_same_thread=False)
    try:
        if not 1 <= _format(db) <= FORMAT:
            raise sqlite3.DatabaseError("it is not a catalogue of this version of Forkcast")
    except sqlite3.DatabaseError:
        db.close()
        raise
    return db


@contextmanager
def _checked(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        raise ForkcastError(
            f"Cannot read the catalogue {path}: {error}. Rebuild it with `forkcast import PATH`."
        ) from error


@contextmanager
def opened(path: Path) -> Iterator[sqlite3.Connection]:
    with _checked(path), closing(_connect(path)) as db:
        yield db


def _joined(rows: sqlite3.Cursor | list[Any]) -> bytes:
    return b"".join([blob for (blob,) in rows])


def _places(rows: sqlite3.Cursor) -> Iterator[Place]:
    """Equal values become one object, which halves the memory that a large catalogue takes."""
    shared: Any = cache(lambda value: value)
    decode_names = msgspec.json.Decoder(tuple[str, ...]).decode
    decode_hours = msgspec.json.Decoder(Hours).decode
    names = cache(lambda text: tuple(map(shared, decode_names(text))))
    hours = cache(lambda text: tuple(map(shared, decode_hours(text))))
    readers = dict.fromkeys(("source", "city", "state", "postal_code", "metro", "timezone"), shared)
    lists = ("neighbourhoods", "categories", "features", "other_names", "related", "lacks")
    readers |= dict.fromkeys(lists, names)
    readers |= {"hours": hours, "closed": bool, "chain": shared}
    while batch := rows.fetchmany(10_000):
        _, *cells = zip(*batch, strict=True)
        columns = zip(PLACE_COLUMNS, cells, strict=False)  # Format 1 has only the first ones.
        yield from map(
            Place,
            *(map(readers[name], cells) if name in readers else cells for name, cells in columns),
        )
