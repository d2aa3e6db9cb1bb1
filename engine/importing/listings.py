"""The places of an import, gathered file by file, and which of them each source id means."""

import dataclasses
from collections import Counter
from collections.abc import Iterable

import numpy as np
from msgspec.structs import replace

from engine.core.arrays import Bools, Ints
from engine.core.errors import ForkcastError
from engine.core.places import Place
from engine.core.selection import Selection, Town
from engine.core.text import fold
from engine.core.town_map import TownMap
from engine.importing import selector
from engine.importing.chains import assign_chains
from engine.importing.countries import with_local_address
from engine.importing.cuisine_guesser import fill_cuisines, with_english_categories
from engine.importing.merger import merge_files, without_duplicates
from engine.importing.metros import assign_metros
from engine.importing.summary import ImportSummary
from engine.importing.town_spellings import town_spellings
from engine.importing.towns import table_for, tidy_towns
from engine.sources.registry import OSM, TABLE, Source

LEFT_OUT = -1
_ELSEWHERE = "outside the chosen area"


@dataclasses.dataclass(slots=True)
class _File:
    name: str
    listings: list[Place]
    """Those that may be wanted."""
    others: list[str]
    """The ids of the rest."""


@dataclasses.dataclass(slots=True)
class _Merged:
    places: list[Place]
    chosen: Bools
    rows: dict[str, dict[str, int]]
    """Folder -> source id -> index into `places`, or LEFT_OUT."""


def folder_of(file_name: str) -> str:
    return file_name.rpartition("/")[0]


def _name_key(name: str) -> str:
    """Equal whatever the case and spacing. The leading line break keeps it apart from any id."""
    return "\n" + " ".join(name.casefold().replace("’", "'").split())


def _without_dangling(places: list[Place]) -> list[Place]:
    """The places, related only to each other."""
    ids = {place.id for place in places}
    return [
        replace(place, related=tuple(filter(ids.__contains__, place.related)))
        if place.related
        else place
        for place in places
    ]


def _as_spelt(selection: Selection, places: list[Place]) -> Selection:
    """The selection with its towns as the places spell them: "Munich" may be München."""
    if not (selection.cities or selection.near):
        return selection
    towns = town_spellings(places, table_for(places))

    def spelt(name: str) -> str:
        town = towns.get(fold(name), name)
        return name if fold(town) == fold(name) else town

    near = selection.near and spelt(selection.near)
    return dataclasses.replace(selection, cities=tuple(map(spelt, selection.cities)), near=near)


