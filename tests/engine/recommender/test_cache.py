import gc
from contextlib import closing
from datetime import UTC, datetime

import pytest

from engine.core.catalogue import Catalogue
from engine.core.members import ADDED, Correction, Preferences, Rating, Snapshot
from engine.recommender import Recommender, cache
from engine.recommender.cache import ProfileCache
from engine.recommender.profile import Profile, rows_of
from engine.search.results import Asker
from engine.store import generations
from engine.store.members import MemberStore
from engine.store.members.own_record import want_statements
from engine.store.members.ratings import (
    confirming_statement,
    replacing_statements,
    undoing_statements,
)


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


async def test_a_profile_that_catches_up_is_as_one_built_anew(town):
    store, recommender, places = town.store, town.recommender, town.recommender.catalogue.places

    async def seen(cache):
        member, server = await store.meet("ann", "club")
        await cache.catch_up(recommender, member)
        view = (await cache.view(recommender, server, shared=True)).view
        profile, shifts = await cache.profile(recommender, member, view), view.crowd.shifts()
        predicted = [profile.predict(row) for row in range(7)]
        stored = profile.preferences, profile.holdings
        return stored, profile.links, predicted, [*shifts.rows], [*shifts.stars]

    async def record(place, stars, at, *replaces):
        return await store.ratings.record("ann", Rating(place, stars, "message", at), replaces)

    async def check():
        assert await seen(town.cache) == await seen(ProfileCache(store))

    await town.add("ben", 1)
    await store.sharing.start("club", "ann", "Ann")
    first = await record(Snapshot.of(places[0]), 5, 20)
    await check()
    others = (Snapshot.of(places[1]), Snapshot(ADDED, "added-1", ""), Snapshot("yelp", "x", "Gone"))
    for place, at in zip(others, (10, 20, 30), strict=True):
        await record(place, 2, at)
        await check()
    second = await record(Snapshot.of(places[0]), 1, 40, first)
    await check()
    for statements in (
        [confirming_statement("ann", second, "button")],
        undoing_statements("ann", second),
        want_statements("ann", Snapshot.of(places[5])),
        replacing_statements("ann", (), [first]),
    ):
        await store.change("ann", statements)
        await check()
    await store.profiles.set_preferences("ann", Preferences(diets=("vegan",)))
    await check()


async def test_a_cached_profile_gives_a_server_no_private_place_and_no_unshared_rating(town):
    await town.add("ben", 1)
    await town.add("ann", 2, server=None)
    await town.store.sharing.start("club", "ann", "Ann")
    await town.store.ratings.record(
        "ann", Rating(Snapshot(ADDED, "added-2", ""), 1, "button", 1), ()
    )
    for name, row in (("ann", 3), ("ben", 4)):
        await town.rate(name, row)
        await town.profile(name)

    _, server = await town.store.meet("cy", "club")
    crowd = (await town.cache.view(town.recommender, server, shared=True)).view.crowd

    assert (crowd.members, [*crowd.shifts().rows]) == (("ann",), [3])


async def test_a_new_rating_links_no_earlier_one_again(town, monkeypatch):
    for row in range(1, 6):
        await town.rate("ann", row)
    await town.store.sharing.start("club", "ann", "Ann")
    await town.profile("ann")
    await town.rate("ann", 6)
    linker, linked = town.recommender.loaded.linker, []
    link = linker.row
    monkeypatch.setattr(linker, "row", lambda *given: linked.append(link(*given)) or linked[-1])

    member, server = await town.store.meet("ann", "club")
    await town.cache.catch_up(town.recommender, member)
    view = (await town.cache.view(town.recommender, server, shared=True)).view
    profile = await town.cache.profile(town.recommender, member, view)

    assert (linked, len(profile.ratings), len(view.crowd)) == ([6], 6, 6)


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
