"""`!share`, `!top`, `!taste @member`, `!pick` and `!want`."""

import pytest

from bot.core.requests import Person
from tests.talking import Speaker, ids, words


async def test_nobody_sees_a_rating_until_it_is_shared_in_that_server(ana, bo):
    async def seen(server):
        there = bo.in_server(server)
        return "Ana" in words(await there.do("rate yayoi")), ids(await there.do("top"))

    await ana.do("rate yayoi 5", "rate casa paloma 1")
    assert await seen("one") == (False, [])
    await ana.in_server().press(await ana.in_server().do("share"), "Share here")
    assert await seen("one") == (True, ["yayoi"])
    assert await seen("two") == (False, [])
    await ana.do("share off")
    assert await seen("one") == (False, [])


async def test_a_direct_message_sees_a_server_only_soon_after_using_it(ana, bo, clock):
    await ana.in_server().do("share on", "rate yayoi 5")
    assert (await bo.say("top")).problem
    await bo.in_server().do("help")
    assert ids(await bo.do("top")) == ["yayoi"]
    clock.advance(days=2)
    assert (await bo.say("top")).problem
    assert "Ana" not in words(await bo.do("rate yayoi"))


async def test_two_raves_beat_one(ana, bo):
    await ana.in_server().do("share on", "rate casa paloma 5", "rate yayoi 5")
    await bo.in_server().do("share on", "rate yayoi 4.5")
    assert ids(await bo.in_server().do("top")) == ["yayoi", "casa-paloma"]
    await ana.do("rate yayoi 4.5")
    assert ids(await bo.in_server().do("top")) == ["yayoi", "casa-paloma"]


async def test_comparing_tastes_needs_both_to_share(ana, bo):
    await ana.do("rate yayoi 5", "rate casa paloma 5")
    await bo.do("rate yayoi 5", "rate casa paloma 1")
    asking = ana.in_server(mentioned=bo.request.member)
    await ana.in_server().do("share on")
    assert (await asking.say("taste")).problem
    assert (await bo.in_server(mentioned=ana.request.member).say("taste")).problem
    await bo.in_server().do("share on")
    apart = await asking.do("taste")
    agree, differ = apart.sections
    assert ("Yayoi" in agree.lines[0], "Casa Paloma" in differ.lines[0]) == (True, True)
    await bo.do("rate casa paloma 5")
    close = await asking.do("taste")
    assert int(close.title.split()[-2][:-1]) > int(apart.title.split()[-2][:-1])


async def test_a_table_honours_every_diet_and_veto_without_naming_them(app, ana, bo):
    await bo.in_server().do("prefs vegetarian", "share on")
    opened = await ana.in_server().do("pick")
    both = await bo.in_server().press(opened, "Join")
    catalogue = app.upkeep.recommender.catalogue
    assert both.replaces == "shared"
    assert len(both.places) == 5
    for listing in both.places:
        features = catalogue.places[catalogue.row_of[listing.id]].features
        assert "vegetarian" in features or "vegan" in features
        assert listing.figures.startswith("all ")
    assert "vegetarian" not in words(both)

    await bo.do(f"rate id:{ids(both)[0]} 2")
    vetoed = await bo.in_server().press(both, "Join")
    assert ids(both)[0] not in ids(vetoed)
    assert "Table for 2" in vetoed.title
    await bo.do(f"unrate id:{ids(both)[0]}")
    assert ids(await bo.in_server().press(both, "Leave")) == ids(opened)


async def test_a_table_avoids_what_one_person_would_hate(ana, bo):
    mexican = ids(await bo.do("find mexican"))
    await ana.do(*(f"rate id:{place_id} 5" for place_id in mexican[:3]))
    alone = await ana.in_server().do("pick mexican or thai")
    await bo.do(*(f"rate id:{place_id} 1" for place_id in mexican[2:]), "prefs dislike mexican")
    await bo.do(*(f"rate id:{place_id} 5" for place_id in ids(await bo.do("find thai"))[:3]))
    together = await bo.in_server().press(alone, "Join")
    assert ids(alone)[0] in mexican
    assert ids(together)[0] in ids(await ana.do("find thai"))


