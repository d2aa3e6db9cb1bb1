"""What a list leads with and what its rows say, in a town with averages and in one with none."""

import json

import pytest

from bot.discord.layout import body
from tests.talking import actions, names, words

DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
LUNCH, EVENING, ALL_DAY = "11:0-15:0", "17:0-23:0", "8:0-22:0"
"""The clock stands at 1:30 pm on a Tuesday."""


def place(name, categories, stars=4.0, hours=ALL_DAY, north_km=0.0, **more):
    details = {
        "categories": f"Restaurants, {categories}",
        "stars": stars,
        "review_count": 80 if stars else 0,
        "hours": hours and dict.fromkeys(DAYS, hours),
        "latitude": 40 + north_km / 111,
        "longitude": -80,
    }
    return name, name, details | more


def map_file(folder, *places):
    """Each place is its name and its tags."""
    nodes = [
        {
            "type": "node",
            "id": at,
            "lat": 40 + at / 100_000,
            "lon": -80,
            "tags": {"amenity": "restaurant", "name": name, "addr:city": "Testville", **tags},
        }
        for at, (name, tags) in enumerate(places, 1)
    ]
    path = folder / "map.json"
    path.write_text(json.dumps({"version": 0.6, "generator": "Overpass API", "elements": nodes}))
    return path


def thai(street, hours="Mo-Su 08:00-22:00"):
    address = {"addr:street": street, "addr:housenumber": "12"}
    return {"cuisine": "thai", "opening_hours": hours, **address}


MAPPED = [
    ("Lotus", thai("Mill Road")),
    ("Orchid", thai("Quay Street", "Mo-Su 11:00-15:00")),
    ("Tamarind", thai("Abbey Lane", "Mo-Su 17:00-23:00")),
    ("Forno", {"cuisine": "pizza"}),
]


async def test_rows_with_no_ratings_say_where_and_until_when(town, tmp_path):
    async with town(path=map_file(tmp_path, *MAPPED)) as (ana, _):
        first, again = await ana.do("find thai"), await ana.do("find thai")
        assert {p.name: (p.figures, *p.lines) for p in first.places} == {
            "Lotus": ("until 10 pm", "Mill Road"),
            "Orchid": ("until 3 pm", "Quay Street"),
            "Tamarind": ("shut until 5 pm", "Abbey Lane"),
        }
        assert words(first).count("guess") == words(first).count("Not personal yet") == 1
        assert again.notes == ()
        assert "\n\n\n" not in body(await ana.do("find pizza"), 4000)
        assert "(a guess) · no average" in (await ana.do("rate lotus")).places[0].figures


async def test_a_guess_shows_once_the_member_has_rated_its_kind(town, tmp_path):
    async with town(path=map_file(tmp_path, *MAPPED)) as (ana, _):
        listed = await ana.do("rate lotus 5", "find")
        assert {p.name for p in listed.places if "you ~" not in p.figures} == {"Forno"}


async def test_only_those_who_share_are_named_as_liking_a_place(town, tmp_path):
    async with town(path=map_file(tmp_path, *MAPPED)) as (ana, bo):
        await ana.in_server().do("share on", "rate lotus 5", "rate tamarind 3")
        await bo.in_server().do("rate orchid 5", "home 40.001, -80.001")
        listed = await bo.in_server().do("find thai")
        liked = {p.name: line for p in listed.places for line in p.lines if "Liked" in line}
        assert liked == {"Lotus": "Liked by Ana"}
        assert " ft" not in words(await bo.in_server().do("like lotus"))
        assert " ft" in words(await bo.do("like lotus"))


HOURS = [
    place("Dusk", "Thai", 5.0, EVENING),
    place("Noon", "Thai", 3.5, LUNCH),
    place("Unlisted", "Thai", 4.0, None),
]


@pytest.mark.parametrize(
    ("line", "order"),
    [
        ("thai", ["Unlisted", "Noon", "Dusk"]),
        ("thai for lunch", ["Unlisted", "Noon", "Dusk"]),
        ("thai for dinner", ["Dusk", "Unlisted", "Noon"]),
        ("thai sort by average", ["Dusk", "Unlisted", "Noon"]),
        ("dusk", ["Dusk"]),
        ("", ["Dusk", "Unlisted", "Noon"]),
    ],
)
async def test_a_place_that_is_shut_then_does_not_lead(town, line, order):
    async with town(*HOURS) as (ana, _):
        assert names(await ana.do(f"find {line}")) == order


