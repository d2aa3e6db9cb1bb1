"""The keys under which the spellings of one town, district or street meet."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Generic, TypeVar

from engine.core.addresses import COMPASS, STREET_TYPES
from engine.core.text import fold
from engine.search.name_fit import transliteration
from engine.search.postings import REBUILT_PLACES, Postings

SHORT_FORMS = {"mount": "mt", "fort": "ft", "heights": "hts"}
SHORT_FORMS |= dict.fromkeys(("saint", "sankt", "sint"), "st")
_STREET = re.compile(
    r"(?:\d+[A-Za-z]?(?:-\d+)?,? +)*(.*?)(?:,|#| (?:ste|suite|unit|fl|bldg)\b|$)", re.IGNORECASE
)
_NUMBER_LAST = re.compile(r"(?: No[:.])?(?: +|(?<=[^\x00-\u024f]))\d+ ?[A-Za-z号號]?(?:[-/]\d+)*$")
_NUMBERED_ROADS = frozenset({"highway", "hwy", "route", "rte", "calle", "carrera", "avenida"})
_UMLAUT = re.compile("(?<=[aou])e")
_SAME_ENDING = re.compile("(?<=str)(?:asse|aat)$|(?<=pl)atz$|(?<=^ul)itsa$|(?<=^ул)ица$")
_VARIES = re.compile(r"[aou]e|str(?:asse|aat)?\b|platz\b|[^\x00-\x7f]")
_KIND_OF_STREET = re.compile(r"^(?:улица|ул|вулиця|вул|οδοσ|شارع|רחוב) | (?:улица|ул|вулиця)$")
_Kind = TypeVar("_Kind")


class Respellings(Generic[_Kind]):
    """The keys that can be typed in other ways. Few English ones can, so this stays small."""

    def __init__(self, keys: Mapping[_Kind, Iterable[str]], names: Iterable[str]) -> None:
        """`names` are those that the keys were made of. Of two kinds, the later one wins."""
        self._keys = keys
        self._accented = {key_of_street(name) for name in names if not name.isascii()}

    @cached_property
    def keys(self) -> dict[str, tuple[_Kind, str]]:
        """The kind and the key for each `loose_key`."""
        return {
            loose_key(spelling.split()): (kind, key)
            for kind, keys in self._keys.items()
            for key in keys
            if key in self._accented or _VARIES.search(key) or key.endswith("er st")
            for written in (key, _KIND_OF_STREET.sub("", key))
            for spelling in (written, transliteration(written))
        }

    @cached_property
    def words(self) -> set[str]:
        """Each `loose_word` of those keys."""
        text = " ".join(f"{key} {transliteration(key)}" for _, key in self.keys.values())
        words = {*map(loose_word, text.split()), *self.keys}
        return words | {word.removesuffix("str") for word in words}


def key_of(words: Sequence[str]) -> str:
    if len(words) > 1 and words[0] == "the":
        words = words[1:]
    key = " ".join(map(SHORT_FORMS.get, words, words))
    return key if key.isascii() else fold(key)


def address_words(words: Sequence[str]) -> list[str]:
    """Folded words in their short forms, so that "avenue" and "ave" are the same."""
    return [STREET_TYPES.get(word) or SHORT_FORMS.get(word, word) for word in words]


def street_key(words: Sequence[str]) -> str:
    """A street without its compass points: "s mill avenue" becomes "mill ave"."""
    kept = address_words(words)
    if len(kept) > 1 and kept[-1] in COMPASS:
        kept.pop()
    if len(kept) > 1 and kept[0] in COMPASS and kept[1] not in STREET_TYPES:
        del kept[0]
    return key_of(kept)


@lru_cache(REBUILT_PLACES)
def key_of_street(street: str) -> str:
    return street_key(fold(street).split())


def street_of(address: str) -> str:
    found = _STREET.match(address)
    street = found[1] if found else ""
    if address[:1].isdigit():
        return street
    bare = _NUMBER_LAST.sub("", street)
    return street if bare.rpartition(" ")[2].lower() in _NUMBERED_ROADS else bare


@lru_cache(1 << 12)
def loose_word(word: str) -> str:
    """One spelling for "hügelstraße", "huegelstrasse" and "hügelstr"."""
    return _SAME_ENDING.sub("", _UMLAUT.sub("", word if word.isascii() else fold(word)))


def loose_key(words: Sequence[str]) -> str:
    """One key for "Hügel Straße" and "Huegelstr"."""
    short = address_words(key_of(words).split())
    return "".join("str" if word == "st" else loose_word(word) for word in short)


def town_keys(towns: Mapping[str, str], rows: Postings) -> dict[str, tuple[str, bool]]:
    """For each other spelling, its town's key, and whether it can mean nothing else.

    Nicknames and old names, such as Thăng Long for Hanoi, are often in restaurants' names.
    """
    keys: dict[str, str] = {}
    found = {}
    for spelling, town in towns.items():
        is_usual = town not in keys or not spelling.isascii()
        if town not in keys:
            keys[town] = key_of(fold(town).split())
        if keys[town] in rows:
            found[key_of(spelling.split())] = keys[town], is_usual
    return found
