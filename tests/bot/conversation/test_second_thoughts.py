"""What follows a rating, an offer or a table changes only what it speaks of."""

import pytest

from tests.talking import actions, names, words


@pytest.fixture
async def host(ana):
    await ana.in_server().do("pick thai friday at 7")
    return ana.in_server()


async def test_a_second_place_does_not_replace_the_first(ana):
    reply = await ana.chat("yayoi 5/5", "but pho 88 was 5/5", "my ratings")
    assert sorted(names(reply)) == ["Pho 88", "Yayoi"]


@pytest.mark.parametrize("line", ["make it friday", "wait, at 5", "actually 4"])
async def test_a_place_to_try_is_never_corrected_into_a_meal(ana, line):
    assert (await ana.chat("save yayoi", line)).recorded is None
    assert names(await ana.do("want")) == ["Yayoi"]
    assert "empty" in (await ana.do("diary")).title


async def test_a_new_score_amends_an_offer_of_several(ana):
    offer = await ana.chat("yayoi 5, pho 88 3", "give pho 88 2")
    assert "5 ★ for Yayoi" in offer.title and "2 ★ for Pho 88" in offer.title


async def test_one_more_place_joins_an_offer(ana):
    await ana.chat("i want to try yayoi", "and pho 88 too", "yes")
    assert sorted(names(await ana.do("want"))) == ["Pho 88", "Yayoi"]


@pytest.mark.parametrize("line", ["almost went to yayoi last night", "my wife gave yayoi 2 stars"])
async def test_what_is_not_their_meal_is_not_offered_as_one(ana, line):
    reply = await ana.chat(line)
    assert all(action.style not in ("primary", "chosen") for action in actions(reply))


@pytest.mark.parametrize(
    "line",
    ["have i been to yayoi? my son has a peanut allergy", "yayoi 5, pho 88 3, i cant eat peanuts"],
)
async def test_an_allergy_beside_anything_else_holds(ana, line):
    assert "no peanuts" in (await ana.chat(line, "pizza")).title
    assert (await ana.chat("whats my allergy again")).title == "I am keeping to: no peanuts"


async def test_an_answer_beside_more_keeps_a_home_from_the_channel(ana):
    await ana.do("home old harbor", "prefs diet vegan")
    here = ana.in_server()
    reply = await here.chat("cheap thai", "any others? whats the address and what should i order")
    assert reply.private or "your home" not in words(reply)


@pytest.mark.parametrize(
    "lines",
    [
        ["any day but monday"],
        ["anything but 8"],
        ["went to yayoi yesterday", "make it 4"],
        ["is the first one open saturday", "what about monday"],
    ],
)
async def test_these_leave_a_tables_time_alone(host, lines):
    assert "For Friday 8 Jan at 7 pm." in words(await host.chat(*lines, "whos going"))


async def test_an_allergy_beside_a_question_reaches_the_table(host):
    await host.chat("is the first one open sunday, im allergic to peanuts")
    assert "peanuts" in words(await host.chat("whos going"))


async def test_the_channel_sees_whoever_joins(host, bo):
    reply = await bo.in_server().chat("im in, what have i rated")
    assert reply.title.startswith("Table for 2") and not reply.private


async def test_a_table_that_is_told_to_decide_offers_its_places(host):
    labels = [action.label for action in actions(await host.chat("lock it in"))]
    assert labels[0].startswith("Go to ") and labels[-1] == "Start a poll"


async def test_a_search_beside_an_open_table_can_become_its_own(host, bo):
    reply = await bo.in_server().chat("pizza")
    assert reply.title == "Pizza"
    assert "Join, and change the table" in [action.label for action in actions(reply)]


async def test_a_word_on_a_dish_after_a_rating_is_offered_as_its_note(ana):
    reply = await ana.chat("yayoi 5/5", "the eel was amazing")
    assert reply.title == "Keep a note on Yayoi?" and "the eel was amazing" in words(reply)


async def test_a_home_can_be_forgotten_with_a_tap(ana):
    await ana.do("home old harbor")
    await ana.press(await ana.chat("forget where i live"), "Forget my home")
    assert "Old Harbor" not in words(await ana.do("prefs"))
