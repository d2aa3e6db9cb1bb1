"""Lines on what a place's reviewers say. Each is empty if there is nothing to say, and may read
the catalogue file."""

from collections.abc import Sequence

from bot.core.context import Context
from bot.views.wording import clip, quoted
from engine.core.display import listed
from engine.language.translation import mark, number, tr, trn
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
        return _counted(context, mark("Reviewers mention {things}"), others)
    line = _counted(context, mark("Known for {things}"), known)
    return (
        f"{line} · " + tr("Also mentioned: {things}", things=_with_counts(others))
        if others
        else line
    )


def praise(context: Context, row: int) -> str:
    praised = context.recommender.loaded.reviews.praise(row)
    return _counted(context, mark("Praised for {things}"), praised[:REMARKS])


def complaint(context: Context, row: int) -> str:
    complaints = context.recommender.loaded.reviews.complaints(row)
    return _counted(context, mark("Complaints about {things}"), complaints[:REMARKS])


def quote(context: Context, row: int) -> str:
    """A reviewer's own words, in quotation marks."""
    line = context.recommender.loaded.reviews.quote(row)
    return quoted(clip(line, 200)) if line and not breaks(line, context.avoiding) else ""


def on_theme(name: str, said: Hearsay) -> str:
    """How many of a place's reviews speak of something, and which way they lean."""
    if not said.count:
        return ""
    topic, part = said.theme.shown, share(said)
    if said.leaning:
        # Translators: {say} is a plural verb phrase, such as "praise the service".
        return tr(
            "Reviews of {name} tend to {say} ({share} speak of it)",
            name=name,
            say=said.theme.show(said.leaning),
            share=part,
        )
    if said.divided:
        return tr(
            "Reviews of {name} are divided on {topic} ({share} speak of it)",
            name=name,
            topic=topic,
            share=part,
        )
    if said.texts == 1:  # Which may be the source's description, and no review.
        return tr("The one text that I have on {name} speaks of {topic}", name=name, topic=topic)
    # Translators: {share} is "4 of 7"; {topic} is "the service", or a quoted dish.
    return trn(
        "At {name}, {share} reviews speaks of {topic}",
        "At {name}, {share} reviews speak of {topic}",
        said.count,
        name=name,
        share=part,
        topic=topic,
    )


def share(said: Hearsay) -> str:
    count, total = number(said.count), number(said.texts)
    if said.theme.listed and 1 < said.count < said.texts:
        return tr("at least {count} of {total}", count=count, total=total)
    return tr("{count} of {total}", count=count, total=total)


def _counted(context: Context, message: str, mentions: Sequence[Mention]) -> str:
    # A place's only text may be its source's description, and no review.
    if not mentions or (texts := mentions[0].texts) == 1:
        return ""
    count, total = number(max(each.count for each in mentions)), number(texts)
    of_reviews = context.recommender.info.ratings
    most = (
        tr("{count} of {total} reviews", count=count, total=total)
        if of_reviews
        else tr("{count} of {total} tips", count=count, total=total)
    )
    return tr(message, things=_with_counts(mentions, most))


def _with_counts(mentions: Sequence[Mention], most: str = "") -> str:
    """The most mentioned first. `most` stands for its count, to say what that is out of."""
    first, *rest = sorted(mentions, key=lambda each: -each.count)
    others = (f"{each.words} ({number(each.count)})" for each in rest)
    return listed([f"{first.words} ({most or number(first.count)})", *others])
