"""One spelling for each city, and a city for places that only have a position."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from msgspec.structs import replace
from rapidfuzz import process
from rapidfuzz.distance import DamerauLevenshtein

from engine.core.arrays import Floats
from engine.core.geo import distance_km, in_space
from engine.core.places import Place
from engine.core.text import fold, is_latin
from engine.importing.town_spellings import with_one_spelling
from engine.importing.town_table import TownTable, load_town_table
from engine.sources.registry import TABLE

NEIGHBOUR_KM = 3.0
"""A place with no city takes that of the nearest place within this distance."""
_LARGE_IMPORT = 30_000
_MISSPELT_WITHIN_KM = 10.0
_SHORT_FORMS = """
    st=saint ste=sainte ft=fort mt=mount hts=heights hls=hills bch=beach twp=township
    spgs=springs n=north s=south e=east w=west
"""
_LOOK_ALIKES = str.maketrans("ABCEHJKMOPTXacejkopxy", "АВСЕНЈКМОРТХасејкорху")
_ABBREVIATIONS = dict(pair.split("=") for pair in _SHORT_FORMS.split())


@lru_cache(maxsize=1 << 10)
def state_key(state: str) -> str:
    """Equal for "NJ", "nj" and "N.J."."""
    return fold(state).replace(" ", "")


def city_key(city: str, state: str = "") -> str:
    """Equal for "St. Louis", "saint louis" and "St Louis, MO"."""
    words = fold(city).split()
    if len(words) > 1 and words[-1] == state_key(state):
        words.pop()
    return "".join(_ABBREVIATIONS.get(word, word) for word in words)


def positions(places: Sequence[Place]) -> Floats:
    """(places, 2): latitude and longitude, NaN where unknown."""
    pairs = [(place.latitude, place.longitude) for place in places]
    return np.array(pairs, dtype=np.float64).reshape(-1, 2)


def tidy_towns(places: Sequence[Place]) -> list[Place]:
    places = [
        place if place.city.isascii() else replace(place, city=_in_one_script(place.city))
        for place in places
    ]
    townless = [row for row, p in enumerate(places) if p.source == TABLE.name and not p.city]
    places = _name_from_table(_borrow_from_neighbours(places, "city"))
    _settle_districts(places, [row for row in townless if places[row].neighbourhoods])
    places = _merge_spellings(_borrow_from_neighbours(places, "state"))
    several = len({place.city for place in places}) > 1
    return with_one_spelling(places, table_for(places)) if several else places


def table_for(places: Sequence[Place]) -> TownTable:
    """The towns to look spellings up among. Small ones are slow to load, and seldom have two."""
    small = len(places) < _LARGE_IMPORT and not all(is_latin(place.city) for place in places)
    return load_town_table() if small else load_town_table(15_000)


def _in_one_script(city: str) -> str:
    """A Cyrillic name that was typed partly with the Latin letters that look the same."""
    mended = city.translate(_LOOK_ALIKES)
    return mended if re.search("[а-я]", city) and not re.search("[A-Za-z]", mended) else city


def _name_from_table(places: list[Place]) -> list[Place]:
    """Give each place that still has no city the town that it lies in."""
    rows = [row for row, p in enumerate(places) if not p.city and p.latitude is not None]
    if not rows:
        return places
    # A large import has no memory to spare for the villages.
    table = load_town_table(15_000) if len(places) >= _LARGE_IMPORT else load_town_table()
    in_use = Counter(place.city for place in places if place.city)
    given = {name for row in rows for name in places[row].neighbourhoods}

    @cache
    def name(town: int) -> str:
        """A town's name as other places spell it: the table says Vienna, and a map Wien."""
        spellings = [table.names[town], *table.spellings[town].split("\n")]
        return max(spellings, key=lambda spelling: (in_use[spelling], spelling in given))

    for row, town in zip(rows, table.rows_at(positions(places)[rows]).tolist(), strict=True):
        if town >= 0:
            places[row] = replace(places[row], city=name(town))
    return places


