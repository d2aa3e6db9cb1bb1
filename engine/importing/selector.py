"""Applying a Selection. One that matches nothing is refused, with the values that there are."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import compress

import numpy as np
from rapidfuzz import fuzz, process

from engine.core.arrays import Bools
from engine.core.display import some
from engine.core.errors import ForkcastError
from engine.core.geo import distance_km, parse_coordinates
from engine.core.places import Place
from engine.core.selection import DEFAULT_RADIUS_KM, Selection, Town
from engine.core.text import fold
from engine.importing.towns import city_key, positions, state_key
from engine.sources.cuisines import category_for, serves_food_or_drink

_LISTED = 15


def check_selection(selection: Selection) -> None:
    """Refuse what is wrong whatever the files hold, before any of them is read."""
    if selection.radius_km is not None and not selection.near:
        raise ForkcastError("--radius needs a centre. Add --near CITY, or --town TOWN.")
    if selection.radius_km is not None and not selection.radius_km > 0:
        raise ForkcastError("--radius must be more than zero, such as 40km.")


def category_test(selection: Selection) -> Callable[[Sequence[str]], bool]:
    if not selection.categories:
        return serves_food_or_drink
    wanted = {key for name in selection.categories for key in _category_keys(name)}
    if "all" in wanted:
        return lambda categories: True
    is_wanted = cache(lambda category: fold(category) in wanted)
    return lambda categories: any(map(is_wanted, categories))


def check_categories(selection: Selection, seen: Counter[str], kept: int, files: str) -> None:
    present = {"all", *map(fold, seen)}
    for name in selection.categories:
        if present.isdisjoint(_category_keys(name)):
            raise _nothing(f'has the category "{name}"', name, "categories", seen)
    if not kept:
        raise ForkcastError(
            f"No restaurants or other places to eat and drink are in {files}. The commonest "
            f"categories are {_listing(seen)}. Use --category NAME, or --category all."
        )


def in_area(places: Sequence[Place], selection: Selection) -> Bools:
    """Which places pass the selection's states, cities and radius."""
    passes = np.ones(len(places), dtype=np.bool_)
    if selection.states:
        passes &= _any_of([_in_state(places, state) for state in selection.states])
    if selection.near:
        latitude, longitude = _centre(places, passes, selection.near)
        spots = positions(places)
        km = distance_km(latitude, longitude, spots[:, 0], spots[:, 1])
        unplaced = np.isnan(km) & _in_city(places, selection.near)
        passes &= (km <= (selection.radius_km or DEFAULT_RADIUS_KM)) | unplaced
    if selection.cities:
        passes &= _any_of([_in_city(places, city) for city in selection.cities])
    return passes


def is_beyond(place: Place, town: Town) -> bool:
    """Whether a place lies outside the town's radius, or has no position to say otherwise."""
    if place.latitude is None or place.longitude is None:
        return city_key(place.city) != city_key(town.name)
    if abs(place.latitude - town.latitude) > town.radius_km / 110:  # Most of a state, cheaply.
        return True
    km = distance_km(town.latitude, town.longitude, place.latitude, place.longitude)
    return bool(km > town.radius_km)


def check_area(places: Sequence[Place], selection: Selection, passes: Bools) -> None:
    """Refuse a state or city that matched nothing, even if others did."""
    for state in selection.states:
        if not _in_state(places, state).any():
            raise _nothing(f'is in the state "{state}"', state, "states", _states(places))
    for city in selection.cities:
        if not _in_city(places, city).any():
            raise _nothing(f'is in the city "{city}"', city, "cities", _cities(places))
    if not passes.any():
        raise _nothing("passes all of those options together", "", "cities", _cities(places))


def _category_keys(name: str) -> set[str]:
    return {fold(name), fold(category_for(name) or name)}


def _any_of(tests: list[Bools]) -> Bools:
    return np.asarray(np.any(tests, axis=0))


def _in_state(places: Sequence[Place], state: str) -> Bools:
    wanted = state_key(state)
    return np.array([state_key(place.state) == wanted for place in places], dtype=np.bool_)


def _in_city(places: Sequence[Place], city: str) -> Bools:
    matches = cache(lambda theirs, state: city_key(theirs, state) == city_key(city, state))
    return np.array([matches(place.city, place.state) for place in places], dtype=np.bool_)


def _centre(places: Sequence[Place], allowed: Bools, near: str) -> tuple[float, float]:
    if given := parse_coordinates(near):
        return given
    inside = _in_city(places, near)
    if not inside.any():
        raise _nothing(f'is in the city "{near}"', near, "cities", _cities(places))
    if (inside & allowed).any():
        inside &= allowed
    town = [place for place in compress(places, inside) if place.latitude is not None]
    if not town:
        raise ForkcastError(f'No place in "{near}" has a position, so use --city and not --near.')
    (state, most), *others = Counter(place.state for place in town).most_common()
    if others and 5 * others[0][1] > most:
        raise ForkcastError(
            f'There is more than one "{near}": {_listing(_cities(town))}. '
            f'Say which, as in --near "{town[0].city}, {town[0].state}".'
        )
    middle = np.median(positions([place for place in town if place.state == state]), axis=0)
    return float(middle[0]), float(middle[1])


def _states(places: Iterable[Place]) -> Counter[str]:
    return Counter(place.state for place in places if place.state)


def _cities(places: Iterable[Place]) -> Counter[str]:
    return Counter(f"{place.city} {place.state}".strip() for place in places if place.city)


def _nothing(what: str, asked: str, noun: str, present: Counter[str]) -> ForkcastError:
    if not present:
        return ForkcastError(f"No place {what}: the files name no {noun}. Leave that option out.")
    close = process.extractOne(
        asked, list(present), scorer=fuzz.ratio, processor=fold, score_cutoff=70
    )
    hint = f' Did you mean "{close[0]}"?' if close else ""
    return ForkcastError(f"No place {what}.{hint} The {noun} there are: {_listing(present)}.")


def _listing(counts: Counter[str]) -> str:
    return some([f"{name} ({count:,})" for name, count in counts.most_common()], _LISTED)
