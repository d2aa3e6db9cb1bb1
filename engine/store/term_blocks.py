"""Packing the text index's postings into three bytes each, in blocks of neighbouring terms.

A posting is stored as the gap from the term's place before it, and one byte for its two counts.
The few that do not fit have `_LARGE` for that byte, and are kept whole beside the others.
"""

import sqlite3
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from engine.core.arrays import Ints
from engine.store.catalogue_schema import INT, KEY, NO_POSTINGS, POSTING

Block = tuple[int, bytes, bytes, bytes, bytes, bytes]
"""A row of the `terms` table."""

_POSTINGS_PER_BLOCK = 2000
_GAP, _WHOLE = np.dtype("<u2"), np.dtype("<i8")
_COLUMNS: tuple[np.dtype, ...] = (KEY, INT, _GAP, np.dtype("u1"), _WHOLE)
_LIKED_BITS, _PANNED_BITS = 5, 3
_LARGE = 255
_BYTES = np.arange(256, dtype=_WHOLE)
_COUNTS = (_BYTES >> _PANNED_BITS) << 32 | (_BYTES & (1 << _PANNED_BITS) - 1) << 48
"""For each byte, a posting with its counts. As plain numbers, which numpy moves far faster."""


def pack_blocks(keys: Ints, edges: Ints, postings: np.ndarray) -> Iterator[Block]:
    """The blocks of ascending terms. Each term's postings lie between two of the `edges`."""
    whole = postings.view(_WHOLE).copy()
    gaps = np.diff(postings["place"], prepend=np.int32(0))
    gaps[edges[:-1]] = postings["place"][edges[:-1]]
    whole.view(POSTING)["place"] = gaps
    liked, panned = postings["liked"], postings["panned"]
    counts = (liked << _PANNED_BITS | panned).astype(np.uint8)
    counts[(gaps >> 16 | liked >> _LIKED_BITS | panned >> _PANNED_BITS) > 0] = _LARGE
    large = np.flatnonzero(counts == _LARGE)
    short, whole = gaps.astype(_GAP), whole[large]

    # A widespread term is alone in its block, so that a rare one is read without it.
    opens = np.diff(edges[:-1] // _POSTINGS_PER_BLOCK, prepend=-1) > 0
    cuts = np.append(np.flatnonzero(opens | (np.diff(edges) >= _POSTINGS_PER_BLOCK)), len(keys))
    bounds = np.column_stack([cuts, edges[cuts], large.searchsorted(edges[cuts])]).tolist()
    for (first, start, low), (last, end, high) in pairwise(bounds):
        yield (
            int(keys[last - 1]),
            keys[first:last].astype(KEY).tobytes(),
            (edges[first : last + 1] - start).astype(INT).tobytes(),
            short[start:end].tobytes(),
            counts[start:end].tobytes(),
            whole[low:high].tobytes(),
        )


def read_postings(db: sqlite3.Connection, key: int) -> np.ndarray:
    """The postings of one term, by ascending place."""
    block = db.execute(
        "SELECT keys, edges, gaps, counts, large FROM terms WHERE last >= ? ORDER BY last LIMIT 1",
        (key,),
    ).fetchone()
    if block is None:
        return NO_POSTINGS
    keys, edges, gaps, counts, large = (
        np.frombuffer(blob, kind) for blob, kind in zip(block, _COLUMNS, strict=True)
    )
    at = keys.searchsorted(key)
    if keys[at] != key:
        return NO_POSTINGS
    start, end = edges[at : at + 2]
    own = counts[start:end]
    whole = _COUNTS.take(own) | gaps[start:end]
    if len(large):
        theirs = np.flatnonzero(own == _LARGE)
        whole[theirs] = large[np.count_nonzero(counts[:start] == _LARGE) :][: len(theirs)]
    postings: np.ndarray = whole.view(POSTING)
    np.cumsum(postings["place"], out=postings["place"])
    return postings
