"""The food or name that a query asks for, with a tier for how well each place matches it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce

import numpy as np

from engine.core.arrays import Bools, Ints
from engine.search.index import Scope

OUT = 100
"""The tier of a place that does not match."""
OFTEN = 3
_SHARE_OF_MOST = 0.05


@dataclass(slots=True)
class Subject:
    label: str
    tier: Ints
    named: Bools | None = None
    """The places asked for by name."""
    dish: str = ""
    mentions: Ints | None = None
    notes: list[str] = field(default_factory=list)


def tiers(*masks: Bools) -> Ints:
    """For each place, the position of the first mask that holds it, or else OUT."""
    # Arithmetic, because assigning through a mask is ten times slower.
    each = (OUT - mask.view(np.int8) * np.int8(OUT - at) for at, mask in enumerate(masks))
    tier: Ints = reduce(np.minimum, each)
    return tier


def count_mentions(scope: Scope, phrases: Sequence[str]) -> Ints:
    """For each place, how many tips and reviews have the commonest of these phrases."""
    counts = np.zeros(len(scope.asker.view), dtype=np.int32)
    for phrase in phrases:
        rows, times = scope.mentions(phrase)
        counts[rows] = np.maximum(counts[rows], times)
    return counts


def often(mentions: Ints) -> Bools:
    """Which places mention a dish often, compared with the place that mentions it most."""
    return mentions >= max(OFTEN, int(_SHARE_OF_MOST * mentions.max(initial=0)))
