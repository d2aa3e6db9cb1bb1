"""What a conversation keeps from a channel, and what it does not take as said."""

import pytest

from tests.talking import words


async def test_saving_several_wishes_in_a_channel_is_private(ana):
    here = ana.in_server()
    saved = await here.chat("save yayoi and pho 88", "yes")
    assert saved.private and (await here.press(saved, "Undo")).private


@pytest.mark.parametrize(
    "line", ["remove my rating of yayoi", "remove my ratings of yayoi and pho 88"]
)
async def test_an_offer_to_remove_a_rating_is_private(ana, line):
    await ana.do("rate yayoi 2", "rate pho 88 3")
    assert (await ana.in_server().chat(line)).private


async def test_what_is_hidden_is_not_told_to_a_channel(ana):
    await ana.chat("hide burrito barn", "yes")
    offer = await ana.in_server().chat("show burrito barn again")
    assert offer.private and "back on your lists" in offer.title


async def test_a_corrected_offer_that_carries_a_note_is_private(ana):
    offer = await ana.in_server().chat(
        "went to yayoi yesterday, 4/5, get the eel", "i meant kurage"
    )
    assert offer.private and "Kurage" in offer.title


@pytest.mark.parametrize(
    "line",
    ["why", "yayoi or pho 88", "is yayoi vegan, and how much is pho 88"],
)
async def test_an_answer_does_not_show_a_channel_an_allergy_told_elsewhere(ana, line):
    here = ana.in_server()
    await here.chat("tell me about yayoi")
    await ana.chat("im allergic to peanuts")
    reply = await here.chat(line)
    assert reply.private and "peanuts" in words(reply)


async def test_why_is_private_once_a_stored_diet_shapes_the_list(ana):
    here = ana.in_server()
    assert not (await here.chat("ethiopian")).private
    await ana.do("prefs diet vegetarian")
    assert (await here.chat("why")).private


async def test_what_to_order_on_a_stored_diet_is_not_answered_at_a_table(ana):
    here = ana.in_server()
    await ana.do("prefs diet vegan")
    await here.do("pick thai friday at 7")
    reply = await here.chat("cheaper, and what should i order")
    assert not reply.private and "Ask me the rest" in words(reply)


async def test_a_comparison_in_a_channel_does_not_go_by_an_unshared_rating(ana):
    await ana.do("rate yayoi 1")
    reply = await ana.in_server().chat("yayoi or pho 88")
    assert not reply.private and "1.0" not in words(reply)
    assert "1.0" in (await ana.chat("yayoi or pho 88")).title


async def test_a_removal_is_not_turned_into_a_rating(ana):
    await ana.do("rate yayoi 2", "rate pho 88 3")
    reply = await ana.chat("remove my ratings of yayoi and pho 88", "i meant 4 for yayoi")
    assert reply.title == "Which of them should change?"


async def test_scores_that_are_hearsay_are_not_offered(ana):
    await ana.chat("yayoi is 5/5 apparently, pho 88 is 3/5 apparently", "yes")
    assert await ana.ratings() == {}


async def test_a_question_corrects_nothing(ana):
    await ana.chat("yayoi 5/5", "actually 4?")
    assert await ana.ratings() == {"Yayoi": 5}


async def test_one_name_too_many_is_not_hidden(ana, monkeypatch):
    monkeypatch.setattr("bot.commands.hide.MOST_HIDDEN", 1)
    await ana.chat("hide burrito barn", "yes")
    assert "not saved" in words(await ana.chat("hide yayoi", "yes"))
    assert "Yayoi" not in words(await ana.say("prefs"))
