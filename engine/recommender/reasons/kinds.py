"""The kinds of thing that can truthfully be said for or against a place."""

from dataclasses import dataclass
from typing import Literal

from engine.core.places import Place

PERSONAL = 2.0
"""The merit from which a reason is worth its room beside the dishes that a place is known for."""


@dataclass(frozen=True, slots=True)
class Reason:
    kind: Literal[
        "rating",  # They gave `place`, which is of its kind, `stars`.
        "stated",  # They named its cuisine as one that they like or dislike.
        "server",  # The server's sharing members rated it.
        "fans",  # `count` reviewers who like `place`, or else their favourites, gave it `stars`.
        "best",  # It has the highest average of `count` places of the cuisine in `words`.
        "joint best",  # It shares that with one or two others.
        "busiest",  # It has the most reviews of those.
        "lately",  # Its last `count` ratings average `stars`, which is `effect` above the rest.
        "loved",  # A `share` of its `count` ratings are five stars.
        "liked",  # The same, for four stars or more.
        "panned",  # The same, for two stars or fewer.
        "divisive",  # As "panned", though as many love it.
        "features",  # What `words` say of it is known of no other place on the page.
        "average",  # It has a published average.
    ]
    merit: float
    effect: float = 0.0
    """The stars that it adds to the prediction."""
    place: Place | None = None
    stars: float = 0.0
    count: int = 0
    share: float = 0.0
    words: tuple[str, ...] = ()
