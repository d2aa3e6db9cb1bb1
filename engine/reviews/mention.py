"""Something that a place's reviewers say, and how often."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.language.translation import tr, trn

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
    return " · ".join(map(_how_often, mentions[:2]))


def _how_often(mention: Mention) -> str:
    words = mention.words[:40]
    if mention.texts == 1:  # Which may be the source's description, and no review.
        return tr("“{words}” is mentioned", words=words)
    one_in = round(mention.texts / mention.count)
    if mention.count >= _AS_A_SHARE_FROM and 3 <= one_in <= 10:
        return tr("“{words}” in 1 review in {number}", words=words, number=one_in)
    return trn(
        "“{words}” in {count} review", "“{words}” in {count} reviews", mention.count, words=words
    )
