"""Reading preferences from a line such as "vegan, budget $$, distance 3 km"."""

import re
from collections.abc import Callable

import msgspec

from engine.core.errors import ForkcastError
from engine.core.geo import parse_distance, parse_units
from engine.core.members import Preferences
from engine.core.places import DIETS
from engine.core.text import fold

THRIFT = ("not at all", "a little", "a lot")
NOTHING = ("none", "any", "clear", "off", "anywhere", "any price", "any distance")
EXAMPLE = "diet vegan, budget $$, distance 5 km, price matters a lot, like thai, dislike pizza"

_TOPIC = re.compile(
    r"\b(diet|budget|distance|within|(?<!any )price(?: matters)?|units|likes?|dislikes?)\b[:=]?"
)
_THRIFT_WORDS = {"no": 0, "none": 0, "low": 1, "little": 1, "some": 1, "lot": 2, "high": 2}


def apply_text(
    text: str, current: Preferences, units: str, category: Callable[[str], str | None]
) -> Preferences:
    """`current` with what the text names changed. Nothing in the text is passed over."""
    text = text.lower().strip()
    if text in ("clear", "reset"):
        return Preferences(home=current.home, skipped=current.skipped)
    bare, *rest = _TOPIC.split(text)
    changes: dict[str, object] = {}
    for value in _items(re.sub(r"\$+( or less)?", r",\g<0>,", bare)):
        topic = _topic_of(value)
        diets = changes.get("diets", ())
        changes |= _read(topic, value, units, category)
        if topic == "diet" and isinstance(diets, tuple):
            changes["diets"] = tuple(dict.fromkeys((*diets, *_diets(value))))
    for topic, value in zip(rest[::2], rest[1::2], strict=True):
        changes |= _read(topic, value.strip(" ,;"), units, category)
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


def _read(
    topic: str, value: str, units: str, category: Callable[[str], str | None]
) -> dict[str, object]:
    if topic == "diet":
        return {"diets": _diets(value)}
    if topic == "budget" or (topic == "price" and "$" in value):
        return {"budget": None if value in NOTHING else _budget(value)}
    if topic in ("distance", "within"):
        km = None if value in NOTHING else parse_distance(value, units)
        if not km and value not in NOTHING:
            raise _unclear(value, "a distance, such as 5 km or 2 miles")
        return {"within_km": km}
    if topic == "units":
        if not (named := parse_units(value)):
            raise _unclear(value, "km or miles")
        return {"units": named}
    if topic.startswith("price"):
        thrift = THRIFT.index(value) if value in THRIFT else _THRIFT_WORDS.get(value)
        if thrift is None:
            raise _unclear(value, "how much price matters: " + ", ".join(THRIFT))
        return {"thrift": thrift}
    return {"liked" if topic.startswith("like") else "disliked": _cuisines(value, category)}


def _diets(value: str) -> tuple[str, ...]:
    words = fold(value).replace("veggie", "vegetarian").replace("glutenfree", "gluten free")
    diets = tuple(diet for diet in DIETS if diet in words)
    for known in (*diets, "none", "any", "clear", "and"):
        words = words.replace(known, "")
    if words.strip() or not fold(value):
        raise _unclear(value, f"a diet that I know ({', '.join(DIETS)})")
    return diets


def _budget(value: str) -> int:
    amount = re.fullmatch(r"(\${1,4})(?: or less)?|([1-4])", value)
    if not amount:
        raise _unclear(value, "a budget from $ to $$$$")
    return len(amount[1]) if amount[1] else int(amount[2])


def _cuisines(value: str, category: Callable[[str], str | None]) -> tuple[str, ...]:
    if value in NOTHING:
        return ()
    names = []
    for item in _items(value) or [value]:
        whole = category(item)
        parts = [whole] if whole else [category(word) for word in item.split() if word != "and"]
        if not parts or None in parts:
            raise _unclear(item, "a cuisine that I know")
        names += [name for name in parts if name]
    return tuple(dict.fromkeys(names))


def _unclear(value: str, expected: str) -> ForkcastError:
    return ForkcastError(f"Nothing changed: “{value[:60]}” is not {expected}. Example: {EXAMPLE}")
