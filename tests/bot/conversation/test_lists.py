import pytest

from bot.core.recents import REMEMBERED_SECONDS
from tests.talking import ids, words


@pytest.mark.parametrize(
    ("lines", "same_as"),
    [
        (["mexican", "cheaper"], "mexican $"),
        (["mexican", "sort them by price"], "mexican sort by price"),
        (["mexican", "thats a bit pricey"], "mexican $"),
        (["italian", "something fancier"], "italian $$$ or more"),
        (["mexican", "with a patio"], "mexican patio"),
        (["mexican", "what about alder falls"], "mexican in alder falls"),
        (["cheap mexican", "how about thai instead"], "cheap thai"),
        (["thai", "or indian"], "thai or indian"),
        (["thai in alder falls", "juniper bay"], "thai in juniper bay"),
        (["mexican with a patio", "forget the patio"], "mexican"),
        (["cheap mexican", "price doesnt matter"], "mexican"),
        (["pizza open at 7pm", "anything later?"], "pizza open after 9 pm"),
        (["burgers", "no chains tho"], "burgers no chains"),
        (["mexican", "cheaper", "undo"], "mexican"),
        (["affordable mexican", "sushi"], "affordable sushi"),
        (["vegan thai", "what about indian"], "vegan indian"),
        (["pizza, im allergic to nuts", "thai"], "thai, im allergic to nuts"),
        (["mexican", "thanks", "cheaper"], "mexican $"),
        (["mexican", "a good place to study"], "a good place to study"),
        (["mexican", "is yayoi open", "outdoor seating anywhere"], "outdoor seating anywhere"),
        (["is there a thai restaurant that has a patio"], "thai patio"),
        (["dairy free pizza"], "dairy free pizza"),
        (["kid friendly but not burrito barn"], "kid friendly but not burrito barn"),
        (["i dont hate the idea of thai"], "thai"),
        (["mexican, so sick of burrito barn"], "mexican, not burrito barn"),
        (["dinner, yayoi is out"], "dinner, yayoi is out"),
        (["top rated sushi"], "top rated sushi"),
        (["home cooking"], "home cooking"),
        (["want pizza"], "pizza"),
        (["hi, any good thai around?"], "thai"),
    ],
)
async def test_a_message_gives_the_whole_search_as_understood(ana, bo, lines, same_as):
    reply, wanted = await ana.chat(*lines), await bo.say(f"find {same_as}")
    assert ids(reply) == ids(wanted) != []
    assert sorted(reply.title.split(", ")) == sorted(wanted.title.split(", "))


async def test_a_slash_commands_options_are_followed_up_too(ana, bo):
    await ana.slash("find", query="mexican", where="alder falls", price="$$")
    assert ids(await ana.chat("juniper bay")) == ids(
        await bo.say("find mexican $$ or less juniper bay")
    )


async def test_no_change_lifts_an_allergy(ana):
    await ana.chat("thai, im allergic to sushi")
    for line in ("what about sushi", "forget the sushi", "cheaper"):
        assert any("allergy" in note for note in (await ana.chat(line)).notes), line


async def test_find_always_starts_afresh(ana):
    await ana.chat("mexican")
    assert "Mexican" not in (await ana.say("find with a patio")).title


async def test_more_and_back_turn_the_pages(ana):
    first, second = await ana.chat("mexican"), await ana.chat("any others?")
    assert second.places[0].number == 6
    assert ids(await ana.chat("#2"))[0] == ids(first)[1]
    assert ids(await ana.chat("the first one"))[0] == ids(second)[0]
    assert ids(await ana.chat("back to the list")) == ids(first)


async def test_rejected_places_stay_out_of_later_changes(ana):
    first = ids(await ana.chat("mexican"))
    assert set(first) - set(ids(await ana.chat("not the second one"))) >= {first[1]}
    shown = ids(await ana.chat("in juniper bay"))
    assert first[1] not in shown
    assert not set(shown) & set(ids(await ana.chat("not that")))


