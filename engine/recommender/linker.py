"""Which place of today's catalogue a stored snapshot means."""

import hashlib
import threading
from collections import defaultdict
from pathlib import Path

import msgspec
import numpy as np
from cachetools import LRUCache, cachedmethod

from engine.core.catalogue import Catalogue, View
from engine.core.dataset import History
from engine.core.geo import distance_km
from engine.core.members import ADDED, Rating, Snapshot
from engine.core.places import Place
from engine.core.text import fold
from engine.matching.matcher import SAME_DOOR_KM, PlaceMatcher
from engine.matching.names import is_renamed, parse_street, same_but_for_articles, streets_agree
from engine.store.members.ratings import rated_places

SAME_SITE_KM = 1.0
"""Numbered ids collide between files, so a namesake further off than this is another branch."""
REMEMBERED_MATCHES = 50_000


def _fingerprint(_: object, place: Snapshot) -> bytes:
    """A cache key of fixed size, since an uploaded file can hold names of any length."""
    return hashlib.blake2b(msgspec.msgpack.encode(place), digest_size=16).digest()


class Linker:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self.matcher = PlaceMatcher(catalogue.places)
        self._matches: LRUCache[bytes, int | None] = LRUCache(REMEMBERED_MATCHES)
        self.former_ids: dict[int, set[str]] | None = None
        self._reading, self._caching = threading.Lock(), threading.Lock()

    def row(self, place: Snapshot, view: View) -> int | None:
        """The row of a snapshot's place, if the view has that place beyond doubt.

        An added place is known by its id alone, as it can be edited, and is never taken for one of
        the catalogue's. For any other, the id never outvotes the name, address, town or position.
        """
        if place.source == ADDED:
            return view.row_of(place.id) if place.id in view.added.row_of else None
        row = self._catalogue.row_of.get(place.id)
        if row is not None and _is_unchanged(place, self._catalogue.places[row]):
            return row
        return self._match(place)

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

    @cachedmethod(lambda self: self._matches, _fingerprint, lambda self: self._caching)
    def _match(self, place: Snapshot) -> int | None:
        places = self._catalogue.places
        town = self._catalogue.towns.get(fold(place.city), place.city)
        place = msgspec.structs.replace(place, city=town)
        address = ", ".join(filter(None, [place.address, place.city]))
        match = self.matcher.match(
            place.name, address, place.latitude, place.longitude, guess=False
        )
        unchanged = [row for row in match.rows if _is_unchanged(place, places[row])]
        if len(unchanged) == 1 and (match.certain or address or place.latitude is not None):
            return unchanged[0]
        if match.certain:
            found = places[match.rows[0]]
            # A town's spelling can change, so a position that agrees settles it.
            same_position = match.located and _km_apart(place, found) is not None
            other_address = not match.located and _other_address(place, found)
            if same_position or not (other_address or _differ(place.city, found.city)):
                return match.rows[0]
        row = self._catalogue.row_of.get(place.id)
        return None if row is None or _contradicts(place, places[row]) else row


def _is_unchanged(old: Snapshot, new: Place) -> bool:
    return (old.name, old.address, old.city) == (new.name, new.address, new.city) and (
        (old.latitude, old.longitude) == (new.latitude, new.longitude)
    )


def _contradicts(old: Snapshot, new: Place) -> bool:
    return (
        not _same_business(old, new)
        or _differ(old.city, new.city)
        or _other_address(old, new)
        or (_km_apart(old, new) or 0) > SAME_SITE_KM
    )


def _same_business(old: Snapshot, new: Place) -> bool:
    """Whether two names are of one business. At the very same door, part may have changed."""
    if fold(old.name) == fold(new.name) or same_but_for_articles(old.name, new.name):
        return True
    km = _km_apart(old, new)
    same_door = bool(old.address and new.address) or (km is not None and km <= SAME_DOOR_KM)
    return same_door and is_renamed(old.name, new.name)


def _other_address(old: Snapshot, new: Place) -> bool:
    """Whether both have an address, and neither is a spelling or a part of the other."""
    one, other = parse_street(old.address), parse_street(new.address)
    if one and other:
        return not streets_agree(one, other)
    shorter, longer = sorted((set(fold(p.address).split()) for p in (old, new)), key=len)
    return not shorter <= longer


def _differ(one: str, other: str) -> bool:
    return bool(one and other) and fold(one) != fold(other)


def _km_apart(old: Snapshot, new: Place) -> float | None:
    if old.latitude is None or old.longitude is None:
        return None
    if new.latitude is None or new.longitude is None:
        return None
    return float(distance_km(old.latitude, old.longitude, new.latitude, new.longitude))


def history_of(ratings: dict[int, Rating]) -> History:
    return History(
        places=np.fromiter(ratings, dtype=np.int32, count=len(ratings)),
        stars=np.array([rating.stars for rating in ratings.values()], dtype=np.float64),
    )