async def test_a_table_favours_a_to_try_list(ana):
    table = await ana.in_server().do("share on", "pick thai")
    last = ids(table)[-1]
    wanted = await ana.in_server().do(f"want id:{last}")
    assert wanted.private
    assert ids(wanted) == [last]
    assert ids(await ana.in_server().do("pick thai")).index(last) < 4
    take_off = wanted.controls[1].choices[0]
    assert "empty" in (await ana.app.press(ana.request, take_off.code)).notes[0]


async def test_only_those_at_the_table_start_its_poll(ana, bo):
    table = await ana.in_server().do("pick pizza")
    assert (await bo.in_server().press(table, "Start a poll")).problem
    poll = (await ana.in_server().press(table, "Start a poll")).poll
    for answer, place in zip(poll.answers, table.places, strict=True):
        assert answer.startswith(f"{place.number}. {place.name}")


async def test_a_table_never_uses_a_home(ana):
    await ana.do("home Old Harbor")
    refused = await ana.in_server().say("pick near me")
    assert refused.problem
    assert "Old Harbor" not in words(refused)


async def test_a_table_is_full_at_twenty(app, ana):
    table = await ana.in_server().do("pick thai")
    joins = [await Speaker.named(app, f"G{n}").in_server().press(table, "Join") for n in range(20)]
    assert [reply.problem for reply in joins] == [False] * 19 + [True]


async def test_a_table_gives_away_nothing_of_a_member_who_does_not_share(app, ana, bo):
    cy = Speaker.named(app, "Bo").but(member=Person("id-of-Cy", "Bo"))
    opened = await ana.in_server().do("pick")
    await bo.do("prefs vegan, budget $, price matters a lot", f"want id:{ids(opened)[-1]}")

    with_bo = await bo.in_server().press(opened, "Join")
    await bo.in_server().press(opened, "Leave")

    assert words(with_bo) == words(await cy.in_server().press(opened, "Join"))


async def test_a_place_does_not_vanish_when_someone_who_privately_rated_it_joins(ana, bo):
    for search in ("yayoi", "pho 88 somewhere new"):
        opened = await ana.in_server().do(f"pick {search}")
        assert len(opened.places) < 5
        await bo.do(f"rate id:{ids(opened)[0]} 1")
        assert set(ids(await bo.in_server().press(opened, "Join"))) == set(ids(opened))


async def test_a_diet_counts_at_a_table_once_its_owner_agrees_in_private(ana, bo):
    await bo.do("prefs vegan")
    there, opened = bo.in_server(), await ana.in_server().do("pick")
    before = await there.press(opened, "Join")

    question = await there.press(opened, "Use my diet")
    assert question.private
    assert ids(await there.press(opened, "Join")) == ids(before)
    assert (await there.press(question, "Use them")).private

    vegan = await there.press(opened, "Join")
    assert ids(vegan) != ids(before)
    assert "vegan" not in words(vegan)
    await bo.do("prefs tables off")
    assert ids(await there.press(opened, "Join")) == ids(before)


async def test_the_tightest_budget_decides(ana, bo):
    await ana.in_server().do("share on", "prefs budget $$$")
    await bo.in_server().do("share on", "prefs budget $")
    table = await bo.in_server().press(await ana.in_server().do("pick"), "Join")
    assert [place.figures.count("$") for place in table.places] == [1] * 5


async def test_a_table_shows_and_follows_the_lowest_prediction(ana, bo):
    await bo.do("prefs dislike mexican", "rate casa paloma 1", "rate la brasa mexican grill 1")
    await bo.in_server().do("share on")
    table = await bo.in_server().press(await ana.in_server().do("pick mexican"), "Join")
    for place in table.places:
        each = [await who.in_server().predicted(place.id) for who in (ana, bo)]
        assert place.predicted == pytest.approx(min(each), abs=1e-4) != max(each)


async def test_a_card_averages_the_members_and_top_leaves_out_closed_places(ana, bo):
    await ana.in_server().do("share on", "rate yayoi 5")
    await bo.in_server().do("share on", "rate yayoi 4")
    assert "Members here gave 4.5: Bo 4 ★, Ana 5 ★" in words(await ana.in_server().do("rate yayoi"))
    assert ids(await ana.in_server().do("closed yayoi", "top")) == []
