"""Lines on what a place's reviewers say. Each is empty if there is nothing to say, and may read
the catalogue file."""

from collections.abc import Sequence

from bot.core.context import Context
from bot.views.wording import clip
from engine.core.display import listed
from engine.reading.needs import breaks
from engine.reviews.mention import Mention

DISHES, REMARKS = 4, 3


def known_for(context: Context, row: int) -> str:
    """A line like: Known for turtle soup (41 of 200 reviews) and gumbo (20).

    Dishes that too few name for that are only said to be mentioned. Those that break an allergy
    or a diet are left out.
    """
    reviews = context.recommender.loaded.reviews
    avoiding = context.avoiding
    known, others = (
        [dish for dish in dishes if not breaks(dish.words, avoiding)]
        for dishes in (reviews.known_for(row), reviews.dishes(row))
    )
    known = known[:DISHES]
    others = [dish for dish in others if dish not in known][: DISHES - len(known)]
    if not known:
        return _counted(context, "Reviewers mention", others)
    line = _counted(context, "Known for", known)
    return f"{line} · Also mentioned: {_with_counts(others)}" if others else line


def praise(context: Context, row: int) -> str:
    praised = context.recommender.loaded.reviews.praise(row)
    return _counted(context, "Praised for", praised[:REMARKS])


def complaint(context: Context, row: int) -> str:
    complaints = context.recommender.loaded.reviews.complaints(row)
    return _counted(context, "Complaints about", complaints[:REMARKS])


def quote(context: Context, row: int) -> str:
    """A reviewer's own words, in quotation marks."""
    line = context.recommender.loaded.reviews.quote(row)
    return f"“{clip(line, 200)}”" if line and not breaks(line, context.avoiding) else ""


def _counted(context: Context, opening: str, mentions: Sequence[Mention]) -> str:
    # A place's only text may be its source's description, and no review.
    if not mentions or (texts := mentions[0].texts) == 1:
        return ""
    noun = "reviews" if context.recommender.info.ratings else "tips"
    return f"{opening} {_with_counts(mentions, f' of {texts:,} {noun}')}"


def _with_counts(mentions: Sequence[Mention], out_of: str = "") -> str:
    """The most mentioned first, and only its count says what it is out of."""
    first, *rest = sorted(mentions, key=lambda each: -each.count)
    others = (f"{each.words} ({each.count:,})" for each in rest)
    return listed([f"{first.words} ({first.count:,}{out_of})", *others])
