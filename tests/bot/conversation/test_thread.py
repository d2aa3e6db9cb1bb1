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
        (["thai", "no more thai, pizza"], "pizza not thai"),
        (["thai", "forget thai, pizza"], "pizza"),
        (["thai or pizza", "just pizza"], "pizza"),
        (["pizza", "i never said thai"], "pizza"),
        (["cheap pizza", "i didnt say cheap"], "pizza"),
        (["pizza no chains", "i dont mind chains"], "pizza"),
        (["pizza on sunday", "not sunday tho"], "pizza"),
        (["pizza", "somewhere not touristy"], "pizza not touristy"),
        (["pizza", "hmm quieter"], "quiet pizza"),
        (["pizza", "outside if poss"], "pizza with a patio"),
        (["pizza in juniper bay", "anywhere is fine"], "pizza"),
        (["pizza", "only 4.5 and up"], "pizza 4.5 stars"),
        (["pizza", "nothing expensive"], "pizza not expensive"),
        (["no pizza i had it yesterday"], "not pizza"),
        (["romantic italian", "somewhere casual instead"], "casual italian"),
        (["pizza", "at 730pm"], "pizza at 7:30 pm"),
        (["pizza", "cheaper", "with a patio", "go back to the first list"], "pizza"),
        (
            ["sushi with a patio", "no sushi actually, my friend cant eat nuts"],
            "patio, not sushi, allergic to nuts",
        ),
        (["tell me about yayoi", "anything like it but cheaper"], "like yayoi $"),
        ([SEARCH, "forget all that, pizza"], "pizza"),
        (["thai", "is there anything else? if not, pizza"], "pizza"),
        (["pizza nothing too crazy expensive"], "pizza not expensive"),
        (["i dont not like thai"], "thai"),
        (["pizza but not monday", "with a patio"], "pizza with a patio"),
        (["pizza, not tonight, tomorrow"], "pizza tomorrow"),
        (["pizza not today but friday"], "pizza friday"),
        (["pizza comma no chains period"], "pizza, no chains"),
        (["just landed and im wiped, need pizza"], "pizza"),
        (["coffee in juniper bay", "where can we get lunch"], "lunch in juniper bay"),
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
        "show me cheap flights to lisbon",
        "are there any good movies on tonight",
        "how do you say thanks in japanese",
        "who scored in the game yesterday",
        "qwzx vvkk",
    ],
)
async def test_other_business_gets_one_question_and_no_place(ana, line):
    reply = await ana.chat(line)
    assert (reply.places, reply.problem, reply.title[-1]) == ((), False, "?")


