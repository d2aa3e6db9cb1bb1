"""Turning what a member says of a missing or ill-described place into a correction."""

import hashlib
import itertools
import re
from collections.abc import Sequence

import msgspec

from engine.core.catalogue import NONE_ADDED, Catalogue, View
from engine.core.errors import ForkcastError
from engine.core.geo import Area
from engine.core.members import ADDED, Correction, Snapshot
from engine.core.places import BROAD_CATEGORIES, DIETS, Place
from engine.core.text import fold
from engine.language.translation import tr
from engine.reading.names.in_argument import read_name
from engine.reading.searches import locate, read_category
from engine.recommender.linker import Linker
from engine.search.finder import Finder
from engine.search.results import Asker

LONGEST_NAME = 80
MOST_DETAILS = 10
_SEPARATOR = r"[,|;\n]"
_QUOTED_NAME = re.compile(rf'\s*["“„](.+?)["”“]\s*(?:{_SEPARATOR}|$)(.*)', re.DOTALL)


class PlaceDetails(msgspec.Struct, frozen=True):
    """What a member says of a place. What they leave out is empty."""

    name: str = ""
    cuisine: str = ""
    """One or more, separated by commas."""
    address: str = ""
    """The street, the town or both, separated by a comma."""
    price: int | None = None


def read_details(line: str, finder: Finder) -> PlaceDetails:
    """From the name, then cuisines, an address, a town and a price in any order, by commas.

    A name that holds a comma goes in double quotes.
    """
    quoted = _QUOTED_NAME.fullmatch(line)
    name, rest = quoted.groups() if quoted else re.split(_SEPARATOR, f"{line},", maxsplit=1)
    price, cuisines, located = None, [], []
    for detail in _items(rest):
        if re.fullmatch(r"\${1,4}", detail):
            price = len(detail)
        elif not re.search(r"\d", detail) and read_category(finder.index, detail):
            cuisines.append(detail)
        else:
            located.append(detail)
    return PlaceDetails(name, ", ".join(cuisines), ", ".join(located), price)


def new_place(details: PlaceDetails, owner: str, finder: Finder, asker: Asker) -> Correction:
    """The place, with an id that it gets again if `owner` removes it and adds it back."""
    nearby, metros = asker.home or asker.area, asker.view.catalogue.metros
    metro = nearby.metro if nearby else metros[0] if len(metros) == 1 else ""
    blank = Correction("added", Snapshot(ADDED, "", ""), metro, ("Restaurants",))
    added = edited_place(blank, details, finder, asker)
    identity = f"{owner} {fold(added.place.name)}, {fold(added.place.address)}, {added.place.city}"
    digests = (hashlib.sha256(f"{n} {identity}".encode()).hexdigest() for n in itertools.count())
    ids = (f"added-{digest[:10]}" for digest in digests)
    unused = next(place_id for place_id in ids if asker.view.row_of(place_id) is None)
    return msgspec.structs.replace(added, place=msgspec.structs.replace(added.place, id=unused))


def edited_place(
    old: Correction, details: PlaceDetails, finder: Finder, asker: Asker
) -> Correction:
    """`old` with the details that are given in place of its own."""
    place = msgspec.structs.replace(
        old.place, name=" ".join(details.name.split()) or old.place.name
    )
    if not fold(place.name) or len(place.name) > LONGEST_NAME:
        raise ForkcastError(
            tr(
                "Start with the place's name, of at most {most} characters: "
                "NAME, CUISINE, ADDRESS, TOWN, $$",
                most=LONGEST_NAME,
            )
        )
    metro = old.metro
    if parts := _items(details.address):
        address, city, area = _situate(parts, finder, asker)
        # A street alone keeps the town, and a first town keeps the street.
        if place.city and not city:
            address, city, area = _situate([*parts, place.city], finder, asker)
        elif place.address and not address and place.city in ("", city):
            address, city, area = _situate([place.address, *parts], finder, asker)
        position = (area.latitude, area.longitude) if area else (None, None)
        metro = area.metro if area else metro
        place = Snapshot(ADDED, place.id, place.name, address, city, *position)
    if place != old.place:
        _refuse_duplicate(place, finder, asker)
    categories = [_category(cuisine, finder) for cuisine in _items(details.cuisine)]
    return msgspec.structs.replace(
        old,
        place=place,
        metro=metro,
        categories=(*dict.fromkeys(categories), "Restaurants") if categories else old.categories,
        price=details.price or old.price,
    )


