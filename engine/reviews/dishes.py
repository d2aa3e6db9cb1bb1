"""The dishes that a place is known for, as they are shown."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from rapidfuzz import fuzz

from engine.core.places import Place
from engine.core.text import fold
from engine.reviews import word_kinds as kind
from engine.store.text_search import Counted
from engine.store.text_terms import STOP_WORDS, stem

_LEAST_WEIGHT = 0.08
"""Of the weightiest dish's, below which a dish is not worth naming beside it."""
_FULLER_NAME = 0.4
"""A longer name replaces a shorter one if it has this share of its mentions."""
_RESPELT = 83
"""How alike, out of 100, two spellings of one dish are: "omelet" and "omelette"."""
_NAME = re.compile(r"[\w'& -]{2,40}")
_MOST = 6
_WORD = re.compile(r"[\w']+")


def known_dishes(found: Sequence[Counted], place: Place) -> list[Counted]:
    """The dishes found, weightiest first, without the place's name and each under one name."""
    if not found:
        return []
    own = _stems(place.name) | _stems(place.city)
    kept: list[Counted] = []
    for dish in found:
        if len(kept) == _MOST or (kept and dish.weight < _LEAST_WEIGHT * kept[0].weight):
            break
        if not _is_dish(dish.name) or _is_own_name(dish.name, own):
            continue
        at = next((n for n, other in enumerate(kept) if _overlap(dish.name, other.name)), None)
        if at is None:
            kept.append(dish)
        elif _stems(dish.name) > _stems(kept[at].name) and (
            dish.texts >= _FULLER_NAME * kept[at].texts
        ):
            kept[at] = dish._replace(weight=kept[at].weight)
    return [dish._replace(name=_capitalised(dish.name)) for dish in kept]


@lru_cache(4096)
def _is_dish(name: str) -> bool:
    """Whether a name is a dish, and no garnish, stray punctuation or "chicken roasted"."""
    if not _NAME.fullmatch(name) or name in kind.listed_phrases("not_dishes"):
        return False
    return not name.endswith("ed") or bool(kind.kinds_of(name.split()[-1]) & kind.FOOD)


def _is_own_name(name: str, own: frozenset[str]) -> bool:
    """At Tony's Pizza, "pizza" is a dish and "tonys pizza" is not."""
    if not _stems(name) <= own or name in kind.listed_phrases("common_dishes"):
        return False
    kinds = [kind.kinds_of(word) for word in fold(name).split() if word not in STOP_WORDS]
    return not (kinds and kinds[-1] & kind.DISH and all(each & kind.FOOD for each in kinds))


def _overlap(one: str, other: str) -> bool:
    """Whether one name is within the other, or is the other spelt or divided differently."""
    stems, others = _stems(one), _stems(other)
    if stems <= others or others <= stems:
        return True
    short, long = sorted((one, other), key=len)
    if " " not in long and len(short) > 3 and long.startswith(short):  # As "guac" is.
        return True
    one, other = _letters(one), _letters(other)
    return one.endswith(other) or other.endswith(one) or fuzz.ratio(one, other) >= _RESPELT


@lru_cache(4096)
def _letters(name: str) -> str:
    return fold(name).replace(" ", "").replace("doughnut", "donut").removesuffix("s")


@lru_cache(4096)
def _stems(name: str) -> frozenset[str]:
    return frozenset(stem(word) for word in fold(name).split() if word not in STOP_WORDS)


def _capitalised(name: str) -> str:
    return _WORD.sub(lambda word: _capitals().get(word[0], word[0]), name)


@cache
def _capitals() -> dict[str, str]:
    return {word.lower(): word for word in kind.listed("capitals")}
