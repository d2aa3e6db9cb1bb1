"""The line under a place, in an invented town whose ratings are planted."""

import shutil

import pytest

from bot.app import App
from bot.settings import Settings
from engine.training.rebuild import import_data
from tests.source_files import business, lines, review
from tests.talking import Speaker, words

FANS, OTHERS = [f"fan{n}" for n in range(20)], [f"other{n}" for n in range(20)]
PLACES = {
    # Name: its cuisine, what the fans gave it, and what the others did.
    "Amber": ("Thai", 5, 3),
    "Birch": ("Thai", 5, 3),
    "Cedar": ("Thai", 5, 3),
    "Dahlia": ("Thai", 5, 3),
    "Elder": ("Thai", 4, 4),
    "Fennel": ("Mexican", 5, 3),
    "Gorse": ("Mexican", 1, 1),
    "Hazel": ("Mexican", 5, 1),
    "Iris": ("Mexican", 4, 4),
    "Juniper": ("Mexican", 5, 5),
    "Kale": ("Pizza", 4, 4),
    "Larch": ("Pizza", 4, 4),
    "Maple": ("Pizza", 4, 4),
}
DISHES = {"Kale": "Good calzone.", "Larch": "Good tiramisu.", "Maple": "Good."}


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    folder, businesses, reviews = tmp_path_factory.mktemp("planted"), [], []
    for name, (cuisine, *given) in PLACES.items():
        published = {"stars": sum(given) / 2, "review_count": 40 + (name == "Iris")}
        businesses.append(business(name, name, categories=f"Restaurants, {cuisine}", **published))
        text = f"Good pizza. {DISHES[name]}" if name in DISHES else None
        for people, stars in zip((FANS, OTHERS), given, strict=True):
            reviews += [review(person, name, stars, text=text) for person in people]
    paths = folder / "business.json", folder / "review.json"
    for path, records in zip(paths, (businesses, reviews), strict=True):
        path.write_bytes(lines(*records))
    import_data(folder / "data", paths)
    return folder / "data"


@pytest.fixture
async def ana(town, tmp_path):
    async with App.open(Settings(data=shutil.copytree(town, tmp_path / "data"))) as app:
        yield Speaker.named(app, "Ana")


def last_lines(reply):
    return {place.name: place.lines[-1] for place in reply.places}


async def test_each_row_says_what_sets_it_apart(ana):
    assert last_lines(await ana.do("find mexican")) == {
        "Juniper": "All 40 gave 5 ★",
        "Iris": "All 40 gave 4+ ★",
        "Fennel": "50% gave 5 ★",
        "Hazel": "50% gave 2 ★ or less",
        "Gorse": "All 40 gave 2 ★ or less",
    }


async def test_a_dish_that_every_row_has_is_left_to_the_card(ana):
    shown = last_lines(await ana.do("find pizza"))
    assert (shown["Kale"], shown["Larch"]) == ("Known for calzone", "Known for tiramisu")
    assert "Known for" not in shown["Maple"]
    card = words(await ana.do("rate kale"))
    assert card.count("calzone (40") == card.count("Known for") == 1


async def test_a_favourite_is_cited_for_its_own_kind_only_and_not_on_every_row(ana):
    thai = last_lines(await ana.do("rate amber 5", "find thai"))
    assert "20 fans of Amber gave it 5.0" in thai.values()
    assert sum("Amber" in line for line in thai.values()) == 2
    assert "Amber" not in thai["Amber"]
    assert "Amber" not in words(await ana.do("find mexican"))


async def test_fans_of_two_favourites_speak_for_another_cuisine(ana):
    shown = last_lines(await ana.do("rate amber 5", "rate birch 5", "find mexican"))
    assert shown["Fennel"] == "20 reviewers who like what you like gave it 5.0"
    assert "like what you like" not in shown["Gorse"]


async def test_a_channel_is_not_told_which_place_they_rated(ana):
    await ana.do("rate amber 5")
    shown = last_lines(await ana.in_server().do("find thai"))
    assert "20 reviewers who like what you like gave it 5.0" in shown.values()
    assert not any("Amber" in line for line in shown.values())


async def test_a_card_counts_tips_as_tips_and_only_mentions_a_rare_dish(tmp_path):
    said = {"Kale": ["Good calzone."] * 3 + ["Get the tiramisu."], "Larch": ["Good gnocchi."] * 2}
    paths = tmp_path / "business.json", tmp_path / "tip.json"
    paths[0].write_bytes(lines(*(business(name, name) for name in said)))
    tips = [{"business_id": n, "user_id": "u", "text": text} for n in said for text in said[n]]
    paths[1].write_bytes(lines(*tips))
    import_data(tmp_path / "data", paths)
    async with App.open(Settings(data=tmp_path / "data")) as app:
        ana = Speaker.named(app, "Ana")
        kale, larch = [words(await ana.do(f"rate {name}")) for name in said]
    assert "Known for calzone (3 of 4 tips) · Also mentioned: tiramisu (1)" in kale
    assert "Reviewers mention gnocchi (2 of 2 tips)" in larch