class Listings:
    """The places read so far. A ratings file's ids mean the places in its own folder first."""

    def __init__(self, selection: Selection, town: Town | None, summary: ImportSummary) -> None:
        self._asked = self._selection = selection
        self._town = town
        self._summary = summary
        self._is_wanted = selector.category_test(selection)
        self._unwanted = "in other categories" if selection.categories else "not for food or drink"
        self._files: list[_File] = []
        self._categories: Counter[str] = Counter()
        self._merged: _Merged | None = None
        self._final_rows: list[int] = []
        self.sources: set[str] = set()
        self.maps: list[TownMap] = []

    def __len__(self) -> int:
        return sum(len(file.listings) + len(file.others) for file in self._files)

    def add(self, file_name: str, source: Source, places: Iterable[Place]) -> None:
        file = _File(file_name, [], [])
        for place in map(with_english_categories, places):
            self._categories.update(place.categories)
            if not self._is_wanted(place.categories):
                file.others.append(place.id)
                self._summary.left_out["place", self._unwanted] += 1
            elif source.statewide and self._town and selector.is_beyond(place, self._town):
                file.others.append(place.id)
                self._summary.left_out["place", _ELSEWHERE] += 1
            else:
                file.listings.append(place)
        if source.has_duplicates:
            listed, file.listings = len(file.listings), without_duplicates(file.listings)
            self._summary.merged += listed - len(file.listings)
        self._files.append(file)
        self._merged = None

    def wants(self, folder: str, source_id: str, more_to_come: bool) -> bool:
        """Whether an id may mean a chosen place. With `more_to_come`, an unknown one may."""
        merged = self._merge()
        if more_to_come and source_id not in merged.rows.get(folder, ()):
            return True
        index = self._index(merged, folder, source_id)
        return index != LEFT_OUT and bool(merged.chosen[index])

    def review_counts(self) -> Ints:
        """The published counts of the places chosen so far."""
        merged = self._merge()
        return np.array([place.review_count for place in merged.places], np.int64)[merged.chosen]

    def check(self) -> None:
        """Stop if the files so far, taken as all that there are, give no catalogue."""
        names = ", ".join(file.name for file in self._files[:3])
        if not len(self) and any(each.spots or each.lines for each in self.maps):
            raise ForkcastError(
                f"Found only a map's roads, water or landmarks in {names}, and no places to eat. "
                "Name the file of places too: `forkcast import PLACES LINES`."
            )
        if not len(self):
            raise ForkcastError(
                f"Found no places in {names or 'those files'}. An import needs a business "
                "file of Yelp or Google Local, a map export, a table of places with a name column, "
                "or --town."
            )
        kept = sum(len(file.listings) for file in self._files)
        selector.check_categories(self._selection, self._categories, kept, names)
        places = self._merge().places
        selector.check_area(places, self._selection, selector.in_area(places, self._selection))

    def finish(self) -> list[Place]:
        """The catalogue's places, in the order of their ids."""
        self.check()
        merged = self._merge()
        order = sorted(np.flatnonzero(merged.chosen).tolist(), key=lambda i: merged.places[i].id)
        self._final_rows = [LEFT_OUT] * len(merged.places)
        for row, index in enumerate(order):
            self._final_rows[index] = row
        listed = sum(len(file.listings) for file in self._files)
        self._summary.merged += listed - len(merged.places)
        self._summary.left_out["place", _ELSEWHERE] += len(merged.places) - len(order)
        self.sources = {file.listings[0].source for file in self._files if file.listings}
        places = _without_dangling([merged.places[index] for index in order])
        places = assign_chains(assign_metros(places, self._town))
        places, self._summary.guessed = fill_cuisines(places)
        listings = (place for file in self._files for place in file.listings)
        joined = {p.address for p in listings if p.source in (OSM.name, TABLE.name)}
        return [with_local_address(p) if p.address in joined else p for p in places]

    def row(self, folder: str, source_id: str) -> int:
        """After `finish`: the catalogue row that an id means, or LEFT_OUT."""
        index = self._index(self._merge(), folder, source_id)
        return LEFT_OUT if index == LEFT_OUT else self._final_rows[index]

    def _merge(self) -> _Merged:
        if self._merged is None:
            places, became = merge_files([file.listings for file in self._files])
            places = tidy_towns(places)
            self._selection = _as_spelt(self._asked, places)
            try:
                chosen = selector.in_area(places, self._selection)
            except ForkcastError:  # The centre may yet turn up in a later file of an archive.
                chosen = np.ones(len(places), dtype=np.bool_)
            self._merged = _Merged(places, chosen, self._rows_by_folder(became))
        return self._merged

    def _rows_by_folder(self, became: list[list[int]]) -> dict[str, dict[str, int]]:
        folders: dict[str, dict[str, int]] = {}
        for file, indexes in zip(self._files, became, strict=True):
            rows = folders.setdefault(folder_of(file.name), {})
            for listing, index in zip(file.listings, indexes, strict=True):
                if rows.get(listing.id, LEFT_OUT) == LEFT_OUT:
                    rows[listing.id] = index
            for source_id in file.others:
                rows.setdefault(source_id, LEFT_OUT)
            # People's own ratings tables name a place as often as they give its id.
            names = [_name_key(place.name) for place in file.listings]
            counts = Counter(names)
            for name, index in zip(names, indexes, strict=True):
                if counts[name] == 1:
                    rows.setdefault(name, index)
        return folders

    @staticmethod
    def _index(merged: _Merged, folder: str, source_id: str) -> int:
        for rows in (merged.rows.get(folder, {}), *merged.rows.values()):
            if source_id in rows:
                return rows[source_id]
            if (name := _name_key(source_id)) in rows:
                return rows[name]
        return LEFT_OUT
