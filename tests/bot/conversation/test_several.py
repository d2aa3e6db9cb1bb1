"""Several places in one message, corrections, and whole chains."""

import pytest

from tests.talking import actions, ids, names, words


async def visits(member):
    """The name, day and stars of each visit in their diary, with any note."""
    places = (await member.say("diary")).places
    return sorted(f"{place.name}: {line}" for place in places for line in place.lines)


@pytest.mark.parametrize(
    ("line", "yayoi", "pho"),
    [
        ("yayoi 5, pho 88 3", 5, 3),
        ("yayoi 5 pho 88 3", 5, 3),
        ("give yayoi 4.5 and pho 88 a 2", 4.5, 2),
        ("yayoi 8 pho 88 4", 4, 2),
        ("5 stars for yayoi and 3 for pho 88", 5, 3),
        ("i loved yayoi and hated pho 88", 5, 1),
        ("had lunch at yayoi it was amazing and then dinner at pho 88 which was kinda mid", 5, 3),
        ("didnt like yayoi but pho 88 was fire", 2, 5),
        ("popped into yayoi, loved it, and then we walked over to pho 88 which was bad", 5, 2),
        ("yayoi and pho 88 were both 4/5", 4, 4),
        ("yayoi 5, zorblax 1, pho 88 3", 5, 3),
    ],
)
async def test_one_yes_saves_every_score_and_one_undo_takes_them_back(ana, line, yayoi, pho):
    offer = await ana.chat(line)
    assert names(offer) == ["Yayoi", "Pho 88"] and offer.recorded is None
    assert ("zorblax" in words(offer)) == ("zorblax" in line)
    await ana.chat("yes")
    assert await ana.ratings() == {"Yayoi": yayoi, "Pho 88": pho}
    await ana.chat("undo")
    assert await ana.ratings() == {}


async def test_a_name_in_doubt_is_asked_about_after_the_others_are_saved(ana):
    asked = await ana.chat("yayoi 5 and burrito barn 2", "yes")
    picked = await ana.chat("the second one")
    assert (picked.recorded.id, picked.recorded.stars) == (ids(asked)[1], 2)
    assert await ana.ratings() == {"Yayoi": 5, "Burrito Barn": 2}
    await ana.chat("undo")
    assert await ana.ratings() == {}


async def test_a_request_after_the_statements_is_answered_too(ana):
    reply = await ana.chat("i loved yayoi and hated pho 88 what should i try")
    assert reply.title == "Places like Yayoi" and "1 ★ for Pho 88" in words(reply)
    await ana.chat("yes")
    assert await ana.ratings() == {"Yayoi": 5, "Pho 88": 1}
    assert (await ana.chat("yayoi 4, pho 88 2, any good mexican?")).title.startswith("Mexican")


async def test_scores_that_are_tapped_in_a_channel_are_confirmed_in_private(ana):
    member = ana.in_server()
    offer = await member.chat("yayoi 5, pho 88 3")
    saved = await member.press(offer, "Yes")
    assert not offer.private and saved.private
    assert (await member.press(saved, "Undo")).private


async def test_several_places_are_saved_together_and_removed_only_by_a_tap(ana):
    listed = await ana.chat("mexican")
    await ana.chat("save the first two", "yes")
    assert sorted(ids(await ana.say("want"))) == sorted(ids(listed)[:2])
    offer = await ana.chat("take the first two off my list")
    await ana.chat("yes")
    assert len(ids(await ana.say("want"))) == 2
    await ana.press(offer, "Remove")
    assert not ids(await ana.say("want"))


@pytest.mark.parametrize(
    ("answer", "stars"),
    [
        ("4 and a half", 4.5),
        ("four", 4),
        ("like a 4", 4),
        ("8/10", 4),
        ("eh 3", 3),
        ("2", 2),
        ("4ish", 4),
        ("3 1/2", 3.5),
    ],
)
async def test_an_answer_gives_the_stars_and_keeps_the_day(ana, answer, stars):
    await ana.chat("went to yayoi yesterday", answer)
    assert await visits(ana) == [f"Yayoi: Went 4 Jan · {stars} ★"]


