"""Answers to questions about one place, and comparisons of two."""

from dataclasses import replace

from bot.core.codes import reference
from bot.core.context import Context
from bot.core.replies import Listing, Reply, Section
from bot.core.spec import Step
from bot.views import facts, reviews, wording
from bot.views.card import card
from bot.views.listings import entries_for, kind_and_place, listings, lone_listing, open_menu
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
    context.services.recents.note_topic(context.request, (topic, detail))
    if topic in ("about", "would_like"):
        reply = await card(context, row)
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


async def compare(context: Context, by: str, first: str, second: str) -> Reply:
    """`by` is "price", "distance" or "taste". The one that suits the member comes first."""
    if context.needs != context.held.needs:
        return replace(await compare(context.in_private(), by, first, second), private=True)
    pair = await entries_for(context, [context.row(first), context.row(second)])

    def stars(at: int) -> float:
        return (context.candid and pair[at].rated) or pair[at].predicted

    better, other = sorted((0, 1), key=lambda at: (pair[at].closed, -stars(at)))
    name, figures = pair[better].place.name, f"{stars(better):.1f} ★ against {stars(other):.1f}"
    if pair[other].closed:
        gone = "Both have" if pair[better].closed else f"Pick {name}: {pair[other].place.name} has"
        title = f"{gone} closed for good"
    elif round(stars(better), 1) == round(stars(other), 1):
        title = f"{name} suits you better by a hair: both are about {stars(better):.1f} ★"
    else:
        title = f"{name} suits you better: {figures}"
    lines = [facts.contrast(context, by, pair[better].row, pair[other].row), title]
    title, *notes = filter(None, lines)

    shown = [pair[better], pair[other]]
    known = await compute(
        lambda: {entry.row: reviews.known_for(context, entry.row) for entry in shown}
    )
    places = await listings(
        context,
        shown,
        lambda entry: [
            kind_and_place(entry),
            "" if entry.closed else wording.sentence(hours.status(entry.place, context.now)),
            known[entry.row],
        ],
    )
    return Reply(
        title,
        notes=(*notes, wording.basis(context)),
        places=places,
        footer=wording.footer(context),
        controls=open_menu(context, (entry.row for entry in shown)),
    )


STEPS = (Step("answer", answer), Step("compare", compare))
