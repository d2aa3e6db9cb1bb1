"""Sharing members' ratings move their server's predictions on the next request."""

import gc
from contextlib import asynccontextmanager

import pytest

from bot.app import App
from bot.settings import Settings
from engine.core.server_crowd import ServerCrowd
from engine.recommender import sharers
from engine.recommender.worker import compute
from engine.training.rebuild import TrainOptions, import_data, retrain
from tests.talking import Speaker, ids, words, write_places

NAMES = "Ann", "Ben", "Cy", "Dee"


@pytest.fixture
def folder(tmp_path):
    """A town whose places have no averages, but for one with 500 reviews."""
    places = [(f"p{n}", f"Canteen {chr(65 + n)}{chr(75 + n)}") for n in range(12)]
    famous = "famous", "Old Mill", {"stars": 4.0, "review_count": 500}
    import_data(tmp_path / "data", [write_places(tmp_path / "business.json", *places, famous)])
    return tmp_path / "data"


@asynccontextmanager
async def club(folder, **settings):
    """The four members, and a newcomer to their server."""
    async with App.open(Settings(data=folder, **settings)) as app:
        yield [Speaker.named(app, name).in_server() for name in (*NAMES, "Newcomer")]


async def pan(members, place="p0"):
    for member in members:
        await member.do("share on", f"rate id:{place} 1")


@pytest.mark.parametrize("model", ["default", "baseline"])
async def test_four_bad_ratings_move_a_newcomers_prediction_and_order(folder, model):
    async with club(folder, model=model) as (*members, newcomer):
        panned = next(key for key in ids(await newcomer.do("find")) if key != "famous")
        before = await newcomer.predicted(panned)
        assert "a guess" in (await newcomer.do(f"rate id:{panned}")).places[0].figures
        await pan(members, panned)
        assert await newcomer.predicted(panned) < before - 0.7
        assert "a guess" not in (await newcomer.do(f"rate id:{panned}")).places[0].figures
        assert panned not in ids(await newcomer.do("find"))
        why = await newcomer.do(f"why id:{panned}")
        *parts, total = why.sections[0].lines
        assert parts[1].endswith("what 4 members here gave it")
        assert sum(float(part.split()[0]) for part in parts) == pytest.approx(
            float(total.split()[1])
        )


async def test_they_move_a_place_with_500_reviews_a_little(folder):
    async with club(folder) as (*members, newcomer):
        before = await newcomer.predicted("famous")
        await pan(members, "famous")
        assert 0.02 < before - await newcomer.predicted("famous") < 0.1


async def test_only_those_who_share_count_and_only_where_they_share(folder):
    async with club(folder) as (ann, ben, cy, dee, newcomer):
        before = await newcomer.predicted("p0")
        await dee.do("rate id:p0 1")
        assert await newcomer.predicted("p0") == before
        await pan([ann, ben, cy])
        elsewhere = newcomer.in_server("two")
        await Speaker.named(ann.app, "Eve").in_server("two").do("share on", "rate id:p1 4")
        assert await elsewhere.predicted("p0") == before

        seen = [await newcomer.predicted("p0")]
        await ann.do("share off")
        seen.append(await newcomer.predicted("p0"))
        await ben.press(await ben.do("forget"), "Erase")
        seen.append(await newcomer.predicted("p0"))
        assert seen[0] < seen[1] < seen[2] < before

        async def belongs(server, member):
            return member != cy.request.member.id

        ann.app.membership.ask = belongs
        assert (await newcomer.do("why id:p0")).places[0].predicted == pytest.approx(before)


async def test_a_members_own_ratings_do_not_count_twice(folder):
    async with club(folder) as (ann, *_):
        await ann.do(*(f"rate id:p{number} 1" for number in range(6)))
        alone = [await ann.predicted(place) for place in ("p0", "p9")]
        await ann.do("share on")
        assert [await ann.predicted(place) for place in ("p0", "p9")] == pytest.approx(alone)


@pytest.mark.parametrize("from_messages", [False, True])
async def test_ratings_count_once_whether_or_not_a_retrain_learned_them(folder, from_messages):
    async with club(folder) as (ann, ben, cy, dee, newcomer):
        await pan([ann, ben])
        await cy.do("share on")
        outsiders = [Speaker.named(ann.app, f"Outsider {number}") for number in range(5)]
        for member in cy, *outsiders:
            await member.press(await member.do("rate id:p0"), "1 ★")
    retrain(folder, options=TrainOptions(learn_from_messages=from_messages))
    async with club(folder) as (*_, dee, newcomer):
        here, elsewhere = [await who.predicted("p0") for who in (newcomer, newcomer.in_server("b"))]
        assert here == elsewhere if from_messages else here < elsewhere - 0.05
        await dee.do("share on")
        await dee.press(await dee.do("rate id:p0"), "1 ★")
        assert await newcomer.predicted("p0") < here - 0.03


async def test_after_a_retrain_shared_ratings_still_move_their_own_server_alone(folder):
    async with club(folder) as (*members, newcomer):
        untouched = await newcomer.predicted("p0")
        await pan([*members, *(Speaker.named(newcomer.app, name).in_server() for name in "EF")])
        panned = await newcomer.predicted("p0")
    retrain(folder, options=TrainOptions(learn_from_messages=True))
    async with club(folder) as (*_, newcomer):
        assert await newcomer.predicted("p0") == panned < untouched - 0.7
        assert await newcomer.in_server("two").predicted("p0") == untouched


async def test_shared_ratings_count_in_their_server_again_once_a_score_is_dropped(folder):
    async with club(folder) as (ann, *_, newcomer):
        await ann.but(via="slash").do("share on", "rate id:p0 1")
        panned = await newcomer.predicted("p0")
        for name in "VWXYZ":
            await Speaker.named(ann.app, name).but(via="slash").do("rate id:p0 5")
    retrain(folder)
    async with club(folder) as (ann, *_):
        await Speaker.named(ann.app, "V").do("unrate id:p0")
    retrain(folder)
    async with club(folder) as (*_, newcomer):
        assert await newcomer.predicted("p0") == pytest.approx(panned)


async def test_a_forgotten_members_ratings_leave_memory_at_once(folder):
    def held():
        gc.collect()
        return {m for each in gc.get_objects() if type(each) is ServerCrowd for m in each.members}

    async with club(folder) as (ben, *_, newcomer):
        leaver = Speaker.named(ben.app, "Leaver").in_server()
        await pan([leaver, ben])
        await newcomer.do("find")
        asked = await leaver.do("forget")
        assert leaver.request.member.id in held()
        await leaver.press(asked, "Erase")
        await compute(int)  # The thread lets go of its last job.
        assert leaver.request.member.id not in held()


async def test_a_generous_server_lifts_guesses_but_not_averages(folder):
    async with club(folder) as (*members, newcomer):
        before = [await newcomer.predicted(place) for place in ("p9", "famous")]
        for member in members:
            await member.do("share on", *(f"rate id:p{number} 5" for number in range(5)))
        assert await newcomer.predicted("p9") > before[0] + 0.2
        assert await newcomer.predicted("famous") == before[1]
        assert "how members here rate in general" in words(await newcomer.do("why id:p9"))


async def test_only_the_member_who_changed_is_read_again(folder, monkeypatch):
    async with club(folder) as (*members, newcomer):
        await pan(members)
        await newcomer.do("find")
        read, make = [], sharers.Sharer
        monkeypatch.setattr(sharers, "Sharer", lambda *given: read.append(given) or make(*given))
        await newcomer.do("find")
        assert not read
        await members[0].do("rate id:p1 5")
        await newcomer.do("find", "find")
        assert len(read) == 1
