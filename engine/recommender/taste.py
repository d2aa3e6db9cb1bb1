"""Describing a member's taste, and comparing two."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from engine.core.members import Rating
from engine.core.places import Place
from engine.recommender.profile import Profile, rows_of

CUISINE_PRIOR = 1.0
"""A cuisine's mean is pulled towards the member's own, as if by this many ratings."""
DIFFERS_BY = 1.0
"""Stars from the average at which a rating counts as differing from the crowd."""
AGREE_WITHIN = 0.5
DIFFER_FROM = 1.5
MATCH_PRIOR = 2.0
"""How many places rated by both the agreement of their predictions counts for."""


@dataclass(frozen=True, slots=True)
class CuisineMean:
    name: str
    stars: float
    count: int


@dataclass(frozen=True, slots=True)
class TrackRecord:
    """Mean absolute errors, over the ratings that had both a prediction and an average."""

    ratings: int
    ours: float
    average: float | None
    """None if none of the places had one."""


@dataclass(frozen=True, slots=True)
class Portrait:
    mean: float
    cuisines: list[CuisineMean]
    """Favourite first."""
    differences: list[tuple[Place, float]]
    """Places and their stars, the furthest from the average first."""
    lean: float | None
    """How far above the averages they rate."""
    accuracy: TrackRecord | None


@dataclass(frozen=True, slots=True)
class Comparison:
    match: float
    """1 is the same stars everywhere, 0 is four stars apart everywhere."""
    both_rated: int
    agree: list[tuple[Place, float, float]]
    differ: list[tuple[Place, float, float]]


def portrait(profile: Profile) -> Portrait:
    """A summary of the ratings of a member who has at least one that is linked to a place."""
    rated = [(profile.view.place(row), rating.stars) for row, rating in profile.ratings.items()]
    mean = fmean(stars for _, stars in rated)
    by_cuisine = defaultdict(list)
    for place, stars in rated:
        for name in place.cuisines:
            by_cuisine[name].append(stars)
    cuisines = [CuisineMean(name, fmean(stars), len(stars)) for name, stars in by_cuisine.items()]
    cuisines.sort(key=lambda c: (mean - c.stars) * c.count / (c.count + CUISINE_PRIOR))
    gaps = [(stars - p.average, p, stars) for p, stars in rated if p.average is not None]
    gaps.sort(key=lambda gap: -abs(gap[0]))
    return Portrait(
        mean,
        cuisines,
        [(place, stars) for gap, place, stars in gaps if abs(gap) >= DIFFERS_BY],
        fmean(gap for gap, _, _ in gaps) if gaps else None,
        _accuracy(profile.holdings.ratings),
    )


def _accuracy(ratings: tuple[Rating, ...]) -> TrackRecord | None:
    judged = [(r.stars, r.predicted, r.average) for r in ratings if r.predicted is not None]
    both = [(stars, ours, average) for stars, ours, average in judged if average is not None]
    if both:
        return TrackRecord(
            len(both),
            fmean(abs(stars - ours) for stars, ours, _ in both),
            fmean(abs(stars - average) for stars, _, average in both),
        )
    if judged:
        return TrackRecord(len(judged), fmean(abs(stars - ours) for stars, ours, _ in judged), None)
    return None


def compare(one: Profile, other: Profile) -> Comparison:
    """How alike two members rate. They share a view, and each has a linked rating.

    Places that both rated decide the match. Where only one did, the other's prediction stands in,
    with little weight, so that two people with no place in common still get an answer.
    """
    pairs = [
        (one.view.place(row), rating.stars, other.ratings[row].stars)
        for row, rating in one.ratings.items()
        if row in other.ratings
    ]
    guessed = np.concatenate(
        [
            a.history.stars - b.scorer.predict(rows_of(a.ratings))
            for a, b in ((one, other), (other, one))
        ]
    )
    gap = sum(abs(a - b) for _, a, b in pairs) + MATCH_PRIOR * float(np.abs(guessed).mean())
    agree = [pair for pair in pairs if abs(pair[1] - pair[2]) <= AGREE_WITHIN]
    differ = [pair for pair in pairs if abs(pair[1] - pair[2]) >= DIFFER_FROM]
    return Comparison(
        match=1 - gap / (len(pairs) + MATCH_PRIOR) / 4,
        both_rated=len(pairs),
        agree=sorted(agree, key=lambda pair: -pair[1] - pair[2]),
        differ=sorted(differ, key=lambda pair: -abs(pair[1] - pair[2])),
    )
