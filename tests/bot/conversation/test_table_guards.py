"""What words may not do to a table. It is Tuesday 12:30 in the demo city."""

import pytest

from bot.core.requests import Person
from tests.bot.conversation.test_table_talk import FRIDAY, company, guest, host, replying, table
from tests.operating import query
from tests.talking import actions, ids, names, words

__all__ = ["guest", "host", "table"]


async def test_a_place_from_a_private_list_is_not_named_at_the_table(ana, host, guest):
    await ana.do("home old harbor")
    nearby = await host.chat("sushi near me")
    await guest.do("pick thai friday at 7")
    assert (await host.do("rate the first one")).private
    assert names(nearby)[0] not in words(await host.chat("im in but not that one"))


async def test_a_passer_by_with_a_list_of_their_own_vetoes_only_by_a_tap(host, guest):
    await guest.chat("pizza")
    table = await host.do("pick thai friday at 7")
    offer = await guest.chat("not the first one")
    assert [action.label for action in actions(offer)] == [f"Veto {names(table)[0]}"]
    assert ids(await host.press(table, "Join")) == ids(table)


async def test_a_bare_yes_seats_no_passer_by(host, guest, table):
    await guest.chat("yes")
    assert await company(host) == "Table for 1: Ana"


async def test_yes_does_not_call_a_table_off(host, table):
    await host.chat("cancel dinner", "yes")
    assert await company(host) == "Table for 1: Ana"


async def test_words_that_name_another_member_leave_the_table_alone(host, guest, table):
    await guest.but(mentioned=Person("id-of-Cy", "Cy")).chat("in")
    assert await company(host) == "Table for 1: Ana"


async def test_an_offered_time_is_refused_once_it_has_passed(host, guest, table, clock):
    offer = await guest.chat("can we make it today at 1pm")
    clock.advance(hours=1)
    assert "has passed" in (await guest.press(offer, "Join, and")).title
    assert FRIDAY in (await host.press(table, "Join")).notes


async def test_a_diners_older_offer_does_not_drop_a_later_allergy(host, guest, table):
    offer = await guest.chat("im in but im vegetarian")
    await host.chat("im allergic to nuts")
    assert (await guest.press(offer, "Keep the table to")).problem
    assert "no nuts" in (await host.press(table, "Join")).title


async def test_a_change_that_leaves_no_place_is_refused(host):
    table = await host.do("pick yayoi friday at 7")
    assert "No open place" in (await host.chat("make it 4am")).title
    assert FRIDAY in (await host.press(table, "Join")).notes


async def test_an_allergy_is_kept_though_it_leaves_no_place(host):
    await host.press(await host.do("pick ethiopian friday at 7"), "Show others")
    reply = await host.chat("im allergic to fish")
    assert reply.title.startswith("Table for 1") and "no fish" in reply.title and not reply.places


async def test_a_table_shown_in_private_does_not_become_the_channels_latest(host, guest, table):
    await host.do("pick pizza saturday at 7")
    assert (await replying(guest, table).chat("whos going, and what have i rated")).private
    assert await company(host) == "Table for 1: Ana"


async def test_a_meal_is_not_moved_to_when_its_place_is_shut(host, table):
    await host.choose(table, "Go to")
    assert "is shut then" in (await host.chat("can we make it 4am")).title
    assert FRIDAY in (await host.chat("what time again")).notes


async def test_a_meal_that_was_eaten_cannot_be_called_off(host):
    winner = await host.choose(await host.do("pick thai"), "Go to")
    offer = await host.chat("cancel lunch")
    await host.press(winner, "We've eaten")
    assert (await host.press(offer, "Call off")).problem


async def test_a_poll_that_arrives_after_the_table_was_called_off_is_dropped(host, table, settings):
    poll = (await host.chat("lets vote")).poll
    await host.press(await host.chat("cancel dinner"), "Call off")
    await poll.posted("late")
    assert not query(settings.data / "members.db", "SELECT 1 FROM posts")


@pytest.mark.parametrize("line", ["find me something cheap", "cheaper, just for me"])
async def test_a_wish_for_oneself_leaves_the_tables_search(host, table, line):
    assert "Table" not in (await host.chat(line)).title
    assert (await host.press(table, "Join")).title == table.title
