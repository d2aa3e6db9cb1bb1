"""0.1.0.zip is a data folder and an export of an invented town, as release 0.1.0 wrote them.

Never write it again: the expected values below are those that the release itself gave.
"""

import zipfile
from pathlib import Path

import pytest

from bot.app import App
from bot.core.requests import Person
from bot.settings import Settings
from engine.store.restore import restore
from tests.operating import generation_files, raters
from tests.talking import Speaker, ids, names, words


@pytest.fixture
def folder(tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("0.1.0.zip")) as archive:
        archive.extractall(tmp_path)
    return tmp_path / "data"


def ann_in(app):
    ann = Speaker.named(app, "ann").but(member=Person("terminal:ann", "ann"))
    return ann.in_server("terminal:club", manager=True)


@pytest.mark.parametrize("from_backup", [False, True])
async def test_the_data_folder_opens_whole(folder, from_backup):
    if from_backup:
        (folder / "members.db").unlink()
        restore(folder)
    async with App.open(Settings(data=folder)) as app:
        ann = ann_in(app)
        best = await ann.do("find")
        assert (ids(best)[0], len(best.places)) == ("p20", 5)
        assert best.places[0].predicted == pytest.approx(4.5682, abs=1e-3)
        assert ids(await ann.do("find khao soi"))[0] == "p6"
        assert names(await ann.do("ratings")) == ["Quince Cart", "Birch Cantina", "Amber Noodles"]
        assert names(await ann.do("want")) == ["Cedar Noodles"]
        assert names(await ann.do("top")) == ["Amber Noodles", "Quince Cart"]
        assert "Hazel Cantina" in words(await ann.do("closed"))
        assert "Budget: $$ or less" in words(await ann.do("prefs"))
        assert "Oakmere" in (await ann.do("home")).title
        assert "Distances: miles" in words(await ann.do("setup"))
        assert "Back Porch Supper" in words(
            await ann.but(server=None, channel="", private=True).do("add")
        )
    assert generation_files(folder) == ["catalogue-2.db", "model-2.db"]
    assert set(raters(folder / "members.db")) == {"terminal:ann"}


async def test_its_buttons_and_its_export_still_work(folder):
    async with App.open(Settings(data=folder)) as app:
        ann = ann_in(app)
        assert (await app.press(ann.request, "=star 4 #92986c:p6")).recorded.id == "p6"
        assert "Back to 3" in words(await app.press(ann.request, "=undo 3"))
        assert (await app.press(ann.request, "=find-page 1 thai food")).places[0].number == 6

        bo, export = Speaker.named(app, "Bo"), (folder.parent / "forkcast-export.csv").read_bytes()
        saved = await bo.press(await bo.upload("export.csv", export), "Import")
        assert saved.title == (
            "Saved 3 ratings, 1 place to try, 1 added or closed place, your preferences"
        )
