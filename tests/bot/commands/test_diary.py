"""`!went`, `!note`, `!diary` and `!recap`. Today is Tuesday 5 January 2027."""

import io
import logging
import random
import sqlite3
import tracemalloc
from contextlib import closing
from pathlib import Path

import pytest
from PIL import Image

from bot.app import App
from bot.core.requests import Person
from engine.core.members import Additions, Rating, Snapshot
from engine.recommender.contributions import read_contributions
from engine.recommender.diary import writer
from engine.store import members_file
from engine.store.members import MemberStore
from engine.store.restore import restore
from tests.talking import Speaker, actions, ids, words


async def diary(member, only=""):
    reply = await member.do(f"diary {only}")
    return [f"{place.name}: {line}" for place in reply.places for line in place.lines]


@pytest.mark.parametrize(
    ("line", "entry"),
    [
        ("yayoi", "Yayoi: Went 5 Jan"),
        ("yayoi 4 yesterday", "Yayoi: Went 4 Jan · 4 ★"),
        ("yayoi on friday 4,5", "Yayoi: Went 1 Jan · 4.5 ★"),
        ("yayoi 3 jan", "Yayoi: Went 3 Jan"),
        ("yayoi 12 dec 4", "Yayoi: Went 12 Dec 2026 · 4 ★"),
        ("yayoi, 3 jan, 4", "Yayoi: Went 3 Jan · 4 ★"),
        ("pier 4", "Pier 4: Went 5 Jan"),
        ("pier 4 last night, 2", "Pier 4: Went 4 Jan · 2 ★"),
        ("id:yayoi 5: go at 7:30", "Yayoi: Went 5 Jan · 5 ★ · “go at 7:30”"),
        ("burrito barn, mill ave 3", "Burrito Barn: Went 5 Jan · 3 ★"),
        ("to yayoi yesterday, 9/10, eel, no rice", "Yayoi: Went 4 Jan · 4.5 ★ · “eel, no rice”"),
    ],
)
async def test_a_visit_is_read_from_one_line(ana, line, entry):
    await ana.do(f"went {line}")
    assert await diary(ana) == [entry]


@pytest.mark.parametrize("line", ["yayoi tomorrow", "yayoi 3 jan 4", "yayoi 11/10", "yayoi 30 feb"])
async def test_a_doubtful_day_or_score_saves_nothing(ana, line):
    assert (await ana.say(f"went {line}")).problem
    assert await diary(ana) == []


async def test_a_name_may_hold_a_weekday_or_a_colon(ana):
    await ana.do("add Garnet Sunday", "add Ramen: Second Floor")
    await ana.do("went garnet sunday", "went garnet sunday sunday", "note ramen: second floor: ok")
    assert await diary(ana) == [
        "Ramen: Second Floor: Noted 5 Jan · “ok”",
        "Garnet Sunday: Went 5 Jan",
        "Garnet Sunday: Went 3 Jan",
    ]


async def test_a_note_needs_no_colon_after_a_whole_name(ana):
    await ana.do("note casa paloma ask for the patio")
    assert await diary(ana) == ["Casa Paloma: Noted 5 Jan · “ask for the patio”"]


async def test_today_is_the_day_where_they_eat(ana, clock):
    clock.advance(hours=8)  # Wednesday in Greenwich, and still Tuesday in the demo city.
    assert "5 Jan" in (await ana.do("went yayoi")).title


async def test_visits_repeat_and_the_newest_rating_counts(ana):
    await ana.do("went yayoi 2 friday", "went yayoi 5 yesterday", "went yayoi")
    older = await ana.do("went yayoi 1 last week")
    assert (older.recorded, await ana.ratings()) == (None, {"Yayoi": 5})
    assert len(await diary(ana)) == 4


async def test_one_undo_takes_back_the_visit_the_rating_and_the_note(ana, bo, clock):
    await ana.do("rate yayoi 2")
    clock.advance(days=9)
    saved = await ana.do("went yayoi 5: eel")
    assert (await bo.press(saved, "Undo")).problem
    assert await diary(ana) == ["Yayoi: Went 14 Jan · 5 ★ · “eel”", "Yayoi: Went 5 Jan · 2 ★"]
    await ana.press(saved, "Undo")
    assert (await diary(ana), await ana.ratings()) == (["Yayoi: Went 5 Jan · 2 ★"], {"Yayoi": 2})


