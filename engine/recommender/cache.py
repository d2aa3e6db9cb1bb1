"""The views and profiles in recent use, kept until what they were built from changes."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from cachetools import LRUCache

from engine.core.catalogue import View
from engine.core.members import Correction, Holdings, Member, Server
from engine.recommender.profile import Profile
from engine.recommender.recommender import Recommender
from engine.recommender.sharers import CrowdCache
from engine.recommender.worker import compute
from engine.store.members import MemberStore

# Estimates, in bytes, of what a cache entry keeps alive.
_PROFILE, _RATING, _CORRECTION = 40_000, 800, 3000
PROFILE_BYTES = 30_000_000
VIEW_BYTES = 15_000_000


@dataclass(frozen=True, slots=True)
class Corrected:
    """A view, and the corrections that it was made from."""

    view: View
    corrections: tuple[Correction, ...] = ()
    revisions: tuple[int, int] = (0, 0)
    """The server's and the member's, when the corrections were read."""


def _view_size(corrected: Corrected) -> int:
    return _CORRECTION * (1 + len(corrected.corrections))


def _profile_size(entry: tuple[int, Profile]) -> int:
    """A profile's size with its view, which may be a superseded one that nothing else holds."""
    profile = entry[1]
    held = len(profile.holdings.ratings) + len(profile.holdings.wants)
    shifts = profile.history.shifts.stars.nbytes
    return _PROFILE + _RATING * held + _CORRECTION * len(profile.view.added) + shifts


class ProfileCache:
    """One entry for each member and each server, for one recommender. Use it on the event loop."""

    def __init__(self, store: MemberStore) -> None:
        self._store, self._crowds = store, CrowdCache(store)
        self._views: LRUCache[tuple[str | None, str | None], Corrected]
        self._views = LRUCache(VIEW_BYTES, _view_size)
        self._profiles: LRUCache[str, tuple[int, Profile]] = LRUCache(PROFILE_BYTES, _profile_size)

    async def catch_up(self, recommender: Recommender, member: Member) -> None:
        """Bring a member's cached profile up to date, which is quicker than building it again."""
        revision, old = self._profiles.get(member.id, (0, None))
        if not old or member.revision in (0, revision) or old.history.reviewer is not None:
            return
        if holdings := await self._store.holdings_after(member.id, old.holdings):
            build = partial(recommender.profile, view=old.view, member=member.id, before=old)
            self._keep(member.id, member, await compute(build, member.preferences, holdings))

    async def view(
        self,
        recommender: Recommender,
        server: Server,
        member: Member | None = None,
        shared: bool = False,
    ) -> Corrected:
        """The server's view, with `member`'s own corrections too if one is given.

        With `shared`, the ratings that the server's members share are its crowd.
        """
        corrected = await self._corrected(recommender, server, member)
        if not (shared and server.id and server.has_sharers):
            return corrected
        view = await self._crowds.view(recommender, server.id, corrected.view, self._profiles)
        return replace(corrected, view=view)

    async def profile(
        self, recommender: Recommender, member: Member, view: View, reviewer: str | None = None
    ) -> Profile:
        # Members with nothing stored are all alike.
        key = member.id if member.revision or reviewer else ""
        revision, profile = self._profiles.get(key, (0, None))
        if profile and revision != member.revision:
            profile = None
        if profile and profile.view is view:
            return profile
        self._profiles.pop(key, None)
        if profile and replace(profile.view, crowd=view.crowd) == view:
            built = profile.with_crowd(recommender.trained, view, key)
        else:
            del profile
            build = partial(
                recommender.profile, member.preferences, view=view, reviewer_id=reviewer, member=key
            )
            # With no revision the profile is shared, so it must take in no rating stored meanwhile.
            built = await (
                self._store.from_holdings(member.id, build)
                if member.revision
                else compute(build, Holdings())
            )
        self._keep(key, member, built)
        return built

    def forget(self, member: str) -> None:
        self._crowds.forget(member)
        for whose, (_, profile) in list(self._profiles.items()):
            if whose == member or member in profile.view.crowd.members:
                del self._profiles[whose]
        for key in [key for key in self._views if key[1] == member]:
            del self._views[key]

    def _keep(self, key: str, member: Member, profile: Profile) -> None:
        with suppress(ValueError):  # It is larger than the whole cache.
            self._profiles[key] = (member.revision, profile)

    async def _corrected(
        self, recommender: Recommender, server: Server, member: Member | None
    ) -> Corrected:
        own = member if member and member.has_corrections else None
        plain = Corrected(recommender.loaded.plain_view)
        if not server.revision and own is None:
            return plain
        key = (server.id, own.id if own else None)
        revisions = (server.revision, own.revision if own else 0)
        old = self._views.get(key, plain)
        if old.revisions == revisions:
            return old
        corrections = await self._store.servers.corrections(*key)
        unchanged = corrections == old.corrections
        view = (
            old.view if unchanged else await compute(recommender.loaded.view, corrections, old.view)
        )
        self._views[key] = corrected = Corrected(view, corrections, revisions)
        return corrected
