"""7d78405.zip is a data folder and an export of an invented town, as that commit wrote them.

Never write it again. The expected values are those that the commit gave, but for the days of Ann's
imported ratings: it showed two a day early, and two that had no day as visits.
"""

import zipfile
from datetime import UTC, datetime
from pathlib import Path

import pytest

from bot.app import App
from bot.core.requests import Person
from bot.settings import Settings
from engine.store import generations
from engine.store.restore import restore
from tests.bot.commands.test_diary import diary
from tests.talking import Speaker, actions, ids, names, words

RATINGS = {
    "Alder Noodles": 5,
    "Bramble Cantina": 4.5,
    "Dune Cantina": 2.5,
    "Dune Noodles": 4,
    "Fennel Cantina": 4,
    "Fennel Noodles": 3,
}
DIARY = [
    "Gorse Trattoria: Noted 2 Jan · “ask for the porch”",
    "Alder Noodles: First visit, rated 2 Jan · 5 ★",
    "Bramble Cantina: Went 30 Dec 2026",
    "Bramble Cantina: Went 24 Dec 2026 · 4.5 ★ · “get the mole”",
    "Dune Cantina: First visit, rated 4 Jul 2026 · 2.5 ★",
    "Dune Noodles: First visit, rated 1 Jan 2026 · 4 ★",
]


@pytest.fixture
def folder(tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("7d78405.zip")) as archive:
        archive.extractall(tmp_path)
    return tmp_path / "data"


def opened(folder):
    return App.open(Settings(data=folder), clock=lambda: datetime(2027, 1, 2, 19, tzinfo=UTC))


def member(app, name):
    return Speaker.named(app, name).but(member=Person(f"terminal:{name}", name))


@pytest.mark.parametrize("from_backup", [False, True])
async def test_the_data_folder_opens_whole(folder, from_backup):
    served = generations.current(folder)
    if from_backup:
        (folder / "members.db").unlink()
        restore(folder)
    async with opened(folder) as app:
        ann = member(app, "ann")
        best = await ann.do("find")
        assert (ids(best)[0], len(best.places)) == ("p7", 5)
        assert best.places[0].predicted == pytest.approx(4.167, abs=1e-3)
        assert "“khao soi” in 11 reviews" in words(await ann.do("find khao soi"))
        assert (await ann.ratings(), await diary(ann)) == (RATINGS, DIARY)
        assert await member(app, "bo").ratings() == {"Clover Noodles": 4, "Alder Noodles": 2}
        assert names(await ann.do("want")) == ["Heather Noodles"]
        assert "Diet: vegetarian\nBudget: $$ or less" in words(await ann.do("prefs"))
        assert "Elmford" in (await ann.do("home")).title
        assert "Back Porch Supper" in words(await ann.do("add"))

        club = ann.in_server("terminal:club", channel="terminal", manager=True)
        assert ids(await club.do("top")) == ["p1", "p5", "p10", "p17"]
        assert "Quince Cart" in words(await club.do("add"))
        assert "Heather Cantina" in words(await club.do("closed"))
        weekly = words(await club.do("weekly"))
        assert "Friday 8 Jan at 11:30 am" in weekly and "Its search: thai" in weekly
        if not from_backup:  # A restore empties the tables' seats.
            asked = await app.press(club.request, "+meal-ask 2a70fe19")
            assert "Bramble Cantina" in asked.title
            assert (await club.press(asked, "3 ★")).recorded.id == "p5"
    assert generations.current(folder) == served


async def test_its_export_brings_the_same_back(folder):
    export = (folder.parent / "forkcast-export.csv").read_bytes()
    async with opened(folder) as app:
        assert not actions(await member(app, "ann").upload("export.csv", export))
        cy = member(app, "cy")
        await cy.press(await cy.upload("export.csv", export), "Import")
        assert (await cy.ratings(), await diary(cy)) == (RATINGS, DIARY)
