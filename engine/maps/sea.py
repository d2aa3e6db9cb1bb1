"""Telling sea from land. A coastline is a set of open lines, each with the land on its left."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from engine.core.arrays import Bools, Floats, Ints

_FAR = 1e4
_SEA, _UNKNOWN, _LAND = 1, 0, -1


def sea_mask(coast: Sequence[Floats], middle: Floats, width: int, height: int) -> Bools:
    """(height, width): where the sea is. `middle` is that of the download, in the same pixels.

    Each row and each column of pixels changes sides where the coast crosses it. The two must not
    disagree, so a faulty coastline gives too little sea rather than a flooded town.
    """
    steps = np.concatenate(
        [*(np.hstack([line[:-1], line[1:]]) for line in coast), _onwards(coast, middle)]
    )
    along = _sides(steps, width, height)
    down = -_sides(steps[:, [1, 0, 3, 2]], height, width).T  # A mirror image swaps the sides.
    # A row that meets no coast is all of one kind, which the columns that cross it know.
    clear = along[:, 0] == _UNKNOWN
    along[clear] = np.sign(down[clear].sum(axis=1, keepdims=True))
    return np.asarray(along + down > 0)


def _onwards(coast: Sequence[Floats], middle: Floats) -> Floats:
    """Steps that carry each loose end straight out of town, so that no sea leaks round it."""
    starts = Counter(tuple(line[0]) for line in coast)
    ends = Counter(tuple(line[-1]) for line in coast)
    first, last = (np.array(list(loose)).reshape(-1, 2) for loose in (starts - ends, ends - starts))
    arriving = np.hstack([first + _FAR * (first - middle), first])
    return np.concatenate([arriving, np.hstack([last, last + _FAR * (last - middle)])])


def _sides(steps: Floats, width: int, height: int) -> Ints:
    """(height, width): each pixel's side of the coast, by the crossings of its row alone."""
    x0, y0, x1, y1 = steps.T
    top, bottom = np.ceil(np.sort([y0, y1], axis=0)).clip(0, height).astype(np.int64)
    spans = bottom - top
    step = np.repeat(np.arange(len(steps)), spans)
    row = np.arange(len(step)) - np.repeat(np.cumsum(spans) - spans - top, spans)
    x = x0[step] + (row - y0[step]) * (x1 - x0)[step] / (y1 - y0)[step]
    order = np.lexsort([x, row])
    row, x, after = row[order], x[order], np.where(y1 < y0, _SEA, _LAND)[step][order]

    opening = np.full(height, _UNKNOWN)
    crossed, first = np.unique(row, return_index=True)
    opening[crossed] = -after[first]
    at = np.searchsorted(row, np.arange(height))
    changes = row * width + np.ceil(x).clip(0, width).astype(np.int64)
    starts = np.insert(changes, at, np.arange(height) * width)
    sides = np.insert(after, at, opening).astype(np.int8)
    return np.repeat(sides, np.diff(starts, append=width * height)).reshape(height, width)
