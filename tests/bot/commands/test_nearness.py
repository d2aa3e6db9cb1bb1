"""Nearness against opening hours, diets that few places suit, and what is said only once."""

import json

import pytest

from tests.bot.commands.test_rows import DIETS, EVENING, MAPPED, map_file, place
from tests.talking import names, words

HERE = "40.000, -80.000"
CENTRAL = ("Aldo", "Bexley", "Corvo", "Dunmore", "Elgin")
SHUT = [place(f"Dusk {n}", "Thai", hours=EVENING, north_km=0.05) for n in ("Ash", "Elm", "Oak")]


async def test_a_close_place_of_unknown_hours_leads_an_open_one_further_off(town):
    others = [
        place("Unlisted", "Thai", hours=None, north_km=0.1),
        place("Open", "Thai", north_km=1.3),
    ]
    async with town(*SHUT, *others) as (ana, _):
        listed = await ana.do(f"find thai near {HERE}")
        assert names(listed)[:2] == ["Unlisted", "Open"]
        assert listed.places[0].figures.endswith(("100 m", "330 ft"))
        assert names(await ana.do(f"find thai closer to {HERE}"))[0] == "Unlisted"
        assert "Dusk" in names(await ana.do(f"find thai near {HERE} sort by distance"))[0]


@pytest.mark.parametrize("where", ["in Testville", f"near {HERE}"])
async def test_open_now_stays_close(town, where):
    far = place("Open", "Thai", north_km=10, city="Farley")
    async with town(*SHUT, place("Unlisted", "Thai", hours=None), far) as (ana, _):
        listed = await ana.do(f"find thai {where} open now")
        assert names(listed)[0] == "Unlisted" and "hours not known" in listed.title


@pytest.mark.parametrize(
    ("km", "heading", "noted"), [(0.5, "near", False), (5, "near", True), (20, "within", True)]
)
async def test_a_widened_area_is_headed_by_how_far_it_reaches(town, km, heading, noted):
    async with town(*SHUT, place("Forno", "Pizza", north_km=km, city="Farley")) as (ana, _):
        listed = await ana.do("find pizza in Testville")
        assert listed.title.startswith(f"Pizza {heading} ")
        assert ("set aside" in words(listed)) == noted


async def test_with_no_ratings_and_no_home_central_places_lead(town, tmp_path):
    unlisted = [(name, {"cuisine": "thai"}) for name in CENTRAL]
    shut = [(name, MAPPED[2][1]) for name in ("Farrow", "Gable")]
    path = map_file(tmp_path, *unlisted, *shut, MAPPED[0])
    answer = json.loads(path.read_text())
    answer["elements"][-1]["lat"] += 0.06
    path.write_text(json.dumps(answer))
    async with town(path=path) as (ana, _):
        assert set(names(await ana.do("find thai"))) == set(CENTRAL)


async def test_a_middling_place_that_suits_every_diet_leads(town):
    async with town(place("Plain", "Vegan, Halal, Lebanese", 3.0), *DIETS[3:]) as (ana, _):
        assert names(await ana.do("pick vegan halal"))[0] == "Plain"


async def test_a_guess_in_a_channel_does_not_mark_the_only_place_of_its_kind(town, tmp_path):
    async with town(path=map_file(tmp_path, *MAPPED)) as (ana, _):
        await ana.do("rate forno 4")
        assert not any("★" in p.figures for p in (await ana.in_server().do("find")).places)


async def test_a_new_search_does_not_put_a_table_off_for_unknown_hours(town):
    others = [place("Unlisted", "Thai", hours=None), place("Forno", "Pizza")]
    async with town(*SHUT, *others) as (ana, _):
        opened = await ana.in_server().do("pick")
        changed = await ana.in_server().chat("thai instead")
        assert names(changed) == ["Unlisted"] and "For now." in changed.notes
        assert "Joining shows" in words(opened) and "Joining shows" not in words(changed)
        assert "Joining shows" in words(await ana.in_server().press(changed, "Join"))


async def test_a_search_with_several_diets_lists_as_a_table_does(town):
    async with town(*DIETS) as (ana, _):
        listed = await ana.do("find vegetarian gluten free halal")
        assert names(listed)[:3] == ["Harmony", "Sprout", "Saffron"] and len(listed.places) == 5
        assert "every diet" not in words(listed)
        assert names(await ana.do("find vegetarian, halal, coeliac")) == [
            "Harmony",
            "Sprout",
            "Grim",
        ]


async def test_a_bakery_is_no_meal_for_several_diets_and_none_suiting_is_said(town):
    async with town(*DIETS[2:], place("Crumb", "Cupcakes, Vegetarian, Halal")) as (ana, _):
        for line in ("find", "pick"):
            listed = await ana.do(f"{line} vegetarian halal")
            assert "Crumb" not in names(listed)
            assert "None of these is known to suit every diet." in listed.notes


PIZZA = [place("Forno", "Pizza", 5.0), place("Crescent", "Pizza, Halal", 3.5), *DIETS]


async def test_a_lone_diet_keeps_the_food_and_labels_the_rest(town):
    async with town(*PIZZA) as (ana, _):
        listed = await ana.do("prefs diet halal", "find pizza")
        assert [(p.name, p.lines[-1]) for p in listed.places] == [
            ("Crescent", "Listed as halal"),
            ("Forno", "Not known to have halal food"),
        ]
        assert (await ana.in_server().do("find pizza")).private
        assert "Forno" not in names(await ana.do("find"))


async def test_an_allergy_is_kept_to_and_said_once(town):
    async with town(*PIZZA) as (ana, _):
        assert "Forno" not in names(await ana.do("find gluten free pizza, coeliac"))
        listed = await ana.do("find gluten free, coeliac")
        assert listed.title == "Places, no gluten"
        assert words(listed).count("Listed as gluten free") == 1


async def test_only_an_answer_about_food_advises_on_ingredients(town):
    async with town(*DIETS) as (ana, _):
        await ana.chat("lebanese, peanut allergy")
        for line in ("when does harmony close", "does harmony take cards", "where is harmony"):
            assert "ingredients" not in words(await ana.chat(line))
        for line in ("does harmony have noodles", "tell me about harmony"):
            assert "ingredients" in words(await ana.chat(line))


async def test_a_place_that_has_shut_for_the_day_is_not_given_todays_hours(town, clock):
    clock.advance(hours=9)
    async with town(*DIETS) as (ana, _):
        title = (await ana.chat("is harmony open")).title
        assert title == "Harmony: shut now; opens tomorrow at 8 am"


async def test_similar_places_are_of_its_kind_and_each_comes_once(town):
    pubs = [place(name, "Pubs, Vegan") for name in ("Anchor", "Bell")]
    twin = ("twin", *place("Bell", "Pubs, Vegan", north_km=1)[1:])
    async with town(*pubs, twin, place("Crumb", "Bakeries, Halal")) as (ana, _):
        assert names(await ana.do("like anchor")) == ["Bell"]
        assert names(await ana.do("prefs diet halal", "like anchor")) == []
