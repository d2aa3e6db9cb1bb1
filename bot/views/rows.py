"""What a row says of its place: the figures, what it serves, and where it is."""

import re
from collections.abc import Collection, Sequence
from typing import Literal, TypeAlias

from bot.core.context import Context
from bot.views import wording
from engine.core.dataset import LIKED_STARS
from engine.core.geo import format_distance
from engine.core.places import Place
from engine.language.lexicon import CATEGORIES
from engine.language.translation import number, term, tr, trn
from engine.recommender.crowd import Verdict
from engine.recommender.entries import Entry
from engine.search import hours
from engine.search.results import Found

Footing: TypeAlias = Literal["real", "guess", "none"]
"""What a prediction is worth showing as. With "none", it would be much the same for any place."""

_CLOSING_MINUTES = 60
_ALIKE_FROM = 3
"""Among this many rows, what all have in common tells none apart."""
_NO_FOOD = frozenset((*CATEGORIES["sidelines"], *CATEGORIES["venues"]))
_HOUSE_NUMBER = re.compile(r"^\d+[a-zA-Z]?(?:[-/;]\d+)*,? +|,? +\d+ ?[a-zA-Z]?(?:[-/;]\d+)*$")


def footing(context: Context, entry: Entry) -> Footing:
    """A guess is shown once the member has rated or named something of the place's kind."""
    if not wording.is_guess(context, entry.row):
        return "real"
    preferences = context.preferences
    # In a channel, a guess beside the only place of a kind would mark it as rated.
    rated = context.profile.ratings if context.candid else ()
    known = {name for row in rated for name in context.view.place(row).cuisines}
    known.update(preferences.liked, preferences.disliked)
    own = entry.rated is not None and context.candid
    return "guess" if own or not known.isdisjoint(entry.place.cuisines) else "none"


def prediction(entry: Entry, footing: Footing, whose: str = "") -> str:
    if footing == "none":
        return ""
    stars = f"{'~' * (footing == 'guess')}{wording.tenths(entry.predicted)} ★"
    # Translators: The stars predicted for the member: "you 4.2 ★". Keep it short.
    return f"{whose} {stars}" if whose else tr("you {stars}", stars=stars)


def figures(
    context: Context,
    entry: Entry,
    predicted: str,
    members: Verdict | None = None,
    *,
    beside_averages: bool = False,
    when: hours.When | None = None,
) -> str:
    """A missing average is named only `beside_averages`. With `when`, it gives the hours then."""
    place, parts = entry.place, [predicted]
    if place.average is not None or beside_averages:
        parts.append(wording.average(place))
    if members and place.average is None:
        parts.append(
            tr(
                "members here {stars} ({count})",
                stars=wording.tenths(members.mean),
                count=number(members.count),
            )
        )
    if place.price:
        parts.append("$" * place.price)
    if entry.distance_km is not None:
        parts.append(format_distance(entry.distance_km, context.units))
    if entry.rated is not None and context.candid:
        parts.append(tr("you gave {stars}", stars=wording.stars(entry.rated)))
    if entry.closed:
        parts.append(tr("closed for good"))
    elif when and (place.average is None or _is_shutting(context, place, when)):
        parts.append(hours.brief(place, context.now, when))
    return " · ".join(filter(None, parts))


def _is_shutting(context: Context, place: Place, when: hours.When) -> bool:
    """Whether a place is shut then or, if that is now, is about to be."""
    if not place.hours or when.start is not None:
        return hours.is_open(place, context.now, when) is False
    opened, minute, change = hours.next_change(place, context.now)
    return not opened or change - minute <= _CLOSING_MINUTES


def liked_by(members: Verdict | None) -> str:
    given = members.given if members else ()
    fans = [wording.clip(who, 20) for who, stars in given if stars >= LIKED_STARS]
    return tr("Liked by {names}", names=wording.some(fans, 3)) if fans else ""


def evidence_for(found: Found, page: Sequence[Entry]) -> tuple[dict[int, str], list[str]]:
    """Why each row of a page matches, and the notes that say once what holds for them all."""
    rows = [entry.row for entry in page]
    said = {row: found.evidence(row).split(" · ") if found.evidence else [] for row in rows}
    first = said[rows[0]] if len(rows) >= _ALIKE_FROM else []
    shared = [fact for fact in first if fact and all(fact in each for each in said.values())]
    # Translators: {facts} is what each row would say, such as "Listed as vegan".
    notes = [tr("All of these: {facts}", facts=" · ".join(shared))] if shared else []
    if rows and found.suits_none(rows):
        notes.append(tr("None of these is known to suit every diet."))
    own = {row: " · ".join(f for f in facts if f not in shared) for row, facts in said.items()}
    return own, notes


def all_shut(context: Context, page: Sequence[Entry], when: hours.When | None) -> list[str]:
    """A note, if several places are listed and not one can be open at the time."""
    if when is None or len(page) < 2:
        return []
    if any(hours.is_open(entry.place, context.now, when) is not False for entry in page):
        return []
    now = when.start is None
    return [tr("All of these are shut now.") if now else tr("All of these are shut then.")]


def kind_and_place(entry: Entry, matched: Collection[str] = (), page: Sequence[Entry] = ()) -> str:
    """Its cuisines, those that a search `matched` first, and where it is.

    A cuisine that was asked for, or a town, goes unsaid if the whole `page` has it.
    """
    place = entry.place
    others = [each.place for each in page] if len(page) >= _ALIKE_FROM else []
    cuisines = [name for name in place.cuisines if name in matched or name not in _NO_FOOD]
    cuisines = sorted(cuisines or place.cuisines, key=lambda name: name not in matched)[:2]
    if others and any(all(name in each.cuisines for each in others) for name in matched):
        cuisines = []
    parts = [", ".join(map(term, cuisines)), _whereabouts(place, others)]
    if entry.branches > 1:
        parts.append(trn("{count} branch", "{count} branches", entry.branches))
    return " · ".join(filter(None, parts))


def _whereabouts(place: Place, others: Sequence[Place]) -> str:
    """Its neighbourhood or town, unless all share that, and its street if more must be said."""
    area = next(iter(place.neighbourhoods), "")
    beside = sum(each.neighbourhoods[:1] == (area,) for each in others)
    if area:
        district = "" if others and beside == len(others) else area
    else:
        district = "" if others and all(each.city == place.city for each in others) else place.city
    vague = place.average is None and (not area or beside >= _ALIKE_FROM)
    street = _HOUSE_NUMBER.sub("", place.address.partition(",")[0].strip(), 1)
    if not (street and (vague or place.chain)):
        return district
    in_the_centre = bool(others) and all(each.metro == district for each in others)
    return street if in_the_centre or not district else f"{street}, {district}"
