"""Something that a place's reviewers say, and how often."""

from collections.abc import Sequence
from dataclasses import dataclass

_AS_A_SHARE_FROM = 10
"""Fewer mentions than this are given as a count."""


@dataclass(frozen=True, slots=True)
class Mention:
    words: str
    count: int
    """The reviews and tips that say it."""
    texts: int
    """All the place's reviews and tips that were indexed."""


def describe(mentions: Sequence[Mention]) -> str:
    """The first two, as in: “cosy” in 1 review in 5 · “date” in 3 reviews."""
    return " · ".join(f"“{each.words[:40]}” {_how_often(each)}" for each in mentions[:2])


def _how_often(mention: Mention) -> str:
    if mention.texts == 1:  # Which may be the source's description, and no review.
        return "is mentioned"
    one_in = round(mention.texts / mention.count)
    if mention.count >= _AS_A_SHARE_FROM and 3 <= one_in <= 10:
        return f"in 1 review in {one_in}"
    return f"in {mention.count:,} review{'s' * (mention.count != 1)}"
