"""The Map button, through the app."""

import io
import json
from dataclasses import replace

import pytest
from PIL import Image, ImageColor

from bot.app import App
from bot.core.replies import MOST_BUTTONS, MOST_ROWS, Menu
from bot.views import map_picture
from bot.views.map_picture import PURPLE, WATER
from engine.training.rebuild import import_data
from tests.talking import Speaker, actions, ids, names, write_places


@pytest.fixture
def legends(monkeypatch):
    """The numbered names and the small print of each picture that is drawn."""
    drawn, draw = [], map_picture.map_picture

    def watched(plan, numbered, units, small_print):
        drawn.append((numbered, " ".join(small_print)))
        return draw(plan, numbered, units, small_print)

    monkeypatch.setattr(map_picture, "map_picture", watched)
    return drawn


def numbered(reply):
    return {place.number: place.name for place in reply.places}


def shows(reply, colour):
    image = Image.open(io.BytesIO(reply.attachments[0].content))
    return ImageColor.getrgb(colour) in {each for _, each in image.getcolors(1 << 24)}


@pytest.mark.parametrize(
    "lines",
    [
        ["mexican"],
        ["mexican", "more"],
        ["like yayoi"],
        ["compare yayoi and casa paloma"],
        ["pick"],
        ["want yayoi", "want casa paloma"],
        ["went yayoi 4", "went casa paloma 3", "diary"],
    ],
    ids=lambda lines: lines[-1],
)
async def test_every_list_ends_with_a_map_of_its_places(ana, legends, lines):
    there = ana.in_server()
    for line in lines:
        listed = await there.say(line)
    assert actions(listed)[-1].label == "Map" and len(listed.controls) <= MOST_ROWS
    assert all(isinstance(row, Menu) or len(row) <= MOST_BUTTONS for row in listed.controls)
    mapped = await there.press(listed, "Map")
    assert legends[0][0] == numbered(listed) and "OpenStreetMap" not in legends[0][1]
    assert (mapped.private, mapped.replaces) == (listed.private, "nothing")


async def test_a_card_and_a_question_have_none(ana):
    for line in ("rate yayoi", "start", "want"):
        assert "Map" not in [action.label for action in actions(await ana.do(line))]


async def test_the_conversation_goes_on_after_a_map(ana):
    listed = await ana.chat("mexican")
    for line in ("map", "show them on a map", "Map please!", "can i see a map of these?"):
        assert (await ana.chat(line)).attachments
    assert ids(await ana.chat("the second one"))[0] == ids(listed)[1]


async def test_a_map_of_one_place_is_still_its_link(ana):
    for line in ("show the second one on a map", "map of yayoi"):
        assert (await ana.chat("mexican", line)).places[0].link


async def test_a_button_keeps_its_list_through_other_searches_and_a_restart(settings, legends):
    async with App.open(settings) as app:
        ana = Speaker.named(app, "Ana").in_server()
        listed = await ana.do("find mexican near Foundry District")
        await ana.do("find thai")
        before = await ana.press(listed, "Map")
    async with App.open(settings) as app:
        after = await Speaker.named(app, "Bo").in_server().press(listed, "Map")
    assert legends[-1][0] == numbered(listed)
    assert after.attachments == before.attachments and shows(after, PURPLE)


async def test_no_home_shapes_a_channels_map(ana, bo):
    there = ana.in_server()
    lists = [await there.do(line) for line in ("find mexican", "pick")]
    homeless = [(await bo.in_server().press(each, "Map")).attachments for each in lists]
    for home in ("Old Harbor", "Northgate"):
        await ana.do(f"home {home}")
        assert [(await there.press(each, "Map")).attachments for each in lists] == homeless
        assert shows(await ana.press(await ana.do("find near me"), "Map"), PURPLE)
        nearby = await there.press(await there.do("find near me"), "Map")
        assert nearby.private and not shows(nearby, PURPLE)


async def test_places_without_a_position_are_left_out_and_an_import_is_noticed(settings, legends):
    path, located = settings.data.parent / "business.json", {"latitude": 50, "longitude": 8}
    places = [("a", "Alder", located), ("b", "Birch"), ("c", "Cedar", located)]
    import_data(settings.data, [write_places(path, *places)], replace=True)
    async with App.open(settings) as app:
        ana = Speaker.named(app, "Ana")
        assert "Map" not in [action.label for action in actions(await ana.do("want birch"))]
        listed = await ana.do("want alder", "want cedar")
        assert names(listed) == ["Cedar", "Alder", "Birch"]
        assert (await ana.press(listed, "Map")).notes[0].endswith(": 3.")
        assert legends[0][0] == {1: "Cedar", 2: "Alder"}
    import_data(settings.data, [write_places(path, ("0", "Ash", located), *places)], replace=True)
    async with App.open(settings) as app:
        refusal = await Speaker.named(app, "Ana").press(listed, "Map")
    assert refusal.problem and "updated since" in refusal.title


async def test_a_code_that_is_not_ours_gets_a_sentence(ana, app):
    good = actions(await ana.do("find thai"))[-1].code
    for code in ("+map", "+map 1 zz 0", "+map 1 ffffff 0", "+map 1 .. 0", f"{good} 1 north"):
        reply = await app.press(replace(ana.request, via="button"), code)
        assert reply.problem and "went wrong" not in reply.title


async def test_an_imported_town_has_its_sea_its_credit_and_names_that_the_font_has(
    settings, legends
):
    cafes = [
        {"type": "node", "id": n, "lat": 50 + n / 1000, "lon": 8}
        | {"tags": {"amenity": "cafe", "name": name, "name:en": english}}
        for n, (name, english) in enumerate(
            [("Ölbaum", "Olive"), ("白樺", "Birch"), ("Elm", "")], 1
        )
    ]
    course = [{"lat": 50.02, "lon": 7.996}, {"lat": 49.98, "lon": 7.996}]
    coast = {"type": "way", "id": 9, "geometry": course, "tags": {"natural": "coastline"}}
    path = settings.data.parent / "town.json"
    path.write_text(json.dumps({"generator": "Overpass API", "elements": [*cafes, coast]}))
    import_data(settings.data, [path], replace=True)
    async with App.open(settings) as app:
        ana = Speaker.named(app, "Ana")
        mapped = await ana.press(await ana.do("find"), "Map")
    assert shows(mapped, WATER) and set(legends[0][0].values()) == {"Ölbaum", "Birch", "Elm"}
    assert [note[1:] for note in mapped.notes] == [" · 白樺"]
    assert "© OpenStreetMap contributors" in legends[0][1]
