"""The towns, neighbourhoods, postcodes, streets and landmarks of a catalogue."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from typing import Literal, TypeAlias

import numpy as np

from engine.core.addresses import COMPASS, COMPASS_POINTS, STREET_TYPES
from engine.core.arrays import Ints
from engine.core.catalogue import Catalogue
from engine.core.geo import Area, distance_km
from engine.core.text import fold, is_unspaced
from engine.core.town_map import AREA_KINDS
from engine.language.frequency import is_everyday
from engine.language.lexicon import table, word_set
from engine.language.translation import tr
from engine.search.location.spellings import (
    SHORT_FORMS,
    Respellings,
    key_of,
    key_of_street,
    loose_key,
    loose_word,
    street_key,
    street_of,
    town_keys,
)
from engine.search.location.spots import SpotIndex
from engine.search.name_fit import Speller
from engine.search.postings import Postings

Kind: TypeAlias = Literal["metro", "town", "neighbourhood", "postcode", "state", "street"]

_STATES = {name: code.lower() for code, names in table("states").items() for name in names}
_OPENING_WORDS = frozenset({"greater", *SHORT_FORMS, *(name.split()[0] for name in _STATES)})
_NAMED_KINDS: tuple[Kind, ...] = ("street", "neighbourhood", "town")
_NOT_ENGLISH = re.compile(r"[^\x00-\x7f]|\bstr(?:asse)?\b", re.IGNORECASE)
_METRO = re.compile(r"(?:greater (.+?)(?: area)?|(.+?)(?: metro area| metro| area))")
_DOWNTOWN_CELL_DEGREES = 0.012
_FEWEST_NAMED_DOWNTOWN = 3
_SAME_AREA_KM = 4.0


@dataclass(frozen=True, slots=True, eq=False)
class Region:
    """A named part of one metro area."""

    kind: Kind
    key: str
    """Ends in "*" when it stands for every street or postcode that starts so."""
    point: str
    """The "w" of W 25th St."""
    area: Area
    rows: Ints = field(repr=False)


class Gazetteer:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        places = catalogue.places
        districts = [name for place in places for name in place.neighbourhoods]
        counts = [len(place.neighbourhoods) for place in places]
        streets = [street_of(place.address) for place in places]
        street_keys = {street: key_of_street(street) for street in set(streets)}
        self._rows: dict[Kind, Postings] = {
            "metro": _postings([place.metro for place in places]),
            "town": _postings([place.city for place in places]),
            "neighbourhood": _postings(districts, np.repeat(np.arange(len(places)), counts)),
            "postcode": Postings([place.postal_code.lower().replace(" ", "") for place in places]),
            "state": _postings([place.state for place in places]),
            "street": Postings([street_keys[street] for street in streets]),
        }
        named = (*street_keys, *districts, *{place.city for place in places})
        self._respellings = Respellings(
            {kind: self._rows[kind].keys for kind in _NAMED_KINDS}, named
        )
        self._speller = Speller((*self._rows["town"].keys, *self._rows["neighbourhood"].keys))
        self.words = frozenset(
            " ".join(" ".join(rows.keys) for rows in self._rows.values()).split()
        ).union(COMPASS)
        """Every word of an address, house numbers aside."""
        self._towns = town_keys(catalogue.towns, self._rows["town"])
        self._starts = {key.partition(" ")[0] for key in self._towns}
        self.regions = lru_cache(512)(partial(_split_by_metro, catalogue, self._rows))
        """For a kind, a key and a compass point, the regions: one for each metro area."""
        self.downtown = lru_cache(64)(partial(_downtown, catalogue))

    @cached_property
    def spots(self) -> SpotIndex:
        return SpotIndex(self._catalogue)

    def could_start(self, word: str) -> bool:
        """Whether a region's name could start with this word. It is quicker than a look-up."""
        if (
            word in self._starts
            or word in _OPENING_WORDS
            or not (word.isascii() and word.isalpha())
        ):
            return True
        return self.has_word(word)

    def has_word(self, word: str) -> bool:
        """Whether an address has this word, in any spelling."""
        known = word in self.words or word in self._towns
        return known or loose_word(word) in self._respellings.words

    def names_of(self, town: str) -> list[str]:
        return self._names_of_towns.get(town, [])

    def exactly(self, words: Sequence[str]) -> tuple[Region, ...]:
        """What these words name even with no "in" before them, the largest first."""
        key = key_of(words)
        if found := _METRO.fullmatch(key):
            named = found[1] or found[2]
            for metro in (named, self._town(named)):
                if metro and metro in self._rows["metro"]:
                    return self.regions("metro", metro)
        if town := self._town(key):
            return self.regions("town", town)
        if key in self._rows["neighbourhood"]:
            return self.regions("neighbourhood", key)
        code = "".join(words)
        if len(code) > 3 and not code.isalpha() and code in self._rows["postcode"]:
            return self.regions("postcode", code)
        if (
            len(words) > 1
            and words[-1] in STREET_TYPES
            and street_key(words) in self._rows["street"]
        ):
            return self._street(words, street_key(words))
        return self._with_state(words) or self._respelt(words, surely=True)

    def loosely(self, words: Sequence[str]) -> tuple[Region, ...]:
        """What these words name after "in" or "on": also a state, half a postcode, "on Mill"."""
        if regions := self.exactly(words):
            return regions
        key = key_of(words)
        if (state := _STATES.get(key, key)) in self._rows["state"]:
            return self.regions("state", state)
        if len(key) == 3 and not key.isalpha() and not key.isdigit():
            return self.regions("postcode", f"{key}*")
        if key in self._rows["metro"]:
            return self.regions("metro", key)
        if key in self._towns and not is_everyday(key):
            return self.regions("town", self._towns[key][0])
        street = street_key(words)
        vague = street.isdigit() or street in COMPASS or street in STREET_TYPES
        vague |= words[-1] in word_set("both")  # Some addresses are corners: "Mill and Oak".
        return () if vague else self._street(words, f"{street} *") or self._respelt(words)

    def has_street(self, words: Sequence[str]) -> bool:
        """Whether these words are all of a street's name, and are not one everyday word."""
        everyday = len(words) == 1 and is_everyday(words[0])
        return not everyday and street_key(words) in self._rows["street"]

    def misspelt(self, words: Sequence[str]) -> tuple[Region, ...]:
        key = key_of(words)
        spelling = self._speller.correct(key) if key.replace(" ", "").isalpha() else None
        longer = self._rows["town"].starting(f"{key} ")
        if spelling is None and len(key) > 5 and len(longer):  # "salt lake" for Salt Lake City.
            spelling = fold(self._catalogue.places[longer[0]].city)
        return self.exactly(spelling.split()) if spelling else ()

    def rows_in(self, region: Region) -> list[Ints]:
        """This catalogue's rows in a region, which may be another catalogue's."""
        alike = self.regions(region.kind, region.key, region.point)
        return [other.rows for other in alike if other.area.metro in (region.area.metro, "")]

    def metros(self) -> list[Region]:
        """The metro areas, the largest first."""
        keys = filter(None, self._rows["metro"].keys)
        regions = [region for key in keys for region in self.regions("metro", key)]
        return sorted(regions, key=lambda region: -len(region.rows))

    def parts(self, metro: str, limit: int, typed: str = "") -> list[Region]:
        """The largest towns and neighbourhoods of a metro area, with a word that starts so."""
        typed = f" {key_of(fold(typed).split())}"
        if metro not in self._catalogue.metros:
            return []
        inside = self._catalogue.metro == self._catalogue.metros.index(metro)
        spelt = {self._town(key) for key in self._towns if typed in f" {key}"}
        sizes: list[tuple[int, Kind, str]] = [
            (-int(inside[self._rows[kind][key]].sum()), kind, key)
            for kind in ("town", "neighbourhood")
            for key in filter(None, self._rows[kind].keys)
            if typed in f" {key}" or (kind == "town" and key in spelt)
        ]
        return [
            region
            for size, kind, key in sorted(sizes)[:limit]
            if size
            for region in self.regions(kind, key)
            if region.area.metro == metro
        ]

    def _town(self, key: str) -> str:
        """The key of the town that a key surely means, if any."""
        town, is_usual = self._towns.get(key, ("", False))
        return key if key in self._rows["town"] else town if is_usual else ""

    def _respelt(self, words: Sequence[str], surely: bool = False) -> tuple[Region, ...]:
        """What the words name with other spacing, "ue" for "ü", "Str." or Latin letters."""
        spelling = loose_key(words)
        kind, key = self._respellings.keys.get(spelling) or (None, "")
        if kind is None:
            return ()
        # With no "in" before it, a street must be called one, and a transliteration may be a word.
        a_street = is_unspaced(spelling) or (spelling.endswith("str") and words[-1] != "st")
        plain = a_street if kind == "street" else key.isascii() == spelling.isascii()
        return self.regions(kind, key) if plain or not surely else ()

    @cached_property
    def _names_of_towns(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for spelling, town in self._catalogue.towns.items():
            names.setdefault(town, []).append(spelling)
        return names

    def _street(self, words: Sequence[str], key: str) -> tuple[Region, ...]:
        """The regions of a street, narrowed by a compass point if addresses have one."""
        if words[0] in COMPASS_POINTS and not key.startswith(f"{words[0]} "):
            return self.regions("street", key, words[0][0]) or self.regions("street", key)
        return self.regions("street", key)

    def _with_state(self, words: Sequence[str]) -> tuple[Region, ...]:
        """A town followed by its state, as in "Tempe AZ"."""
        for cut in range(max(1, len(words) - 2), len(words)):
            town, state = key_of(words[:cut]), " ".join(words[cut:])
            if town in self._rows["town"] and state not in ("in", "on", "or", "me"):
                code = _STATES.get(state, state).upper()
                return tuple(
                    region
                    for region in self.regions("town", town)
                    if self._catalogue.places[region.rows[0]].state.upper() == code
                )
        return ()


def area_name(area: Area) -> str:
    """An area's label in the reply's language. Labels are cached and stored, and so are English."""
    if area.label == f"{area.metro} area":
        return tr("{town} area", town=area.metro)
    if area.label.startswith("downtown "):
        return tr("downtown {town}", town=area.label.removeprefix("downtown "))
    return area.label


def _downtown(catalogue: Catalogue, town: Region) -> Area | None:
    """Where the spots that are named after downtown are, or else where places crowd most."""
    rows = town.rows[~np.isnan(catalogue.latitude[town.rows])]
    if not len(rows):
        return None
    label = f"downtown {town.area.label}"
    named = [(s.latitude, s.longitude) for s in catalogue.spots if "Downtown" in s.name.split()]
    if len(named) >= _FEWEST_NAMED_DOWNTOWN:
        up, across = np.median(named, axis=0).tolist()
        if distance_km(catalogue.latitude[rows], catalogue.longitude[rows], up, across).min() < 1:
            return Area(label, town.area.metro, up, across)
    positions = catalogue.latitude[rows] + 1j * catalogue.longitude[rows]
    crowds = []
    for shift in (0, 0.5, 0.5j, 0.5 + 0.5j):  # Four grids, so that no line splits the centre.
        cells = np.round(positions / _DOWNTOWN_CELL_DEGREES + shift)
        distinct, counts = np.unique(cells, return_counts=True)
        crowds.append(rows[cells == distinct[counts.argmax()]])
    return centre(catalogue, label, town.area.metro, max(crowds, key=len))


def _split_by_metro(
    catalogue: Catalogue, postings: dict[Kind, Postings], kind: Kind, key: str, point: str = ""
) -> tuple[Region, ...]:
    if not (stem := key.rstrip(" *")):
        return ()
    rows = postings[kind][stem]
    if stem != key:
        rows = np.union1d(rows, postings[kind].starting(key[:-1]))
    if point:
        places = catalogue.places
        starts = (street_of(places[row].address).lower().split()[0].strip(".") for row in rows)
        rows = rows[[COMPASS_POINTS.get(start) == point for start in starts]]
    metros = catalogue.metro[rows]
    groups = sorted((rows[metros == metro] for metro in np.unique(metros)), key=len)
    return tuple(_region(catalogue, kind, key, point, group) for group in reversed(groups))


def _region(catalogue: Catalogue, kind: Kind, key: str, point: str, rows: Ints) -> Region:
    place = catalogue.places[rows[0]]
    if kind == "metro":
        return Region(kind, key, point, Area(f"{place.metro} area", place.metro), rows)
    if kind == "neighbourhood":
        label = next(name for name in place.neighbourhoods if key_of(fold(name).split()) == key)
    elif kind == "street":
        label = " ".join(word.capitalize() for word in f"{point} {key}".rstrip("*").split())
        written = street_of(place.address)
        if _NOT_ENGLISH.search(written) and key_of_street(written) == key.rstrip(" *"):
            label = written
    elif kind == "postcode" and not key.endswith("*"):
        label = place.postal_code
    else:
        label = place.city if kind == "town" else key.rstrip("*").upper()
    area = centre(catalogue, label, place.metro, rows)
    return Region(
        kind, key, point, _on_map(catalogue, area) if kind == "neighbourhood" else area, rows
    )


def _on_map(catalogue: Catalogue, area: Area) -> Area:
    """A neighbourhood at the point that the map gives it, if it has one."""
    for spot in catalogue.spots if area.latitude is not None else ():
        if spot.name == area.label and spot.kind in AREA_KINDS:
            km = distance_km(spot.latitude, spot.longitude, area.latitude or 0, area.longitude or 0)
            if km <= _SAME_AREA_KM:
                return replace(area, latitude=spot.latitude, longitude=spot.longitude)
    return area


def centre(catalogue: Catalogue, label: str, metro: str, rows: Ints) -> Area:
    """The area whose position is the middle of these places."""
    rows = rows[~np.isnan(catalogue.latitude[rows])]
    if not len(rows):
        return Area(label, metro)
    # Medians, because a few places in every town are pinned on the wrong continent.
    latitude, longitude = catalogue.latitude[rows], catalogue.longitude[rows]
    return Area(label, metro, float(np.median(latitude)), float(np.median(longitude)))


def _postings(names: Sequence[str], rows: Ints | None = None) -> Postings:
    keys = {name: key_of(fold(name).split()) for name in set(names)}
    return Postings([keys[name] for name in names], rows)
