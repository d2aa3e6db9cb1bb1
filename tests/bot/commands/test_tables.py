"""A table up to the question after its meal. It is Tuesday 12:30 in the demo city."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from bot.commands.tables.decisions import answers
from bot.commands.tables.weekly import read_schedule
from bot.core.requests import Person
from bot.terminal.conversation import Conversation, Session
from bot.terminal.render import as_text
from engine.core.errors import ForkcastError
from engine.core.places import Place
from engine.core.tables import Weekly
from engine.search.hours import is_open
from tests.operating import query
from tests.talking import Clock, ids, names, words


def shut(app, reply, moment):
    catalogue = app.upkeep.recommender.catalogue
    places = (catalogue.places[catalogue.row_of[place_id]] for place_id in ids(reply))
    return [place.name for place in places if is_open(place, moment) is False]


async def test_a_table_lists_no_place_that_is_shut_at_its_time(app, ana, clock):
    there, lunch = ana.in_server(), clock.now
    assert not shut(app, await there.do("pick"), lunch)
    sunday = await there.do("pick sunday 9pm")
    assert "For Sunday 10 Jan at 9 pm" in words(sunday)
    assert not shut(app, sunday, lunch + timedelta(days=5, hours=8.5))
    clock.advance(hours=10)
    late = await there.do("pick")
    assert shut(app, await there.do("find sort by prediction"), clock.now) and not shut(
        app, late, clock.now
    )


async def test_when_all_are_shut_the_table_is_for_the_next_meal(app, ana, clock):
    clock.advance(hours=16)
    table = await ana.in_server().do("pick thai")
    assert "open now, so this is for today at noon" in words(table)
    assert table.places and not shut(app, table, clock.now + timedelta(hours=7.5))


@pytest.mark.parametrize(
    ("line", "when"),
    [
        ("lunch", "now"),
        ("today", "now"),
        ("thai in 30 mins", "today at 1 pm"),
        ("in half an hour", "today at 1 pm"),
        ("in 2 hours", "today at 2:30 pm"),
        ("dinner", "today at 7 pm"),
        ("lunch tomorrow", "tomorrow at noon"),
        ("friday", "Friday 8 Jan at 7 pm"),
        ("monday 1pm", "Monday 11 Jan at 1 pm"),
    ],
)
async def test_the_line_gives_the_meals_time(ana, line, when):
    assert f"For {when}." in (await ana.in_server().do(f"pick {line}")).notes


async def test_tomorrow_stays_the_day_that_was_meant(ana, bo, clock):
    table = await ana.in_server().do("pick tomorrow 7pm")
    clock.advance(hours=20)
    assert "For today at 7 pm" in words(await bo.in_server().press(table, "Join"))


async def test_anyone_can_veto_or_ask_for_others_and_bring_them_back(ana, bo):
    table, there = await ana.in_server().do("pick"), bo.in_server()
    vetoed = await there.choose(table, "Veto", 1)
    assert ids(vetoed)[:4] == [each for each in ids(table) if each != ids(table)[1]]
    assert "At the table: Ana." in vetoed.notes
    others = await there.press(vetoed, "Show others")
    assert len(others.places) == 5 and set(ids(others)).isdisjoint(ids(table) + ids(vetoed))
    assert others.title == table.title
    assert ids(await there.press(others, "Bring them back")) == ids(table)


async def test_a_veto_takes_the_whole_chain_off(ana):
    table = await ana.in_server().do("pick burrito barn")
    assert names(table)[0] == "Burrito Barn"
    assert "Burrito Barn" not in names(await ana.in_server().choose(table, "Veto"))


async def test_a_table_favours_somewhere_new(ana, clock):
    there = ana.in_server()
    first = await there.do("pick")
    await there.choose(first, "Go to")
    assert ids(await there.do("pick"))[0] != ids(first)[0]
    assert ids(await ana.in_server("two").do("pick")) == ids(first)


async def test_an_invitation_shows_nothing_of_the_invited_until_they_join(ana, bo):
    table = await ana.in_server(mentioned=bo.request.member).do("pick")
    assert ("Table for 1" in table.title, "Invited: Bo." in table.notes) == (True, True)
    assert (await bo.in_server().choose(table, "Go to")).problem
    joined = await bo.in_server().press(table, "Join")
    assert ("Table for 2" in joined.title, "Invited" in words(joined)) == (True, False)


def test_a_polls_answers_tell_namesakes_apart():
    long = "The Very Long Name of a Noodle House That Goes On and On"
    assert answers(
        [Place("a", long, address="1 Oak St"), Place("b", long, address="2 Elm St")]
    ) == (
        "1. The Very Long Name of a Noodl… · 1 Oak St",
        "2. The Very Long Name of a Noodl… · 2 Elm St",
    )


async def test_the_question_shows_only_those_who_share(ana, bo):
    table = await ana.in_server().do("share on", "pick")
    table = await bo.in_server().press(table, "Join")
    winner = await bo.in_server().choose(table, "Go to", 2)
    assert winner.public and winner.places[0].link and ids(winner) == [ids(table)[2]]
    predicted = await ana.in_server().predicted(ids(winner)[0])
    asked = await ana.in_server().press(winner, "We've eaten")

    assert (await bo.in_server().press(asked, "1 ★")).private
    await ana.in_server().press(asked, "4 ★")
    shown = await ana.in_server().press(asked, "5 ★")

    assert shown.replaces == "shared"
    assert shown.sections[0].lines == (f"Ana 5 ★ · predicted {predicted:.1f}",)
    assert (await bo.ratings(), await ana.ratings()) == tuple({names(winner)[0]: n} for n in (1, 5))
    assert "1 visit" in words(await ana.do("diary"))


async def test_a_table_in_a_direct_message_is_erased_with_its_owner(ana, settings):
    winner = await ana.choose(await ana.do("pick"), "Go to")
    assert not query(settings.data / "members.db", "SELECT * FROM posts")
    assert (await ana.press(await ana.press(winner, "We've eaten"), "4 ★")).recorded.stars == 4
    await ana.press(await ana.do("forget"), "Erase it all")
    assert b"id-of-Ana" not in (settings.data / "members.db").read_bytes()


async def test_seats_outlast_a_day_only_for_a_meal(app, ana, clock, settings):
    there = ana.in_server()
    await there.choose(await there.do("pick saturday 7pm"), "Go to")
    await there.do("pick")
    kept = []
    for days in (2, 9, 40):
        clock.advance(days=days)
        await app.sweep()
        counts = "SELECT (SELECT count(*) FROM seats), (SELECT count(*) FROM meals)"
        kept += query(settings.data / "members.db", counts)
    assert kept == [(1, 1), (0, 1), (0, 0)]


@pytest.mark.parametrize("line", ["friday 7pm", "friday", "in 79 hours"])
async def test_seats_last_until_the_meal_and_its_time_stays(app, ana, bo, clock, settings, line):
    cy = Person("id-of-Cy", "Cy")
    table = await ana.in_server(mentioned=cy).do(f"pick {line}")
    table = await ana.in_server().choose(table, "Veto")
    for _ in range(3):
        clock.advance(hours=25)
        await app.sweep()
    joined = await bo.in_server().press(table, "Join")
    assert {"At the table: Ana, Bo.", "Invited: Cy."} < set(joined.notes)
    assert "For today at 7" in words(joined) and ids(joined) == ids(table)
    clock.advance(hours=29)
    await app.sweep()
    assert not query(settings.data / "members.db", "SELECT 1 FROM seats UNION SELECT 1 FROM meals")


async def test_a_table_that_everyone_left_keeps_its_day(app, ana, clock):
    there = ana.in_server()
    table = await there.press(await there.do("pick tomorrow 7pm"), "Leave")
    clock.advance(hours=26)
    await app.sweep()
    assert "For today at 7 pm." in (await there.press(table, "Join")).notes


async def test_a_table_put_off_to_noon_stays_at_noon(ana, bo, clock):
    clock.advance(hours=16)
    table = await ana.in_server().do("pick thai")
    clock.advance(hours=7)
    assert "today at noon" in words(table)
    assert "today at noon" in words(await bo.in_server().press(table, "Join"))


async def test_another_member_can_change_the_winner_once_they_have_seen_it(ana, bo, clock):
    table = await bo.in_server().press(await ana.in_server().do("pick"), "Join")
    await ana.in_server().choose(table, "Go to")
    assert "just been chosen" in (await bo.in_server().choose(table, "Go to", 1)).title
    clock.advance(minutes=1)
    assert ids(await bo.in_server().choose(table, "Go to", 1)) == [ids(table)[1]]


async def test_whoever_chose_the_winner_can_change_it_at_once(ana):
    table = await ana.in_server().do("pick")
    await ana.in_server().choose(table, "Go to")
    assert ids(await ana.in_server().choose(table, "Go to", 1)) == [ids(table)[1]]


async def test_a_late_tap_on_the_list_does_not_move_the_winners_day(ana, clock):
    there = ana.in_server()
    table = await there.do("pick thai")
    winner = await there.choose(table, "Go to")
    clock.advance(hours=16)
    await there.press(table, "Join")
    assert "5 Jan" in (await there.press(await there.press(winner, "We've eaten"), "4 ★")).title


async def test_a_poll_can_follow_one_that_is_over_at_once(ana):
    there = ana.in_server()
    table = await there.do("pick")
    await (await there.press(table, "Start a poll")).poll.posted("first")
    await there.press(await there.choose(table, "Go to"), "Call it off")
    assert (await there.press(table, "Start a poll")).poll


async def test_a_poll_that_arrives_after_the_next_does_not_replace_it(ana, clock, settings):
    there = ana.in_server()
    table = await there.do("pick")
    slow = await there.press(table, "Start a poll")
    clock.advance(minutes=1)
    await (await there.press(table, "Start a poll")).poll.posted("next")
    await slow.poll.posted("slow")
    assert query(settings.data / "members.db", "SELECT poll FROM meals") == [("next",)]


async def test_the_loop_in_a_terminal(app, clock):
    async def quiet(reply):
        """Nothing here reports progress."""

    chat = Conversation(app, "!", Session("ann", "club"), quiet)

    async def pick(answer, label):
        rows = [row for row in answer.choices if not row.places]
        number = next(n for row in rows for n, each in row.numbered.items() if label in each.label)
        return await chat.say(str(number))

    assert "Invited: ben, cat." in as_text(await chat.say("!pick @ben yayoi at 7pm @cat"))
    await chat.say(":as ben")
    table = await chat.say("6")
    assert "Table for 2" in table.reply.title
    await pick(await pick(table, "Yayoi"), "Call it off")
    await pick(await chat.say("!pick yayoi at 7pm"), "Yayoi")
    assert await chat.due() == []
    clock.advance(hours=9)
    assert [answer.reply.title for answer in await chat.due()] == ["How was Yayoi?"]
    assert (await chat.say("4")).reply.recorded.stars == 4


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("Fridays at 11:30", (4, 690, "")),
        ("every tues 7pm, cheap thai", (1, 1140, "cheap thai")),
        ("sunday at 1", (6, 780, "")),
        ("thurs 07:15", (3, 435, "")),
        ("wednesday noon pizza", (2, 720, "pizza")),
        ("sat 12am", (5, 0, "")),
    ],
)
def test_a_schedule(text, read):
    weekly = read_schedule(text, Clock().now, "")
    assert (weekly.weekday, weekly.minute, weekly.query) == read


@pytest.mark.parametrize("text", ["fridays", "11:30", "friday 25:00", "friday 13pm", "tacos 12"])
def test_what_is_no_schedule(text):
    with pytest.raises(ForkcastError, match="a day and a time"):
        read_schedule(text, Clock().now, "")


def test_a_weekly_table_keeps_its_hour_when_the_clocks_change():
    weekly, zone = Weekly(4, 690, "Europe/Vienna"), ZoneInfo("Europe/Vienna")
    winter = weekly.next_after(int(datetime(2027, 3, 24, tzinfo=UTC).timestamp()))
    summer = weekly.next_after(winter)
    assert summer - winter == (7 * 24 - 1) * 3600
    assert f"{datetime.fromtimestamp(summer, zone):%a %H:%M}" == "Fri 11:30"


async def test_a_weekly_search_that_finds_nothing_is_refused(ana):
    there = ana.in_server(manager=True)
    assert (await there.say("weekly friday noon zzqx")).problem
    assert "no weekly table" in (await there.do("weekly")).title


@pytest.mark.parametrize("line", ["join", "I’m in!", "ooh count me in please", "can i join?"])
async def test_anyone_in_the_channel_can_join_in_words(ana, bo, line):
    await ana.in_server().do("pick thai", "find pizza")
    assert (await bo.in_server().chat(line)).title == "Table for 2: Thai"
    assert (await bo.in_server().chat("sorry, cant make it")).title == "Table for 1: Thai"
    for elsewhere in (bo.in_server(channel="other"), bo.in_server("two")):
        assert "no table here" in (await elsewhere.chat(line)).title


async def test_a_search_with_another_member_invites_them(ana, bo):
    table = await ana.in_server(mentioned=bo.request.member).chat("thai with")
    assert (table.title, "Invited: Bo." in table.notes) == ("Table for 1: Thai", True)


async def test_what_is_said_of_another_member_is_not_recorded(ana, bo):
    there = ana.in_server(mentioned=bo.request.member)
    assert (await there.chat("ate at yayoi yesterday, 9/10")).problem
    assert await ana.ratings() == {}
    assert "Sunday" in (await there.chat("is yayoi open sunday")).title
