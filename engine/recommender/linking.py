"""Which place of today's catalogue a stored snapshot means."""

import threading
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from engine.caching import remembering
from engine.catalogue import Catalogue, View
from engine.geo import distance_km
from engine.importing.matching import PlaceMatcher
from engine.members import Rating, Snapshot
from engine.models.base import History
from engine.places import Place
from engine.store.members.ratings import rated_places, ratings_by_member
from engine.text import fold

SAME_SITE_KM = 1.0
"""Numbered ids collide between files, so a namesake further off than this is another branch."""
REMEMBERED_MATCHES = 50_000
"""Bounded, because every row of every uploaded file is looked up too."""


class Linker:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self.matcher = PlaceMatcher(catalogue.places)
        self._matched = remembering(self._match, REMEMBERED_MATCHES)
        self.former_ids: dict[int, set[str]] | None = None
        self._reading = threading.Lock()

    def row(self, place: Snapshot, view: View) -> int | None:
        """An id counts only if the name agrees; failing that, name, address and position decide."""
        row = view.row_of(place.id)
        if row is not None and _agrees(place, view.place(row)):
            return row
        return self._matched(place)

    def by_row(self, ratings: Iterable[Rating]) -> dict[int, Rating]:
        """The last of `ratings` for each place that they link to."""
        view = View(self._catalogue)
        linked = ((self.row(rating.place, view), rating) for rating in ratings)
        return {row: rating for row, rating in linked if row is not None}

    def read_former_ids(self, members_path: Path) -> dict[int, set[str]]:
        """The other ids under which ratings of each row are stored.

        Read once: later ratings carry this catalogue's own ids.
        """
        with self._reading:
            if self.former_ids is None:
                former, view = defaultdict(set), View(self._catalogue)
                for place in rated_places(members_path):
                    row = self.row(place, view)
                    if row is not None and self._catalogue.places[row].id != place.id:
                        former[row].add(place.id)
                self.former_ids = dict(former)
        return self.former_ids

    def _match(self, place: Snapshot) -> int | None:
        match = self.matcher.match(
            place.name, place.address, place.latitude, place.longitude, guess=False
        )
        if not match.certain:
            return None
        found = self._catalogue.places[match.rows[0]]
        elsewhere = place.city and found.city and fold(place.city) != fold(found.city)
        return None if elsewhere and not match.located else match.rows[0]


def _agrees(old: Snapshot, new: Place) -> bool:
    if old.name != new.name and fold(old.name) != fold(new.name):
        return False
    if old.latitude is None or old.longitude is None:
        return True
    if new.latitude is None or new.longitude is None:
        return True
    unmoved = abs(old.latitude - new.latitude) + abs(old.longitude - new.longitude) < 1e-6
    return unmoved or bool(
        distance_km(old.latitude, old.longitude, new.latitude, new.longitude) <= SAME_SITE_KM
    )


def history_of(ratings: dict[int, Rating]) -> History:
    return History(
        places=np.fromiter(ratings, dtype=np.int32, count=len(ratings)),
        stars=np.array([rating.stars for rating in ratings.values()], dtype=np.float64),
    )


def training_histories(
    members_path: Path, catalogue: Catalogue, include_messages: bool
) -> list[History]:
    """What training may learn from. Discord's policy keeps typed ratings out, unless allowed."""
    linker = Linker(catalogue)
    histories = []
    for ratings in ratings_by_member(members_path):
        usable = {
            row: rating
            for row, rating in linker.by_row(ratings).items()
            if include_messages or rating.given != "message"
        }
        if usable:
            histories.append(history_of(usable))
    return histories


def count_unlinked(members_path: Path, catalogue: Catalogue) -> tuple[int, int]:
    """How many members' ratings find no place, and how many there are. Added places always do."""
    linker, view = Linker(catalogue), View(catalogue)
    places = [rating.place for ratings in ratings_by_member(members_path) for rating in ratings]
    lost = sum(place.source != "added" and linker.row(place, view) is None for place in places)
    return lost, len(places)
