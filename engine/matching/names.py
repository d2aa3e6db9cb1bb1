"""Comparing the names and addresses that different sources give one place."""

import re
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import DamerauLevenshtein

from engine.core.addresses import COMPASS, COMPASS_POINTS, STREET_TYPES
from engine.core.text import differ_in_tone, fold, is_latin, is_unspaced, romanised
from engine.sources.cuisines import category_for

_TRADE = """
    and bar bistro cafe cantina co coffee company cuisine eatery food grill grille house inc
    kitchen la le llc lounge restaurant restaurante restaurants ristorante shop tavern the
"""
_TRADE_WORDS = frozenset(_TRADE.split())
_ARTICLES = frozenset(
    re.split(" ", "the de het t den der die das zum zur le la les l el los las il")
)
_ORDINALS = {"first": "1st", "second": "2nd", "third": "3rd", "fourth": "4th", "fifth": "5th"}
_STREET_WORDS = {**STREET_TYPES, **COMPASS_POINTS, **_ORDINALS, "saint": "st"}
_STREET_TYPES = frozenset(STREET_TYPES.values())
_UNIT = re.compile(r"(?:\b(?:suite|ste|unit|apt|bldg|floor|fl)\b\.?|#) *#?[\w-]+", re.IGNORECASE)
_HOUSE_NUMBER = re.compile(r"\d+[a-z]?")


class Street(NamedTuple):
    """A street address taken apart."""

    number: str
    words: frozenset[str]
    compass: frozenset[str]
    kind: frozenset[str]


def name_key(name: str) -> str:
    """Equal for spellings of one name: "The Bar-B-Q Barn" and "BarBQ barn"."""
    return fold(name).removeprefix("the ").replace(" ", "") or name.casefold()


@lru_cache(maxsize=1 << 14)
def is_trade_word(word: str) -> bool:
    """Whether a folded word says what kind of place it is, rather than which one."""
    return word in _TRADE_WORDS or category_for(word) is not None


def names_agree(one: str, other: str) -> bool:
    """Whether two names at one spot are one business: a slip apart, or one has more trade words.

    "Luna" agrees with "Luna Pizza Kitchen", but "Luna Pizza" does not with "Luna Sushi".
    """
    if is_latin(one) != is_latin(other):  # One source spells the other's name in Latin letters.
        one, other = romanised(one), romanised(other)
    if differ_in_tone(one, other):
        return False
    keys = name_key(one), name_key(other)
    if keys[0] == keys[1] or same_but_for_articles(one, other):
        return True
    if re.findall(r"\d+", keys[0]) != re.findall(r"\d+", keys[1]):
        return False
    slips = 0 if is_unspaced(one) else min(map(len, keys)) // 8
    if DamerauLevenshtein.distance(*keys) <= slips:
        return True
    shorter, longer = sorted((_words(one), _words(other)), key=len)
    own = [word for word in shorter if not is_trade_word(word)]
    if not own:
        return False
    extra = set(longer) - set(shorter)
    if set(shorter) <= set(longer):
        # A long enough name may also be followed by its branch: "Blue Heron Cafe Downtown".
        return all(map(is_trade_word, extra)) or (len(shorter) > 1 and longer[0] == shorter[0])
    return set(shorter) ^ set(longer) <= _TRADE_WORDS


def same_but_for_articles(one: str, other: str) -> bool:
    """Whether one name is the other after an article: "Oude Molen" and "De Oude Molen"."""
    shorter, longer = sorted((fold(one).split(), fold(other).split()), key=len)
    return bool(shorter) and longer[0] in _ARTICLES and longer[1:] == shorter


def is_renamed(old: str, new: str) -> bool:
    """Whether a name keeps all that set the other apart: "Molen Grill" and "Brasserie De Molen"."""
    words = [{w for w in _words(name) if w not in _ARTICLES | _TRADE_WORDS} for name in (old, new)]
    # "Pizza" and "Pizzeria" say the same.
    shorter, longer = sorted(({category_for(w) or w for w in each} for each in words), key=len)
    has_own = not any(all(map(is_trade_word, each)) for each in words)
    return names_agree(old, new) or (shorter <= longer and has_own)


def parse_street(address: str) -> Street | None:
    """The first part of `address` that has a house number; city and country do not count."""
    parts = [romanised(part).split() for part in re.split(r"[,\n]", _UNIT.sub("", address[:200]))]
    parts = [part for part in parts if part]
    for index, part in enumerate(parts[:2]):
        if len(part) == 1 and _HOUSE_NUMBER.fullmatch(part[0]):  # "12, rue Haute", "Via Roma, 12"
            part = [word for near in parts[:2] for word in near]
        numbers = [word for word in (part[0], part[-1]) if _HOUSE_NUMBER.fullmatch(word)]
        # Later parts start with a number or end in one when they hold a postal code.
        if numbers and len(part) > 1 and (index == 0 or not _STREET_TYPES.isdisjoint(_short(part))):
            words = frozenset(_short(part)) - {numbers[0]}
            own = words - COMPASS - _STREET_TYPES
            return Street(numbers[0], own or words, words & COMPASS, words & _STREET_TYPES)
    return None


def streets_agree(one: Street, other: Street) -> bool:
    """One may leave out the compass point or the word "Street", but not contradict it."""
    return one.number == other.number and all(
        mine <= theirs or theirs <= mine for mine, theirs in zip(one[1:], other[1:], strict=True)
    )


def _words(name: str) -> list[str]:
    words = [word for word in fold(name).split() if word not in ("the", "and")]
    return [word if is_trade_word(word) else word.removesuffix("s") for word in words]


def _short(words: list[str]) -> list[str]:
    return [_STREET_WORDS.get(word, word) for word in words]
