"""Answers to questions about one place."""

from dataclasses import replace

from bot.core.codes import reference
from bot.core.context import Context
from bot.core.replies import Listing, Reply, Section
from bot.core.spec import Step
from bot.views import facts, reviews, wording
from bot.views.card import card
from bot.views.listings import lone_listing
from engine.core.places import DIETS
from engine.recommender.worker import compute
from engine.search import hours
from engine.search.filters.exclusions import advice
from engine.search.query import Clause, Feature

_VERDICTS = ((4.0, "Yes, probably"), (3.5, "Probably"), (3.0, "Perhaps"), (0, "Probably not"))
_OF_FOOD = ("order", "safety")
"""The answers that would be wrong if they left out a diet."""


async def answer(context: Context, topic: str, detail: str, place: str) -> Reply:
    """`topic` is the kind of question, and `detail` the time or the things asked about."""
    if context.needs != context.held.needs or (context.hides_a_need and topic in _OF_FOOD):
        return replace(await answer(context.in_private(), topic, detail, place), private=True)
    row = context.row(place)
    if topic in ("about", "would_like"):
        reply = replace(await card(context, row), topic=(topic, detail))
        return (
            reply
            if topic == "about"
            else replace(reply, title=_verdict(context, row, reply.places[0]))
        )
    found = context.view.place(row)
    title, *notes = await compute(_lines, context, topic, detail, row)
    if context.view.is_closed(row) and topic != "hours":
        notes.append(f"{found.name} has closed for good.")
    week = tuple(hours.week(found)) if topic == "hours" and not context.view.is_closed(row) else ()
    return Reply(
        title,
        notes=tuple(notes),
        places=(replace(await lone_listing(context, row), link=wording.map_link(found)),),
        sections=(Section("Hours", week),) if week else (),
        footer=wording.footer(context),
        topic=(topic, detail),
        controls=((context.action("More about it", "rate", reference(found)),),),
    )


def _lines(context: Context, topic: str, detail: str, row: int) -> list[str]:
    place = context.view.place(row)
    match topic:
        case "hours":
            return [facts.opening(context, row, detail)]
        case "address":
            return [facts.address(context, row)]
        case "price":
            return [facts.price(place)]
        case "phone":
            return [facts.phone(place)]
        case "website":
            return [facts.website(place), *filter(None, [reviews.known_for(context, row)])]
        case "feature" | "safety":
            things = detail.split(",") if detail else []
            lines = [facts.offering(context, row, thing) for thing in things]
            if topic == "safety":
                return [*facts.safety(context, row), *lines]
            diets = [Clause(Feature(thing)) for thing in things if thing in DIETS]
            return [*lines, *[advice(diets)] * bool(diets and not context.all_needs)]
    parts = [reviews.known_for] if topic == "order" else [reviews.praise, reviews.complaint]
    said = [line for part in parts if (line := part(context, row))]
    if said:
        said[0] = f"{place.name}: {said[0][0].lower()}{said[0][1:]}"
    else:
        what = (
            f"what to order at {place.name}"
            if topic == "order"
            else f"what people say of {place.name}"
        )
        few = (
            "too few of its reviews agree" + " on what you can eat" * bool(context.avoiding)
            if context.recommender.reader.has_text
            else "my data has no review text"
        )
        said = [f"I cannot tell {what}: {few}"]
    return [*said, *filter(None, [reviews.quote(context, row)])]


def _verdict(context: Context, row: int, listing: Listing) -> str:
    if context.view.is_closed(row):
        return f"{listing.name} has closed for good"
    if context.candid and (rating := context.profile.ratings.get(row)):
        return f"You gave {listing.name} {wording.stars(rating.stars)}"
    verdict = next(words for least, words in _VERDICTS if round(listing.predicted, 1) >= least)
    verdict = "I can only guess" if wording.is_guess(context, row) else verdict
    verdict = "On taste alone" if any(need.allergy for need in context.needs) else verdict
    return f"{verdict}: I expect you to give {listing.name} {listing.predicted:.1f} ★"


STEPS = (Step("answer", answer),)