@pytest.mark.parametrize(
    ("lines", "result"),
    [
        (["went to yayoi yesterday 5/5", "oops i meant 4"], "Yayoi: Went 4 Jan · 4 ★"),
        (["went to yayoi yesterday 5/5", "no 4", "make that a 3"], "Yayoi: Went 4 Jan · 3 ★"),
        (["went to yayoi", "4", "actually it was friday"], "Yayoi: Went 1 Jan · 4 ★"),
        (["yayoi 4/5", "sorry, that was on saturday"], "Yayoi: Went 2 Jan · 4 ★"),
        (
            ["went to yayoi yesterday 5/5: eel", "no 4", "sorry wrong place, i meant pho 88"],
            "Pho 88: Went 4 Jan · 4 ★ · “eel”",
        ),
        (["went to yayoi 3/5", "not yayoi, pho 88", "no, 2 days ago"], "Pho 88: Went 3 Jan · 3 ★"),
        (["went to yayoi 3/5", "wrong place", "i meant pho 88"], "Pho 88: Went 5 Jan · 3 ★"),
    ],
)
async def test_a_correction_leaves_one_visit(ana, lines, result):
    await ana.chat(*lines)
    assert await visits(ana) == [result]
    assert len(await ana.ratings()) == 1


@pytest.mark.parametrize(
    "lines", [["yes", "oops i meant 4 for pho 88"], ["pho 88 is a 4 actually", "yes"]]
)
async def test_one_of_several_is_corrected_before_or_after_it_is_saved(ana, lines):
    await ana.chat("yayoi 5 pho 88 3", *lines)
    assert await ana.ratings() == {"Yayoi": 5, "Pho 88": 4}


@pytest.mark.parametrize(
    "line", ["nice one", "for 2", "great 10/10", "no pho 88", "actually tacos", "#2", "no 2?"]
)
async def test_other_words_after_a_rating_leave_it(ana, line):
    await ana.chat("yayoi 3/5", line)
    assert await ana.ratings() == {"Yayoi": 3}


async def test_a_number_under_did_you_mean_picks_the_place(ana):
    await ana.chat("went to yayoi 4/5, it was yesterday", "1")
    assert await ana.ratings() == {"Yayoi": 4}


async def lists_the_chain(member):
    reply, found = await member.say("find mexican"), []
    while True:
        found += names(reply)
        if not any(action.role == "more" for action in actions(reply)):
            return "Burrito Barn" in found
        reply = await member.press(reply, "More")


@pytest.mark.parametrize(
    ("line", "ratings"),
    [
        ("hide burrito barn", {}),
        ("never show me burrito barn again", {}),
        ("all burrito barns are 2/5", {"Burrito Barn": 2}),
        ("i hate burrito barn", {"Burrito Barn": 1}),
    ],
)
async def test_a_chain_is_hidden_by_a_tap_until_it_is_shown_again(ana, line, ratings):
    await ana.chat(line)
    assert await lists_the_chain(ana)
    await ana.chat(line, "yes")
    assert not await lists_the_chain(ana)
    assert await ana.ratings() == ratings and not await visits(ana)
    assert "Burrito Barn" in names(await ana.say("find burrito barn"))
    assert "Hidden: Burrito Barn" in words(await ana.say("prefs"))
    await ana.chat("show burrito barn again", "yes")
    assert await lists_the_chain(ana)


async def test_a_whole_chain_is_a_choice_beside_its_branches_and_is_undone_whole(ana):
    asked = await ana.do("rate burrito barn 1")
    before = asked.places[-1]
    await ana.press(asked, "Every Burrito Barn")
    assert await ana.predicted(before.id) < before.predicted
    await ana.chat("undo")
    assert await ana.ratings() == {} and await lists_the_chain(ana)


async def test_rating_a_chain_again_keeps_one_rating_and_lifts_the_hiding(ana):
    await ana.chat("i hate burrito barn", "yes", "rate every burrito barn 4", "yes")
    assert len((await ana.say("ratings")).places) == 1
    assert "Hidden" not in words(await ana.say("prefs"))


async def test_what_is_hidden_is_exported_and_holds_on_like_and_at_a_table(ana, bo):
    similar = (await ana.say("like yayoi")).places[0]
    tabled = (await bo.in_server().say("pick thai")).places[0]
    await ana.chat(f"hide {similar.name} and {tabled.name}", "yes")
    export = (await ana.do("export")).attachments[0]
    draft = await bo.upload(export.name, export.content)
    await bo.press(draft, actions(draft)[0].label)
    assert similar.id not in ids(await bo.say("like yayoi"))
    assert tabled.id not in ids(await bo.in_server().say("pick thai"))


async def test_a_correction_whose_choices_carry_a_note_is_private(ana):
    asked = await ana.in_server().chat("went to yayoi 4/5: zebra", "oops i meant burrito barn")
    assert asked.private and len(asked.places) > 1


@pytest.mark.parametrize("answer", ["4", "like a 4"])
async def test_stars_that_were_asked_for_log_the_day_of_the_feeling(ana, answer):
    asked = await ana.chat("yayoi was amazing yesterday")
    assert asked.title == "How many stars for Yayoi?"
    await ana.chat(answer)
    assert await visits(ana) == ["Yayoi: Went 4 Jan · 4 ★"]