async def test_nothing_is_lost_when_it_asks_which_place(ana):
    which = await ana.do(f"went burrito barn yesterday, 8/10, {'50% off ' * 30}")
    assert await diary(ana) == []
    await ana.press(which, "Burrito Barn", "Mill Ave")
    assert await diary(ana) == [f"Burrito Barn: Went 4 Jan · 4 ★ · “{('50% off ' * 30).strip()}”"]


async def test_stars_score_the_visit_and_undo_takes_them_off(ana):
    scored = await ana.press(await ana.do("went yayoi friday"), "4 ★")
    assert await diary(ana) == ["Yayoi: Went 1 Jan · 4 ★"]
    await ana.press(scored, "Undo")
    assert await diary(ana) == ["Yayoi: Went 1 Jan"]


async def test_a_rating_is_a_first_visit_whose_day_stays(ana, clock):
    await ana.do("rate yayoi 4", "rate pho 88 3", "went pho 88 yesterday")
    clock.advance(days=40)
    await ana.do("rate yayoi 2")
    assert await diary(ana) == ["Yayoi: Went 5 Jan · 4 ★", "Pho 88: Went 4 Jan · 3 ★"]


async def test_taking_out_a_visit_brings_back_the_rating_before(ana):
    await ana.do("went yayoi 2 friday", "went yayoi 5")

    async def take_out():
        choice = (await ana.do("diary")).controls[1].choices[0]
        return await ana.app.press(ana.request, choice.code)

    await take_out()
    assert await ana.ratings() == {"Yayoi": 2}
    gone = await take_out()
    assert (await ana.ratings(), await diary(ana)) == ({}, [])
    await ana.press(gone, "Undo")
    assert await diary(ana) == ["Yayoi: Went 1 Jan · 2 ★"]


async def test_a_note_reaches_no_channel_no_log_and_no_other_member(ana, bo, caplog):
    caplog.set_level(logging.DEBUG)
    there = ana.in_server()
    replies = [await there.do(line) for line in ("share on", "went yayoi 5: zebra", "recap")]
    replies += [
        await there.do(line) for line in ("rate yayoi", "top", "recap server", "pick yayoi")
    ]
    replies += [await bo.in_server().do(line) for line in ("rate yayoi", "diary", "note yayoi")]
    assert "zebra" not in "".join([*map(words, replies), caplog.text])
    assert (await there.do("note yayoi: zebra")).private
    assert (await there.slash("went", place="yayoi", note="zebra")).private
    assert "zebra" in words(await ana.do("note yayoi"))


async def test_a_typed_visit_is_not_trained_on(app, ana, settings):
    await ana.do("went yayoi 5: eel")
    await ana.slash("went", place="pho 88", stars="4")
    catalogue = app.upkeep.recommender.catalogue
    [history] = read_contributions(settings.data / "members.db", catalogue, False).histories
    assert history.places.tolist() == [catalogue.row_of["pho-88"]]


async def test_a_form_keeps_a_note(app, ana):
    form = (await ana.press(await ana.do("went yayoi"), "Add a note")).form
    await app.press(ana.request, form.code, ["two\nlines"])
    assert (await diary(ana))[0] == "Yayoi: Noted 5 Jan · “two lines”"
    assert (await app.press(ana.request, form.code, ["x" * 501])).problem


async def test_the_diary_is_exported_forgotten_and_imported_whole(ana, settings):
    await ana.do("went yayoi 4 friday", "went yayoi", "went yayoi", "rate pier 4 2")
    await ana.do('note pho 88: =zebra, "crème"; 🌮')
    before, (file,) = await diary(ana), (await ana.do("export")).attachments
    assert "'=zebra" in file.content.decode()
    members_file.back_up(settings.data)

    await ana.press(await ana.do("forget"), "Erase it all")
    files = [path for path in settings.data.rglob("members*") if path.is_file()]
    assert not [path for path in files if b"=zebra" in path.read_bytes()]
    await ana.press(await ana.upload(file.name, file.content), "Import")

    assert await diary(ana) == before
    assert not actions(await ana.upload(file.name, file.content))


async def test_an_edited_export_brings_no_day_that_cannot_have_been(ana):
    days = ("2026-05-01", "2099-01-01", "0001-01-01", "soon")
    rows = (f"visit,Yayoi,4,{day},demo,yayoi," for day in days)
    preview = await ana.upload("a.csv", "\n".join(["kind,name,stars,date,source,id,given", *rows]))
    assert "2 unreadable" in words(preview)
    await ana.press(preview, "Import")
    assert await diary(ana) == ["Yayoi: Went 1 May 2026 · 4 ★"]


