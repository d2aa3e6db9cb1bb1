"""Metro areas and time zones, from positions."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from engine.core.arrays import Floats, Ints
from engine.core.geo import distance_km
from engine.core.places import Place
from engine.core.selection import Town
from engine.importing.towns import city_key, positions

METRO_KM = 60.0
"""Everything this near a metro area's busiest spot belongs to it."""
OUTSKIRTS_KM = 130.0
"""So does a town this near, if it has under a twentieth as many places."""
_CELL_DEGREES = 0.1


def assign_metros(places: Sequence[Place], town: Town | None = None) -> list[Place]:
    """Set `metro` and `timezone`.

    A place with no position goes with the rest of its city, or makes its city a metro area.
    The area that holds the `town` that was asked for is named after it, and takes the places that
    do not say where they are.
    """
    from tzfpy import get_tz

    spots = positions(places)
    located = np.flatnonzero(~np.isnan(spots[:, 0]))
    groups: list[object] = [(place.city, place.state) for place in places]
    zones = [""] * len(places)
    of_city: defaultdict[object, Counter[tuple[int, str]]] = defaultdict(Counter)
    for row, cluster in zip(located.tolist(), _cluster(spots[located]).tolist(), strict=True):
        zones[row] = get_tz(spots[row, 1], spots[row, 0]) or ""
        if places[row].city:
            of_city[groups[row]][cluster, zones[row]] += 1
        groups[row] = cluster
    for row, group in enumerate(groups):
        if group in of_city:
            groups[row], zones[row] = of_city[group].most_common(1)[0][0]
    middle = _nearest_row(spots, town) if town else None
    if town and middle is not None:
        for row in np.flatnonzero(np.isnan(spots[:, 0])).tolist():
            if city_key(places[row].city) in (
                "",
                city_key(town.name),
                city_key(places[middle].city),
            ):
                groups[row], zones[row] = groups[middle], zones[middle]
    names = _name_groups(places, groups)
    if town and town.name and middle is not None and town.name not in names.values():
        names[groups[middle]] = town.name
    return [
        replace(place, metro=names[group], timezone=zone)
        for place, group, zone in zip(places, groups, zones, strict=True)
    ]


def _nearest_row(spots: Floats, town: Town) -> int | None:
    """The place nearest the town's centre, if any is within its radius."""
    km = distance_km(town.latitude, town.longitude, spots[:, 0], spots[:, 1])
    return int(np.nanargmin(km)) if (km <= town.radius_km).any() else None


def _cluster(spots: Floats) -> Ints:
    """A cluster number for each of (n, 2) positions.

    Centres are taken greedily, busiest first. Linking neighbours instead would chain a whole
    densely settled country into one area.
    """
    if not len(spots):
        return np.empty(0, dtype=np.int64)
    grid = np.round(spots / _CELL_DEGREES).astype(np.int64)
    _, first, cell_of, counts = np.unique(
        grid[:, 0] * 10_000 + grid[:, 1], return_index=True, return_inverse=True, return_counts=True
    )
    up, across = (grid[first] * _CELL_DEGREES).T
    nearest = np.zeros(len(up), dtype=np.int64)
    nearest_km = np.full(len(up), np.inf)
    sizes: list[int] = []
    for cell in np.argsort(-counts, kind="stable"):
        if nearest_km[cell] <= METRO_KM:
            continue
        km = distance_km(up[cell], across[cell], up, across)
        size = int(counts[(km <= METRO_KM) & (nearest_km > METRO_KM)].sum())
        if nearest_km[cell] <= OUTSKIRTS_KM and 20 * size < sizes[nearest[cell]]:
            continue
        nearest[km < nearest_km] = len(sizes)
        nearest_km = np.minimum(km, nearest_km)
        sizes.append(size)
    return nearest[cell_of]


def _name_groups(places: Sequence[Place], groups: list[object]) -> dict[object, str]:
    """Each group is named after its largest city, and told from a namesake by its state."""
    members = defaultdict(list)
    for place, group in zip(places, groups, strict=True):
        members[group].append(place)
    names: dict[object, str] = {}
    taken = set()
    for group, its in sorted(members.items(), key=lambda item: -len(item[1])):
        cities = Counter((place.city, place.state) for place in its if place.city)
        city, state = cities.most_common(1)[0][0] if cities else ("", "")
        spot = next((f"{p.latitude:.1f}, {p.longitude:.1f}" for p in its if p.latitude), "")
        choices = [city, state and f"{city}, {state}", spot and f"{city or 'Around'} {spot}"]
        names[group] = next((name for name in choices if name and name not in taken), city)
        taken.add(names[group])
    return names