async def test_a_search_can_point_at_the_list(ana):
    second = (await ana.chat("mexican")).places[1]
    assert f"near {second.name}" in (await ana.chat("coffee near the second one")).title


async def test_which_is_best_picks_from_the_list(ana):
    listed = await ana.chat("mexican")
    best = max(listed.places, key=lambda place: place.predicted)
    assert ids(await ana.chat("which one would you pick"))[0] == best.id


async def test_context_is_one_members_in_one_channel_for_a_while(ana, bo, clock):
    here = ana.in_server()
    await here.chat("mexican")
    for other in (bo.in_server(), ana.in_server(channel="random"), ana):
        assert "Mexican" not in (await other.chat("with a patio")).title
    assert "Mexican" in (await here.chat("with a patio")).title
    clock.advance(seconds=REMEMBERED_SECONDS + 1)
    assert "Mexican" not in (await here.chat("cheaper")).title


async def test_what_follows_a_private_list_is_private(ana):
    await ana.do("home alder falls")
    here = ana.in_server()
    for line in ("is the first one open", "the second one", "more", "with a patio", "not that"):
        assert (await here.chat("mexican near me")).private
        assert (await here.chat(line)).private, line
    nearest = ids(await here.chat("mexican near me"))[0]
    card = await here.say("rate the first one")
    assert (card.private, ids(card)[0]) == (True, nearest)
    assert (await here.chat("sushi")).private
    assert not (await here.chat("find sushi")).private
    assert not (await here.chat("cheaper")).private


async def test_a_private_reply_does_not_become_the_channels_list(ana):
    await ana.do("rate yayoi 5")
    here = ana.in_server()
    listed = await here.chat("mexican")
    await here.do("ratings")
    assert ids(await here.chat("where is the first one")) == ids(listed)[:1]


async def test_forgetting_a_member_forgets_their_context(ana):
    await ana.chat("mexican")
    await ana.press(await ana.chat("please delete all my data"), "Erase")
    assert "Mexican" not in (await ana.chat("with a patio")).title


async def test_words_work_a_tables_buttons(ana):
    here = ana.in_server()
    first = ids(await here.say("pick mexican"))
    vetoed = await here.chat("not the second one")
    assert vetoed.title.startswith("Table") and first[1] not in ids(vetoed)
    others = await here.chat("anything else?")
    assert others.title.startswith("Table") and not set(ids(others)) & set(ids(vetoed))
    winner = await here.chat("lets go with the first one")
    assert ids(winner) == ids(others)[:1]
    assert "Call it off" in words(winner)


async def test_yes_does_not_repeat_private_buttons_in_a_channel(ana):
    await ana.do("home alder falls", "prefs vegan")
    here = ana.in_server()
    await here.do("find near me", "prefs")
    assert (await here.chat("yes")).private


@pytest.mark.parametrize(
    ("lines", "same_as"),
    [
        (["pizza with a patio", "skip the patio"], "pizza"),
        (["cheap pizza", "dont care about the price"], "pizza"),
        (["pizza open sunday", "any time"], "pizza"),
        (["pizza", "$$"], "pizza $$"),
        (["pizza", "cheapest first"], "pizza cheapest first"),
        (["pizza", "something different"], "not pizza"),
        (["pizza", "none of those i want thai"], "thai"),
        (["pizza tomorrow", "at 9pm"], "pizza tomorrow at 9pm"),
        (["not vesuvia pie co", "with a patio"], "with a patio, not vesuvia pie co"),
    ],
)
async def test_a_follow_up_comes_to_the_search_said_at_once(ana, bo, lines, same_as):
    reply, wanted = await ana.chat(*lines), await bo.do(f"find {same_as}")
    assert ids(reply) == ids(wanted) != []


@pytest.mark.parametrize("line", ["remove #5", "get rid of the last one"])
async def test_removing_a_listed_place_leaves_it_out(ana, line):
    *others, last = ids(await ana.chat("pizza"))
    shown = ids(await ana.chat(line))
    assert last not in shown
    assert set(others) <= set(shown)