@pytest.mark.parametrize("from_backup", [False, True])
async def test_each_rating_of_version_1_is_a_first_visit(settings, from_backup):
    old = Path(__file__).parents[2] / "engine/store/members_versions/001.sql"
    path = settings.data / ("old.db" if from_backup else "members.db")
    with closing(sqlite3.connect(path)) as db:
        db.executescript(old.read_text("utf-8"))
        current = "SELECT name FROM ratings WHERE member = 'terminal:ann' AND replaced_by IS NULL"
        rated = [name for (name,) in db.execute(current)]
    if from_backup:
        restore(settings.data, path)
    async with App.open(settings) as app:
        shown = words(
            await Speaker.named(app, "").but(member=Person("terminal:ann", "")).do("diary")
        )
    assert shown.count("First visit") == len(rated) > 0
    assert all(name in shown for name in rated)


async def test_lists_take_the_filters_of_a_search(ana):
    there = ana.in_server()
    await there.do("share on", "rate yayoi 5", "rate casa paloma 4", "prefs vegan, $")
    await there.do("want yayoi", "want casa paloma", "note yayoi: eel")
    for command in ("ratings", "want", "top", "diary"):
        assert ids(await there.do(f"{command} mexican")) == ["casa-paloma"], command
        assert ids(await there.do(f"{command} not mexican")) == ["yayoi"], command
        assert ids(await there.do(f"{command} pizza")) == [], command
    assert ids(await there.do("diary eel")) == ["yayoi"]
    by_average = (await there.do("ratings sort by average")).places
    assert by_average[0].average >= by_average[1].average


async def test_a_list_takes_the_orders_of_a_search(ana):
    await ana.do("rate yayoi 2", "rate casa paloma 5", "rate pizzeria lucciola 3")
    predicted = [place.predicted for place in (await ana.do("ratings sort by prediction")).places]
    assert predicted == sorted(predicted, reverse=True)
    assert predicted != [place.predicted for place in (await ana.do("ratings")).places]
    prices = [place.figures.count("$") for place in (await ana.do("ratings cheapest")).places]
    assert len(prices) == 3
    assert prices == sorted(prices)


async def test_a_wish_and_a_home_can_be_undone(ana):
    assert "empty" in words(await ana.press(await ana.do("want yayoi"), "Undo"))
    moved = await ana.do("home Old Harbor", "home Heron Park")
    assert "Old Harbor" in (await ana.press(moved, "Undo")).title


async def test_a_recap_sums_up_a_month_or_a_year(ana):
    await ana.do("went yayoi 4 20 dec", "went yayoi 5", "went casa paloma 1 friday", "went pho 88")
    month = await ana.in_server().do("recap")
    assert (month.private, month.title) == (True, "Your January 2027")
    assert month.notes[:2] == ("3 visits to 3 places, 2 new.", "Best meal: Yayoi, 5 ★")
    assert month.notes[2].startswith("Biggest surprise: Casa Paloma, 1 ★")
    assert Image.open(io.BytesIO(month.attachments[0].content)).width == 1080
    assert (await ana.press(month, "December")).notes[0] == "1 visit to 1 place, 1 new."
    assert not (await ana.do("recap 2020")).attachments


async def test_a_servers_recap_holds_only_what_is_shared_now(ana, bo):
    await ana.in_server().do("share on", "went yayoi 4", "went pho 88", "went pier 4 5")
    await ana.do("unrate pier 4")
    await bo.in_server().do("went casa paloma 5")
    shared = await bo.in_server().do("recap server")
    assert not shared.private
    assert shared.notes[:2] == ("1 visit to 1 place, 1 new.", "Best meal: Yayoi, 4 ★")
    await ana.do("share off")
    assert not (await bo.in_server().do("recap server")).attachments


async def test_undo_goes_back_through_ratings_and_visits_in_turn(ana):
    lines = ("went yayoi 2 friday", "went yayoi 4: eel", "rate yayoi 5", "rate yayoi 3")
    states, replies = [], []
    for line in lines:
        states.append((await diary(ana), await ana.ratings()))
        replies.append(await ana.do(line))
    for reply in reversed(replies):
        assert not (await ana.press(reply, "Undo")).problem
        assert (await diary(ana), await ana.ratings()) == states.pop()


async def test_few_replaced_ratings_are_kept_and_they_go_with_the_rating(ana):
    async def replaced():
        return (await ana.do("export")).attachments[0].content.count(b"replaced rating")

    await ana.do(*(f"rate yayoi {stars}" for stars in (1, 2, 3, 4, 5, 4, 3, 2)))
    assert await replaced() == 5
    await ana.do("unrate yayoi")
    assert await replaced() == 0


