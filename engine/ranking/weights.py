"""Every fixed weight that orders a list. The learned ones are in the model's `blend` table.

Unless it says otherwise, a weight is in the units of `Scorer.rank_score`, where 1 is a factor of e
in the odds that someone goes to a place and likes it.
"""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Signal:
    """One term of the rank score. Its name is a column of the `blend` table."""

    name: str
    default: float
    """Its weight where there are too few ratings to learn one."""
    least: float = 0.0
    """The lowest weight that training may give it."""
    extra: float = 0.0
    """Added after training, which learns where people go and not how much they enjoy it."""


SIGNALS = (
    Signal("safe", 0.5),
    Signal("first_visit", 0.5, least=0.5),
    Signal("fame", 0.7),  # Popularity.
    Signal("era", 2.0),
    Signal("scene", 1.0),  # The similarity of embeddings.
    Signal("region", 2.0, least=2.0),
    Signal("zone", 1.0),
    Signal("cuisine", 0.8, least=0.3, extra=-0.25),  # People are harder on the food they know.
    Signal("stated", 3.0, least=3.0),
    Signal("neighbours", 0.2, extra=0.6),  # The EASE score.
    Signal("neighbours_for_size", 1.5),
)

# What a meal is worth. The signals say where someone would go; this says whether to send them.
LOVED_STARS = 4.25
SHORTFALL_WEIGHT = 12.0
"""Per star by which a prediction falls short of LOVED_STARS."""
EXCESS_WEIGHT = 1.5
"""Per star above it."""
LIKED_WEIGHT = 0.5
"""What a withheld 4 counts for in learning the blend, where a 5 counts for 1."""

# The list that a search finds.
RELEVANCE_WEIGHT = 7.0
"""Per star of prediction or of relevance, where the words of a search decide the order."""
GUESS_SHARE = 0.02
"""How much of the guess for a place with no average counts there: enough to break a tie."""
NEARNESS_WEIGHT = 1.2
"""Per doubling of distance."""
ASKED_NEARNESS_WEIGHT = 4.5
"""The same where nearness was asked for: a doubling then costs about a third of a star."""
STROLL_KM = 0.6
"""Below this, one walk is much like another."""
UNKNOWN_DISTANCE_KM = 5.0
THRIFT_PER_PRICE_STEP = 1.5
"""What one more $ costs a place in the order, for each level of thrift."""
USUAL_PRICE = 2
REVIEW_COUNT_WEIGHT = 1e-4
"""In stars, per log of the review count. It breaks ties between equal published averages."""
PROMINENCE_WEIGHT = 1e-4
"""It breaks ties between places that have no average."""

# Steps so large that each sorts before everything smaller.
RATED_STEP = 1e11
TIER_STEP = 1e9
LAST_STEP = 1e6
"""For a place that lacks the value that the list is sorted by."""
PRICE_STEP = 1e3
METRO_LEADER_STEP = 1e3

# A table of several people.
STARS_WEIGHT = 6.0
"""What a star of the least happy person's prediction is worth."""
CONTENT_STARS = 4.3
"""Once everyone is this happy, where they are likely to go decides."""
WANTED_STARS = 0.4
"""What being on someone's to-try list is worth, in stars."""

# The places that `!start` asks about.
QUESTION_EMPHASIS = {"safe": 1.0, "first_visit": 0.0, "fame": 1.0}
"""Multiplies the learned weights of these signals."""
QUESTION_OTHER_EMPHASIS = 0.5
PASSED_ZONE_WEIGHT = 0.05
"""Per log of the lift from each zone in which they passed on a place."""

# The places that `!like` lists.
SIMILARITY_WEIGHTS = {
    "cuisine": 3.0,
    "related": 2.0,  # The source lists it as similar.
    "same_trade": 1.0,  # Both are restaurants, or neither is.
    "shared_visitors": 0.5,
    "nearness": 0.2,
    "price_gap": -0.25,
    "crowd": 1.0,
    "popularity": 0.1,
}
