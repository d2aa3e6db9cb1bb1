"""One line that answers a question about a place."""

import calendar
from dataclasses import replace

from bot.core.context import Context
from bot.core.replies import Reply
from bot.views import reviews, wording
from engine.core.geo import Area, distance_km, format_distance
from engine.core.places import DIETS, FEATURES, MINUTES_PER_DAY, Place
from engine.language.formats import labelled, weekday
from engine.language.frequency import is_english
from engine.language.translation import mark, term, tr
from engine.reading.asks import CANNOT
from engine.reading.needs import breaks
from engine.reading.searches import Search, locate, read_category
from engine.reading.times import read_time
from engine.reading.tokens import tokenise
from engine.reading.wishes import unpack
from engine.reviews.themes import sentences_on
from engine.reviews.word_kinds import FOOD, kinds_of
from engine.search import hours
from engine.search.filters.exclusions import advice, label_of, need_as_wish, need_name
from engine.search.index import Scope
from engine.search.location.gazetteer import area_name
from engine.search.location.search_area import SearchArea
from engine.search.query import Clause, Downtown, Inside, Listed, Near, Query
from engine.sources.registry import SOURCES, TABLE, TAKEOUT

_UNNAMED = (TABLE.name, TAKEOUT.name)
_PRACTICAL = frozenset({*CANNOT, "hours", "address", "area", "distance", "apart", "price", "phone"})
_PRICES = {1: mark("cheap"), 2: mark("moderate"), 3: mark("pricey"), 4: mark("very expensive")}
_HAS = {
    "good for kids": (mark("{name} is good for kids"), mark("{name} is not good for kids")),
    "good for groups": (mark("{name} is good for groups"), mark("{name} is not good for groups")),
    "delivery": (mark("{name} does delivery"), mark("{name} does not do delivery")),
    "takeout": (mark("{name} does takeout"), mark("{name} does not do takeout")),
    "reservations": (mark("{name} takes reservations"), mark("{name} does not take reservations")),
    "drive-through": (mark("{name} has a drive-through"), mark("{name} has no drive-through")),
    "dogs allowed": (mark("{name} allows dogs"), mark("{name} does not allow dogs")),
    "alcohol": (mark("{name} serves alcohol"), mark("{name} does not serve alcohol")),
    "tv": (mark("{name} has a TV"), mark("{name} has no TV")),
    **dict.fromkeys(
        ("quiet", "romantic", "upscale", "casual"),
        # Translators: Quiet, romantic, upscale or casual.
        (mark("{name} is {feature}"), mark("{name} is not {feature}")),
    ),
    **dict.fromkeys(
        DIETS,
        # Translators: A diet, such as vegan or halal.
        (mark("{name} has {feature} food"), mark("{name} has no {feature} food")),
    ),
}
# Translators: Such as wifi, parking or live music.
_HAS_OTHER = mark("{name} has {feature}"), mark("{name} has no {feature}")


def opening(context: Context, row: int, time: str) -> str:
    """`time` is words such as "sunday" or "tomorrow at 9"; without any, it is now."""
    place = context.view.place(row)
    timing = read_time(tokenise(time), 0, context.local_now, expected=True) if time else None
    if context.view.is_closed(row):
        return tr("{name} has closed for good", name=place.name)
    if not place.hours:
        return tr("Not known: my data does not have the hours of {name}", name=place.name)
    if timing and timing.when is None:
        return tr(
            "When is “{words}”? These are the usual hours of {name}",
            words=wording.clip(time, 40),
            name=place.name,
        )
    if not (timing and (when := timing.when)) or when.start is None:
        opened, minute, change = hours.next_change(place, context.now)
        if not opened and change // MINUTES_PER_DAY > minute // MINUTES_PER_DAY:
            return labelled(place.name, hours.status(place, context.now))  # Today's hours are over.
        today = hours.hours_on(place, hours.weekday_of(place, hours.When(""), context.now))
        # Translators: {status} is such as "open now, until 10 pm" or "shut now; opens…".
        return tr(
            "{name} is {status} (today: {hours})",
            name=place.name,
            status=hours.status(place, context.now),
            hours=today,
        )
    day = hours.weekday_of(place, when, context.now)
    days = (day, day + 1) if timing.weekend and day != calendar.SUNDAY else (day,)
    times = " · ".join(f"{weekday(one)} {hours.hours_on(place, one)}" for one in days)
    if when.minutes > MINUTES_PER_DAY // 2:
        return labelled(place.name, times)
    then = hours.described(when)
    if hours.is_open(place, context.now, when):
        # Translators: {when} is such as "tomorrow at 7 pm" or "late".
        return tr("Yes, {name} is open {when} ({hours})", name=place.name, when=then, hours=times)
    return tr("No, {name} is not open {when} ({hours})", name=place.name, when=then, hours=times)


