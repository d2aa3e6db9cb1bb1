"""Answers to questions about places."""

from collections.abc import Sequence
from dataclasses import replace

from bot.commands.compare import MOST_COMPARED
from bot.core.codes import reference
from bot.core.context import Context
from bot.core.replies import Listing, Reply, Section
from bot.core.spec import Step
from bot.views import facts, limits, reviews, wording
from bot.views.card import card
from bot.views.listings import address, entries_for, listings, lone_listing, open_menu, usual
from engine.core.display import listed
from engine.core.places import DIETS, Place
from engine.language.formats import labelled
from engine.language.translation import ENGLISH, language, mark, term, tr
from engine.reading.asks import CANNOT, Ask
from engine.recommender.worker import compute
from engine.search import hours
from engine.search.filters.exclusions import advice
from engine.search.query import Clause, Feature

_VERDICTS = (
    (4.0, mark("Yes, probably: I expect you to give {place} {stars} ★")),
    (3.5, mark("Probably: I expect you to give {place} {stars} ★")),
    (3.0, mark("Perhaps: I expect you to give {place} {stars} ★")),
    (0, mark("Probably not: I expect you to give {place} {stars} ★")),
)
_GUESS = mark("I can only guess: I expect you to give {place} {stars} ★")
_TASTE_ALONE = mark("On taste alone: I expect you to give {place} {stars} ★")
_OF_FOOD = ("order", "safety")
"""The answers that would be wrong if they left out a diet."""


async def answer(context: Context, topic: str, detail: str, place: str) -> Reply:
    """`topic` is the kind of question, and `detail` the time or the things asked about."""
    return await answers(context, [Ask(topic, detail)], [context.row(place)])


async def answers(context: Context, asks: Sequence[Ask], rows: Sequence[int]) -> Reply:
    """Every question, for every place."""
    if must_hide(context, asks):
        return replace(await answers(context.in_private(), asks, rows), private=True)
    topic, row = asks[0], rows[0]
    if len(rows) > 1 and topic.topic == "apart":
        return replace(await _apart(context, rows), topic=topic)
    if len(rows) > 1:
        return replace(await _for_each(context, asks, rows), topic=topic)
    found = context.view.place(row)
    lines = await compute(lines_on, context, asks, row)
    if topics := {ask.topic for ask in asks} & {"about", "would_like"}:
        reply = await card(context, row)
        title = _verdict(context, row, reply.places[0]) if "would_like" in topics else reply.title
        return replace(reply, title=title, notes=(*lines, *reply.notes), topic=topic)
    week: tuple[str, ...] = ()
    if topic.topic == "hours" and not context.view.is_closed(row):
        week = () if facts.is_open_then(context, row, topic.detail) else tuple(hours.week(found))
    return Reply(
        lines[0],
        notes=tuple(lines[1:]),
        places=(replace(await lone_listing(context, row), link=wording.map_link(found)),),
        sections=(Section(tr("Hours"), week),) if week else (),
        footer=wording.footer(context),
        controls=((context.action(tr("More about it"), "rate", reference(found)),),),
        topic=topic,
    )


def must_hide(context: Context, asks: Sequence[Ask]) -> bool:
    """Whether a right answer would show a channel an allergy or a diet that it has not seen."""
    of_food = any(ask.topic in _OF_FOOD for ask in asks)
    return context.needs != context.held.needs or (context.hides_a_need and of_food)


async def _apart(context: Context, rows: Sequence[int]) -> Reply:
    """How far each of the others is from the first."""
    shown = await entries_for(context, rows[:MOST_COMPARED])
    title, *notes = (facts.apart(context, entry.row, rows[0]) for entry in shown[1:])
    return Reply(
        title,
        notes=tuple(notes),
        places=await listings(context, shown, address),
        footer=wording.footer(context),
        controls=open_menu(context, (entry.row for entry in shown)),
    )


async def _for_each(context: Context, asks: Sequence[Ask], rows: Sequence[int]) -> Reply:
    shown = await entries_for(context, rows[:MOST_COMPARED])
    said = await compute(lambda: {e.row: lines_on(context, asks, e.row) for e in shown})
    refusal = limits.REFUSALS.get(asks[0].topic)
    return Reply(
        tr(refusal) if refusal else listed([wording.clip(entry.place.name, 40) for entry in shown]),
        notes=(tr("These are the first {limit}.", limit=MOST_COMPARED),)
        * (len(rows) > MOST_COMPARED),
        places=await listings(context, shown, lambda e: said[e.row] or usual(context, e)),
        footer=wording.footer(context),
        controls=open_menu(context, (entry.row for entry in shown)),
    )


