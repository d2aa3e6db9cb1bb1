"""`!import`, `!export` and `!forget`."""

import asyncio
import csv
import json

from filelock import FileLock

from tests.talking import actions, ids, words

SHEET = """name,address,stars,date
Yayoi,,5,2024-03-01
casa paloma,401 Main Street,2,2024-03-02
Burrito Barn,,4,2024-03-03
Nowhere Special Zzz,,3,2024-03-04
Pho 88,,eleven,2024-03-05
"""


async def test_an_import_previews_then_writes_then_asks_about_doubts(ana):
    preview = await ana.in_server().upload("mine.csv", SHEET)
    assert preview.private
    counts = [section.heading.split(",")[0] for section in preview.sections]
    assert counts == ["2 matched", "1 doubtful", "1 unmatched", "1 unreadable"]
    assert await ana.ratings() == {}
    doubt = await ana.press(preview, "Import")
    assert await ana.ratings() == {"Yayoi": 5, "Casa Paloma": 2}
    assert (await ana.press(preview, "Import")).problem
    await ana.press(doubt, "Burrito Barn", "Mill Ave")
    assert ids(await ana.do("ratings"))[0] == "burrito-barn-downtown"


async def test_importing_twice_changes_nothing(ana, clock):
    async def stored():
        lines = (await ana.do("export")).attachments[0].content.splitlines()
        return [line for line in lines if line.startswith(b"rating")]

    sheet = "name,stars\nYayoi,5\nCasa Paloma,2\n"
    await ana.press(await ana.upload("mine.csv", sheet), "Import")
    before = await stored()
    clock.advance(days=1)
    again = await ana.upload("mine.csv", sheet)
    assert not actions(again)
    assert await stored() == before


async def test_an_import_replaces_only_an_older_rating(ana, clock):
    await ana.do("rate yayoi 1", "rate casa paloma 1", "rate pho 88 1", "rate pier 4 1")
    clock.advance(days=30)
    sheet = (
        "name,stars,date\nYayoi,5,2020-01-01\nCasa Paloma,5,2027-01-20\nPho 88,5,\n"
        "Pier 4,5,2099-01-01\n"
    )
    await ana.press(await ana.upload("mine.csv", sheet), "Import")
    assert await ana.ratings() == {"Yayoi": 1, "Casa Paloma": 5, "Pho 88": 1, "Pier 4": 1}


async def test_takeout_is_matched_by_position(app, ana):
    catalogue = app.upkeep.recommender.catalogue
    branch = catalogue.places[catalogue.row_of["burrito-barn-downtown"]]
    review = {
        "type": "Feature",
        "geometry": {"type": "Point", "coordinates": [branch.longitude, branch.latitude]},
        "properties": {"five_star_rating_published": 4, "location": {"name": "Burrito Barn"}},
    }
    takeout = json.dumps({"type": "FeatureCollection", "features": [review]})
    await ana.press(await ana.upload("Reviews.json", takeout), "Import")
    assert ids(await ana.do("ratings")) == [branch.id]


async def test_another_member_cannot_confirm_an_import_and_a_big_file_is_refused(ana, bo):
    preview = await ana.upload("mine.csv", SHEET)
    assert (await bo.press(preview, "Import")).problem
    await ana.press(preview, "Cancel")
    assert (await ana.ratings(), await bo.ratings()) == ({}, {})
    assert "10 MB" in (await ana.upload("big.csv", SHEET, size=11_000_000)).title


async def test_an_export_holds_everything_runs_no_formula_and_reads_back(ana, bo):
    added = await ana.in_server().do("add =SUM(A1) Cafe, thai")
    await ana.in_server().do(f"rate id:{ids(added)[0]} 4", "share on", "pick", "closed pho 88")
    await ana.do("rate yayoi 3", "rate yayoi 4.5", "home downtown", "prefs vegan", "want pier 4")
    reply = await ana.in_server().do("export")
    content = reply.attachments[0].content
    rows = list(csv.DictReader(content.decode("utf-8-sig").splitlines()))
    assert reply.private
    assert {row["kind"] for row in rows} == {
        *("member", "rating", "replaced rating", "home", "preference", "to try", "added place"),
        *("closed place", "sharing in server", "joined a table", "last server", "looked at"),
    }
    assert not any(cell.startswith(("=", "+", "@")) for row in rows for cell in row.values())
    await bo.press(await bo.upload("forkcast-export.csv", content), "Import")
    assert await bo.ratings() == await ana.ratings() == {"'=SUM(A1) Cafe": 4, "Yayoi": 4.5}


async def test_forget_asks_first_then_leaves_no_trace_in_any_file(app, ana, bo, settings):
    stranger = await ana.predicted("taqueria-norte")
    await bo.do("rate yayoi 2")
    await ana.in_server().do("rate casa paloma 5", "share on", "pick", "add Zed Cafe, thai")
    await ana.do("home downtown", "want yayoi", "add Secret Supper Club")
    await ana.upload("mine.csv", SHEET)
    await app.sweep()
    question = await ana.do("forget")
    await ana.press(question, "Keep it")
    assert await ana.ratings() == {"Casa Paloma": 5}

    await ana.press(question, "Erase it all")
    await app.sweep()
    held = b"".join(path.read_bytes() for path in settings.data.glob("members.db*"))
    assert b"id-of-Bo" in held
    for trace in (b"id-of-Ana", b"Casa Paloma", b"Secret Supper"):
        assert trace not in held
    assert await ana.predicted("taqueria-norte") == stranger
    assert await bo.ratings() == {"Yayoi": 2}
    assert "Zed Cafe" in words(await bo.in_server().do("add"))


async def test_others_can_rate_while_an_erasure_waits_for_a_backup(ana, bo, settings):
    question = await ana.do("rate yayoi 5", "forget")
    with FileLock(settings.data / "members.lock"):
        erasing = asyncio.create_task(ana.press(question, "Erase it all"))
        await asyncio.sleep(0.1)
        assert (await asyncio.wait_for(bo.do("rate yayoi 2"), 20)).recorded
        assert not erasing.done()
    assert (await erasing).title == "You are forgotten"
    assert (await ana.ratings(), await bo.ratings()) == ({}, {"Yayoi": 2})


async def test_message_text_is_never_stored(app, ana, settings):
    await ana.in_server().do("find xylophonic tacos", "pick xylophonic pizza")
    await app.sweep()
    held = b"".join(path.read_bytes() for path in settings.data.glob("members.db*"))
    assert b"id-of-Ana" in held
    assert b"xylophonic" not in held
