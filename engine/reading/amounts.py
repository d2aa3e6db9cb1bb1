"""Reads the clauses that hold an amount: a price, a distance, an average, a party or a point."""

import re
from collections.abc import Callable
from typing import cast

from engine.core.geo import Area, parse_distance, parse_units
from engine.language.lexicon import meanings
from engine.reading.tokens import Line, number
from engine.search import query as q
from engine.search.query import Clause

_DOLLARS_A_HEAD = (10, 30, 60)
"""The most that Yelp's $, $$ and $$$ stand for."""
_TOP_AVERAGE = 4.5
_GROUP = 5
_WALKING_KM_A_MINUTE, _DRIVING_KM_A_MINUTE, _SHORT_WALK_MINUTES = 0.08, 0.6, 15


def read_amount(line: Line, at: int, units: str) -> Clause | None:
    for name, meaning_of in _READERS.items():
        if (found := line.match(name, at)) and (meaning := meaning_of(found, units)):
            return Clause(meaning, at, line.end_of(found), implied=isinstance(meaning, q.Feature))
    return None


def _point(found: re.Match[str], _: str) -> q.Near | None:
    latitude, longitude = float(found["latitude"]), float(found["longitude"])
    area = Area(f"{latitude:.3f}, {longitude:.3f}", "", latitude, longitude)
    return q.Near(area) if abs(latitude) <= 90 and abs(longitude) <= 180 else None


def _party(found: re.Match[str], _: str) -> q.Meaning:
    large = number(found["size"] or found["number"]) >= _GROUP
    return q.Feature("good for groups") if large else q.Filler(venue=True)


def _average(found: re.Match[str], _: str) -> q.MinAverage:
    """A "5 star restaurant" is one of the best. Only places with a few reviews average 5."""
    if found["share"]:
        amount, scale = map(int, found["share"].split("/"))
        return q.MinAverage(min(5 * amount / scale, 5))
    return q.MinAverage(min(number(found["stars"]), _TOP_AVERAGE if found["class"] else 5))


def _band(found: re.Match[str], _: str) -> q.Price:
    return q.Price(*map(int, meanings("price_bands")[found["band"]].split()))


def _dollars(found: re.Match[str], _: str) -> q.Price:
    dollars = number(found["signed"] or found["named"] or found["bare"])
    return q.Price(1, 1 + sum(dollars > most for most in _DOLLARS_A_HEAD))


def _signs(found: re.Match[str], _: str) -> q.Price:
    lowest, highest = sorted((len(found["signs"]), len(found["to"] or found["signs"])))
    highest = max(1, highest - 1) if found["below"] else highest
    capped = found["below"] or found["most"] or found["less"]
    return q.Price(1 if capped else lowest, 4 if found["more"] else highest)


def _trip(found: re.Match[str], units: str) -> q.Within:
    minutes = number(found["minutes"]) if found["minutes"] else _SHORT_WALK_MINUTES
    driven = found["minutes"] and not found["walk"]
    return q.Within(minutes * (_DRIVING_KM_A_MINUTE if driven else _WALKING_KM_A_MINUTE), units)


def _distance(found: re.Match[str], units: str) -> q.Within | None:
    amount, unit = found["number"] or found["amount"], found["unit"] or found["units"] or ""
    km = parse_distance(f"{meanings('numbers').get(amount, amount)} {unit}", units)
    return q.Within(km, parse_units(unit) or units) if km else None


_READERS: dict[str, Callable[[re.Match[str], str], q.Meaning | None]] = {
    "sort": lambda found, _: q.Sort(cast(q.Order, meanings("orders")[found["order"]])),
    "point": _point,
    "party": _party,
    "least_average": _average,
    "thrift": lambda *_: q.Price(1, 2),
    "price_band": _band,
    "dollars": _dollars,
    "price_signs": _signs,
    "not_far": lambda *_: q.NearMe(),
    "trip": _trip,
    "distance": _distance,
}
"""By the name of its pattern, in the order in which they are tried."""