async def test_a_rating_that_is_put_back_keeps_its_day(ana, clock):
    await ana.do("rate yayoi 4")
    clock.advance(days=9)
    await ana.press(await ana.do("unrate yayoi"), "Undo")
    assert await diary(ana) == ["Yayoi: First visit, rated 5 Jan · 4 ★"]


async def test_a_menu_that_carries_a_note_is_private(ana):
    assert (await ana.in_server().do("went burrito barn 4: zebra")).private
    assert not (await ana.in_server().do("went burrito barn 4")).private


async def test_a_visit_taken_out_in_private_is_put_back_in_private(ana):
    await ana.do("went yayoi 1 friday: zebra")
    hidden = ana.in_server(private=True)
    await hidden.press(await hidden.slash("diary"), "Yayoi", "zebra")
    for outcome in ("Saved", "Undone"):
        reply = await ana.in_server().chat("undo")
        assert reply.private and reply.title.startswith(outcome)


async def test_a_recap_in_a_channel_names_no_place_added_elsewhere(ana, bo):
    await ana.do("add Zebra House", "went zebra house 5", "went yayoi 2")
    await ana.in_server("two").do("add Zebra Cart", "went zebra cart 5")
    assert "3 visits" in words(await ana.in_server().do("recap"))
    own = await ana.in_server().do("share on", "recap")
    for reply in (own, await bo.in_server().do("recap server")):
        assert reply.notes[:2] == ("1 visit to 1 place, 1 new.", "Best meal: Yayoi, 2 ★")


async def test_a_full_diary_takes_no_more(ana, monkeypatch):
    monkeypatch.setattr(writer, "MOST_ENTRIES", 2)
    await ana.do("went yayoi friday", "note yayoi: eel")
    before = await diary(ana)
    refusals = [await ana.say(line) for line in ("went pho 88 4", "note yayoi: rice")]
    refusals.append(await ana.upload("a.csv", "name,stars,date\nPho 88,4,2026-03-14\n"))
    assert ["a diary holds 2 visits" in reply.title for reply in refusals] == [True] * 3
    assert (await diary(ana), await ana.ratings()) == (before, {})


async def test_a_servers_best_meal_has_the_most_stars(app, ana, bo):
    await ana.in_server().do("share on", "went yayoi 4.5", "went pho 88 5 friday")
    await bo.in_server().do("share on", "went yayoi 4.5", "went pier 4 5", "went pho 88 5 friday")
    for name in ("Cy", "Di", "Ed", "Flo"):
        await Speaker.named(app, name).in_server().do("share on", "went yayoi 4.5")
    assert (await ana.in_server().do("recap server")).notes[1] == "Best meal: Pho 88, 5 ★"


async def test_a_recap_counts_the_visits_that_the_diary_shows(ana, clock):
    there, dice = ana.in_server(), random.Random(0)
    await there.do("share on")
    for _ in range(25):
        place = dice.choice(["yayoi", "pho 88", "pier 4", "casa paloma", "café marégo"])
        line = dice.choice(["rate {} {}", "rate {} {}", "went {} {}", "went {}, {}, last week"])
        await there.do(line.format(place, dice.randint(1, 5)))
        clock.advance(hours=dice.randrange(1, 150))
    for period in ("dec 2026", "jan 2027", "feb 2027", "mar 2027", "2027"):
        shown = (await there.do(f"diary {period}")).notes[-1].partition(", ")[0]
        own, shared = [(await there.do(f"recap {who} {period}")).notes for who in ("", "server")]
        assert own[0].startswith("No visits" if shown.startswith("Nothing") else f"{shown}, ")
        assert own[1:] == shared[1:] and own[0][:9] == shared[0][:9]


async def test_a_servers_recap_keeps_no_object_for_each_rating(app, ana, settings):
    places = [Snapshot.of(place) for place in app.upkeep.recommender.catalogue.places[:100]]
    ratings = tuple(Rating(place, 4, "button", 1_799_000_000, 3.5) for place in places)
    async with MemberStore.open(settings.data) as store:
        for member in map(str, range(100)):
            await store.add_all(member, Additions(ratings))
            await store.sharing.start("one", member, member)
    await ana.in_server().do("recap server")
    tracemalloc.start()
    try:
        reply = await ana.in_server().do("recap server")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert reply.notes[0].startswith("10,000 visits to 100 places")
    assert peak < 200 * 10_000
