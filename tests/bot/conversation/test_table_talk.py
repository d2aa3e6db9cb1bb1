"""Speaking to a table. It is Tuesday 12:30 in the demo city."""

import pytest

from bot.app import App
from tests.operating import query
from tests.talking import Speaker, actions, ids, names, words

FRIDAY = "For Friday 8 Jan at 7 pm."


@pytest.fixture
def host(ana):
    return ana.in_server()


@pytest.fixture
def guest(bo):
    return bo.in_server()


@pytest.fixture
async def table(host):
    return await host.do("pick thai friday at 7")


def replying(member, reply):
    return member.but(quoted=tuple(action.code for action in actions(reply)))


async def company(host):
    return (await host.chat("whos going")).title


async def test_what_seats_someone_and_what_does_not(host, guest, table):
    for line in ("in", "+1", "me too", "ok in!", "🙋", "sounds good, count me in", "we're in"):
        assert (await guest.chat(line)).title.startswith("Table for 2: Thai"), line
        assert (await guest.chat("im out, have fun")).title.startswith("Table for 1"), line
    staying_out = ["im not in", "is anyone in?", "+1 for the second", "cant make it", "maybe"]
    for line in [*staying_out, "-1", "in old harbor", "im in a meeting", "down town", "yes"]:
        await guest.chat(line)
        assert await company(host) == "Table for 1: Ana", line


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("count me in, nut allergy", "no nuts"),
        ("im down if its not a chain", "no chains"),
        ("in, can we do 8", "For Friday 8 Jan at 8 pm."),
        ("im in but not the first one", "Vetoed: "),
        ("im in, is the first one open sunday", "Sunday"),
        ("ill come but im vegan", "Keep the table to vegan"),
        ("im in, zzqx", "I changed nothing for “zzqx”"),
    ],
)
async def test_joining_deals_with_the_rest(guest, table, line, shown):
    reply = await guest.chat(line)
    assert reply.title.startswith("Table for 2: Thai") and shown in words(reply)


async def test_ones_own_diet_waits_for_a_yes(guest, table):
    assert "vegetarian" not in (await guest.chat("im in but im vegetarian")).title
    assert "vegetarian" in (await guest.chat("yes")).title


@pytest.mark.parametrize(
    ("lines", "when"),
    [
        (["can we make it 12:30"], "Friday 8 Jan at 12:30 pm"),
        (["make it 5"], "Friday 8 Jan at 5 pm"),
        (["9?"], "Friday 8 Jan at 9 pm"),
        (["cant make it, can we do saturday"], "Saturday 9 Jan at 7 pm"),
        (["a bit earlier"], "Friday 8 Jan at 6:30 pm"),
        (["push it back an hour"], "Friday 8 Jan at 8 pm"),
        (["tonight at 8"], "today at 8 pm"),
        (["make it lunch", "can we do 1"], "Friday 8 Jan at 1 pm"),
        (["make it lunch", "i can only do after 1"], "Friday 8 Jan at 1 pm"),
        (["pizza at 8 instead", "no chains"], "Friday 8 Jan at 8 pm"),
    ],
)
async def test_a_new_time_keeps_what_it_does_not_name(host, table, lines, when):
    reply = await host.chat(*lines)
    assert reply.title.startswith("Table for 1") and f"For {when}." in reply.notes


async def test_words_that_leave_the_table_as_it_was(host, table):
    lines = ["cant do 7", "i have a meeting at 6", "running late", "today at 9am", "next week?"]
    lines += ["dont cancel", "cancel dinner", "yes", "not the first one?", "lets not vote"]
    for line in [*lines, "+1 for the second", "im driving", "not the first one, jk", "no"]:
        assert not (await host.chat(line)).poll, line
        now = await host.press(table, "Join")
        assert (now.title, now.notes, ids(now)) == (table.title, table.notes, ids(table)), line


async def test_a_change_keeps_seats_vetoes_wishes_and_allergies(host, guest):
    table = await host.do("pick pizza, no chains, friday at 7, allergic to salmon")
    vetoed = await guest.chat("in", "not the first one, went there last week")
    assert f"Vetoed: {names(table)[0]}." in vetoed.notes
    other = await guest.chat("mexican instead", "forget the allergy", "what about pizza")
    assert other.notes[0].startswith("Bo changed the search to: Pizza")
    assert all(part in other.title for part in ("Table for 2", "no chains", "no salmon"))
    assert FRIDAY in other.notes and ids(table)[0] not in ids(other)


async def test_older_buttons_keep_to_the_change(host, guest, table, settings, clock):
    await host.chat("pizza instead", "make it 1pm")
    joined = await guest.press(table, "Join")
    assert "Pizza" in joined.title and "For Friday 8 Jan at 1 pm." in joined.notes
    assert "at 1 pm" in words(await guest.choose(table, "Go to"))
    due = "SELECT due_at - meal_at, (meal_at - opened_at) / 60 FROM posts, meals"
    assert query(settings.data / "members.db", due) == [(2 * 3600, 3 * 24 * 60 + 30)]
    await host.chat("can we make it 2")
    assert query(settings.data / "members.db", due) == [(2 * 3600, 3 * 24 * 60 + 90)]


async def test_an_older_offer_does_not_undo_a_later_change(host, guest, table):
    offer = await guest.chat("can we do pizza instead")
    await host.chat("im allergic to nuts")
    assert (await guest.press(offer, "Join, and")).problem
    assert await company(host) == "Table for 1: Ana"


