"""Which places to ask a new member about.

A question is wasted on a place that they have not been to, so the order of `!find` is the starting
point, with far less weight on whether they would like it. It follows their answers only half as
closely, since another place of the same kind would tell little, and it leaves the parts of town
where they have passed.
"""

from itertools import islice

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.matrices import entries, sum_by
from engine.ranking.signals import VisitProfile, combine
from engine.ranking.top import one_per_chain, spanning_kinds
from engine.ranking.weights import (
    PASSED_ZONE_WEIGHT,
    QUESTION_EMPHASIS,
    QUESTION_OTHER_EMPHASIS,
    SIGNALS,
)

RECENT_PASSES = 28


def choose_questions(
    visits: VisitProfile, weights: Floats, rows: Ints, passed: Ints, count: int
) -> Ints:
    """Up to `count` of `rows`, no two of one chain or cuisine. `weights` is (signals, 1)."""
    stats, places, zones = visits.stats, visits.places, visits.zones
    emphasis = [[QUESTION_EMPHASIS.get(signal.name, QUESTION_OTHER_EMPHASIS)] for signal in SIGNALS]
    signals = visits.signals(rows, places.merit(rows)[:, None])
    scores = combine(signals, weights * emphasis)[:, 0]
    _, zone, lift = entries(stats.zone_links, zones.take(passed[-RECENT_PASSES:]))
    scores -= PASSED_ZONE_WEIGHT * sum_by(zone, np.log(lift), len(stats.region))[zones.take(rows)]

    def cuisines(index: int) -> list[int]:
        return list(places.cuisines.entries(rows[index : index + 1])[1])

    best_first = one_per_chain(-scores, places.chain.take(rows))
    return rows[list(islice(spanning_kinds(best_first, cuisines, 1, count), count))]
