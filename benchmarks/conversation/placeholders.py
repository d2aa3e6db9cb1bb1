"""Fills `{place}` and `{other:slips}` from the data, so that no case names a real business."""

import re
import shlex
import statistics
from collections import Counter
from random import Random

from benchmarks.conversation.cases import Case
from benchmarks.conversation.conditions import meets
from benchmarks.conversation.facts import Facts, Place, fold

_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_PLAIN_NAME = re.compile(r"(?=.{10,26}$)(?=.*[a-z]{5})[A-Za-z'& ]+")


def well_known(facts: Facts) -> list[Place]:
    """Open, well-reviewed restaurants whose plain name is no part of any other name."""
    places = list(facts.places.values())
    busy = statistics.quantiles([place.reviews for place in places], n=3)[-1]
    words = [frozenset(fold(place.name).split()) - {"the", "and"} for place in places]
    uses = Counter(word for name in words for word in name)
    return [
        place
        for place, name in zip(places, words, strict=True)
        if not (place.closed or place.chain)
        and "Restaurants" in place.categories
        and place.address
        and place.reviews >= busy
        and (place.average or 0) >= 3.5
        and _PLAIN_NAME.fullmatch(place.name)
        and any(uses[word] <= 2 for word in name)
        and sum(name <= another for another in words) == 1
    ]


def cast(case: Case, facts: Facts, pool: list[Place], random: Random) -> dict[str, Place]:
    """The case's `place` and `other`. With `name=`, the busiest open place of that name."""
    chosen: dict[str, Place] = {}
    for role, wanted in (("place", case.place), ("other", case.other)):
        conditions = shlex.split(wanted)
        by_name = any(condition.startswith("name=") for condition in conditions)
        fitting = [
            place
            for place in (facts.places.values() if by_name else pool)
            if place not in chosen.values() and meets(place, conditions, facts, chosen.__getitem__)
        ]
        if not fitting:
            raise ValueError(f"No place in {case.data} has {wanted}")
        busiest = max(fitting, key=lambda place: (not place.closed, place.reviews))
        chosen[role] = busiest if by_name else random.choice(fitting)
    return chosen


def fill(line: str, chosen: dict[str, Place], random: Random) -> str:
    """The line with each placeholder written out."""
    return re.sub(
        r"\{(place|other)(?::([a-z-]+))?\}",
        lambda found: _written(chosen[found[1]], found[2] or "name", random),
        line,
    )


def _written(place: Place, form: str, random: Random) -> str:
    lower = place.name.lower().replace("'", "")
    if form in ("slip", "slips", "slips-in-word"):
        words = lower.split()
        longest = sorted(range(len(words)), key=lambda index: -len(words[index]))
        long_enough = [index for index in longest if len(words[index]) >= 4]
        first = longest[0]
        if form == "slips" and len(long_enough) > 1:
            words[longest[1]] = _slip(words[longest[1]], random)
        elif form != "slip":
            half = len(words[first]) // 2
            head, tail = words[first][:half], words[first][half:]
            words[first] = _slip(head, random) + _slip(tail, random)
            return " ".join(words)
        words[first] = _slip(words[first], random)
        return " ".join(words)
    return {
        "name": place.name,
        "lower": lower,
        "upper": place.name.upper(),
        "joined": lower.replace(" ", ""),
        "town": place.town.lower(),
        "postcode": place.postcode,
        "point": f"{place.point[0]:.5f}, {place.point[1]:.5f}",
    }[form]


def _slip(word: str, random: Random) -> str:
    """A letter after the first is lost, doubled, exchanged, or missed for the key beside it."""
    at = random.randrange(1, len(word))
    head, letter, tail = word[:at], word[at], word[at + 1 :]
    slips = [head + tail, head + letter * 2 + tail, head + tail[:1] + letter + tail[1:]]
    for row in _KEYBOARD:
        if letter in row:
            slips.append(head + row[abs(row.index(letter) - 1)] + tail)
    return random.choice([slip for slip in slips if slip != word])
