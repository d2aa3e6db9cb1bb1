import pytest

from bot.core.recents import REMEMBERED_SECONDS
from tests.talking import words

VISIT = "went yayoi yesterday 4: get the eel"


@pytest.mark.parametrize(
    ("change", "says", "command"),
    [
        ("rate pho 88 2", "your rating of Pho 88", "ratings"),
        ("went pho 88", "your visit to Pho 88", "diary"),
        ("note pho 88: cash only", "your note on Pho 88", "diary"),
        ("want pho 88", "Pho 88", "want"),
        ("unrate yayoi", "Yayoi", "ratings"),
        ("prefs vegan", "your change of preferences", "prefs"),
        ("home alder falls", "your change of home", "home"),
    ],
)
async def test_undo_takes_back_only_the_latest_change_and_says_which(ana, change, says, command):
    await ana.do(VISIT)
    before = words(await ana.say(command))
    await ana.do(change)
    assert says in words(await ana.chat("undo"))
    assert words(await ana.say(command)) == before
    assert "get the eel" in words(await ana.say("diary"))


async def test_undo_takes_back_a_search_or_a_rating_whichever_came_last(ana):
    assert (await ana.chat("yayoi 5/5", "mexican", "cheaper", "undo")).title == "Mexican"
    assert await ana.ratings() == {"Yayoi": 5}
    await ana.chat("cheaper", "pho 88 2/5", "undo")
    assert await ana.ratings() == {"Yayoi": 5}


@pytest.mark.parametrize(
    ("lines", "then"),
    [
        (["im vegan"], "Thai"),
        (["im vegan", "yes"], "Thai"),
        (["mexican", "vegan"], "Thai"),
        (["mexican"], "Thai"),
        (["im allergic to nuts"], "Thai, no nuts"),
        (["im allergic to nuts", "im not allergic to nuts"], "Thai, no nuts"),
    ],
)
async def test_undo_after_a_diet_an_allergy_or_a_search_leaves_the_diary(ana, lines, then):
    await ana.do(VISIT)
    await ana.chat(*lines, "undo")
    assert "get the eel" in words(await ana.say("diary"))
    assert (await ana.say("find thai")).title == then


async def test_each_undo_goes_one_search_further_back(ana):
    await ana.chat("mexican", "cheaper", "with a patio")
    assert [(await ana.chat("undo")).title for _ in range(2)] == ["Mexican, $", "Mexican"]


async def test_undo_does_not_reach_past_a_change_that_it_cannot_take_back(ana):
    here = ana.in_server()
    await here.do(VISIT, "share on")
    assert (await here.chat("undo")).title == "I can undo nothing further"
    assert await ana.ratings() == {"Yayoi": 4}


async def test_undo_reaches_neither_anothers_change_nor_an_old_one(ana, bo, clock):
    await ana.in_server().do(VISIT)
    assert (await bo.in_server().chat("undo")).title == "There is nothing to undo"
    clock.advance(seconds=REMEMBERED_SECONDS + 1)
    assert (await ana.in_server().chat("undo")).title == "There is nothing to undo"


@pytest.mark.parametrize("line", ["undo", "undo?"])
async def test_a_channel_is_not_told_of_a_change_that_it_did_not_see(ana, line):
    here = ana.in_server()
    for elsewhere in (ana, ana.in_server(channel="random")):
        await elsewhere.do("rate yayoi 1")
        assert (await here.chat(line)).private
    await here.slash("rate", place="pho 88", stars="2")
    assert (await here.chat(line)).private
    await here.do("rate yayoi 3")
    assert not (await here.chat(line)).private


async def test_forgetting_a_member_forgets_their_latest_change(ana):
    await ana.press(await ana.chat("yayoi 5/5", "delete my data"), "Erase")
    assert (await ana.chat("undo")).title == "There is nothing to undo"
