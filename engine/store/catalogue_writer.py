"""Writing a new catalogue database."""

import sqlite3
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Self

import msgspec
import numpy as np

from engine.core.arrays import Ints
from engine.core.dataset import Ratings
from engine.core.errors import ForkcastError
from engine.core.places import Place
from engine.store import text_search
from engine.store.catalogue_info import CatalogueInfo
from engine.store.catalogue_schema import FORMAT, INT, PLACE_COLUMNS, SCHEMA, pack_ratings
from engine.store.disk import OWNER_ONLY, publish

_PAIRS_PER_PART = 1 << 19
_TEXT_BATCHES_WAITING = 8


class CatalogueWriter:
    """Fills one new file. Text is indexed on another core while the caller reads on."""

    def __init__(self, db: sqlite3.Connection, indexer: ThreadPoolExecutor) -> None:
        self._db = db
        self._indexer = indexer
        self._indexing: deque[Future[object]] = deque()
        self._texts = 0

    @classmethod
    @contextmanager
    def create(cls, target: Path) -> Iterator[Self]:
        """`target` appears, whole, only if the block ends without an error."""
        partial = target.with_name(target.name + ".partial")
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            partial.unlink(missing_ok=True)
            partial.touch(mode=OWNER_ONLY)
            with (
                closing(sqlite3.connect(partial, check_same_thread=False)) as db,
                ThreadPoolExecutor(1) as indexer,
            ):
                # A half-written file is thrown away, so it needs no journal.
                db.executescript(
                    "PRAGMA page_size = 8192; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
                    f"PRAGMA user_version = {FORMAT}; BEGIN; {SCHEMA}"
                )
                db.execute("INSERT INTO texts (texts, rank) VALUES ('hashsize', 32000000)")
                yield cls(db, indexer)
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

    def add_texts(self, json_strings: Sequence[bytes | msgspec.Raw]) -> None:
        """Index texts, which are numbered from 0 in the order in which they are added."""
        # One statement a batch: SQLite then works for long stretches without Python's lock.
        batch = b"[%b]" % b",".join(json_strings)
        # Unescape curly apostrophes for `plain_text`, once no escaped backslash can be mistaken.
        batch = batch.replace(rb"\\", b" ").replace(rb"\u2019", b"'")
        sql = "INSERT INTO texts (rowid, text) SELECT key + ?, value FROM json_each(?)"
        values = (self._texts, text_search.plain_text(batch.decode(errors="replace")))
        self._texts += len(json_strings)
        self._indexing.append(self._indexer.submit(self._index, sql, values))
        self._wait_for_indexer(_TEXT_BATCHES_WAITING)

    def compact_texts(self) -> None:
        """Start merging the index into one piece. That is slow once, and then costs nothing."""
        sql = "INSERT INTO texts (texts) VALUES ('optimize')"
        self._indexing.append(self._indexer.submit(self._index, sql, ()))

    def finish_texts(self, place_of_text: Ints, phrases: Sequence[str]) -> None:
        """Say which place each text belongs to, and count the common `phrases` ahead of time."""
        self.compact_texts()
        self._wait_for_indexer(0)
        self._db.execute("INSERT INTO text_places VALUES (?)", (place_of_text.astype(INT).data,))
        seen = set()
        for phrase in phrases:
            rows, counts = text_search.mentions(self._db, phrase, place_of_text)
            # "taco" and "tacos" have one stem and so one answer, which should be one term.
            answer = (len(rows), int(rows @ counts.astype(np.int64)))
            is_term = " " not in phrase and len(rows) > 0 and answer not in seen
            seen.add(answer)
            self._db.execute(
                "INSERT INTO common_phrases VALUES (?, ?, ?, ?)",
                (phrase, is_term, rows.tobytes(), counts.tobytes()),
            )

    def write_places(self, places: Sequence[Place]) -> None:
        self._wait_for_indexer(0)
        marks = ", ".join("?" * len(PLACE_COLUMNS))
        self._db.executemany(
            f"INSERT INTO places (row, {', '.join(PLACE_COLUMNS)}) VALUES (?, {marks})",
            ((row, *_cells(place)) for row, place in enumerate(places)),
        )

    def write_tips(self, tips: Mapping[int, str]) -> None:
        self._wait_for_indexer(0)
        self._db.executemany("INSERT INTO tips VALUES (?, ?)", sorted(tips.items()))

    def write_ratings(self, reviewers: Sequence[str], ratings: Ratings, friends: Ints) -> None:
        """`ratings` are sorted by place, and every reviewer has at least one."""
        self._wait_for_indexer(0)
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

    def _index(self, sql: str, values: tuple[int | str, ...]) -> None:
        self._db.execute(sql, values)

    def _wait_for_indexer(self, waiting: int) -> None:
        while len(self._indexing) > waiting:
            self._indexing.popleft().result()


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
