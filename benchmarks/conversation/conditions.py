"""Conditions on one place, such as `cuisine=Thai|Indian`, `price<=2` or `open!=mon`."""

import operator
import re
from collections.abc import Callable, Iterable

from benchmarks.conversation.facts import Facts, Place, fold

Resolve = Callable[[str], Place]
_ORDERS = {"<=": operator.le, ">=": operator.ge, "=": operator.eq, "!=": operator.ne}


def measure(place: Place, key: str, resolve: Resolve) -> float | None:
    """`price`, `average`, `reviews`, `days` open, or `km:` and a place or `latitude,longitude`."""
    if key.startswith("km:"):
        latitude, comma, longitude = key[3:].partition(",")
        point = (float(latitude), float(longitude)) if comma else resolve(key[3:]).point
        return place.km_from(point)
    numbers: dict[str, float | None] = {
        "price": place.price,
        "average": place.average,
        "reviews": place.reviews,
        "days": len(place.hours),
    }
    return numbers[key]


def meets(place: Place, conditions: Iterable[str], facts: Facts, resolve: Resolve) -> bool:
    """Whether every condition holds. An unknown number meets none."""
    return all(_meets(place, condition, facts, resolve) for condition in conditions)


def _meets(place: Place, condition: str, facts: Facts, resolve: Resolve) -> bool:
    key, sign, values = re.split(r"(<=|>=|!=|=)", condition, maxsplit=1)
    if key in ("price", "average", "reviews", "days") or key.startswith("km:"):
        number = measure(place, key, resolve)
        return number is not None and bool(_ORDERS[sign](number, float(values)))
    found = any(_has(place, key, value, facts, resolve) for value in values.split("|"))
    return found == (sign == "=")


def _has(place: Place, key: str, value: str, facts: Facts, resolve: Resolve) -> bool:
    match key:
        case "cuisine":
            return any(value.lower() in category.lower() for category in place.categories)
        case "feature":
            return value in place.features
        case "mentions":
            return place.id in facts.mentioning(value)
        case "name":
            return fold(value) == fold(place.name)
        case "named":
            return fold(value) in fold(place.name)
        case "street":
            return fold(value) in fold(place.address)
        case "town":
            return fold(value) == fold(place.town)
        case "postcode":
            return value == place.postcode
        case "open":
            return place.is_open(value)
        case "chain":
            return place.chain == (value == "yes")
        case "is":
            return place.id == resolve(value).id
    raise ValueError(f"Unknown condition: {key}")
