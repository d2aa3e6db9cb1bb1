"""Telling the branches of a chain from unrelated places that happen to share a name."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import permutations

from msgspec.structs import replace

from engine.core.places import Place
from engine.core.text import differ_in_tone, fold, is_latin, romanised
from engine.matching.names import is_trade_word

WIDE_CHAIN = 5
"""A name that this many places share is one chain even across metro areas."""
_BRANCH = re.compile(r" +(?:[-–—@] .*|\(.*\)|(?:#|No\.? ) ?\d+)$")


def assign_chains(places: Sequence[Place]) -> list[Place]:
    """Set `chain`, which until now holds the brand that a map gave, if any."""
    named = defaultdict(list)
    for row, place in enumerate(places):
        name = place.chain or _BRANCH.sub("", place.name)
        named[fold(name).removeprefix("the ")].append(row)
    named.pop("", None)
    _join_longer_names(named, places)
    keys = [""] * len(places)
    for name, rows in _apart_by_tone(named, places):
        for key, branches in _chains(name, rows, places):
            for row in branches:
                keys[row] = key
    return [
        place if place.chain == key else replace(place, chain=key)
        for place, key in zip(places, keys, strict=True)
    ]


def without_soundalikes(places: Sequence[Place]) -> list[Place]:
    """Undo the chains that earlier releases made of names that only transliterate alike."""
    result, chains = list(places), defaultdict[str, dict[int, str]](dict)
    for row, place in enumerate(places):
        if place.chain and not is_latin(place.name):
            name, sound = place.name, place.chain.partition(" / ")[0]
            starts = (name[:end] for end in range(1, len(name) + 1))
            if start := next((each for each in starts if romanised(each) == sound), ""):
                chains[place.chain][row] = fold(start)
    for names in chains.values():
        (usual, branches), *others = Counter(names.values()).most_common()
        for row, name in names.items():
            if others and (name != usual or branches == 1):
                result[row] = replace(places[row], chain="")
    return result


def _apart_by_tone(
    named: dict[str, list[int]], places: Sequence[Place]
) -> Iterator[tuple[str, list[int]]]:
    """The groups of namesakes. Vietnamese names that differ in their marks are different names."""
    for name, rows in named.items():
        groups: dict[str, list[int]] = {}
        for row in rows if len(rows) > 1 else ():
            own = places[row].name
            first = next((first for first in groups if not differ_in_tone(first, own)), own)
            groups.setdefault(first, []).append(row)
        if len(groups) < 2:
            yield name, rows
        else:
            yield from ((first.lower(), its) for first, its in groups.items())


def _join_longer_names(named: dict[str, list[int]], places: Sequence[Place]) -> None:
    """Treat "Zorro" and "Zorro Mexican Grill" as one, if either is wide and they serve alike."""
    for name in sorted(named, key=len, reverse=True):
        words = name.split()
        while len(words) > 1 and is_trade_word(words.pop()):
            short = " ".join(words)
            if short not in named or all(map(is_trade_word, words)):
                continue
            few, many = sorted((named[name], named[short]), key=len)
            if len(many) >= WIDE_CHAIN and _alike(_cuisines(few, places), _cuisines(many, places)):
                named[short] += named.pop(name)
                break


def _cuisines(rows: list[int], places: Sequence[Place]) -> set[str]:
    return {cuisine for row in rows for cuisine in places[row].cuisines}


def _chains(name: str, rows: list[int], places: Sequence[Place]) -> Iterator[tuple[str, list[int]]]:
    if any(places[row].chain for row in rows):
        yield name, rows
    elif len(rows) < 2 or all(map(is_trade_word, name.split())):  # Such as "Thai Kitchen".
        if len(rows) >= 4 * WIDE_CHAIN:
            yield name, rows
    elif len(rows) >= WIDE_CHAIN:
        yield name, rows
    else:
        by_metro = defaultdict(list)
        for row in rows:
            by_metro[places[row].metro].append(row)
        for metro, local in by_metro.items():
            alike = [
                row
                for row, other in permutations(local, 2)
                if _alike(places[row].cuisines, places[other].cuisines)
            ]
            yield (name if len(by_metro) == 1 else f"{name} / {fold(metro)}"), alike


def _alike(cuisines: Collection[str], others: Collection[str]) -> bool:
    """Whether they share a cuisine, or either has none that is known."""
    return not (cuisines and others and set(cuisines).isdisjoint(others))