def _settle_districts(places: list[Place], rows: list[int]) -> None:
    """Decide whether what a table's places gave in place of a town is a district, or a town.

    If half name the town that they lie in, all name towns. Otherwise one with no position is in
    the town of the rest of its district, or in the only town that there is.
    """
    placed = [places[row] for row in rows if places[row].city]
    town_of = {place.neighbourhoods[0]: place.city for place in placed}
    towns = {place.city for place in placed}
    only = towns.pop() if len(towns) == 1 else ""
    agree = sum(city_key(place.neighbourhoods[0]) == city_key(place.city) for place in placed)
    for row in rows if placed else ():
        first, *others = places[row].neighbourhoods
        if 2 * agree >= len(placed):
            places[row] = replace(places[row], city=first, neighbourhoods=tuple(others))
        elif not places[row].city:
            places[row] = replace(places[row], city=town_of.get(first, only))


def _borrow_from_neighbours(places: Sequence[Place], field: str) -> list[Place]:
    """Give a place with no city, or state, that of its nearest neighbour. Maps often lack both."""
    result = list(places)
    spots = positions(places)
    located = ~np.isnan(spots[:, 0])
    has = np.array([bool(getattr(place, field)) for place in places], dtype=np.bool_)
    givers, takers = np.flatnonzero(located & has), np.flatnonzero(located & ~has)
    if not len(givers) or not len(takers):
        return result
    from scipy.spatial import KDTree

    points = in_space(spots)
    km, nearest = KDTree(points[givers]).query(points[takers])
    close = np.asarray(km) <= NEIGHBOUR_KM
    for taker, giver in zip(takers[close], givers[nearest][close], strict=True):
        result[taker] = replace(result[taker], **{field: getattr(places[giver], field)})
    return result


def _merge_spellings(places: list[Place]) -> list[Place]:
    states: defaultdict[str, defaultdict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    key_of = cache(city_key)
    for row, place in enumerate(places):
        states[state_key(place.state)][key_of(place.city, place.state)].append(row)
    spots = positions(places)
    for code, towns in states.items():
        _absorb_misspellings(towns, spots)
        state = _best_spelling([places[row].state for rows in towns.values() for row in rows])
        state = code.upper() if len(code) == 2 else state
        for rows in towns.values():
            city = _best_spelling([places[row].city for row in rows])
            city = city.title() if city.islower() or (city.isupper() and len(city) > 3) else city
            for row in rows:
                if (places[row].city, places[row].state) != (city, state):
                    places[row] = replace(places[row], city=city, state=state)
    return places


def _best_spelling(spellings: list[str]) -> str:
    counts = Counter(spellings)
    return max(counts, key=lambda s: (not s.islower() and not s.isupper(), counts[s], -len(s), s))


def _absorb_misspellings(towns: dict[str, list[int]], spots: Floats) -> None:
    """A rare name joins a much commoner one that is a slip away and lies in the same spot."""
    by_size = sorted(towns, key=lambda key: (-len(towns[key]), key))
    common = [key for key in by_size if len(towns[key]) >= 5]
    for key in reversed(by_size):
        if len(key) < 5:
            continue
        slips = 1 if len(key) < 9 else 2
        alike = process.extract(key, common, scorer=DamerauLevenshtein.distance, score_cutoff=slips)
        for other, _, _ in alike:
            if (
                len(towns.get(other, ())) >= 5 * len(towns[key])
                # Easthampton is not Westhampton, nor District 1 District 7.
                and key[0] == other[0]
                and key[:5] not in ("north", "south")
                and re.findall(r"\d+", key) == re.findall(r"\d+", other)
                and _lies_within(spots[towns[key]], spots[towns[other]])
            ):
                towns[other] += towns.pop(key)
                break


def _lies_within(few: Floats, many: Floats) -> bool:
    km = distance_km(few[:20, :1], few[:20, 1:], many[:, 0], many[:, 1])
    if np.isnan(km).all():
        return len(few) <= 2
    return bool(np.nanmin(km) <= _MISSPELT_WITHIN_KM)