async def test_a_date_is_not_for_now(town):
    wine = [place("Dusk", "Wine Bars", 5.0, EVENING), place("Noon", "Wine Bars", 3.5, LUNCH)]
    async with town(*wine) as (ana, _):
        assert names(await ana.do("find for a date")) == ["Dusk", "Noon"]


async def test_when_all_are_shut_the_best_leads_and_says_so(town, clock):
    clock.advance(hours=14)
    async with town(*HOURS[:2]) as (ana, _):
        listed = await ana.do("find thai")
        assert names(listed)[0] == "Dusk" and listed.places[0].figures.endswith("shut until 5 pm")
        assert "All of these are shut now." in listed.notes
        assert "All of these" not in words(await ana.do("find thai for dinner"))


async def test_at_night_unknown_hours_lead_the_shut(town, clock):
    clock.advance(hours=14)
    async with town(*HOURS) as (ana, _):
        listed = await ana.do("find thai")
        assert names(listed)[0] == "Unlisted" and "All of these" not in words(listed)


async def test_a_cuisine_is_led_by_those_whose_main_business_it_is(town):
    pizzerias = [place(f"{n} Pizzeria", "Chicken Wings, Pizza", 5.0) for n in ("Ash", "Elm", "Oak")]
    others = [
        place("Vesuvio", "Chicken Wings, Pizza", 5.0),
        place("Everything", "Chicken Wings, Greek, Salad, Diners", 5.0),
        place("Roost", "Chicken Wings", 3.5),
        place("Hal's Wings", "Chicken Wings, Pizza, Greek, Salad", 4.0),
    ]
    async with town(*pizzerias, *others) as (ana, _):
        assert names(await ana.do("find wings"))[:2] == ["Hal's Wings", "Roost"]
        assert "Vesuvio" in names(await ana.do("find pizza"))[:4]


async def test_on_a_map_the_first_cuisine_is_the_main_one(town, tmp_path):
    side = [(name, {"cuisine": "greek;burger"}) for name in ("Alpha", "Beta", "Gamma")]
    async with town(path=map_file(tmp_path, *side, ("Zed", {"cuisine": "burger;greek"}))) as pair:
        assert names(await pair[0].do("find burgers"))[0] == "Zed"
        assert names(await pair[0].do("find greek"))[-1] == "Zed"


@pytest.mark.parametrize("line", ["find", "find must eats", "pick", "like aldo", "find thai"])
async def test_places_with_no_ratings_are_not_in_the_order_of_the_alphabet(town, tmp_path, line):
    bare = ["Aldo", "Bexley", "Corvo", "Dunmore", "Elgin", "Farrow", "Gable", "Harlow", "Ibsen"]
    places = [*((name, {"cuisine": "thai"}) for name in bare), ("Zinnia", thai("Mill Road"))]
    places[-1][1].pop("opening_hours")
    async with town(path=map_file(tmp_path, *places)) as (ana, _):
        first, *rest = names(await ana.do(line))
        assert first == "Zinnia" and rest != sorted(rest)


@pytest.mark.parametrize("line", ["like zorbo east", "find like zorbo east"])
async def test_places_like_one_are_not_its_own_branches(town, line):
    branches = [place(f"Zorbo {side}", "Greek", 5.0) for side in ("East", "Riverside")]
    async with town(*branches, place("Olive", "Greek"), place("Forno", "Pizza")) as (ana, _):
        assert names(await ana.do(line)) == ["Olive"]


async def test_a_wish_that_is_set_aside_is_said_once_for_each_time_it_is_asked(town):
    async with town(*(place(f"Kitchen {n}", "Thai") for n in "ABCDEFG")) as (ana, _):
        lines = ("cheap thai", "more", "open now", "start over", "thai", "cheaper")
        said = ["set aside" in words(await ana.chat(line)) for line in lines]
        assert said == [True, False, False, False, False, True]
        assert "set aside" in words(await ana.do("find cheap thai"))


