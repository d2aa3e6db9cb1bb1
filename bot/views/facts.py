"""One line that answers a question about a place."""

from dataclasses import replace

from bot.core.context import Context
from bot.core.replies import Reply
from bot.views import reviews, wording
from engine.core.geo import Area, distance_km, format_distance
from engine.core.places import DIETS, FEATURES, MINUTES_PER_DAY, Place
from engine.reading.needs import breaks
from engine.reading.searches import read_category, read_search
from engine.reading.times import read_time
from engine.reading.tokens import tokenise
from engine.reviews.themes import sentences_on
from engine.search import hours
from engine.search.filters.exclusions import advice, label_of
from engine.search.query import Clause, Inside, Listed, Near, Query
from engine.sources.registry import SOURCES, TABLE, TAKEOUT

_UNNAMED = (TABLE.name, TAKEOUT.name)
_PRICES = {1: "cheap", 2: "moderate", 3: "pricey", 4: "very expensive"}
_HAS = {
    "good for kids": ("is good for kids", "is not good for kids"),
    "good for groups": ("is good for groups", "is not good for groups"),
    "delivery": ("does delivery", "does not do delivery"),
    "takeout": ("does takeout", "does not do takeout"),
    "reservations": ("takes reservations", "does not take reservations"),
    "drive-through": ("has a drive-through", "has no drive-through"),
    "dogs allowed": ("allows dogs", "does not allow dogs"),
    "alcohol": ("serves alcohol", "does not serve alcohol"),
    "tv": ("has a TV", "has no TV"),
    **{
        name: (f"is {name}", f"is not {name}")
        for name in ("quiet", "romantic", "upscale", "casual")
    },
    **{diet: (f"has {diet} food", f"has no {diet} food") for diet in DIETS},
}


def opening(context: Context, row: int, time: str) -> str:
    """`time` is words such as "sunday" or "tomorrow at 9"; without any, it is now."""
    place = context.view.place(row)
    timing = read_time(tokenise(time), 0, context.local_now, expected=True) if time else None
    if context.view.is_closed(row):
        return f"{place.name} has closed for good"
    if not place.hours:
        return _unknown(f"the hours of {place.name}")
    if timing and timing.when is None:
        return f"When is “{wording.clip(time, 40)}”? These are the usual hours of {place.name}"
    if not (timing and (when := timing.when)) or when.start is None:
        today = hours.hours_on(place, hours.weekday_of(place, hours.When(""), context.now))
        return f"{place.name} is {hours.status(place, context.now)} (today: {today})"
    day = hours.weekday_of(place, when, context.now)
    days = (day, day + 1) if timing.weekend and hours.DAYS[day] != "Sunday" else (day,)
    times = " · ".join(f"{hours.DAYS[one]} {hours.hours_on(place, one)}" for one in days)
    if when.minutes > MINUTES_PER_DAY // 2:
        return f"{place.name}: {times}"
    if hours.is_open(place, context.now, when):
        return f"Yes, {place.name} is {when.label} ({times})"
    return f"No, {place.name} is not {when.label} ({times})"


def is_open_then(context: Context, row: int, time: str) -> bool:
    """Whether `time` names a day or an hour at which a place is known to be open."""
    timing = read_time(tokenise(time), 0, context.local_now, expected=True) if time else None
    when = timing.when if timing else None
    return bool(when and hours.is_open(context.view.place(row), context.now, when))


def address(context: Context, row: int) -> str:
    place = context.view.place(row)
    if not wording.where(place):
        return _unknown(f"an address for {place.name}")
    line = f"{place.name} is {'at' if place.address else 'in'} {wording.where(place)}"
    line = f"{line} {place.postal_code}".strip()
    if (centre := _last_centre(context)) and (km := km_from(centre, place)) is not None:
        line += f", {format_distance(km, context.units)} from {centre.label}"
    elif (km := km_from_home(context, place)) is not None:
        line += f", {format_distance(km, context.units)} from your home"
    return line


def _last_centre(context: Context) -> Area | None:
    """What the member's last search was near. A channel knows no private search."""
    recent = context.services.recents.of(context.request)
    if recent.wishes is None or (recent.private and not context.request.private):
        return None
    query = read_search(context.scope, recent.wishes)
    areas = [near.area for clause, near in query.each(Near) if not clause.negated]
    areas += [i.regions[0].area for c, i in query.each(Inside) if i.near and not c.negated]
    return next(iter(areas), None)


def home(context: Context) -> Area | None:
    """The member's home, if it has a position. None in a channel, which must not learn it."""
    area = context.preferences.home if context.request.private else None
    return area if area and area.latitude is not None else None


def km_from_home(context: Context, place: Place) -> float | None:
    return km_from(home(context), place)


def km_from(area: Area | None, place: Place) -> float | None:
    if area is None or area.latitude is None or place.latitude is None or place.longitude is None:
        return None
    return float(distance_km(place.latitude, place.longitude, area.latitude, area.longitude or 0.0))


def price(place: Place) -> str:
    if not place.price:
        return _unknown(f"prices for {place.name}")
    return f"{place.name} is {price_level(place.price)}"


