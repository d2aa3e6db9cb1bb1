"""Which days a file's rows and `!start`'s ratings put in the diary. Today is 5 January 2027."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest

from bot.app import App
from bot.core.requests import Person
from bot.settings import Settings
from engine.training.rebuild import import_data
from tests.bot.commands.test_diary import diary
from tests.talking import Speaker, actions, names, words

FAR_APART = """name,city,latitude,longitude
Luna,Honolulu,21.3,-157.85
Ember,Auckland,-36.85,174.76
"""
REPEATS = """name,stars,date
Yayoi,5,2026-09-19
Yayoi,3,2026-03-14
Yayoi,3,2026-03-14
Yayoi,,2026-06-20
Pho 88,,
Pier 4,-,2026-06-20
"""


async def bring(member, text):
    return await member.press(await member.upload("mine.csv", text), "Import")


async def through_an_export(member, other):
    (file,) = (await member.do("export")).attachments
    assert not actions(await member.upload(file.name, file.content))
    await bring(other, file.content)
    return await diary(other)


async def rate_in_start(member):
    """Returns the name of the place, which gets 4 stars."""
    asked = await member.app.press(member.request, "=start-ask places")
    await member.press(asked, "4 ★")
    return names(asked)[0]


@pytest.mark.parametrize(
    ("written", "days"),
    [
        ("2026-02-01", (1, 1)),
        ("1 Feb 2026 23:30", (1, 1)),
        ("2026-02-01 00:30 EST", (1, 1)),
        ("2026-02-01T00:00:00Z", (1, 1)),
        ("2026-02-01T22:00:00-05:00", (1, 1)),
        ("46054", (1, 1)),
        ("2026-02-02T05:00:00Z", (1, 2)),
    ],
)
async def test_a_day_stays_that_day_wherever_they_live(tmp_path, clock, written, days):
    (tmp_path / "places.csv").write_text(FAR_APART)
    import_data(tmp_path / "data", [tmp_path / "places.csv"])
    file = f"name,stars,date\nLuna,4,{written}\nEmber,4,{written}\n"
    expected = {
        f"{n}: Went {d} Feb 2026 · 4 ★" for n, d in zip(("Luna", "Ember"), days, strict=True)
    }
    async with App.open(Settings(data=tmp_path / "data"), clock=clock) as app:
        ana = Speaker.named(app, "Ana")
        await bring(ana, file)
        for home in ("Honolulu", "Auckland"):
            await ana.do(f"home {home}")
            assert set(await diary(ana)) == expected
            assert not actions(await ana.upload("mine.csv", file))
        assert set(await through_an_export(ana, Speaker.named(app, "Bo"))) == expected


async def test_each_dated_row_is_a_visit_and_an_unscored_place_is_to_try(ana):
    assert (await bring(ana, REPEATS)).title == "Saved 1 rating, 3 visits, 2 places to try"
    assert await diary(ana) == [
        "Yayoi: Went 19 Sept 2026 · 5 ★",
        "Yayoi: Went 20 Jun 2026",
        "Yayoi: Went 14 Mar 2026 · 3 ★",
    ]
    assert await ana.ratings() == {"Yayoi": 5}
    assert sorted(names(await ana.do("want"))) == ["Pho 88", "Pier 4"]
    assert not actions(await ana.upload("mine.csv", REPEATS))


async def test_a_file_neither_repeats_nor_hides_the_visits_that_were_there(ana):
    await ana.do("rate yayoi 2", "went pho 88 4 3 jan: eel")
    await bring(ana, "name,stars,date\nYayoi,5,2026-09-19\nPho 88,4,2027-01-03\n")
    assert await diary(ana) == [
        "Yayoi: Went 5 Jan · 2 ★",
        "Yayoi: Went 19 Sept 2026 · 5 ★",
        "Pho 88: Went 3 Jan · 4 ★ · “eel”",
    ]
    assert await ana.ratings() == {"Yayoi": 2, "Pho 88": 4}


async def test_a_rating_with_no_known_day_is_never_a_visit(ana, bo, clock):
    await ana.in_server().do("share on")
    name = await rate_in_start(ana)
    await bring(ana, "name,stars,date\nPier 4,3,\nPho 88,2,1970-01-01\n")
    clock.advance(days=9)
    await ana.do("rate pier 4 1")
    await ana.press(await ana.do("unrate pho 88"), "Undo")
    assert await ana.ratings() == {name: 4, "Pier 4": 1, "Pho 88": 2}
    assert await diary(ana) == await through_an_export(ana, bo) == []
    for line in ("recap", "recap server"):
        assert "No visits" in words(await ana.in_server().do(line))


async def test_a_visit_after_an_undated_rating_is_a_return_and_leaves_it_behind(ana):
    await bring(ana, "name,stars\nYayoi,3\n")
    await ana.in_server().do("share on", "went yayoi 5")
    assert await diary(ana) == ["Yayoi: Went 5 Jan · 5 ★"]
    for line in ("recap", "recap server"):
        assert (await ana.in_server().do(line)).notes[0] == "1 visit to 1 place, 0 new."
    await ana.app.press(ana.request, (await ana.do("diary")).controls[1].choices[0].code)
    assert (await diary(ana), await ana.ratings()) == ([], {"Yayoi": 3})


async def test_what_version_2_imported_is_repaired(settings, clock):
    midnight = int(datetime(2026, 1, 1, tzinfo=UTC).timestamp())
    rows = [
        ("yayoi", "Yayoi", midnight),
        ("casa-paloma", "Casa Paloma", midnight),
        ("pho-88", "Pho 88", midnight + 1234567),
        ("pier-4", "Pier 4", midnight + 1234567),
    ]
    old = Path(__file__).parents[2] / "engine/store/members_versions/002.sql"
    with closing(sqlite3.connect(settings.data / "members.db")) as db, db:
        db.executescript(old.read_text("utf-8"))
        db.execute("INSERT INTO members (member, revision) VALUES ('cy', 1)")
        db.executemany(
            "INSERT INTO ratings (member, source, address, city, stars, given, place_id, name,"
            " rated_at) VALUES ('cy', 'demo', '', '', 4, 'import', ?, ?, ?)",
            rows,
        )
    async with App.open(settings, clock=clock) as app:
        cy = Speaker.named(app, "").but(member=Person("cy", ""))
        await cy.press(await cy.do("unrate yayoi"), "Undo")
        await cy.do("rate casa paloma 2")
        expected = {
            "Yayoi: First visit, rated 1 Jan 2026 · 4 ★",
            "Casa Paloma: Went 1 Jan 2026 · 4 ★",
        }
        assert set(await diary(cy)) == expected
        assert not actions(await cy.upload("mine.csv", "name,stars,date\nYayoi,4,2026-01-01\n"))
        assert set(await through_an_export(cy, Speaker.named(app, "Bo"))) == expected


async def test_a_files_notes_are_kept_once(ana, clock):
    await bring(ana, "name,stars,date\nYayoi,3,2026-03-14\n")
    file = """name,stars,date,Notes
Yayoi,3,2026-03-14,slow
Yayoi,5,2026-09-19,get the eel
Pho 88,,,Ben says go
"""
    preview = await ana.upload("mine.csv", file)
    assert b"Ben says go" in (await ana.do("export")).attachments[0].content
    assert "1 visit, 3 notes, 1 place to try" in words(await ana.press(preview, "Import"))
    assert set(await diary(ana)) == {
        "Yayoi: Went 19 Sept 2026 · 5 ★ · “get the eel”",
        "Yayoi: Went 14 Mar 2026 · 3 ★",
        "Yayoi: Noted 14 Mar 2026 · “slow”",
        "Pho 88: Noted 5 Jan · “Ben says go”",
    }
    clock.advance(days=2)
    assert not actions(await ana.upload("mine.csv", file))


async def test_a_day_headed_as_a_visit_needs_no_score(ana):
    file = "name,city,Date visited\nYayoi,,2026-03-14\nPho 88,,\nPier 4,Oslo,2026-06-20\n"
    await ana.press(await bring(ana, file), "Pier 4")
    assert await diary(ana) == ["Pier 4: Went 20 Jun 2026", "Yayoi: Went 14 Mar 2026"]
    assert names(await ana.do("want")) == ["Pho 88"]
