"""Yelp's attributes, in every release's spelling, as a price and features."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from engine.core.places import DIETS, FEATURES
from engine.sources.cells.prices import parse_level
from engine.sources.cells.values import parse_flag

_PARKING = ("garage", "street", "validated", "lot", "valet")
_SPELLINGS = {
    **{diet: [f"DietaryRestrictions.{diet}"] for diet in DIETS},
    "outdoor seating": ["Patio", "Terrace", "Outdoor", "Outdoor dining", "Beer garden"],
    "good for kids": ["Kid friendly", "Family friendly", "Good for children"],
    "good for groups": ["RestaurantsGoodForGroups"],
    "delivery": ["RestaurantsDelivery", "Online delivery", "Home delivery"],
    "takeout": ["RestaurantsTakeOut", "Takeaway", "Pickup"],
    "drive-through": ["DriveThru"],
    "reservations": [
        "RestaurantsReservations",
        "Takes Reservations",
        "Restaurant reservation",
        "Reservation",
        "Table booking",
        "Book table",
        "Reservable",
    ],
    "wheelchair access": ["WheelchairAccessible", "Wheelchair"],
    "parking": [
        "BusinessParking",
        "Car park",
        "Valet parking",
        "Free parking",
        *(f"{key}.{kind}" for key in ("Parking", "BusinessParking") for kind in _PARKING),
    ],
    "wifi": ["Free wifi"],
    "dogs allowed": ["Dog friendly", "Pet friendly", "Allows dogs"],
    "alcohol": ["Full bar", "Serves alcohol"],
    "live music": ["Music.live"],
    "tv": ["HasTV"],
    "romantic": ["Ambience.romantic", "Ambience.intimate"],
    "upscale": ["Ambience.upscale"],
    "casual": ["Ambience.casual"],
}
_PRICE_KEYS = ("pricerange", "restaurantspricerange2")
_NOISE_KEY = "noiselevel"
_OTHER_WAYS_TO_SAY_YES = frozenset({"free", "paid", "fullbar", "beerandwine", "only"})
_PARTIAL = re.compile(
    "ambience|dietaryrestrictions|music|(business)?parking.|valet|free|fullbar|beergarden|online"
)
"""Keys whose no is only too few votes, or rules out only one form of their feature."""
_INNER_PAIR = re.compile(r"""['"]?([\w-]+)['"]?: *(\w+)""")


def _key(text: str) -> str:
    return re.sub(r"^u(?=['\"‘’])|[\W_]", "", text.strip().lower())


_FEATURE_OF = {
    _key(spelling): feature
    for feature in FEATURES
    for spelling in (feature, *_SPELLINGS.get(feature, ()))
}

ATTRIBUTE_KEYS = (
    *_FEATURE_OF,
    _NOISE_KEY,
    "ambience",
    "music",
    "dietaryrestrictions",
)
"""Every attribute that says something we use, for tables that give each a column."""


def read_attributes(attributes: Mapping[str, Any] | list[Any]) -> tuple[int | None, set[str]]:
    """The price and the features, from an object or a list of "Key: value"."""
    price = None
    features: set[str] = set()
    for name, value in _by_name(attributes).items():
        its_price, its_features = _read_one(name, str(value))
        price = its_price or price
        features.update(its_features)
    return price, features


def read_lacks(attributes: Mapping[str, Any] | list[Any]) -> set[str]:
    """The features that attributes say no to."""
    said = (_refused(name, str(value)) for name, value in _by_name(attributes).items())
    return set(filter(None, said))


@lru_cache(maxsize=1 << 12)
def feature_for(words: str) -> str | None:
    """The feature that words such as "Terrace" or "Vegan options" name."""
    key = _key(words)
    return _FEATURE_OF.get(key) or _FEATURE_OF.get(re.sub("(options|friendly|available)$", "", key))


def in_order(features: set[str]) -> tuple[str, ...]:
    return tuple(feature for feature in FEATURES if feature in features)


def _by_name(attributes: Mapping[str, Any] | list[Any]) -> Mapping[str, Any]:
    if isinstance(attributes, Mapping):
        return attributes
    return dict(str(item).partition(":")[::2] for item in attributes)


@lru_cache(maxsize=1 << 14)
def _refused(name: str, value: str) -> str | None:
    key = _key(name)
    if key == _NOISE_KEY:
        return "quiet" if _key(value) in ("loud", "veryloud") else None
    # Yelp's "None" is unknown, and its "none" is no alcohol.
    is_no = parse_flag(value) is False or parse_flag(_key(value)) is False or "none" in value
    return _FEATURE_OF.get(key) if is_no and "{" not in value and not _PARTIAL.match(key) else None


@lru_cache(maxsize=1 << 14)
def _read_one(name: str, value: str) -> tuple[int | None, tuple[str, ...]]:
    if _key(name) in _PRICE_KEYS:
        with suppress(ValueError):
            return parse_level(value), ()
    return None, tuple(_features(_key(name), value))


def _features(key: str, value: str) -> Iterator[str]:
    # A nested value, whether an object or a Python literal in a string, prints the same way.
    if "{" in value:
        for inner, flag in _INNER_PAIR.findall(value[:1000]):
            yield from _features(key + _key(inner), flag)
    elif key == _NOISE_KEY:
        if _key(value) == "quiet":
            yield "quiet"
    elif key in _FEATURE_OF and (
        parse_flag(value) or parse_flag(_key(value)) or _key(value) in _OTHER_WAYS_TO_SAY_YES
    ):
        yield _FEATURE_OF[key]
