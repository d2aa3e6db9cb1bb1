"""Which places to ask a new member about.

A question is wasted on a place that they have not been to, so the order of `!find` is the starting
point, with far less weight on whether they would like it. It follows their answers only half as
closely, since another place of the same kind would tell little, and it leaves the parts of town
where they have passed.
"""

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.matrices import entries, sum_by
from engine.models.default.sheet import Sheet
from engine.ranking.atlas import Atlas
from engine.ranking.signals import SIGNALS, Habits, best_of, combine

EMPHASIS = {"safe": 0.25, "crowd": 0.25, "first_visit": 0.0, "fame": 1.0, "open": 0.0}
PERSONAL_EMPHASIS = 0.5
"""For every other signal."""
PASS_WEIGHT = 0.05
RECENT_PASSES = 28
SHORTLIST = 20
"""Places considered for each one asked, since branches of one chain drop out."""


def choose_questions(
    atlas: Atlas,
    sheet: Sheet,
    habits: Habits,
    weights: Floats,
    rows: Ints,
    passed: Ints,
    count: int,
) -> Ints:
    """Up to `count` of `rows`, no two of one chain. `weights` is the person's, (signals, 1)."""
    emphasis = np.array([[EMPHASIS.get(signal.name, PERSONAL_EMPHASIS)] for signal in SIGNALS])
    scores = combine(habits.signals(sheet, rows, sheet.crowd[rows, None]), weights * emphasis)[:, 0]
    _, zone, lift = entries(atlas.zone_links, habits.zones(passed[-RECENT_PASSES:]))
    scores -= PASS_WEIGHT * sum_by(zone, np.log(lift), len(atlas.region))[habits.zones(rows)]

    shortlist = best_of(rows, scores, SHORTLIST * count)
    chain = sheet.chain[shortlist]
    _, first = np.unique(np.where(chain < 0, -1 - shortlist, chain), return_index=True)
    return shortlist[np.sort(first)[:count]]