def price_level(level: int) -> str:
    return f"{'$' * level}: {_PRICES[level]}"


def phone(place: Place) -> str:
    return (
        f"{place.name}: {place.phone}"
        if place.phone
        else _unknown(f"a phone number for {place.name}")
    )


def website(place: Place) -> str:
    if place.website:
        return f"{place.name}: {wording.website(place)}"
    return _unknown(f"a website or menu for {place.name}")


def offering(context: Context, row: int, thing: str) -> str:
    """`thing` is one of FEATURES, or other words such as a dish or "long wait"."""
    place = context.view.place(row)
    name = place.name
    if thing not in FEATURES:
        return _mentioned(context, row, thing)
    has, lacks = _HAS.get(thing, (f"has {thing}", f"has no {thing}"))
    support = context.finder.feature(row, thing, context.asker)
    if support.verdict in ("yes", "no"):
        word, fact = ("Yes, ", has) if support.verdict == "yes" else ("No, ", lacks)
        word *= thing != "quiet"  # They may have asked if it is loud.
        return f"{word}{name} {fact}, going by {listing(context, row)}"
    said = context.recommender.loaded.reviews.said_of(row, thing)
    if support.verdict == "likely" and not said.is_two_sided:
        return f"Not known for sure, but it is likely that {name} {has}: {support.evidence}"
    if said.count and thing not in DIETS:
        return f"Not known for sure. {reviews.on_theme(name, said)}"
    return f"Not known: my data does not say whether {name} {has}{_ask_them(place)}"


def quotes(context: Context, row: int, thing: str) -> list[str]:
    """Up to two of reviewers' own sentences on `thing`. None breaks an allergy or a diet."""
    index, avoiding = context.recommender.loaded.reviews, context.avoiding
    allowed = [line for line in index.sentences(row) if not breaks(line, avoiding)]
    found = sentences_on(index.said_of(row, thing), allowed) if allowed else []
    return [f"“{wording.clip(line, 200)}”" for line in found]


def listing(context: Context, row: int) -> str:
    """Where a place's details come from. Merged or edited ones may not be its own source's."""
    place, catalogue = context.view.place(row), context.recommender.catalogue
    sole = context.catalogue_info.sources == (place.source,) and place.source not in _UNNAMED
    as_imported = row < len(catalogue) and catalogue.places[row] == place
    return f"its {SOURCES[place.source].label} listing" if sole and as_imported else "its listing"


def safety(context: Context, row: int) -> list[str]:
    """No data can say that a place is safe, so this says only what speaks against it."""
    place, needs = context.view.place(row), context.all_needs
    lines = [f"I cannot tell whether {place.name} is safe: ask the restaurant first"]
    for need in (need for need in needs if need.negated):
        asked = Query(clauses=(Clause(Listed(place.id)), need))
        if not len(context.finder.find(asked, context.asker, loosen=False).rows):
            lines.append(f"At its kind of place, {label_of(need)} can be hard to avoid.")
    return lines


def with_advice(context: Context, reply: Reply) -> Reply:
    """The reply, saying to ask the restaurant under any allergy or diet, and what was lifted.

    What its predictions rest on is said once in a conversation.
    """
    before, now = context.held_at_first, context.services.recents.held(context.request)
    kept = {label_of(need) for need in (*now.needs, *before.passing)} | {""}
    shown = before.needs if context.request.private else before.seen
    notes = [*reply.notes]
    if gone := [need for need in shown if label_of(need) not in kept]:
        listed = ", ".join("no " * need.negated + label_of(need) for need in gone)
        notes.insert(0, f"No longer keeping to: {listed}.")
    if reply.places and not (reply.search or reply.recorded):  # A search says so itself.
        notes.append(advice(context.needs if reply.places[0].number else context.all_needs))
    if any(place.guessed and place.number for place in reply.places):
        notes.append(wording.GUESSES)
    once = {wording.basis(context), wording.GUESSES}
    stale = once - context.services.recents.untold(context.request, once.intersection(notes))
    return replace(reply, notes=tuple(n for n in dict.fromkeys(notes) if n and n not in stale))


def _mentioned(context: Context, row: int, thing: str) -> str:
    place = context.view.place(row)
    if thing in ("chain", "franchise"):
        return (
            f"Yes, {place.name} is a chain" if place.chain else f"No, {place.name} is not a chain"
        )
    said = context.recommender.loaded.reviews.said_of(row, thing)
    category = None if said.theme.listed else read_category(context.finder.index, thing)
    if line := reviews.on_theme(place.name, said):
        sure = said.theme.listed or (said.count > 2 and (category or said.sides))
        return line if sure else f"Not known for sure. {line}"
    if category in place.categories:
        return f"Very likely: {place.name} is listed under {category}"
    of = reviews.subject(said)
    return f"Not known: my data says nothing of {of} at {place.name}{_ask_them(place)}"


def _ask_them(place: Place) -> str:
    return f". You can ask them on {place.phone}" if place.phone else ""


def _unknown(what: str) -> str:
    return f"Not known: my data does not have {what}"
