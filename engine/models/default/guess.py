"""How places like this one tend to be rated, known before any of a town's own ratings.

The coefficients in guess.toml are a ridge regression on other towns' averages, standardised within
each data set. `python -m benchmarks.guess` fits them.
"""

import tomllib
from collections.abc import Sequence
from importlib import resources

import numpy as np

from engine.core.arrays import Floats
from engine.core.catalogue import Catalogue
from engine.core.places import MINUTES_PER_DAY

TRAITS = ("chain", "log_branches", "weekly_hours", "days_off")
USUAL_HOURS, HOURS_UNIT, HOURS_RANGE = 70, 30, (20, 130)
STARS_PER_DEVIATION = 0.3
"""Averages spread by about 0.75 stars, and the places that people choose by 0.4 of that."""


def guess(catalogue: Catalogue) -> Floats:
    """(places,): the stars by which each is expected to lie above the catalogue's mean."""
    fitted = tomllib.loads(resources.files(__package__).joinpath("guess.toml").read_text("utf-8"))
    scores = traits(catalogue) @ [fitted["traits"][name] for name in TRAITS]
    scores += catalogue.membership @ np.array(
        [fitted["categories"].get(name, 0.0) for name in catalogue.categories]
    )
    return np.asarray(STARS_PER_DEVIATION * (scores - scores.mean()))


def traits(catalogue: Catalogue) -> Floats:
    """(places, TRAITS). Unknown hours count as usual ones."""
    chain = catalogue.chain
    branches = np.where(chain < 0, 1, np.bincount(chain + 1)[chain + 1])
    hours, days_off = np.array([_week(place.hours) for place in catalogue.places]).T
    hours = (hours.clip(*HOURS_RANGE) - USUAL_HOURS) / HOURS_UNIT
    return np.column_stack([branches > 1, np.log(branches), hours, days_off])


def _week(hours: Sequence[tuple[int, int]]) -> tuple[float, bool]:
    """The hours for which it is open, and whether it stays shut on some day."""
    if not hours:
        return USUAL_HOURS, False
    total = sum(closes - opens for opens, closes in hours) / 60
    days = {opens // MINUTES_PER_DAY for opens, _ in hours}
    return total, len(days) < 7 and total < HOURS_RANGE[1]