async def test_an_allergy_is_advised_on_every_page(town):
    async with town(*(place(f"Kitchen {n}", "Thai") for n in "ABCDEFG")) as (ana, _):
        for line in ("thai, peanut allergy", "more", "open now"):
            assert "ask the restaurant" in words(await ana.chat(line))


async def test_a_change_of_preferences_is_answered_with_that_change(ana):
    saved = await ana.do("prefs vegan", "prefs budget $$")
    assert saved.notes == ("Budget: $$ or less",)
    assert [action.label for action in actions(saved)] == ["Undo", "All preferences"]
    panel = await ana.press(saved, "All preferences")
    assert "Diet: vegan" in panel.notes
    picked = await ana.choose(panel, "Budget")
    assert picked.notes == ("Budget: $ or less",) and picked.controls == panel.controls


DIETS = [
    place("Grim", "Vegetarian, Gluten-Free, Halal", 2.5),
    place("Harmony", "Vegetarian, Gluten-Free, Halal, Lebanese", 3.5),
    place("Sprout", "Vegetarian, Gluten-Free, Salad", 4.0),
    place("Saffron", "Halal, Steakhouses", 4.5),
    place("Smoke", "Barbeque", 5.0),
    place("Claw", "Seafood", 4.5),
]


async def test_a_table_of_several_diets_gets_five_good_places_each_labelled(town):
    async with town(*DIETS) as (ana, _):
        table = await ana.in_server().do("pick vegetarian gluten free halal")
        assert [(p.name, p.lines[-1]) for p in table.places[:3]] == [
            ("Harmony", "Listed as vegetarian · Listed as gluten free · Listed as halal"),
            ("Sprout", "Not known to have halal food"),
            ("Saffron", "Not known to have vegetarian or gluten free food"),
        ]
        assert set(names(table)[3:]) == {"Smoke", "Claw"}
        assert "ask the restaurant" in words(table)


async def test_a_table_does_not_name_the_diet_of_someone_who_does_not_share(town):
    async with town(*DIETS) as (ana, bo):
        await bo.do("prefs diet halal, tables on")
        table = await bo.in_server().press(await ana.in_server().do("pick vegetarian"), "Join")
        assert names(table)[0] == "Harmony" and len(table.places) == 5
        assert "Not known to suit 1 of the 2 diets" in words(table)
        assert "halal" not in words(table)
        assert "ask the restaurant" in words(await ana.in_server().choose(table, "Go to"))


async def test_an_allergy_does_not_give_way_to_other_diets(town):
    async with town(*DIETS) as (ana, _):
        table = await ana.in_server().do("pick vegetarian, halal, coeliac")
        assert names(table) == ["Harmony", "Sprout", "Grim"]


async def test_a_place_that_suits_all_leads_only_from_nearby(town):
    near = [place(f"Kitchen {n}", "Thai", north_km=0.1) for n in "ABCDEFGHIJ"]
    suiting = [
        place(name, "Vegetarian, Halal, Lebanese", north_km=km)
        for name, km in (("Close", 2.5), ("Far", 9))
    ]
    async with town(*near, *suiting) as (ana, _):
        listed = names(await ana.in_server().do("pick vegetarian halal near 40.001, -80.001"))
        assert listed[0] == "Close" and "Far" not in listed and len(listed) == 5


async def test_an_empty_table_says_why(town):
    async with town(*HOURS[:2]) as (ana, bo):
        there = ana.in_server()
        assert "shut then" in words(await there.do("pick thai tomorrow at 4am"))
        table = await there.do("pick thai, peanut allergy")
        assert "vetoed, or disliked" in words(await there.press(table, "Show others"))
        assert "fit the diet" in words(
            await bo.in_server().do("prefs diet kosher, tables on", "pick")
        )


async def test_the_winner_comes_with_advice_on_another_diners_allergy(town):
    async with town(*DIETS) as (ana, bo):
        plain = await ana.in_server().do("pick")
        assert "ask the" not in words(await ana.in_server().choose(plain, "Go to"))
        table = await bo.in_server().press(await ana.in_server().do("pick egg allergy"), "Join")
        winner = await bo.in_server().choose(table, "Go to")
        assert "ask the restaurant about egg" in words(winner)
