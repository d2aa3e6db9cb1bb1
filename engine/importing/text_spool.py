"""Choosing which reviews and tips to index, and keeping them on disk until places have rows."""

import json
from collections.abc import Callable, Iterator, Sequence
from itertools import compress, pairwise
from typing import IO

import msgspec
import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.core.places import Place
from engine.importing.listings import LEFT_OUT
from engine.reviews.indexer import BATCH_BYTES, MOST_TEXTS, TextBatch, index_texts
from engine.reviews.term_counts import changes
from engine.sources.records import Review, Tip
from engine.store.catalogue_writer import CatalogueWriter

REVIEW_BUDGET = 1_000_000
"""Past this many reviews, the most reviewed places have only their first ones indexed."""
LEAST_CAP = 200
"""However many reviews there are, a place may have this many indexed."""
_RECOUNT_EVERY = 20_000
_BUFFER_BYTES = 6_000_000
_TEXT = np.dtype([("key", "i4"), ("rank", "i2"), ("stars", "f4"), ("size", "i4")])
"""A kept text. Its rank is how many of its place's reviews came before it, and 0 for a tip."""


class Texts:
    def __init__(self, writer: CatalogueWriter) -> None:
        self._writer = writer
        self._cap = MOST_TEXTS
        self._reviews, self._tips = _Tally(), _Tally()
        self._since_recount = 0
        self._spool = _Spool(writer.scratch())
        self._converted = 0

    @property
    def cap(self) -> int | None:
        """The most reviews of one place that count, if any place has more."""
        return self._cap if (self._reviews.seen > self._cap).any() else None

    def expect(self, counts: Ints) -> None:
        """Lower the cap to suit each place's count of reviews.

        Calling this early with the published counts avoids keeping reviews that will not count.
        """
        self._cap = min(self._cap, max(LEAST_CAP, fair_cap(counts, REVIEW_BUDGET)))

    def add_reviews(self, reviews: Sequence[Review], keys: Ints) -> None:
        worded: Bools = np.array([len(review.text) > len("null") for review in reviews], np.bool_)
        if not worded.any():
            return
        keys = keys[worded]
        ranks = self._reviews.count(keys)
        self._since_recount += len(keys)
        if self._since_recount >= _RECOUNT_EVERY:
            self._since_recount = 0
            self.expect(self._reviews.seen)
        wanted = ranks < self._cap
        chosen = list(compress(compress(reviews, worded.tolist()), wanted.tolist()))
        texts = [bytes(review.text) for review in chosen]
        self._spool.add(texts, keys[wanted], ranks[wanted], [review.stars for review in chosen])

    def end_file(self, to_stars: Callable[[Floats], Floats]) -> None:
        """Convert the scores added since the last file ended, now that their scale is known."""
        self._spool.flush()
        for part in self._spool.parts[self._converted :]:
            scored = ~np.isnan(part["stars"])
            part["stars"][scored] = to_stars(part["stars"][scored])
        self._converted = len(self._spool.parts)

    def add_tips(self, tips: Sequence[Tip], keys: Ints) -> None:
        wanted = self._tips.count(keys) < MOST_TEXTS
        texts = [msgspec.json.encode(tip.text) for tip in compress(tips, wanted.tolist())]
        self._spool.add(texts, keys[wanted], 0, np.nan)

    def finish(
        self,
        row_of_key: Ints,
        catalogued: Sequence[Place],
        progress: Callable[[float], None] = lambda done: None,
    ) -> int:
        """Write the index, and return how many texts count."""
        rows, starts, sizes, stars = self._counted(row_of_key)
        if len(rows):
            texts = np.bincount(rows, minlength=len(catalogued))
            batches = self._spool.read(rows, starts, sizes, stars)
            index_texts(batches, texts, catalogued, self._writer, progress)
        return len(rows)

    def _counted(self, row_of_key: Ints) -> tuple[Ints, Ints, Ints, Floats]:
        """The row, start in the spool, size and stars of each text that counts, by row."""
        self._spool.flush()
        kept = np.concatenate([np.empty(0, _TEXT), *self._spool.parts])
        self._spool.parts.clear()
        rows = np.where(kept["rank"] < self._cap, row_of_key[kept["key"]], LEFT_OUT)
        order = np.argsort(rows, kind="stable").astype(np.int32)
        rows = rows[order]
        wanted = rows != LEFT_OUT
        # A place that was merged from several listings has had a cap for each.
        wanted[2 * MOST_TEXTS :] &= rows[2 * MOST_TEXTS :] != rows[: -2 * MOST_TEXTS]
        order, sizes = order[wanted], kept["size"][order[wanted]]
        starts = np.cumsum(kept["size"], dtype=np.int64)[order]
        starts -= sizes
        return rows[wanted], starts, sizes, kept["stars"][order]


