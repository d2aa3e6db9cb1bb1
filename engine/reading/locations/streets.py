"""Points on streets: a corner or a house number, placed by the nearest places that we have."""

import re

import numpy as np

from engine.core.geo import distance_km
from engine.language.lexicon import word_set
from engine.reading.phrases import Phrases, regions_of
from engine.search import query as q
from engine.search.location.gazetteer import Gazetteer, centre
from engine.search.location.spellings import street_of
from engine.search.query import Clause

_CORNER_KM = 0.8
_MOST_ON_A_STREET = 300
_HOUSE_NUMBER = re.compile(r"\d{1,6}\b")
_AFTER_A_STREET = re.compile(r"(?:no )?(\d{1,4})[a-z]?(?: [号號])?(?= )")


def read_address(phrases: Phrases, start: int) -> Clause | None:
    """A house number and a street, with any town and postcode after them."""
    words, scope = phrases.words, phrases.scope
    if start + 1 == len(words):
        return None
    if _HOUSE_NUMBER.fullmatch(house := words[start]):
        street = phrases.known(start + 1)
        end = street.end if street else start
    else:
        street, house, end = _number_last(phrases, start) or (None, "", start)
    streets = [region for region in regions_of(street) if region.kind == "street"]
    if not streets:
        return None
    rows = np.concatenate([region.rows for region in streets])
    while end < len(words) and (part := phrases.known(end)) and (regions := regions_of(part)):
        rows = rows[np.isin(rows, np.concatenate([region.rows for region in regions]))]
        end = part.end
    if not len(rows):
        return None
    places = scope.main.catalogue.places

    def priority(row: int) -> tuple[bool, float]:
        place = places[row]
        number = _HOUSE_NUMBER.search(place.address.replace(street_of(place.address), " "))
        gap = abs(int(number[0]) - int(house)) if number else np.inf
        return place.metro != scope.metro, gap

    nearest = min(rows[:_MOST_ON_A_STREET].tolist(), key=priority)
    label, metro = streets[0].area.label, places[nearest].metro
    area = centre(scope.main.catalogue, label, metro, np.array([nearest]))
    return None if area.latitude is None else Clause(q.Near(area), start, end)


def _number_last(phrases: Phrases, start: int) -> tuple[Clause, str, int] | None:
    """The street, number and end of "near Pontstraße 12", if its addresses are written so."""
    line = phrases.line
    if not start or line.words[start - 1] not in word_set("near"):
        return None
    street = phrases.region(start, Gazetteer.loosely)
    if not street or not (found := _AFTER_A_STREET.match(line.text, line.offsets[street.end])):
        return None
    amount = phrases.known(street.end) if found[0][0].isdigit() else None  # "2 km"
    address = phrases.scope.main.catalogue.places[regions_of(street)[0].rows[0]].address
    return None if amount or address[:1].isdigit() else (street, found[1], line.end_of(found))


def read_corner(phrases: Phrases, start: int) -> Clause | None:
    """Two streets with "and" between: the point where their places come closest."""
    words, scope = phrases.words, phrases.scope
    between = range(start + 1, min(start + 5, len(words) - 1))
    if not (middle := next((at for at in between if words[at] in word_set("both")), 0)):
        return None
    second = phrases.region(middle + 1, Gazetteer.loosely)
    one, other = (
        [region for region in regions if region.kind == "street"]
        for regions in (scope.main.gazetteer.loosely(words[start:middle]), regions_of(second))
    )
    pairs = [(a, b) for a in one for b in other if a.area.metro == b.area.metro]
    if not second or not pairs:
        return None
    a, b = min(pairs, key=lambda pair: pair[0].area.metro != scope.metro)
    rows, others = a.rows[:_MOST_ON_A_STREET], b.rows[:_MOST_ON_A_STREET]
    latitude, longitude = scope.main.catalogue.latitude, scope.main.catalogue.longitude
    km = distance_km(
        latitude[rows, None], longitude[rows, None], latitude[others], longitude[others]
    )
    meeting = rows[(km < _CORNER_KM).any(axis=1)]
    if not len(meeting):
        return None
    label = f"{a.area.label} and {b.area.label}"
    return Clause(
        q.Near(centre(scope.main.catalogue, label, a.area.metro, meeting)), start, second.end
    )
