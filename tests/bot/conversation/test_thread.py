"""The search and the places shown last through whatever is said around them."""

import pytest

from tests.talking import ids, words

SEARCH = "affordable mexican in juniper bay"


@pytest.mark.parametrize(
    "aside",
    [
        *("hmm", "uhhh", "lol ok", "👍", "hang on", "thanks", "zorblax", "my knees hurt"),
        *("who won the hockey last night", "how do i reset my router", "remind me at 5"),
        *("i dont care", "whatever", "no preference", "either is fine", "with food"),
    ],
)
async def test_an_aside_keeps_the_search_and_the_places(ana, bo, aside):
    listed = await ana.chat(SEARCH)
    assert ids(await ana.chat(aside)) in ([], ids(listed))
    assert ids(await ana.chat("where is the second one")) == ids(listed)[1:2]
    assert (await ana.chat("with a patio")).title == (await bo.chat(SEARCH, "with a patio")).title


@pytest.mark.parametrize(
    ("lines", "same_as"),
    [
        ([SEARCH, "thai"], "affordable thai in juniper bay"),
        ([SEARCH, "i am looking for a thai restaurant"], "affordable thai in juniper bay"),
        (["thai", "i want a moderate one"], "thai $$"),
        (["thai", "it should be in juniper bay"], "thai in juniper bay"),
        (
            ["thai in juniper bay", "or alder falls would be ok too"],
            "thai in juniper bay or alder falls",
        ),
        (["cheapest pizza", "i said best not cheapest"], "top rated pizza"),
        (["pizza with a patio", "patio not needed"], "pizza"),
        (["pizza $$", "price is not a factor"], "pizza"),
        (["not thai not pizza", "eh thai is fine actually"], "not pizza"),
        (["pizza no chains", "chains are fine"], "pizza"),
        (["pizza", "thai", "no go back to pizza"], "pizza"),
        (["thai no wait pizza"], "pizza"),
        ([SEARCH, "forget all that, pizza"], "pizza"),
        (["thai", "is there anything else? if not, pizza"], "pizza"),
        (["pizza nothing too crazy expensive"], "pizza not expensive"),
        (["i dont not like thai"], "thai"),
        (["pizza comma no chains period"], "pizza, no chains"),
        (["just landed and im wiped, need pizza"], "pizza"),
        (["coffee in juniper bay", "where can we get dinner"], "dinner in juniper bay"),
    ],
)
async def test_a_run_of_messages_comes_to_one_search(ana, bo, lines, same_as):
    reply, direct = await ana.chat(*lines), await bo.say(f"find {same_as}")
    assert sorted(reply.title.split(", ")) == sorted(direct.title.split(", "))
    assert ids(reply) == ids(direct) != []


@pytest.mark.parametrize(
    "line",
    [
        "how do i reset my router",
        "whats the capital of mongolia",
        "how long do i boil an egg",
        "is my car insurance too expensive",
        "find me a plumber",
        "who scored in the game yesterday",
        "qwzx vvkk",
    ],
)
async def test_other_business_gets_one_question_and_no_place(ana, line):
    reply = await ana.chat(line)
    assert (reply.places, reply.problem, reply.title[-1]) == ((), False, "?")


@pytest.mark.parametrize(
    "line", ["food", "im starving", "whats open", "somewhere quiet", "omakase"]
)
async def test_a_faint_wish_is_still_a_search(ana, line):
    assert (await ana.chat(line)).places


async def test_a_word_that_is_not_known_is_named_and_not_kept(ana):
    assert "“zorblax”" in (await ana.chat("thai", "zorblax")).title
    await ana.chat("thai with zorblax")
    assert "zorblax" not in words(await ana.chat("cheaper"))


async def test_a_list_of_similar_places_can_be_narrowed(ana):
    assert (await ana.chat("like yayoi", "with a patio")).title.startswith("Places like Yayoi, ")


async def test_the_answer_to_which_place_completes_the_question(ana):
    assert (await ana.chat("is it open on sunday")).title == "Which place?"
    assert "Sunday 10 am–8 pm" in (await ana.chat("yayoi")).title
    assert "Sunday" not in (await ana.chat("pho 88")).title


async def test_a_branch_is_chosen_by_its_street(ana):
    await ana.say("rate burrito barn 4")
    reply = await ana.chat("the one on mill ave")
    assert (reply.recorded.stars, "525 Mill Ave" in words(reply)) == (4, True)


async def test_the_answer_to_where_home_is_only_offers_it(ana):
    reply = await ana.chat("i dont live in juniper bay anymore", "alder falls")
    assert reply.title == "Is Alder Falls your home?"


async def test_an_allergen_straight_after_an_allergy_is_one_too(ana):
    reply = await ana.chat("thai", "im allergic to nuts", "and shellfish too")
    assert sorted(reply.title.split(", ")) == ["Thai", "no nuts", "no shellfish"]