def lines_on(context: Context, asks: Sequence[Ask], row: int) -> list[str]:
    """The answers about one place, apart from those that its card gives."""
    lines = [line for topic, detail in asks for line in _lines(context, topic, detail, row)]
    if lines and context.view.is_closed(row) and all(ask.topic != "hours" for ask in asks):
        lines.append(tr("{place} has closed for good.", place=context.view.place(row).name))
    return list(dict.fromkeys(lines))


def _lines(context: Context, topic: str, detail: str, row: int) -> list[str]:
    place = context.view.place(row)
    if topic in CANNOT:
        return [limits.cannot(topic, place)]
    match topic:
        case "about" | "would_like" | "name":
            return []
        case "cuisine":
            return [_cuisine(place)]
        case "area":
            return [_area(place)]
        case "hours":
            return [facts.opening(context, row, detail)]
        case "address":
            return [facts.address(context, row)]
        case "distance" | "apart":
            return [facts.distance(context, row, detail)]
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
            lines += (quote for thing in things for quote in facts.quotes(context, row, thing))
            diets = [Clause(Feature(thing)) for thing in things if thing in DIETS]
            return [*lines, *[advice(diets)] * bool(diets and not context.all_needs)]
    if detail == "complaints" and context.recommender.reader.has_text:
        complaint = reviews.complaint(context, row)
        return [
            _about(place, complaint)
            if complaint
            else tr("No one complaint comes up often in reviews of {place}", place=place.name)
        ]
    parts = [reviews.known_for] if topic == "order" else [reviews.praise, reviews.complaint]
    said = [line for part in parts if (line := part(context, row))]
    if said:
        said[0] = _about(place, said[0])
    else:
        said = [tr(_why_unknown(context, topic), place=place.name)]
    return [*said, *filter(None, [reviews.quote(context, row)])]


def _about(place: Place, line: str) -> str:
    """Only English lowers the first letter: in another language it may be a noun's capital."""
    return labelled(place.name, line[0].lower() + line[1:] if language() == ENGLISH else line)


def _why_unknown(context: Context, topic: str) -> str:
    if not context.recommender.reader.has_text:
        order = mark("I cannot tell what to order at {place}: my data has no review text")
        other = mark("I cannot tell what people say of {place}: my data has no review text")
    elif context.avoiding:
        order = mark(
            "I cannot tell what to order at {place}: too few of its reviews agree on what "
            "you can eat"
        )
        other = mark(
            "I cannot tell what people say of {place}: too few of its reviews agree on what "
            "you can eat"
        )
    else:
        order = mark("I cannot tell what to order at {place}: too few of its reviews agree")
        other = mark("I cannot tell what people say of {place}: too few of its reviews agree")
    return order if topic == "order" else other


def _cuisine(place: Place) -> str:
    if not place.cuisines:
        return tr("Not known: my data does not say what {place} serves", place=place.name)
    return tr(
        "{place} is listed under {cuisines}",
        place=place.name,
        cuisines=listed([term(name) for name in place.cuisines[:4]]),
    )


def _area(place: Place) -> str:
    if area := ", ".join(filter(None, [*place.neighbourhoods[:1], place.city])):
        return tr("{place} is in {area}", place=place.name, area=area)
    return tr("Not known: my data does not say which area {place} is in", place=place.name)


def _verdict(context: Context, row: int, listing: Listing) -> str:
    if context.view.is_closed(row):
        return tr("{place} has closed for good", place=listing.name)
    if context.candid and (rating := context.profile.ratings.get(row)):
        return tr("You gave {place} {stars}", place=listing.name, stars=wording.stars(rating.stars))
    verdict = next(words for least, words in _VERDICTS if round(listing.predicted, 1) >= least)
    verdict = _GUESS if wording.is_guess(context, row) else verdict
    verdict = _TASTE_ALONE if any(need.allergy for need in context.needs) else verdict
    return tr(verdict, place=listing.name, stars=wording.tenths(listing.predicted))


STEPS = (Step("answer", answer),)
