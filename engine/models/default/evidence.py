"""What members' ratings say of places: for a server's crowd at once, and for training."""

import numpy as np

from engine.core.arrays import Floats
from engine.core.server_crowd import Evidence, shared_level
from engine.models.default.features import PlaceFeatures
from engine.models.people import People

MEMBER_WEIGHT = 40
"""A member's ratings together count for at most this many."""
MEMBER_REVIEWS = 4
"""One member's rating counts for at most this many of a place's reviews."""
ADDED_VARIANCE = 0.2
"""Of an added place's quality."""
GENEROSITY_DAMPING = 5
GENEROSITY_VARIANCE = 0.13
LEVEL_RATINGS = 5
"""With fewer ratings than this, a member says nothing of how the server rates in general."""


def quality_precision(variance: Floats, reviews: Floats) -> Floats:
    """(places + 1,): how firmly each place's quality is known. The last is for added places."""
    return np.append(np.maximum(1 / variance, reviews / MEMBER_REVIEWS), 1 / ADDED_VARIANCE)


def member_evidence(
    people: People, features: PlaceFeatures, known: Floats, noise: float
) -> Evidence:
    """Their ratings less the crowd's prediction, the level that they share and their generosity."""
    surprise = people.stars - features.baseline(people.place)
    guessed = features.guessed.take(people.place, mode="clip").astype(np.float64)
    counts = np.maximum(people.total(guessed), 1)
    levels = people.total(surprise * guessed) / counts
    level_weights = (counts >= LEVEL_RATINGS) / (GENEROSITY_VARIANCE + noise / counts)
    surprise -= shared_level(levels, level_weights) * guessed
    surprise -= generosity(people, surprise)
    weight = rating_weights(people) / noise
    known = known.take(people.place, mode="clip")
    return Evidence(people.person, people.place, surprise, weight, known, levels, level_weights)


def generosity(people: People, surprise: Floats) -> Floats:
    """For each rating, the damped mean surprise of the member who gave it."""
    return np.asarray(people.total(surprise) / (people.counts + GENEROSITY_DAMPING))[people.person]


def rating_weights(people: People) -> Floats:
    """How much each rating counts for, up to 1."""
    return np.minimum(1.0, MEMBER_WEIGHT / people.counts[people.person])
