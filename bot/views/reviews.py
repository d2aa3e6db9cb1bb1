"""Lines on what a place's reviewers say. Each is empty if there is nothing to say, and may read
the catalogue file."""

from collections.abc import Sequence

from bot.core.context import Context
from bot.views.wording import clip
from engine.reviews.mention import Mention

DISHES, REMARKS = 4, 3


def known_for(context: Context, row: int) -> str:
    """A line like: Known for turtle soup (41 of 200 reviews) and gumbo (20)."""
    return _counted("Known for", context.recommender.loaded.reviews.known_for(row)[:DISHES])


def praise(context: Context, row: int) -> str:
    return _counted("Praised for", context.recommender.loaded.reviews.praise(row)[:REMARKS])


def complaint(context: Context, row: int) -> str:
    return _counted(
        "Complaints about", context.recommender.loaded.reviews.complaints(row)[:REMARKS]
    )


def quote(context: Context, row: int) -> str:
    """A reviewer's own words, in quotation marks."""
    line = context.recommender.loaded.reviews.quote(row)
    return f"“{clip(line, 200)}”" if line else ""


def listed(words: Sequence[str]) -> str:
    """Words as in "a, b and c", or with commas alone if one of them has its own "and"."""
    if len(words) < 2 or any(" and " in each or " & " in each for each in words):
        return ", ".join(words)
    return f"{', '.join(words[:-1])} and {words[-1]}"


def _counted(opening: str, mentions: Sequence[Mention]) -> str:
    if not mentions:
        return ""
    first, *rest = sorted(mentions, key=lambda each: -each.count)
    parts = [f"{first.words} ({first.count:,} of {first.texts:,} reviews)"]
    return f"{opening} {listed(parts + [f'{each.words} ({each.count:,})' for each in rest])}"