def is_open_then(context: Context, row: int, time: str) -> bool:
    """Whether `time` names a day or an hour at which a place is known to be open."""
    timing = read_time(tokenise(time), 0, context.local_now, expected=True) if time else None
    when = timing.when if timing else None
    return bool(when and hours.is_open(context.view.place(row), context.now, when))


def address(context: Context, row: int) -> str:
    place = context.view.place(row)
    if not wording.full_address(place):
        return tr("Not known: my data does not have an address for {name}", name=place.name)
    where = f"{wording.full_address(place)} {place.postal_code}".strip()
    line = (
        tr("{name} is at {address}", name=place.name, address=where)
        if place.address
        else tr("{name} is in {town}", name=place.name, town=where)
    )
    if (centre := _last_centre(context)) and (km := km_from(centre, place)) is not None:
        line += ", " + tr(
            "{distance} from {area}",
            distance=format_distance(km, context.units),
            area=area_name(centre),
        )
    elif (km := km_from_home(context, place)) is not None:
        line += ", " + tr("{distance} from your home", distance=format_distance(km, context.units))
    return line


def distance(context: Context, row: int, origin: str) -> str:
    """From the area that `origin` names; without one, from the last search's centre, or home."""
    place = context.view.place(row)
    if place.latitude is None:
        return address(context, row)
    start = locate(_without_home(context), origin) if origin else _last_centre(context)
    if start and (km := km_from(start, place)) is not None:
        return _away(context, place, km, area_name(start))
    if not origin and (km := km_from_home(context, place)) is not None:
        away = tr("{distance} from your home", distance=format_distance(km, context.units))
        return labelled(place.name, away)
    # Translators: the bot must be able to read the quoted phrase.
    return tr("From where? Name a street or a landmark, as in “how far from the station”")


def apart(context: Context, row: int, other: int) -> str:
    place, start = context.view.place(row), context.view.place(other)
    km = km_from(Area(start.name, start.metro, start.latitude, start.longitude), place)
    return address(context, row) if km is None else _away(context, place, km, start.name)


def _away(context: Context, place: Place, km: float, area: str) -> str:
    away = tr("{distance} from {area}", distance=format_distance(km, context.units), area=area)
    return labelled(place.name, away)


def _without_home(context: Context) -> Scope:
    """The scope in which no word can stand for the home's position."""
    asker = context.asker
    metro = asker.home and Area(asker.home.metro, asker.home.metro)
    return context.finder.scope(replace(asker, home=metro))


def _last_centre(context: Context) -> Area | None:
    """What the member's last search was near. A channel knows no private search."""
    recent = context.services.recents.of(context.request)
    if recent.wishes is None or (recent.private and not context.request.private):
        return None
    return centre_of(context, recent.wishes)


def centre_of(context: Context, wishes: Search) -> Area | None:
    """The named spot that a search was near. "Near me" is no such spot."""
    query = unpack(context.scope, wishes.wishes, Query())
    meanings = [clause.meaning for clause in query.clauses if not clause.negated]
    named = any(
        isinstance(m, Near | Downtown) or (isinstance(m, Inside) and m.near) for m in meanings
    )
    if not named:
        return None
    radius = SearchArea(_without_home(context), query).radius
    return radius.centre if radius and radius.radii else None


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
        return tr("Not known: my data does not have prices for {name}", name=place.name)
    # Translators: {price} is such as "$$: moderate".
    return tr("{name} is {price}", name=place.name, price=price_level(place.price))


def price_level(level: int) -> str:
    return labelled("$" * level, tr(_PRICES[level]))


def phone(place: Place) -> str:
    return (
        labelled(place.name, place.phone)
        if place.phone
        else tr("Not known: my data does not have a phone number for {name}", name=place.name)
    )


def website(place: Place) -> str:
    if place.website:
        return labelled(place.name, wording.website(place))
    return tr("Not known: my data does not have a website or menu for {name}", name=place.name)