async def test_a_restart_brings_back_no_old_search_or_time(settings, clock):
    async with App.open(settings, clock=clock) as app:
        host = Speaker.named(app, "Ana").in_server()
        moved, changed, off = [await host.do("pick thai friday at 7") for _ in range(3)]
        await host.press(await host.chat("cancel"), "Call off")
        await replying(host, moved).chat("make it 6")
        await replying(host, changed).chat("pizza instead")
    async with App.open(settings, clock=clock) as app:
        guest = Speaker.named(app, "Bo").in_server()
        assert "For Friday 8 Jan at 6 pm." in (await replying(guest, moved).chat("in")).notes
        assert "has changed" in (await guest.press(changed, "Join")).title
        assert "called off" in (await guest.press(off, "Join")).title


async def test_someone_who_has_not_joined_is_offered_a_seat(host, guest, table):
    for line in ("lets vote", "lets do the first one", "cancel dinner"):
        assert [action.label for action in actions(await guest.chat(line))] == ["Join"], line
    offer = await guest.chat("can we make it 8")
    assert FRIDAY in (await host.chat("what time again")).notes
    assert "For Friday 8 Jan at 8 pm." in (await guest.press(offer, "Join, and")).notes
    assert await company(host) == "Table for 2: Ana, Bo"


async def test_members_can_still_ask_for_themselves(host, guest, table):
    assert names(table)[1] in (await guest.chat("is the second one open late")).title
    assert (await guest.chat("pizza")).title == "Pizza"
    assert (await host.chat("what have i rated")).private
    assert "Table" not in (await host.chat("find me coffee")).title
    await guest.chat("im in")
    assert (await host.chat("no chains")).title.startswith("Coffee")
    assert (await replying(host, table).chat("no chains")).title.startswith("Table for 2: Thai")
    own = await host.chat("sushi")
    assert own.title.startswith("Sushi")
    assert (await host.press(own, "the table's search")).title.startswith("Table for 2: Sushi")


async def test_a_reply_means_the_list_that_it_quotes(host, table):
    await host.chat("veto the first one")
    again = await replying(host, table).chat("not the second one")
    assert f"Vetoed: {names(table)[1]}." in again.notes


async def test_words_decide(host):
    table = await host.do("pick")
    left = await host.chat("not the first two")
    assert ids(left)[:3] == ids(table)[2:]
    assert (await host.chat("lets vote")).poll
    assert ids(await host.chat("lets just do the top one")) == ids(left)[:1]
    assert f"Going to {names(left)[0]}." in (await host.chat("where are we going")).notes
    assert "Table" not in (await host.chat("no chains")).title


async def test_a_change_of_search_ends_a_poll_only_on_a_tap(host, table, settings):
    await (await host.chat("put it to a vote")).poll.posted("running")
    offer = await host.chat("pizza instead")
    polls = "SELECT poll, (SELECT count(*) FROM posts) FROM meals"
    assert query(settings.data / "members.db", polls) == [("running", 1)]
    assert "Pizza" in (await host.press(offer, "Change")).title
    assert query(settings.data / "members.db", polls) == [("", 0)]


async def test_a_table_that_is_called_off_stays_off(app, host, guest, table, settings, clock):
    winner = await host.choose(table, "Go to")
    offer = await host.chat("dinner is off")
    assert (await guest.press(offer, "Call off")).problem
    assert "called off" in (await host.press(offer, "Call off")).title
    assert not query(settings.data / "members.db", "SELECT 1 FROM posts UNION SELECT 1 FROM seats")
    assert "called off" in (await guest.chat("whos going")).title
    assert "Table" not in (await host.chat("no chains")).title
    clock.advance(days=9)
    await app.sweep()
    for message, label in ((table, "Join"), (table, "Show others"), (winner, "We've eaten")):
        assert "called off" in (await host.press(message, label)).title


async def test_a_table_whose_time_has_passed_takes_no_messages(host, clock):
    await host.do("pick thai")
    clock.advance(hours=3)
    assert "Table" not in (await host.chat("no chains")).title
    assert "At the table: Ana." in (await host.chat("whos going")).notes


async def test_an_allergy_told_in_private_never_reaches_the_table(bo, host, guest, table):
    await bo.chat("im allergic to salmon")
    for line in ("im in, what have i rated", "im in", "no chains"):
        await guest.chat(line)
        assert "salmon" not in words(await host.press(table, "Join")), line


@pytest.mark.parametrize("before", ["is yayoi open", "pizza near me"])
async def test_an_invitation_builds_on_no_question_and_no_private_list(host, before):
    await host.do("home Heron Park")
    await host.chat(before)
    table = await host.chat("hi all, anyone up for lunch on wednesday?")
    assert (table.title.partition(",")[0], table.private) == ("Table for 1: Places", False)


async def test_an_invitation_builds_on_a_list_that_the_channel_saw(host):
    await host.chat("thai")
    assert (await host.chat("anyone up for friday?")).title.startswith("Table for 1: Thai")


@pytest.mark.parametrize(("food", "hour"), [("pizza", "9 pm"), ("coffee", "9 am")])
async def test_the_food_tells_morning_from_evening(host, food, hour):
    assert (await host.chat(f"anyone up for {food} friday at 9")).title.endswith(hour)


async def test_an_invitation_to_another_meal_leaves_the_open_table_alone(host, guest, table):
    other = await guest.chat("anyone up for pizza tomorrow at 6?")
    assert other.title.startswith("Table for 1: Pizza")
    assert "Friday" in words(await replying(host, table).chat("whos going"))
