import pytest

from bot.app import App
from bot.settings import Settings
from engine.training.rebuild import import_data
from tests.talking import Speaker, actions, names, words

PLACES = """name,address,city,state,neighbourhood
Luna,12 Elm St,St. Alder,ZZ,Docks
Ember,3 Oak Ave,St. Alder,ZZ,
Cart,1 Mill Rd,St. Alder,ZZ,
Cart,9 Pier Rd,St. Alder,ZZ,
Nowhere Inn,,,,
"""


@pytest.fixture
async def ana(tmp_path):
    (tmp_path / "places.csv").write_text(PLACES)
    import_data(tmp_path / "data", [tmp_path / "places.csv"])
    async with App.open(Settings(data=tmp_path / "data")) as app:
        yield Speaker.named(app, "Ana")


async def test_the_preview_says_how_the_file_was_read(ana):
    preview = await ana.upload("a.csv", "Place,My score,Date,Mood\nLuna,9,3/4/2024,x\nEmber,8,,\n")
    for text in ("Place → name", "Not used: Mood", "scale of 1-10", '1 under "Date"', "Luna 4.5"):
        assert text in words(preview)
    await ana.press(preview, "Import")
    assert await ana.ratings() == {"Luna": 4.5, "Ember": 4}


@pytest.mark.parametrize(
    ("scores", "button", "saved"),
    [
        ((4, 8), "Out of 10", {"Luna": 2, "Ember": 4}),
        ((4, 8), "Out of 5", {"Luna": 4}),
        ((0, 2), "From 0 to 2", {"Luna": 1, "Ember": 5}),
    ],
)
async def test_a_doubtful_scale_is_asked_for(ana, scores, button, saved):
    question = await ana.upload("a.csv", "name,stars\nLuna,{}\nEmber,{}\n".format(*scores))
    assert "Import" not in [action.label for action in actions(question)]
    assert await ana.ratings() == {}
    done = await ana.press(question, button)
    assert await ana.ratings() == saved
    assert ("Left out 1 row" in words(done)) == (len(saved) == 1)


@pytest.mark.parametrize(
    ("headings", "row", "is_here"),
    [
        ("Location", 'Luna,"Lisbon, Portugal"', False),
        ("Where", "Luna,Lisbon", False),
        ("Country", "Luna,Portugal", False),
        ("Area", "Luna,Alfama", False),
        ("Address", 'Luna,"12 Elm St, Lisbon"', False),
        ("City", 'Luna,"St. Alder, YY"', False),
        ("City", "Nowhere Inn,Lisbon", False),
        ("Lat,Lon", "Luna,38.7,-9.1", False),
        ("Location", "Luna,Docks", True),
        ("Location", 'Luna,"Saint Alder, ZZ"', True),
        ("Address", 'Luna,"12 Elm Street, St. Alder, ZZ 00311, USA"', True),
        ("Address,Country", "Luna,12 Elm St,USA", True),
        ("City", "Luna,", True),
    ],
)
async def test_a_rating_from_elsewhere_never_goes_to_a_namesake(ana, headings, row, is_here):
    await ana.press(await ana.upload("a.csv", f"Restaurant,{headings},Stars\n{row},5\n"), "Import")
    assert await ana.ratings() == ({"Luna": 5} if is_here else {})


async def test_a_list_without_scores_becomes_the_to_try_list(ana):
    await ana.do("rate Ember 4")
    saved = "Title,Note,URL\nLuna,,u\nEmber,,u\nCart,,u\nFar Away,,u\n"
    question = await ana.press(await ana.upload("Want to go.csv", saved), "Import")
    await ana.press(question, "Cart", "9 Pier Rd")
    assert sorted(names(await ana.do("want"))) == ["Cart", "Luna"]
    assert await ana.ratings() == {"Ember": 4}


@pytest.mark.parametrize(
    ("heading", "scores", "button", "saved"),
    [
        ("Score", (4, 5), "Out of 10", {"Luna": 2, "Ember": 2.5}),
        ("Rating", (4, 5), "Out of 5", {"Luna": 4, "Ember": 5}),
        ("Stars", (0.75, 1), "From 0 to 1", {"Luna": 4, "Ember": 5}),
        ("Rating", ("4 stars", 5), "Import", {"Luna": 4, "Ember": 5}),
    ],
)
async def test_low_scores_are_stars_only_if_the_file_says_so(ana, heading, scores, button, saved):
    file = "name,{}\nLuna,{}\nEmber,{}\n".format(heading, *scores)
    await ana.press(await ana.upload("a.csv", file), button)
    assert await ana.ratings() == saved
    assert "nothing new" in words(await ana.upload("a.csv", file))


NAMESAKES = """name,address,city,state,latitude,longitude
Luna,12 Elm St,Burlington,,44.476,-73.212
Ember,3 Oak Ave,London,ON,,
Cart,,Paris,,48.857,2.352
"""
ELSEWHERE = [
    'Luna,,"Burlington, Canada",,',
    'Luna,,"Burlington, ON",,',
    "Luna,,Burlington,Ontario,",
    "Luna,,Burlington,,CA",
    "Luna,12 Elm St,Burlington,,Canada",
    'Luna,"12 Elm St, Burlington, Canada",,,',
    'Luna,"12 Elm St, Burlington, ON L7R 1A1, Canada",,,',
    "Luna,,Burlington,,Kanada",
    "Ember,,London,,UK",
    'Ember,,"London, England",,',
    'Cart,,"Paris, Texas",,',
    "Cart,,Paris,TX,",
]
HERE = [
    'Luna,,"Burlington, VT 05401",,',
    "Luna,,Burlington,Vermont,United States",
    'Luna,"12 Elm St, Burlington, USA",,,',
    "Ember,,London,Ontario,CA",
    'Ember,,"London, Canada",,',
    "Cart,,Paris,Île-de-France,France",
]


async def test_a_town_of_the_same_name_in_another_country_is_asked_about(tmp_path):
    (tmp_path / "places.csv").write_text(NAMESAKES)
    import_data(tmp_path / "data", [tmp_path / "places.csv"])
    async with App.open(Settings(data=tmp_path / "data")) as app:
        for row in ELSEWHERE + HERE:
            file = f"name,address,city,state,country,stars\n{row},5\n"
            preview = await Speaker.named(app, "Ana").upload("a.csv", file)
            assert ("1 matched" in words(preview)) == (row in HERE), row
