"""Which ratings and days a recap counts. Today is 5 January 2027."""

from datetime import UTC, datetime

from tests.bot.commands.test_diary import diary
from tests.operating import query


async def test_a_servers_recap_leaves_out_those_who_share_only_elsewhere(ana, bo):
    await ana.in_server().do("share on", "went yayoi 3")
    await bo.in_server("two").do("share on", "went pho 88 5", "rate pier 4 5")
    notes = (await ana.in_server().do("recap server")).notes
    assert notes[:2] == ("1 visit to 1 place, 1 new.", "Best meal: Yayoi, 3 ★")


async def test_a_servers_recap_counts_no_rating_that_was_replaced(ana):
    recap = await ana.in_server().do("share on", "rate yayoi 5", "rate yayoi 2", "recap server")
    assert recap.notes[:2] == ("1 visit to 1 place, 1 new.", "Best meal: Yayoi, 2 ★")


async def test_a_day_that_was_imported_as_midnight_stays_in_its_month(ana, settings):
    await ana.in_server().do("share on", "rate yayoi 4")
    midnight = int(datetime(2026, 2, 1, tzinfo=UTC).timestamp())
    sql = "UPDATE ratings SET given = 'import', rated_at = ?"
    query(settings.data / "members.db", sql, midnight)
    await ana.do("prefs units km")  # Any change has their ratings read again.
    for line in ("recap", "recap server"):
        assert "February 2026" in (await ana.in_server().do(line)).title


async def test_a_row_dated_in_the_future_is_a_rating_and_no_visit(ana):
    preview = await ana.upload("mine.csv", "name,stars,date\nYayoi,4,2027-03-01\n")
    await ana.press(preview, "Import")
    assert (await ana.ratings(), await diary(ana)) == ({"Yayoi": 4}, [])