class _Tally:
    def __init__(self) -> None:
        self.seen: Ints = np.zeros(0, dtype=np.int32)
        """For each place key, how many texts have come."""

    def count(self, keys: Ints) -> Ints:
        """Count these texts, and return for each how many of its place's came before it."""
        if keys.max(initial=-1) >= len(self.seen):
            self.seen = np.pad(self.seen, (0, int(keys.max()) + 1))
        order = np.argsort(keys, kind="stable")
        ranked = keys[order]
        ranks = np.empty_like(keys)
        ranks[order] = self.seen[ranked] + np.arange(len(keys)) - np.searchsorted(ranked, ranked)
        np.add.at(self.seen, keys, 1)
        return ranks


class _Spool:
    """Texts as JSON, each followed by a comma. Those of one place are written side by side where
    they come close together, so that they can be read back in few pieces."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.parts: list[np.ndarray] = []
        """What has been written, in the file's order."""
        self._texts: list[bytes] = []
        self._waiting: list[np.ndarray] = []
        self._bytes = 0

    def add(
        self, texts: list[bytes], keys: Ints, ranks: Ints | int, stars: list[float] | float
    ) -> None:
        part = np.empty(len(texts), _TEXT)
        part["key"], part["rank"], part["stars"] = keys, ranks, stars
        part["size"] = [len(text) + 1 for text in texts]
        self._texts += texts
        self._waiting.append(part)
        self._bytes += int(part["size"].sum())
        if self._bytes >= _BUFFER_BYTES:
            self.flush()

    def flush(self) -> None:
        if self._texts:
            part = np.concatenate(self._waiting)
            order = np.argsort(part["key"], kind="stable")
            self._file.write(b",".join([*map(self._texts.__getitem__, order.tolist()), b""]))
            self.parts.append(part[order])
        self._texts, self._waiting, self._bytes = [], [], 0

    def read(self, rows: Ints, starts: Ints, sizes: Ints, stars: Floats) -> Iterator[TextBatch]:
        """These texts, which are in the order of their rows, in batches of whole places."""
        firsts = np.flatnonzero(changes(rows))
        of_place = np.add.reduceat(sizes, firsts, dtype=np.int64)
        cuts = firsts[changes((np.cumsum(of_place) - of_place) // BATCH_BYTES)]
        for low, high in pairwise([*cuts.tolist(), len(rows)]):
            begins, ends = starts[low:high], starts[low:high] + sizes[low:high]
            apart = np.append(True, begins[1:] != ends[:-1])
            pieces = []
            for start, end in zip(
                begins[apart].tolist(), ends[np.roll(apart, -1)].tolist(), strict=True
            ):
                self._file.seek(start)
                pieces.append(self._file.read(end - start))
            # The standard decoder, which takes the halves of emoji that cut-off reviews end in.
            texts = json.loads((b"[%b]" % b"".join(pieces)[:-1]).decode(errors="replace"))
            worded = [text if isinstance(text, str) else "" for text in texts]
            yield TextBatch(worded, rows[low:high], stars[low:high])
        self._file.close()


def fair_cap(counts: Ints, budget: int) -> int:
    """The largest cap for which sum(min(count, cap)) stays within the budget."""
    above = len(counts) - np.cumsum(np.bincount(counts.clip(max=budget), minlength=1))
    totals = np.cumsum(above)  # totals[k] = sum(min(count, k + 1))
    return budget if totals[-1] <= budget else int(np.searchsorted(totals, budget, side="right"))