def offering(context: Context, row: int, thing: str) -> str:
    """`thing` is one of FEATURES, or other words such as a dish or "long wait"."""
    place = context.view.place(row)
    name = place.name
    if thing not in FEATURES:
        return _mentioned(context, row, thing)
    has, lacks = (tr(each, name=name, feature=term(thing)) for each in _HAS.get(thing, _HAS_OTHER))
    support = context.finder.feature(row, thing, context.asker)
    if support.verdict in ("yes", "no"):
        fact = has if support.verdict == "yes" else lacks
        # Translators: {fact} is "X allows dogs"; {listing} is "its Yelp listing".
        fact = tr("{fact}, going by {listing}", fact=fact, listing=listing(context, row))
        if thing == "quiet":  # They may have asked if it is loud.
            return fact
        return (
            tr("Yes, {fact}", fact=fact)
            if support.verdict == "yes"
            else tr("No, {fact}", fact=fact)
        )
    said = context.recommender.loaded.reviews.said_of(row, thing)
    if support.verdict == "likely" and not said.is_two_sided:
        # Translators: {fact} is in the order of a main clause: "X allows dogs".
        return tr(
            "Not known for sure, but it is likely that {fact}: {evidence}",
            fact=has,
            evidence=support.evidence,
        )
    if said.count and thing not in DIETS:
        return tr("Not known for sure. {sentence}", sentence=reviews.on_theme(name, said))
    return _or_ask(place, tr("Not known: my data does not say whether {fact}", fact=has))


def quotes(context: Context, row: int, thing: str) -> list[str]:
    """Up to two of reviewers' own sentences on `thing`. None breaks an allergy or a diet."""
    index, avoiding = context.recommender.loaded.reviews, context.avoiding
    allowed = [line for line in index.sentences(row) if not breaks(line, avoiding)]
    found = sentences_on(index.said_of(row, thing), allowed) if allowed else []
    return [wording.quoted(wording.clip(line, 200)) for line in found]


def listing(context: Context, row: int) -> str:
    """Where a place's details come from. Merged or edited ones may not be its own source's."""
    place, catalogue = context.view.place(row), context.recommender.catalogue
    sole = context.catalogue_info.sources == (place.source,) and place.source not in _UNNAMED
    as_imported = row < len(catalogue) and catalogue.places[row] == place
    return (
        tr("its {source} listing", source=term(SOURCES[place.source].label))
        if sole and as_imported
        else tr("its listing")
    )


def safety(context: Context, row: int) -> list[str]:
    """No data can say that a place is safe, so this says only what speaks against it."""
    place, needs = context.view.place(row), context.all_needs
    lines = [tr("I cannot tell whether {name} is safe: ask the restaurant first", name=place.name)]
    for need in (need for need in needs if need.negated):
        asked = Query(clauses=(Clause(Listed(place.id)), need))
        if not len(context.finder.find(asked, context.asker, loosen=False).rows):
            lines.append(
                tr(
                    "At its kind of place, {ingredient} can be hard to avoid.",
                    ingredient=need_name(need),
                )
            )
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
        needs = ", ".join(map(need_as_wish, gone))
        notes.insert(0, tr("No longer keeping to: {needs}.", needs=needs))
    # A search says so itself.
    if reply.places and not (reply.search or reply.recorded or _is_practical(reply)):
        notes.append(advice(context.needs if reply.places[0].number else context.all_needs))
    if any(place.guessed and place.number for place in reply.places):
        notes.append(tr(wording.GUESSES))
    once = {wording.basis(context), tr(wording.GUESSES)}
    stale = once - context.services.recents.untold(context.request, once.intersection(notes))
    return replace(reply, notes=tuple(n for n in dict.fromkeys(notes) if n and n not in stale))


def _is_practical(reply: Reply) -> bool:
    """Whether a reply only answers a question that has nothing to do with the food."""
    topic, detail = reply.topic or ("", "")
    if len(reply.places) > 1 and not reply.places[0].number:  # A card, with similar places.
        return False
    if topic != "feature":
        return topic in _PRACTICAL
    things = [thing for thing in detail.split(",") if thing in DIETS or thing not in FEATURES]
    words = " ".join(things).split()
    return not any(thing in DIETS for thing in things) and all(
        is_english(word) and not kinds_of(word) & FOOD for word in words
    )


def _mentioned(context: Context, row: int, thing: str) -> str:
    place = context.view.place(row)
    if thing in ("chain", "franchise"):
        return (
            tr("Yes, {name} is a chain", name=place.name)
            if place.chain
            else tr("No, {name} is not a chain", name=place.name)
        )
    said = context.recommender.loaded.reviews.said_of(row, thing)
    category = None if said.theme.listed else read_category(context.finder.index, thing)
    if line := reviews.on_theme(place.name, said):
        sure = said.theme.listed or (said.count > 2 and (category or said.sides))
        return line if sure else tr("Not known for sure. {sentence}", sentence=line)
    if category and category in place.categories:
        return tr(
            "Very likely: {name} is listed under {category}",
            name=place.name,
            category=term(category),
        )
    topic = said.theme.shown
    return _or_ask(
        place,
        tr("Not known: my data says nothing of {topic} at {name}", topic=topic, name=place.name),
    )


def _or_ask(place: Place, sentence: str) -> str:
    return (
        tr("{sentence}. You can ask them on {phone}", sentence=sentence, phone=place.phone)
        if place.phone
        else sentence
    )
