"""Yelp's attributes, in every release's spelling, as a price and features."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from engine.core.places import DIETS, FEATURES
from engine.sources.cells import parse_flag

_PARKING = ("garage", "street", "validated", "lot", "valet")
_SPELLINGS = {
    **{diet: [f"DietaryRestrictions.{diet}"] for diet in DIETS},
    "outdoor seating": ["Patio"],
    "good for kids": ["Kid friendly"],
    "good for groups": ["RestaurantsGoodForGroups"],
    "delivery": ["RestaurantsDelivery"],
    "takeout": ["RestaurantsTakeOut", "Takeaway"],
    "drive-through": ["DriveThru"],
    "reservations": ["RestaurantsReservations", "Takes Reservations"],
    "wheelchair access": ["WheelchairAccessible", "Wheelchair"],
    "parking": [
        "BusinessParking",
        *(f"{key}.{kind}" for key in ("Parking", "BusinessParking") for kind in _PARKING),
    ],
    "live music": ["Music.live"],
    "tv": ["HasTV"],
    "romantic": ["Ambience.romantic", "Ambience.intimate"],
    "upscale": ["Ambience.upscale"],
    "casual": ["Ambience.casual"],
}
_PRICE_KEYS = ("pricerange", "restaurantspricerange2")
_NOISE_KEY = "noiselevel"
_OTHER_WAYS_TO_SAY_YES = frozenset({"free", "paid", "fullbar", "beerandwine"})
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
    *_PRICE_KEYS,
    _NOISE_KEY,
    "ambience",
    "music",
    "dietaryrestrictions",
)
"""Every attribute that says something we use, for tables that give each a column."""


def read_attributes(attributes: Mapping[str, Any] | list[Any]) -> tuple[int | None, set[str]]:
    """The price and the features, from an object or a list of "Key: value"."""
    if not isinstance(attributes, Mapping):
        attributes = dict(str(item).partition(":")[::2] for item in attributes)
    price = None
    features: set[str] = set()
    for name, value in attributes.items():
        its_price, its_features = _read_one(name, str(value))
        price = its_price or price
        features.update(its_features)
    return price, features


def parse_price(text: str) -> int | None:
    """1 to 4, from a digit or from a run of currency signs."""
    text = text.strip(" u'\"")
    if re.fullmatch(r"[1-4]([.,]0+)?", text):
        return int(text[0])
    return len(text) if re.fullmatch(r"[$€£¥₹₩]{1,4}", text) else None


def in_order(features: set[str]) -> tuple[str, ...]:
    return tuple(feature for feature in FEATURES if feature in features)


@lru_cache(maxsize=1 << 14)
def _read_one(name: str, value: str) -> tuple[int | None, tuple[str, ...]]:
    if _key(name) in _PRICE_KEYS:
        return parse_price(value), ()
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