def filled_in(place: Place, details: PlaceDetails, finder: Finder) -> Correction:
    """The cuisines, diets and price that a member gives to a place of the catalogue."""
    if details.name:
        raise ForkcastError(
            tr(
                "Nothing changed: only an added place can be renamed or moved. "
                "{place} can be given a cuisine, a diet or a price.",
                place=place.name,
            )
        )
    if details.address:
        raise ForkcastError(
            tr(
                "Nothing changed: “{text}” is no cuisine or diet that I know, and only an added "
                "place can be renamed or moved. {place} can be given a cuisine, a diet or a price.",
                text=details.address[:60],
                place=place.name,
            )
        )
    categories = dict.fromkeys(_category(cuisine, finder) for cuisine in _items(details.cuisine))
    return Correction("edited", Snapshot.of(place), "", tuple(categories), details.price)


def edited_catalogue(corrections: Sequence[Correction], linker: Linker, before: View) -> Catalogue:
    """The catalogue's edited places, as they now are. If they are those of `before`, its own.

    Cuisines and a price replace the place's own, and diets are added to them.
    """
    edited: dict[int, Place] = {}
    for change in (c for c in corrections if c.kind == "edited"):
        if (row := linker.row(change.place, before)) is None:
            continue
        place = edited.get(row) or before.catalogue.places[row]
        diets = [fold(name) for name in change.categories if _is_diet(name)]
        kept = place.categories
        if len(diets) < len(change.categories):
            kept = tuple(name for name in kept if name in BROAD_CATEGORIES or _is_diet(name))
        edited[row] = msgspec.structs.replace(
            place,
            categories=tuple(dict.fromkeys(sorted((*change.categories, *kept), key=_is_diet))),
            features=tuple(dict.fromkeys((*place.features, *diets))),
            lacks=tuple(name for name in place.lacks if name not in diets),
            price=change.price or place.price,
        )
    if (places := list(edited.values())) == list(before.edited.places):
        return before.edited
    return Catalogue(places) if places else NONE_ADDED


def _is_diet(category: str) -> bool:
    return fold(category) in DIETS


def _items(text: str) -> list[str]:
    items = [" ".join(part.split()) for part in re.split(_SEPARATOR, text) if part.strip()]
    if len(items) > MOST_DETAILS:
        raise ForkcastError(
            tr("That was not saved: give at most {most} details.", most=MOST_DETAILS)
        )
    return items


def _category(cuisine: str, finder: Finder) -> str:
    if (category := read_category(finder.index, cuisine)) is None:
        raise ForkcastError(
            tr(
                "That was not saved: “{text}” is not a cuisine that I know. "
                "Give a broader one, or leave it out.",
                text=cuisine[:60],
            )
        )
    return category


def _situate(parts: list[str], finder: Finder, asker: Asker) -> tuple[str, str, Area | None]:
    """The address, the town, and the most exact area that the catalogue knows for them."""
    town = locate(finder.scope(asker), parts[-1]) if not re.search(r"\d", parts[-1]) else None
    address = ", ".join(parts[:-1] if town else parts)
    exact = locate(finder.scope(asker), " ".join(parts)) if address else None
    if exact and town and exact.metro != town.metro:
        exact = None
    return address, town.label if town else "", exact or town


def _refuse_duplicate(place: Snapshot, finder: Finder, asker: Asker) -> None:
    for row in read_name(finder.scope(asker), place.name).rows:
        known = asker.view.place(row)
        if known.id == place.id or asker.view.is_closed(row):
            continue
        same_site = fold(place.address) in fold(known.address) and fold(place.city) in fold(
            known.city
        )
        if fold(known.name) == fold(place.name) and same_site:
            where = ", ".join(filter(None, [known.address, known.city]))
            refusal = tr(
                "I already know {place}. For another branch, give its address after a comma.",
                place=f"{known.name} ({where})" if where else known.name,
            )
            if known.source == ADDED:
                refusal += " " + tr("To change its details, use the edit command.")
            raise ForkcastError(refusal)
