"""Changing preferences, and reading a change from a line such as "vegan, budget $$"."""

import re
from collections.abc import Callable
from typing import Literal

import msgspec

from engine.core.errors import ForkcastError
from engine.core.geo import parse_distance, parse_units
from engine.core.members import Preferences
from engine.core.places import DIETS
from engine.core.text import fold
from engine.language.translation import mark, tr

# Translators: answers to "How much price matters".
THRIFT = (mark("not at all"), mark("a little"), mark("a lot"))
NOTHING = ("none", "any", "clear", "off", "anywhere", "any price", "any distance")
# Translators: It must be words that the bot reads after !prefs.
EXAMPLE = mark(
    "diet vegan, budget $$, distance 5 km, price matters a lot, like thai, dislike pizza"
)

_TOPIC = re.compile(
    r"\b(?:i (?=like|dislike))?(diet|budget|distance|within|(?<!any )price(?: matters)?|units"
    r"|tables?|likes?|dislikes?)\b[:=]?"
)
_CHAINS = re.compile(
    r"\b(?:(?P<refused>(?:no|not|avoid|hide|without|(?:dis|dont |don't )like) chains?"
    r"|chains?:? (?:off|no)|(?:only )?independents?(?: only)?)"
    r"|(?:allow|any|show|with|include) chains?|chains?:? (?:on|ok|okay|yes|(?:are )?fine))\b"
)
_THRIFT_WORDS = {"no": 0, "none": 0, "low": 1, "little": 1, "some": 1, "lot": 2, "high": 2}


class PreferenceChange(msgspec.Struct, frozen=True, omit_defaults=True):
    """The preferences to set; None leaves one as it is. The texts are in a member's own words."""

    reset: bool = False
    diet: str | None = None
    budget: Literal[0, 1, 2, 3, 4] | None = None
    """0 is any price."""
    distance: str | None = None
    thrift: Literal[0, 1, 2] | None = None
    like: str | None = None
    dislike: str | None = None
    units: Literal["km", "mi"] | None = None
    at_tables: bool | None = None
    no_chains: bool | None = None
    language: str | None = None
    """As the member named it; empty asks which there are. `apply_change` leaves it to the bot."""


def read_change(text: str) -> dict[str, object]:
    """The fields of a PreferenceChange that a line gives. Nothing in it is passed over."""
    text = text.lower().strip()
    if text in ("clear", "reset"):
        return {"reset": True}
    said = _CHAINS.search(text)
    chains = {"no_chains": bool(said["refused"])} if said else {}
    bare, *rest = _TOPIC.split(_CHAINS.sub(",", text))
    items = [
        (_topic_of(item), item) for item in _items(re.sub(r"\$+( or less)?", r",\g<0>,", bare))
    ]
    diets = [item for topic, item in items if topic == "diet"]
    items += [("diet", ", ".join(diets))] if diets else []
    items += zip(rest[::2], (value.strip(" ,;") for value in rest[1::2]), strict=True)
    return dict(_read(topic, value) for topic, value in items) | chains


def apply_change(
    change: PreferenceChange,
    current: Preferences,
    units: str,
    category: Callable[[str], str | None],
) -> Preferences:
    if change.reset:
        return Preferences(home=current.home, skipped=current.skipped)
    plain = {name: getattr(change, name) for name in ("thrift", "units", "at_tables", "no_chains")}
    changes = {name: value for name, value in plain.items() if value is not None}
    if change.diet is not None:
        changes["diets"] = _diets(change.diet)
    if change.budget is not None:
        changes["budget"] = change.budget or None
    if change.distance is not None:
        changes["within_km"] = _distance(change.distance.lower(), change.units or units)
    for name, cuisines in (("liked", change.like), ("disliked", change.dislike)):
        if cuisines is not None:
            changes[name] = _cuisines(cuisines.lower(), category)
    changed = msgspec.structs.replace(current, **changes)
    # A cuisine cannot be both; what was just said wins.
    if "disliked" in changes:
        liked = tuple(name for name in changed.liked if name not in changed.disliked)
        return msgspec.structs.replace(changed, liked=liked)
    disliked = tuple(name for name in changed.disliked if name not in changed.liked)
    return msgspec.structs.replace(changed, disliked=disliked)


def _items(text: str) -> list[str]:
    return [item.strip() for item in re.split(r"[,;\n]", text) if item.strip()]


def _topic_of(value: str) -> str:
    if "$" in value or value == "any price":
        return "budget"
    if value[0].isdigit() or value == "anywhere":
        return "distance"
    return "units" if parse_units(value) else "diet"


def _read(topic: str, value: str) -> tuple[str, object]:
    if topic == "budget" or (topic == "price" and "$" in value):
        return "budget", 0 if value in NOTHING else _budget(value)
    if topic == "units":
        if not (named := parse_units(value)):
            raise _unclear(value, mark("“{text}” is not km or miles"))
        return "units", named
    if topic.startswith("price"):
        thrift = THRIFT.index(value) if value in THRIFT else _THRIFT_WORDS.get(value)
        if thrift is None:
            raise _unclear(
                value, mark("“{text}” is not how much price matters: not at all, a little, a lot")
            )
        return "thrift", thrift
    if topic.startswith("table"):
        if value not in ("on", "off", "yes", "no"):
            raise _unclear(value, mark("“{text}” is not on or off"))
        return "at_tables", value in ("on", "yes")
    return "distance" if topic == "within" else topic.removesuffix("s"), value


def _distance(value: str, units: str) -> float | None:
    if value in NOTHING:
        return None
    if not (km := parse_distance(value, units)):
        raise _unclear(value, mark("“{text}” is not a distance, such as 5 km or 2 miles"))
    return km


def _diets(value: str) -> tuple[str, ...]:
    words = fold(value).replace("veggie", "vegetarian").replace("glutenfree", "gluten free")
    diets = tuple(diet for diet in DIETS if diet in words)
    for known in (*diets, "none", "any", "clear", "and"):
        words = words.replace(known, "")
    if words.strip() or not fold(value):
        raise _unclear(
            value,
            mark(
                "“{text}” is not a diet that I know (vegetarian, vegan, gluten free, halal, kosher)"
            ),
        )
    return diets


def _budget(value: str) -> int:
    amount = re.fullmatch(r"(\${1,4})(?: or less)?|([1-4])", value)
    if not amount:
        raise _unclear(value, mark("“{text}” is not a budget from $ to $$$$"))
    return len(amount[1]) if amount[1] else int(amount[2])


def _cuisines(value: str, category: Callable[[str], str | None]) -> tuple[str, ...]:
    if value in NOTHING:
        return ()
    names = []
    for item in _items(value) or [value]:
        whole = category(item)
        parts = [whole] if whole else [category(word) for word in item.split() if word != "and"]
        if not parts or None in parts:
            raise _unclear(item, mark("“{text}” is not a cuisine that I know"))
        names += [name for name in parts if name]
    return tuple(dict.fromkeys(names))


def _unclear(value: str, complaint: str) -> ForkcastError:
    cause = tr(complaint, text=value[:60])
    return ForkcastError(
        tr("Nothing changed: {cause}. Example: {example}", cause=cause, example=tr(EXAMPLE))
    )
