import pytest

from bot.core.recents import REMEMBERED_SECONDS
from tests.talking import ids, names, words

ALLERGY = "im allergic to salmon"
ADVICE = "ask the restaurant"


async def send(member, line):
    return await (member.say(line[1:]) if line.startswith("!") else member.chat(line))


@pytest.fixture
async def in_secret(ana):
    """Ana in a channel that did not see her tell of her allergy."""
    await ana.do("home alder falls")
    here = ana.in_server()
    assert (await here.slash("find", query="thai near me, allergic to salmon")).private
    return here


async def test_an_allergy_holds_on_every_list(ana):
    assert "Kurage Japanese Kitchen" in names(await ana.say("like yayoi"))
    await ana.chat(ALLERGY)
    lines = ["something like yayoi", "find me japanese", "!like yayoi", "!find japanese", "!pick"]
    for line in [*lines, "start over", "!pick japanese"]:
        reply = await send(ana, line)
        assert reply.places and ADVICE in words(reply), line
        assert not {"Yayoi", "Kurage Japanese Kitchen"} & set(names(reply)), line


async def test_no_answer_names_a_dish_with_the_allergen(ana):
    lines = ["what should i order at yayoi", "tell me about yayoi", "yayoi or pho 88"]
    for line in lines:
        assert "salmon nigiri" in words(await ana.chat(line)), line
    await ana.chat(ALLERGY)
    for line in lines:
        said = words(await ana.chat(line))
        assert "salmon nigiri" not in said and ADVICE in said, line


async def test_a_lists_reasons_name_no_dish_with_the_allergen(ana):
    assert "tempura" in words(await ana.chat("sushi"))
    assert "tempura" not in words(await ana.chat("im allergic to shrimp", "japanese"))


@pytest.mark.parametrize(
    "lines",
    [
        ["is dok bua safe for my coeliac daughter"],
        ["can my son eat at dok bua with a nut allergy"],
        ["im vegan", "is dok bua safe for vegans"],
    ],
)
async def test_no_place_is_called_safe(ana, lines):
    assert (await ana.chat(*lines)).title.startswith("I cannot tell whether Dok Bua")


async def test_an_answer_about_a_diet_says_to_ask(ana):
    reply = await ana.chat("is dok bua vegan")
    assert reply.title.startswith("Yes") and ADVICE in words(reply)


@pytest.mark.parametrize("command", ["find", "pick"])
async def test_an_allergy_in_a_command_is_held_too(ana, command):
    await ana.do(f"{command} thai, allergic to salmon")
    assert "no salmon" in (await ana.say("find mexican")).title


async def test_a_diet_in_find_lasts_until_the_next_find(ana):
    await ana.do("find vegan thai")
    assert "vegan" in (await ana.chat("what about indian")).title
    assert "vegan" not in (await ana.say("find mexican")).title
    await ana.chat("im vegan")
    await ana.do("find vegan thai")
    assert "vegan" in (await ana.say("find mexican")).title


async def test_an_allergy_outlasts_the_conversation_and_travels_in_buttons(ana, clock):
    listed = await ana.chat(ALLERGY, "mexican")
    clock.advance(seconds=REMEMBERED_SECONDS + 1)
    assert "no salmon" in (await ana.chat("thai")).title
    clock.advance(days=2)
    assert "no salmon" in (await ana.press(listed, "More")).title


async def test_an_allergy_does_not_pass_to_another_member(ana, bo):
    listed = await ana.in_server().chat(ALLERGY, "mexican")
    await bo.in_server().press(listed, "More")
    assert "salmon" not in (await bo.in_server().chat("thai")).title


async def test_an_allergy_follows_its_member_and_is_private_where_it_was_not_told(ana):
    here, there = ana.in_server(), ana.in_server(channel="random")
    told, followed = await here.chat(ALLERGY, "thai"), await there.chat("thai")
    assert told.title == followed.title == "Thai, no salmon"
    assert followed.private and not told.private
    await ana.chat("forget the allergy")
    assert (await here.chat("thai")).title == "Thai"


