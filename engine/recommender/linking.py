"""Which place of today's catalogue a stored snapshot means."""

import threading
from collections import defaultdict
from pathlib import Path

import numpy as np

from engine.core.caching import remembering
from engine.core.catalogue import Catalogue, View
from engine.core.dataset import History
from engine.core.geo import distance_km
from engine.core.members import Rating, Snapshot
from engine.core.places import Place
from engine.core.text import fold
from engine.matching.matcher import PlaceMatcher
from engine.store.members.ratings import rated_places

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
