"""Writing a new catalogue database."""

import sqlite3
import tempfile
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import IO, Self

import msgspec
import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.dataset import Ratings
from engine.core.errors import ForkcastError
from engine.core.places import Place
from engine.core.town_map import TownMap
from engine.store.catalogue_schema import (
    DEGREES,
    FORMAT,
    HALF,
    INT,
    KEY,
    PLACE_COLUMNS,
    SCHEMA,
    CatalogueInfo,
    pack_ratings,
)
from engine.store.disk import OWNER_ONLY, publish
from engine.store.term_blocks import Block, read_postings
from engine.store.text_search import Counted, TextIndex

_PAIRS_PER_PART = 1 << 19


class CatalogueWriter:
    """Fills one new file."""

    def __init__(self, db: sqlite3.Connection, folder: Path, stack: ExitStack) -> None:
        self._db, self._folder, self._stack = db, folder, stack

    @classmethod
    @contextmanager
    def create(cls, target: Path) -> Iterator[Self]:
        """`target` appears, whole, only if the block ends without an error."""
        partial = target.with_name(target.name + ".partial")
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            partial.unlink(missing_ok=True)
            partial.touch(mode=OWNER_ONLY)
            with closing(sqlite3.connect(partial)) as db, ExitStack() as stack:
                # A half-written file is thrown away, so it needs no journal.
                db.executescript(
                    "PRAGMA page_size = 8192; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
                    f"PRAGMA user_version = {FORMAT}; BEGIN; {SCHEMA}"
                )
                yield cls(db, target.parent, stack)
                db.commit()
            publish(partial, target)
        except (sqlite3.OperationalError, OSError) as error:
            raise ForkcastError(
                f"Cannot write {target}: {error}. "
                "Check that the disk has room and that the folder can be written to."
            ) from error
        finally:
            if partial.is_file():
                partial.unlink()

    def scratch(self) -> IO[bytes]:
        """A nameless file on the catalogue's disk, which lasts until it or the writer is closed."""
        return self._stack.enter_context(tempfile.TemporaryFile(dir=self._folder))

    def write_stems(self, numbers: Mapping[str, int]) -> None:
        self._db.executemany(
            "INSERT INTO stems VALUES (?, ?)", ((stem, numbers[stem]) for stem in sorted(numbers))
        )

    def write_aliases(self, pairs: Iterable[tuple[str, str]]) -> None:
        """Let each first stem, if it has no texts of its own, find those of the second."""
        sql = "INSERT OR IGNORE INTO stems SELECT ?, number FROM stems WHERE stem = ?"
        self._db.executemany(sql, pairs)

    def write_terms(self, blocks: Iterable[Block]) -> None:
        self._db.executemany("INSERT INTO terms VALUES (?, ?, ?, ?, ?, ?)", blocks)

    def postings(self, key: int) -> np.ndarray:
        """The postings of a term that has been written."""
        return read_postings(self._db, key)

    def text_index(self) -> TextIndex:
        """The index that has been written."""
        return TextIndex(self._db, threading.Lock())

    def drop_tips_and_dishes(self) -> None:
        self._db.execute("DELETE FROM tips")
        self._db.execute("DELETE FROM sentences")
        self._db.execute("DELETE FROM dishes")

    def write_text_totals(
        self, texts: Ints, words: Ints, tone: Floats, common: Ints, topics: Floats
    ) -> None:
        columns = ((texts, INT), (words, INT), (tone, HALF), (common, KEY), (topics, HALF))
        self._db.execute(
            "INSERT INTO text_totals VALUES (?, ?, ?, ?, ?)",
            [values.astype(kind).tobytes() for values, kind in columns],
        )

    def write_dishes(self, dishes: Iterable[tuple[int, Sequence[Counted]]]) -> None:
        self._db.executemany(
            "INSERT INTO dishes VALUES (?, ?)",
            ((row, msgspec.json.encode(listed).decode()) for row, listed in dishes),
        )

    def write_places(self, places: Sequence[Place]) -> None:
        marks = ", ".join("?" * len(PLACE_COLUMNS))
        self._db.executemany(
            f"INSERT INTO places (row, {', '.join(PLACE_COLUMNS)}) VALUES (?, {marks})",
            ((row, *_cells(place)) for row, place in enumerate(places)),
        )

    def write_map(self, town_map: TownMap) -> None:
        for spot in town_map.spots:
            names = msgspec.json.encode(spot.other_names).decode()
            self._db.execute(
                "INSERT INTO spots VALUES (?, ?, ?, ?, ?, ?)",
                (spot.name, spot.kind, spot.latitude, spot.longitude, names, spot.fame),
            )
        for line in town_map.lines:
            box = [*line.points.min(axis=0).tolist(), *line.points.max(axis=0).tolist()]
            self._db.execute(
                "INSERT INTO map_lines VALUES (?, ?, ?, ?, ?, ?, ?)",
                (line.kind, line.name, *box, line.points.astype(DEGREES).tobytes()),
            )

    def write_towns(self, towns: Mapping[str, str]) -> None:
        self._db.executemany("INSERT INTO towns VALUES (?, ?)", towns.items())

    def write_tips(self, tips: Mapping[int, str]) -> None:
        self._db.executemany("INSERT INTO tips VALUES (?, ?)", sorted(tips.items()))

    def write_sentences(self, sentences: Mapping[int, Sequence[str]]) -> None:
        self._db.executemany(
            "INSERT INTO sentences VALUES (?, ?)",
            ((row, "\n".join(lines)) for row, lines in sorted(sentences.items()) if lines),
        )

    def write_ratings(self, reviewers: Sequence[str], ratings: Ratings, friends: Ints) -> None:
        """`ratings` are sorted by place, and every reviewer has at least one."""
        packed = pack_ratings(ratings)
        self._db.executemany("INSERT INTO place_ratings VALUES (?, ?)", _groups(packed, "place"))
        packed = packed[np.argsort(ratings.reviewer, kind="stable")]
        self._db.executemany(
            "INSERT INTO reviewers VALUES (?, ?, ?)",
            ((row, reviewers[row], blob) for row, blob in _groups(packed, "reviewer")),
        )
        for start in range(0, len(friends), _PAIRS_PER_PART):
            part = friends[start : start + _PAIRS_PER_PART].astype(INT)
            self._db.execute("INSERT INTO friendships (pairs) VALUES (?)", (part.tobytes(),))

    def write_info(self, info: CatalogueInfo) -> None:
        text = msgspec.json.encode(info, enc_hook=str).decode()
        self._db.execute("INSERT INTO info VALUES (?)", (text,))


def _cells(place: Place) -> list[object]:
    return [
        msgspec.json.encode(value).decode() if type(value) is tuple else value
        for value in msgspec.structs.astuple(place)
    ]


def _groups(packed: np.ndarray, column: str) -> Iterator[tuple[int, memoryview]]:
    """Each value of a sorted column, with the bytes of its run of ratings."""
    starts = np.flatnonzero(np.diff(packed[column], prepend=-1, append=-1))
    content = packed.view(np.uint8).data
    edges = (starts * packed.itemsize).tolist()
    for index, value in enumerate(packed[column][starts[:-1]].tolist()):
        yield value, content[edges[index] : edges[index + 1]]
