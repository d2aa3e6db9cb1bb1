import gc
from contextlib import closing
from datetime import UTC, datetime

import pytest

from engine.core.catalogue import Catalogue
from engine.core.members import ADDED, Correction, Rating, Snapshot
from engine.recommender import Recommender, cache
from engine.recommender.cache import ProfileCache
from engine.recommender.profile import Profile, rows_of
from engine.search.results import Asker
from engine.store import generations
from engine.store.members import MemberStore


class Town:
    def __init__(self, store, recommender):
        self.store, self.recommender, self.cache = store, recommender, ProfileCache(store)

    async def profile(self, name):
        member, server = await self.store.meet(name, "club")
        view = (await self.cache.view(self.recommender, server, member)).view
        return await self.cache.profile(self.recommender, member, view)

    async def rate(self, name, row):
        rating = Rating(Snapshot.of(self.recommender.catalogue.places[row]), 4, "button", 1)
        await self.store.ratings.record(name, rating, ())

    async def add(self, name, number, server="club"):
        place = Snapshot(ADDED, f"added-{number}", f"Stall {number}")
        await self.store.servers.correct(name, Correction("added", place, server=server))


@pytest.fixture
async def town(data_folder):
    with closing(Recommender(generations.current(data_folder))) as recommender:
        async with MemberStore.open(data_folder) as store:
            yield Town(store, recommender)


def alive(kind):
    gc.collect()
    return sum(type(each) is kind for each in gc.get_objects())


async def test_a_profile_is_reused_exactly_until_something_changes(town):
    await town.rate("ann", 0)
    first = await town.profile("ann")
    assert await town.profile("ann") is first
    await town.rate("ann", 1)
    assert len((await town.profile("ann")).ratings) == 2
    await town.add("ben", 1)
    assert len((await town.profile("ann")).view.added) == 1
    assert (await town.profile("ann")).view is (await town.profile("ben")).view


async def test_a_members_own_places_are_not_indexed_again_for_each_rating(town):
    await town.add("ann", 1, server=None)
    view = (await town.profile("ann")).view
    await town.rate("ann", 0)
    assert (await town.profile("ann")).view is view is not (await town.profile("ben")).view


async def test_superseded_profiles_and_views_are_freed(town):
    before = alive(Profile), alive(Catalogue)
    for number in range(20):
        await town.rate("ann", number)
        await town.add("ann", number)
        profile = await town.profile("ann")
        profile.scorer.rank_score(rows_of([len(profile.view) - 1]))
        town.recommender.finder.scope(Asker(profile.view, datetime.now(UTC)))
    assert alive(Profile) - before[0] <= 2
    assert alive(Catalogue) - before[1] <= 2


async def test_the_cache_is_bounded_by_size(town, monkeypatch):
    monkeypatch.setattr(cache, "PROFILE_BYTES", 200_000)
    town.cache, before = ProfileCache(town.store), alive(Profile)
    for number in range(20):
        await town.rate(f"member {number}", 0)
        await town.profile(f"member {number}")
    assert 0 < alive(Profile) - before < 8
