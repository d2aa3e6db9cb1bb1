"""Lines on what a place's reviewers say. Each is empty if there is nothing to say, and may read
the catalogue file."""

from collections.abc import Sequence

from bot.core.context import Context
from bot.views.wording import clip
from engine.core.display import listed
from engine.reading.needs import breaks
from engine.reviews.mention import Mention
from engine.reviews.themes import Hearsay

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


def on_theme(name: str, said: Hearsay) -> str:
    """How many of a place's reviews speak of something, and which way they lean."""
    if not said.count:
        return ""
    if said.leaning:
        return f"Reviews of {name} tend to {said.leaning} ({share(said)} speak of it)"
    if said.divided:
        return f"Reviews of {name} are divided on {subject(said)} ({share(said)} speak of it)"
    if said.texts == 1:  # Which may be the source's description, and no review.
        return f"The one text that I have on {name} speaks of {subject(said)}"
    speak = "speaks" if said.count == 1 else "speak"
    return f"At {name}, {share(said)} reviews {speak} of {subject(said)}"


def subject(said: Hearsay) -> str:
    return said.theme.name if said.theme.listed else f"“{clip(said.theme.name, 40)}”"


def share(said: Hearsay) -> str:
    least = "at least " * (said.theme.listed and 1 < said.count < said.texts)
    return f"{least}{said.count:,} of {said.texts:,}"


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
