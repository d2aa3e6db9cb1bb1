"""The spellings of each town in other languages and scripts, from GeoNames."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from engine.core.geo import distance_km
from engine.core.places import Place
from engine.core.text import fold, is_latin, is_unspaced, romanised, without_umlauts
from engine.importing.town_table import TownTable

_SAME_TOWN_KM = 50.0
ENGLISH_SPEAKING = frozenset({"US", "CA", "GB", "IE", "AU", "NZ"})
"""Here two Latin spellings are two towns: GeoNames has old suburbs among a city's names."""
_RANK = re.compile(
    "^(?:г|город|гр|град|місто|thanh pho|tp) "
    "|(?<=[^ ]{2})(?:特别市|特別市|특별시|광역시|[市区區町村都시구군])$"
)
"""The words for "city" and "ward" that an address joins to a town's name."""


def with_one_spelling(places: Sequence[Place], table: TownTable) -> list[Place]:
    """Each town's places under the name that most of them give it."""
    sizes = Counter(place.city for place in places)
    rows = _rows(places, table)
    row_of_sound = {_sound(city): row for city, row in rows.items()}
    names: defaultdict[int | str, list[str]] = defaultdict(list)
    for city in filter(None, sizes):
        if (row := rows.get(city, row_of_sound.get(_sound(city)))) is None:
            names[_sound(city)].append(city)
        elif not (table.countries[row] in ENGLISH_SPEAKING and _is_another(city, row, table)):
            names[row].append(city)
    usual = {city: max(its, key=sizes.__getitem__) for its in names.values() for city in its}
    return [
        place
        if usual.get(place.city, place.city) == place.city
        else replace(place, city=usual[place.city])
        for place in places
    ]


def town_spellings(places: Sequence[Place], table: TownTable) -> dict[str, str]:
    """The town that each folded spelling means, as `Catalogue.towns` holds them."""
    rows = _rows(places, table)
    cities = [city for city, _ in Counter(p.city for p in places if p.city).most_common()]
    own = {fold(city): city for city in reversed(cities)}
    towns: dict[str, str] = {}
    english = [(table.names[rows[city]] if city in rows else city, city) for city in cities]
    others = [(name, city) for city, row in rows.items() for name in _names(table, row)]
    for name, city in (*english, *others, *zip(cities, cities, strict=True)):
        for spelling in (folded := fold(name), _RANK.sub("", folded)):
            if spelling and own.get(spelling, city) == city:
                towns.setdefault(spelling, city)
    return towns


def _names(table: TownTable, row: int) -> Iterator[str]:
    """A town's names, without airports' codes and GeoNames' own lower-case transliterations."""
    names = table.spellings[row].split("\n")
    return (n for n in names if not (is_latin(n) and (n.isupper() or n.islower() or len(n) < 3)))


def _is_another(city: str, row: int, table: TownTable) -> bool:
    return is_latin(city) and _key(city) != _key(table.names[row])


def _sound(city: str) -> str:
    """Equal for the spellings of a town that the table lacks. Ideographs have homophones."""
    return city if is_unspaced(city) else romanised(without_umlauts(city)).replace(" ", "")


def _key(name: str) -> str:
    return _RANK.sub("", fold(name)).replace(" ", "")


def _rows(places: Sequence[Place], table: TownTable) -> dict[str, int]:
    """The table's row for each town that it has, the town with most places first."""
    spots: defaultdict[str, list[tuple[float, float]]] = defaultdict(list)
    for place in places:
        if place.latitude is not None and place.longitude is not None:
            spots[place.city].append((place.latitude, place.longitude))
    sizes = Counter(place.city for place in places if place.city)
    found, unplaced = {}, _called(table, sizes.keys() - spots.keys())
    keys: dict[int, set[str]] = {}
    for city, _ in sizes.most_common():
        own = {_key(city), _key(without_umlauts(city))}
        if city in spots:
            rows = _around(table, *np.median(spots[city][:99], axis=0))
            for row in set(rows).difference(keys):
                names = table.spellings[row].split("\n")
                keys[row] = {*map(_key, names), *map(_key, map(without_umlauts, names))}
            rows = [row for row in rows if own & keys[row]]
        else:
            rows = unplaced[city]
        if rows:
            found[city] = max(
                rows, key=lambda row: (_key(table.names[row]) in own, table.populations[row])
            )
    return found


def _called(table: TownTable, cities: set[str]) -> dict[str, list[int]]:
    """The rows that have each name, anywhere in the world."""
    spellings = defaultdict(list)
    for city in cities:
        for spelling in {city, _RANK.sub("", city), without_umlauts(city).title()}:
            spellings[spelling].append(city)
    rows: dict[str, list[int]] = {city: [] for city in cities}
    for row, names in enumerate(table.spellings if cities else ()):
        for spelling in spellings.keys() & names.split("\n"):
            for city in spellings[spelling]:
                rows[city].append(row)
    return rows


def _around(table: TownTable, latitude: float, longitude: float) -> list[int]:
    band = np.flatnonzero(np.abs(table.spots[:, 0] - latitude) < 0.5)
    km = distance_km(table.spots[band, 0], table.spots[band, 1], latitude, longitude)
    rows: list[int] = band[km <= _SAME_TOWN_KM].tolist()
    return rows