@pytest.mark.parametrize(
    "line",
    ["food", "im starving", "whats open", "somewhere quiet", "omakase", "any cheap near my hotel"],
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


@pytest.mark.parametrize(("line", "row"), [("that one", 0), ("ok that one", 0), ("2 is fine", 1)])
async def test_taking_a_place_opens_it(ana, line, row):
    listed = await ana.chat("pizza")
    reply = await ana.chat(line)
    assert (ids(reply)[0], reply.places[0].number) == (ids(listed)[row], None)


@pytest.mark.parametrize("line", ["dont take yayoi off my list", "im not just halal im vegan too"])
async def test_a_denied_removal_is_not_offered(ana, line):
    await ana.do("want yayoi")
    assert " off your " not in (await ana.chat(line)).title


async def test_a_party_size_is_no_row(ana):
    listed = await ana.chat("pizza")
    assert ids(await ana.chat("the third one", "can you book it for 2")) == ids(listed)[2:3]


async def test_a_reaction_to_a_food_is_an_allergy(ana):
    assert "no sesame" in (await ana.chat("sesame makes my throat close up", "thai")).title


async def test_places_that_are_known_already_give_way_to_others(ana):
    listed = await ana.chat("mexican")
    others = await ana.chat("been to all of those")
    assert others.places and set(ids(others)).isdisjoint(ids(listed))


async def test_and_a_number_asks_the_same_of_that_place(ana):
    listed = await ana.chat("pizza")
    reply = await ana.chat("is 1 open on sunday", "and 2")
    assert (ids(reply), "Sunday" in reply.title) == (ids(listed)[1:2], True)


@pytest.mark.parametrize("line", ["which is cheaper", "are both open on sunday"])
async def test_two_places_that_were_opened_in_turn_are_a_pair(ana, line):
    listed = await ana.chat("pizza")
    reply = await ana.chat("the second one", "the fourth one", line)
    assert set(ids(reply)) == {ids(listed)[1], ids(listed)[3]}


async def test_asking_a_channel_who_will_come_opens_a_table(ana):
    assert (await ana.in_server().chat("anyone up for thai")).title.startswith("Table for 1: Thai")
    assert not (await ana.chat("anyone up for thai")).title.startswith("Table")


@pytest.mark.parametrize("lines", [["no, the third one"], ["the second one", "no i meant 3"]])
async def test_no_before_a_place_takes_that_place(ana, lines):
    listed = await ana.chat("pizza")
    assert ids(await ana.chat(*lines))[0] == ids(listed)[2]


async def test_not_that_one_leaves_out_only_the_first(ana):
    listed = await ana.chat("pizza")
    assert ids(await ana.chat("not that one"))[:2] == ids(listed)[1:3]


async def test_a_question_is_asked_again_of_the_others(ana):
    listed = await ana.chat("pizza")
    assert ids(await ana.chat("does it have wifi", "what about the other ones")) == ids(listed)[1:]


async def test_something_cheaper_than_a_named_place_is_like_it(ana):
    assert (await ana.chat("yayoi", "something cheaper")).title.startswith("Places like Yayoi, ")


@pytest.mark.parametrize("word", ["uhm", "though", "ok", "contact number"])
async def test_a_word_said_over_and_over_is_answered(ana, word):
    await ana.in_server().do("pick thai")
    assert (await ana.in_server().chat(f"make it 8 {' '.join([word] * 30)} zzq")).title


async def test_anyone_can_point_at_a_channels_list(ana, bo):
    listed = await ana.in_server().chat("pizza")
    assert ids(await bo.in_server().chat("where is the second one")) == ids(listed)[1:2]


async def test_places_like_a_listed_one_stay_in_its_area(ana):
    assert "Alder Falls" in (await ana.chat("food in alder falls", "like the first one")).title


@pytest.mark.parametrize("line", ["staying in old harbor", "im at old harbor right now"])
async def test_saying_where_one_is_sets_the_area(ana, line):
    assert "Old Harbor" in (await ana.chat(line, "pizza")).title


@pytest.mark.parametrize("line", ["whats near it", "whats next door"])
async def test_what_is_near_a_place_is_a_new_search_around_it(ana, line):
    title = (await ana.chat("sushi", "where is yayoi", line)).title
    assert "near Yayoi" in title and "Sushi" not in title


async def test_one_word_can_ask_the_price_or_for_a_comparison(ana):
    assert "$$" in (await ana.chat("is yayoi any good", "pricey?")).title
    assert len((await ana.chat("vs kurage")).places) == 2


async def test_how_far_is_from_a_spot_or_from_another_place(ana):
    assert "km from Old Harbor" in (await ana.chat("yayoi", "how far is it from old harbor")).title
    assert "km from " in words(await ana.chat("yayoi or kurage", "how far apart are they"))


@pytest.mark.parametrize("line", ["whats near yayoi", "whats good around casa paloma"])
async def test_what_is_near_a_named_place_is_a_search(ana, line):
    assert (await ana.chat(line)).title.startswith("Places near ")


async def test_an_everyday_word_after_from_names_no_restaurant(town):
    async with town(("1", "Zitalia"), ("2", "Fodd Station 2")) as (ana, _):
        await ana.do("rate zitalia")
        assert "Fodd" not in (await ana.chat("how far from the station")).title


async def test_a_visit_that_did_not_happen_gets_no_stars(ana):
    assert "stars" not in (await ana.chat("we didnt go to yayoi yesterday")).title
