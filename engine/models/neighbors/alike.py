"""What reviewers who rate like a member gave a place, by the neighbour method, for `!why`."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from engine.core.catalogue import Catalogue
from engine.core.dataset import History, Ratings, whole_stars
from engine.models.neighbors.similarity import agreement

MIN_SIMILARITY = 0.5
"""Sharing a taste means giving the same stars at least half of the time."""
MIN_REVIEWERS = 3


@dataclass(frozen=True, slots=True)
class SimilarReviewers:
    """How many reviewers share a member's taste in one category, and what they gave a place."""

    category: str
    reviewers: int
    stars: float


def similar_reviewers(
    history: History, place: int, catalogue: Catalogue, raters: Ratings, their_ratings: Ratings
) -> SimilarReviewers | None:
    """The raters who agree with this member, in the cuisine of the place that has the most.

    `raters` are the ratings of `place`, and `their_ratings` all ratings by those reviewers.
    Agreement about `place` itself is left out, or it would only echo the member's own rating.
    """
    elsewhere = (history.places < len(catalogue)) & (history.places != place)
    if place >= len(catalogue) or not elsewhere.any() or not len(raters):
        return None
    order = np.argsort(history.places[elsewhere])
    places, stars = history.places[elsewhere][order], whole_stars(history.stars[elsewhere][order])
    latest = raters.latest()
    shared = their_ratings.take(np.isin(their_ratings.place, places)).latest()
    cells = (
        np.searchsorted(places, shared.place),
        np.searchsorted(latest.reviewer, shared.reviewer),
    )
    by_place = sparse.csr_array(
        (whole_stars(shared.stars), cells), shape=(len(places), len(latest))
    )

    # The member appears once for each cuisine, with only their ratings in it.
    cuisines = catalogue.places[place].cuisines
    if not cuisines:
        return None
    inside = catalogue.membership[places][:, [catalogue.category_of[name] for name in cuisines]]
    member = sparse.csr_array(inside.toarray().T * stars)
    similarity = agreement(member, by_place, np.full(len(cuisines), -1))[0].toarray()
    similarity[(similarity < MIN_SIMILARITY) | (latest.reviewer == history.reviewer)] = 0

    counts = np.count_nonzero(similarity, axis=1)
    best = int(counts.argmax())
    if counts[best] < MIN_REVIEWERS:
        return None
    given = np.average(latest.stars, weights=similarity[best])
    return SimilarReviewers(cuisines[best], int(counts[best]), float(given))
