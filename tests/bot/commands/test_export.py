"""`!export`, read back by `!import`."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.core.errors import ForkcastError
from engine.core.members import MOST_RATINGS, MOST_WANTS, Additions, Preferences, Rating, Snapshot
from engine.recommender.member_files.export import COLUMNS
from engine.recommender.member_files.export_reader import read_export
from engine.store.members import MemberStore
from tests.talking import actions, names

RESTORED = ("rating", "to try", "home", "preference", "added place", "closed place")


async def exported(member):
    return (await member.do("export")).attachments[0]


def rows(file):
    table = csv.reader(io.StringIO(file.content.decode("utf-8-sig")))
    return sorted(row for row in table if row[0] in RESTORED)


@pytest.mark.parametrize("separator", ",;")
async def test_what_was_forgotten_comes_back_whole(ana, clock, separator):
    await ana.do('add "=Eat, Drink", thai, 12 Mill Ave, Juniper Bay, $$', "rate eat drink 4.5")
    await ana.do("closed pho 88", "want pier 4", "want eat drink", "home Heron Park")
    await ana.do("prefs vegan, $$, 2.5 km, like thai, dislike pizza, price a lot, tables on")
    await ana.slash("rate", place="yayoi", stars="3")
    file = await exported(ana)
    await ana.press(await ana.do("forget"), "Erase it all")
    clock.advance(days=3)
    saved = io.StringIO()
    table = csv.reader(io.StringIO(file.content.decode("utf-8-sig")))
    csv.writer(saved, delimiter=separator).writerows(table)

    preview = await ana.upload(file.name, saved.getvalue())
    assert "2 ratings, 2 places to try, 2 added or closed places, your pref" in preview.notes[0]
    await ana.press(preview, "Import")

    assert rows(await exported(ana)) == rows(file)
    assert names(await ana.do("ratings")) == ["Yayoi", "=Eat, Drink"]
    assert not actions(await ana.upload(file.name, file.content))


async def test_the_largest_export_fits_discord_and_reads_back(ana, bo, settings):
    def place(number):
        return Snapshot("table", str(number), f"Place {number} " + "é" * 200, "1 Oak St", "Ash")

    ratings = tuple(Rating(place(n), 1 + n % 5, "import", 1000 + n) for n in range(MOST_RATINGS))
    async with MemberStore.open(settings.data) as store:
        wants = tuple(map(place, range(MOST_WANTS)))
        await store.add_all(ana.request.member_id, Additions(ratings, wants=wants))

    file = await exported(ana)
    assert (file.name, len(file.content) < 10 * 2**20) == ("forkcast-export.zip", True)
    saved = await bo.press(await bo.upload(file.name, file.content), "Import")

    assert saved.title == "Saved 20,000 ratings, 1,000 places to try"
    assert "can keep 20,000" in (await bo.say("rate yayoi 5")).title
    assert "full at 1,000" in (await bo.say("want yayoi")).title


def test_an_export_past_its_limit_is_refused():
    with pytest.raises(ForkcastError, match="100,000 lines"):
        read_export("a.csv", ",".join(COLUMNS).encode() + b"\n" * 200_000)


CELLS = st.sampled_from(
    ["", "rating", "preference", "home", "added place", "just you", "added", "budget", "diets",
     "within_km", "thrift", "units", "9", "-1", "4", "nan", "inf", "0001-01-01", "$$$$$"]
) | st.text("a;1.", max_size=4)  # fmt: skip


@given(st.lists(st.lists(CELLS, min_size=len(COLUMNS), max_size=len(COLUMNS)), max_size=20))
def test_an_edited_export_gives_only_sound_values(table):
    lines = "\n".join(",".join(row) for row in [COLUMNS, *table])
    draft, _ = read_export("a.csv", lines.encode())
    assert all(1 <= row.stars <= 5 for row in draft.matched)
    assert draft.preferences.budget in (None, 1, 2, 3, 4)
    assert not draft.preferences.diets


@pytest.mark.parametrize("cells", ["budget,9", "diets,carnivore", "within_km,-1", "home,1", "x,1"])
def test_a_setting_that_cannot_be_is_named(cells):
    draft, skipped = read_export(
        "a.csv", f"kind,name,value,stars,source,id,given\npreference,{cells},,,,".encode()
    )
    assert (draft.preferences, [line for line, _ in skipped]) == (Preferences(), [2])
