import asyncio

import pytest

from bot.app import App
from engine.recommender.contributions import read_contributions
from engine.training.rebuild import import_data, retrain
from tests.talking import Speaker, actions, ids, words, write_places


async def test_a_card_shows_the_place_first_with_its_facts(ana):
    reply = await ana.do("rate YAYOI")
    assert ids(reply)[0] == "yayoi"
    assert len(reply.places) > 1
    assert reply.recorded is None
    assert reply.places[0].link.startswith("https://")
    for fact in ("664 Main St", " now", "Mon", "Known for", "$$"):
        assert fact in words(reply)


async def test_a_rating_changes_the_very_next_answer(ana, bo):
    before = await ana.predicted("taqueria-norte")
    reply = await ana.do("rate casa paloma 5")
    assert (reply.recorded.id, reply.recorded.stars) == ("casa-paloma", 5)
    assert await ana.predicted("taqueria-norte") > before
    assert await bo.predicted("taqueria-norte") == before


async def test_doubt_asks_and_keeps_the_score_for_the_pick(ana):
    reply = await ana.do("rate burrito barn 4.5")
    assert reply.recorded is None
    assert await ana.ratings() == {}
    picked = await ana.press(reply, "Burrito Barn", "Mill Ave")
    assert (picked.recorded.id, picked.recorded.stars) == ("burrito-barn-downtown", 4.5)


@pytest.mark.parametrize("line", ["rate pho 88", "rate pier 4", "rate yayoi 7", "rate qqq zzz 4"])
async def test_these_record_nothing(ana, line):
    assert (await ana.say(line)).recorded is None
    assert await ana.ratings() == {}


async def test_a_closed_place_can_be_rated_and_is_marked(ana):
    reply = await ana.do("rate the gilded heron 4")
    assert reply.recorded
    assert "closed" in reply.places[0].figures


async def test_undo_brings_back_the_rating_before(ana):
    first = await ana.do("rate yayoi 2")
    second = await ana.do("rate yayoi 5")
    assert (await ana.press(first, "Undo")).problem
    assert await ana.ratings() == {"Yayoi": 5}
    await ana.press(second, "Undo")
    assert await ana.ratings() == {"Yayoi": 2}
    assert (await ana.press(second, "Undo")).problem
    await ana.press(first, "Undo")
    assert await ana.ratings() == {}


async def test_undoing_a_rating_given_again_later_keeps_the_first(ana, clock):
    await ana.do("rate yayoi 4")
    clock.advance(days=30)
    await ana.press(await ana.do("rate yayoi 4"), "Undo")
    assert await ana.ratings() == {"Yayoi": 4}


async def test_a_button_acts_for_whoever_presses_it(ana, bo):
    reply = await ana.in_server().do("rate yayoi 4")
    assert (await bo.in_server().press(reply, "Undo")).problem
    assert (await bo.in_server().press(reply, "2 ★")).private
    assert (await ana.ratings(), await bo.ratings()) == ({"Yayoi": 4}, {"Yayoi": 2})


async def test_a_double_tap_records_once(ana):
    card = await ana.do("rate yayoi")
    replies = await asyncio.gather(*(ana.press(card, "4 ★") for _ in range(3)))
    await ana.press(replies[-1], "Undo")
    assert await ana.ratings() == {}


async def test_training_learns_from_a_typed_rating_only_once_it_is_tapped(app, ana, settings):
    def learned(include_messages=False):
        catalogue = app.upkeep.recommender.catalogue
        return read_contributions(
            settings.data / "members.db", catalogue, include_messages
        ).histories

    reply = await ana.do("rate yayoi 4.5")
    assert learned() == []
    assert len(learned(include_messages=True)) == 1
    await ana.press(reply, "4.5 ★")
    await ana.do("rate yayoi 4.5")
    assert [history.stars.tolist() for history in learned()] == [[4.5]]


async def test_rate_alone_offers_what_they_last_looked_at(ana):
    found = await ana.do("find thai")
    reply = await ana.in_server().do("rate")
    assert reply.private
    assert ids(reply) == ids(found)
    picked = await ana.press(await ana.do("rate 4/5"), found.places[1].name)
    assert picked.recorded.id == ids(found)[1]


async def test_unrate_and_its_undo(ana):
    await ana.do("rate burrito barn mill ave 3", "rate yayoi 5")
    removed = await ana.do("unrate burrito barn")
    assert await ana.ratings() == {"Yayoi": 5}
    assert "not rated" in (await ana.do("unrate casa paloma")).title
    await ana.press(removed, "Undo")
    assert await ana.ratings() == {"Yayoi": 5, "Burrito Barn": 3}
    removed = await ana.do("unrate yayoi")
    await ana.do("rate yayoi 1")
    assert (await ana.press(removed, "Undo")).problem
    assert (await ana.ratings())["Yayoi"] == 1


async def test_ratings_are_private_newest_first_and_paged(ana):
    rated = ids(await ana.do("find thai")) + ids(await ana.do("find pizza"))[:2]
    await ana.do(*(f"rate id:{place_id} 4" for place_id in rated))
    first = await ana.in_server().do("ratings")
    assert first.private
    assert ids(first) + ids(await ana.press(first, "More")) == rated[::-1]


async def test_ratings_and_buttons_survive_a_restart_and_a_retrain(settings):
    async with App.open(settings) as app:
        card = await Speaker.named(app, "Ana").do("rate casa paloma 5", "rate yayoi")
    retrain(settings.data)
    async with App.open(settings) as app:
        ana = Speaker.named(app, "Ana")
        assert ids(await ana.do("rate"))[0] == "yayoi"
        await ana.press(card, "3 ★")
        assert await ana.ratings() == {"Casa Paloma": 5, "Yayoi": 3}


async def test_ratings_follow_their_places_to_new_ids(settings, tmp_path):
    async with App.open(settings) as app:
        ana = Speaker.named(app, "Ana").in_server()
        card = await ana.do("share on", "rate yayoi 5", "rate casa paloma 2", "rate casa paloma")
    moved = write_places(
        tmp_path / "business.json",
        ("new-1", "YAYOI", {"address": "664 Main Street", "city": "Juniper Bay"}),
        ("casa-paloma", "Somebody Else"),
    )
    import_data(settings.data, [moved], replace=True)
    async with App.open(settings) as app:
        ana = Speaker.named(app, "Ana")
        reply = await ana.do("ratings")
        assert ids(reply) == ["new-1"]
        assert "Casa Paloma: 2 ★" in words(reply)
        catalogue = app.upkeep.recommender.catalogue
        given = read_contributions(settings.data / "members.db", catalogue, include_messages=True)
        assert (given.unlinked, given.ratings) == (1, 2)
        assert "Ana 5 ★" in words(await Speaker.named(app, "Bo").in_server().do("rate yayoi"))
        assert (await ana.press(card, "4 ★")).problem
        await ana.do("rate yayoi 3", "unrate casa paloma")
        assert await ana.ratings() == {"YAYOI": 3}


async def test_a_reviewer_is_answered_from_their_own_ratings(app, ana):
    recommender = app.upkeep.recommender
    row = recommender.reader.reviewer_rows(["reviewer-1"])
    expected = recommender.trained.predict(row, row * 0 + recommender.catalogue.row_of["yayoi"])
    assert await ana.but(reviewer="reviewer-1").predicted("yayoi") == pytest.approx(
        expected[0], abs=1e-3
    )
    assert (await ana.but(reviewer="nobody").say("find")).problem
    assert not any("Undo" in action.label for action in actions(await ana.do("ratings")))
