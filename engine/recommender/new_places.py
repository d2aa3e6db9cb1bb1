"""Reading a member's description of a place that the catalogue lacks."""

import re
import secrets

from engine.core.errors import ForkcastError
from engine.core.geo import Area
from engine.core.members import Correction, Snapshot
from engine.core.text import fold
from engine.search.finder import Finder
from engine.search.results import Asker

LONGEST_NAME = 80


def describe_new_place(text: str, finder: Finder, asker: Asker) -> Correction:
    """From the name, then cuisines, an address, a town and a price in any order, by commas."""
    name, *details = (" ".join(part.split()) for part in re.split(r"[,|;\n]", text))
    if not fold(name) or len(name) > LONGEST_NAME:
        raise ForkcastError(
            f"Start with the place's name, of at most {LONGEST_NAME} characters: "
            "NAME, CUISINE, ADDRESS, TOWN, $$"
        )
    price, categories, located = None, [], []
    for detail in filter(None, details):
        if re.fullmatch(r"\${1,4}", detail):
            price = len(detail)
        elif not re.search(r"\d", detail) and (category := finder.category(detail)):
            categories.append(category)
        else:
            located.append(detail)
    address, city, area = _situate(located, finder, asker)
    _refuse_duplicate(name, address, city, finder, asker)
    metros = asker.view.catalogue.metros
    nearby = area or asker.home or asker.area
    metro = nearby.metro if nearby else metros[0] if len(metros) == 1 else ""
    position = (area.latitude, area.longitude) if area else (None, None)
    place = Snapshot("added", f"added-{secrets.token_hex(5)}", name, address, city, *position)
    return Correction("added", place, metro, (*dict.fromkeys(categories), "Restaurants"), price)


def _situate(parts: list[str], finder: Finder, asker: Asker) -> tuple[str, str, Area | None]:
    """The address, the town, and the most exact area that the catalogue knows for them."""
    if not parts:
        return "", "", None
    town = finder.locate(parts[-1], asker) if not re.search(r"\d", parts[-1]) else None
    address = ", ".join(parts[:-1] if town else parts)
    exact = finder.locate(" ".join(parts), asker) if address else None
    if exact and town and exact.metro != town.metro:
        exact = None
    return address, town.label if town else "", exact or town


def _refuse_duplicate(name: str, address: str, city: str, finder: Finder, asker: Asker) -> None:
    for row in finder.name(name, asker).rows:
        known = asker.view.place(row)
        same_site = fold(address) in fold(known.address) and fold(city) in fold(known.city)
        if fold(known.name) == fold(name) and same_site and not asker.view.is_closed(row):
            where = ", ".join(filter(None, [known.address, known.city]))
            raise ForkcastError(
                f"I already know {known.name}{f' ({where})' if where else ''}. For another "
                "branch, give its address after a comma."
            )
