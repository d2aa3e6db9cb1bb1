"""The phrases that several replies share."""

from collections.abc import Sequence
from urllib.parse import quote

from bot.core.context import Context
from engine.core.display import some as some
from engine.core.members import ADDED, Snapshot
from engine.core.places import Place
from engine.language.formats import written
from engine.language.translation import mark, number, term, tr, trn
from engine.sources.registry import DEMO, SOURCES

GUESS_BELOW = 5
"""Ratings until which a prediction with no crowd behind it is called a guess."""
GUESSES = mark("Places with no ratings yet show no stars, or a guess marked ~.")


def stars(value: float) -> str:
    """A rating as it was given: "4 ★", "4.5 ★"."""
    return f"{number(round(value, 2), 'g')} ★"


def tenths(value: float) -> str:
    return number(value, ".1f")


def quoted(text: str) -> str:
    return tr("“{text}”", text=text)


def clip(text: str, length: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def where(place: Place | Snapshot) -> str:
    return ", ".join(part for part in (place.address, place.city) if part)


def full_address(place: Place) -> str:
    """With its neighbourhood, if that is known."""
    parts = (place.address, *place.neighbourhoods[:1], place.city)
    return ", ".join(dict.fromkeys(filter(None, parts)))


def website(place: Place) -> str:
    """A place's web address without its scheme, since one from a data file is never a link."""
    return place.website.split("://")[-1]


def average(place: Place) -> str:
    if place.average is None:
        return tr("no average")
    reviews = f" ({number(place.review_count)})" if place.review_count else ""
    return f"{term(SOURCES[place.source].label)} {tenths(place.average)}{reviews}"


def is_guess(context: Context, row: int) -> bool:
    few = len(context.profile.ratings) < GUESS_BELOW
    return few and not context.recommender.has_crowd(context.view, row)


def basis(context: Context) -> str:
    """What the predictions in a reply rest on."""
    if context.profile.ratings:
        return trn(
            "For you, from your {count} rating.",
            "For you, from your {count} ratings.",
            len(context.profile.ratings),
        )
    if context.preferences.liked or context.preferences.disliked:
        return tr("For you, from the cuisines you named.")
    return tr("Not personal yet: rate a place or two.")


def preferences_note(context: Context, applied: Sequence[str]) -> str:
    if context.candid:
        return tr("Your preferences: {preferences}.", preferences=", ".join(applied))
    return tr("Your {command} shape this list.", command=context.spell("prefs"))


def footer(context: Context) -> str:
    info = context.catalogue_info
    if DEMO.name in info.sources:
        dated = tr("Demo city: every place and review is fictional")
    elif info.data_date:
        dated = tr("Data from {day}", day=written(info.data_date, "yMMMd"))
    else:
        dated = tr("Data of unknown date")
    return " · ".join(part for part in (dated, info.attribution) if part)


def map_link(place: Place) -> str:
    """A link to a place on a map: by its address if it has one, as positions can be rough."""
    if place.address:
        target = ", ".join(
            part for part in (clip(place.name, 80), where(place), place.state) if part
        )
    elif place.latitude is not None and place.source != ADDED:  # That is only its town's centre.
        target = f"{place.latitude},{place.longitude}"
    else:
        target = f"{clip(place.name, 80)}, {place.city}"
    return f"https://www.google.com/maps/search/?api=1&query={quote(target[:200], safe='')}"