async def test_a_stored_diet_is_heeded_but_not_shown_to_a_channel(ana):
    await ana.do("prefs vegan")
    assert ADVICE in words(await ana.chat("thai"))
    reply = await ana.in_server().chat("what should i order at yayoi")
    assert reply.private and "salmon" not in words(reply)
    assert "vegan" not in words(await ana.in_server().chat("where is yayoi"))


async def test_a_channel_never_learns_an_allergy_told_in_private(in_secret):
    lines = ["mexican", "!find pizza", "!like yayoi", "is yayoi safe for me", "where is yayoi"]
    for line in [*lines, "undo", "!pick thai"]:
        reply = await send(in_secret, line)
        assert reply.private or "salmon" not in words(reply), line


async def test_an_allergy_told_in_private_still_shapes_lists(in_secret, ana):
    for member, line in ((in_secret, "japanese"), (in_secret, "!like kurage"), (ana, "japanese")):
        reply = await send(member, line)
        assert reply.places and "yayoi" not in ids(reply), line
        assert ADVICE in words(reply) and (reply.private or member is ana), line
    order = await in_secret.chat("what should i order at yayoi")
    assert order.private and "salmon nigiri" not in words(order)


async def test_dropping_a_stored_diet_lifts_it_from_the_conversation(ana):
    await ana.chat("im vegan", "yes")
    await ana.do("prefs clear")
    assert "vegan" not in words(await ana.chat("thai"))


async def test_forgetting_a_member_forgets_their_allergy(ana):
    await ana.press(await ana.chat(ALLERGY, "delete my data"), "Erase")
    assert "salmon" not in (await ana.chat("thai")).title


async def test_undo_does_not_show_a_channel_an_allergy_told_in_private(ana):
    here = ana.in_server()
    await here.chat("mexican")
    await ana.chat(ALLERGY)
    reply = await here.chat("forget the allergy", "undo")
    assert "no salmon" in reply.title
    assert reply.private


async def test_a_table_keeps_to_the_needs_that_its_channel_saw(ana):
    here = ana.in_server()
    await here.chat("im allergic to nuts")
    await ana.chat(ALLERGY)
    table = await here.say("pick thai")
    assert "no nuts" in table.title
    assert "salmon" not in words(table)


async def test_a_comparison_under_an_unseen_allergy_is_private(in_secret):
    reply = await in_secret.chat("yayoi or pho 88")
    assert reply.private
    assert ADVICE in words(reply)


@pytest.mark.parametrize(
    ("lines", "heading"),
    [
        (["vegan thai"], "Best bets"),
        (["im vegan", "vegan thai"], "Places, vegan"),
        (["my wife is vegetarian, thai"], "Places, vegetarian"),
        (["thai, no pork"], "Places, no pork"),
    ],
)
async def test_starting_over_drops_only_a_diet_that_was_searched_for(ana, lines, heading):
    assert (await ana.chat(*lines, "start over")).title == heading


async def test_a_diet_that_is_in_the_way_says_how_to_lift_it(ana):
    assert "Not known to have vegan food" in words(await ana.chat("vegan thai", "steakhouse"))
    assert "any diet" in words(await ana.chat("!find open 24 hours $$$$"))
    assert "vegan" not in (await ana.chat("any diet")).title


@pytest.mark.parametrize("first", ["pizza", "pizza, nut allergy"])
async def test_denying_an_allergy_is_no_wish_for_the_food(ana, first):
    before = await ana.chat(first)
    after = await ana.chat("im not allergic to fish")
    assert (after.title, ids(after)) == (before.title, ids(before))


@pytest.mark.parametrize("other", ["but i am to nuts", "just nuts", "but im allergic to nuts"])
async def test_an_allergy_beside_a_denied_one_holds(ana, other):
    reply = await ana.chat("pizza", f"im not allergic to fish {other}")
    assert reply.title == "Pizza, no nuts"
