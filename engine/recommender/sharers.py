"""A server as its own crowd: its sharing members' ratings, linked once and kept tallied."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from weakref import WeakValueDictionary

import numpy as np
from cachetools import LRUCache

from engine.core.arrays import Bools, Floats, Ints
from engine.core.catalogue import View
from engine.core.members import ADDED, Holdings, Rating
from engine.core.server_crowd import ServerCrowd
from engine.models.people import MEMBER, People
from engine.recommender.profile import Profile
from engine.recommender.recommender import Recommender
from engine.recommender.worker import compute
from engine.store.members import MemberStore

# Estimates, in bytes, of what a cache entry keeps alive.
_SHARER, _RATING = 1000, 80
CROWD_BYTES = 100_000_000


@dataclass(frozen=True, slots=True)
class Sharer:
    """One member's newest rating of each place."""

    places: Ints
    stars: Floats
    untrained: Bools
    """The model has not learned from it."""
    added: dict[str, float]
    """Their stars for added places, by id, as those have other rows in each view."""

    def seen_in(self, view: View) -> "Sharer":
        """The member's ratings, with those of the view's added places among `places`."""
        stars = {row: s for key, s in self.added.items() if (row := view.row_of(key)) is not None}
        if not stars:
            return self
        untrained = np.append(self.untrained, [True] * len(stars))
        return Sharer(
            np.append(self.places, [*stars]),
            np.append(self.stars, [*stars.values()]),
            untrained,
            {},
        )


def link(recommender: Recommender, holdings: Holdings) -> Sharer:
    loaded = recommender.loaded
    linked = ((loaded.linker.row(r.place, loaded.plain_view), r) for r in holdings.ratings)
    return _sharer(recommender, holdings, {row: r for row, r in linked if row is not None})


def _of_profile(recommender: Recommender, profile: Profile) -> Sharer:
    listed = len(recommender.catalogue)
    newest = {row: rating for row, rating in profile.ratings.items() if row < listed}
    return _sharer(recommender, profile.holdings, newest)


def _sharer(recommender: Recommender, holdings: Holdings, newest: dict[int, Rating]) -> Sharer:
    untrained = [not recommender.trained.has_learned(row, r) for row, r in newest.items()]
    return Sharer(
        np.array([*newest], dtype=np.int64),
        np.array([rating.stars for rating in newest.values()], dtype=np.float64),
        np.array(untrained, dtype=np.bool_),
        {r.place.id: r.stars for r in holdings.ratings if r.place.source == ADDED},
    )


def with_crowd(recommender: Recommender, view: View, sharers: dict[str, Sharer]) -> View:
    """`view` with these members, of whom there is at least one, as its crowd."""
    each = [sharer.seen_in(view) for sharer in sharers.values()]
    people = People(
        np.full(len(each), MEMBER),
        np.repeat(np.arange(len(each)), [len(sharer.places) for sharer in each]),
        np.concatenate([sharer.places for sharer in each]),
        np.concatenate([sharer.stars for sharer in each]),
    )
    evidence = recommender.trained.model.evidence(people, view.added)
    weight = evidence.weight * np.concatenate([sharer.untrained for sharer in each])
    return replace(view, crowd=ServerCrowd([*sharers], replace(evidence, weight=weight)))


@dataclass(frozen=True, slots=True)
class _Tallied:
    revisions: dict[str, int]
    sharers: dict[str, Sharer]
    without_crowd: View
    view: View


def _size(tallied: _Tallied) -> int:
    return _SHARER * len(tallied.sharers) + _RATING * len(tallied.view.crowd)


class CrowdCache:
    """One entry for each server, for one recommender. Use it on the event loop."""

    def __init__(self, store: MemberStore) -> None:
        self._store = store
        self._servers: LRUCache[str, _Tallied] = LRUCache(CROWD_BYTES, _size)
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def view(
        self,
        recommender: Recommender,
        server: str,
        view: View,
        profiles: Mapping[str, tuple[int, Profile]],
    ) -> View:
        """`view` with the server's crowd as it is now.

        Only changed members' ratings are read, unless `profiles` has them at that revision.
        """
        if not (revisions := await self._store.sharing.revisions(server)):
            self._servers.pop(server, None)
            return view
        async with self._locks.setdefault(server, asyncio.Lock()):
            old = self._servers.get(server) or _Tallied({}, {}, view, view)
            if old.revisions == revisions and old.without_crowd is view:
                return old.view
            known, unread = dict(old.sharers), []
            for member in (m for m in revisions if old.revisions.get(m) != revisions[m]):
                revision, profile = profiles.get(member, (0, None))
                if profile and revision == revisions[member] and profile.history.reviewer is None:
                    known[member] = await compute(_of_profile, recommender, profile)
                else:
                    unread.append(member)
            linked = await self._store.from_each_holdings(unread, partial(link, recommender))
            known.update(zip(unread, linked, strict=True))
            sharers = {member: known[member] for member in revisions}
            tallied = await compute(with_crowd, recommender, view, sharers)
            with suppress(ValueError):  # It is larger than the whole cache.
                self._servers[server] = _Tallied(revisions, sharers, view, tallied)
            return tallied

    def forget(self, member: str) -> None:
        for server in [key for key, tallied in self._servers.items() if member in tallied.sharers]:
            del self._servers[server]
