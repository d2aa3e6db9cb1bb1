import re

import pytest

from bot.app import App
from engine.training.rebuild import import_data
from tests.talking import Speaker, actions, ids, words, write_places


def place(app, place_id):
    catalogue = app.upkeep.recommender.catalogue
    return catalogue.places[catalogue.row_of[place_id]]


async def every_page(speaker, line):
    reply = await speaker.do(line)
    found = list(reply.places)
    while any(action.label == "More" for action in actions(reply)):
        reply = await speaker.press(reply, "More")
        assert reply.replaces == "own"
        found += reply.places
    return found


async def test_a_stranger_gets_predictions_beside_averages_and_a_way_in(app, ana):
    reply = await ana.do("find mexcian")
    assert len(reply.places) == 5
    for listing in reply.places:
        assert "Mexican" in place(app, listing.id).categories
        assert listing.average == place(app, listing.id).average
        assert f"you {listing.predicted:.1f} ★ · Demo {listing.average:.1f} (" in listing.figures
    assert "Not personal yet" in words(reply)
    assert "fictional" in reply.footer
    assert (await ana.press(reply, "Make it personal")).title == "Where do you eat?"


async def test_pages_hold_each_open_place_once_and_each_chain_once(app, ana):
    found = await every_page(ana, "find mexican")
    catalogue = app.upkeep.recommender.catalogue
    expected = {
        p.chain or p.id for p in catalogue.places if "Mexican" in p.categories and not p.closed
    }
    assert sorted(place(app, p.id).chain or p.id for p in found) == sorted(expected)
    assert [p.number for p in found] == list(range(1, len(found) + 1))


async def test_a_chain_offers_its_branches(ana):
    reply = await ana.do("find burrito barn")
    assert [p.name for p in reply.places].count("Burrito Barn") == 1
    branches = await ana.press(reply, "branches")
    assert len(branches.controls[0].choices) == 6
    assert ids(branches)[0] == ids(reply)[0]


async def test_a_disliked_place_is_left_out_unless_named(ana):
    assert "casa-paloma" in ids(await ana.do("find mexican"))
    await ana.do("rate casa paloma 1")
    assert "casa-paloma" not in [p.id for p in await every_page(ana, "find mexican")]
    assert ids(await ana.do("find casa paloma"))[0] == "casa-paloma"


def metres(amount, unit):
    return float(amount) * (1000 if unit == "km" else 1)


@pytest.mark.parametrize(
    ("order", "key"),
    [
        ("prediction", lambda p: -p.predicted),
        ("average", lambda p: -p.average),
        ("price", lambda p: p.figures.count("$") or 9),
        (
            "distance near downtown",
            lambda p: metres(*re.search(r"([\d.]+) (k?m)", p.figures).groups()),
        ),
    ],
)
async def test_sorting(ana, order, key):
    keys = [key(p) for p in await every_page(ana, f"find pizza sort by {order}")]
    assert len(set(keys)) > 1
    assert keys == sorted(keys)


async def test_best_bets_start_with_places_not_yet_rated(ana):
    best = ids(await ana.do("find"))[0]
    assert best not in ids(await ana.do(f"rate id:{best} 5", "find"))


async def test_one_rating_is_not_the_reason_for_every_row(ana):
    reply = await ana.do("rate casa paloma 5", "find mexican")
    assert 1 <= sum("Casa Paloma" in place.lines[-1] for place in reply.places) <= 2


async def test_a_dish_says_how_often_it_is_mentioned(ana):
    assert re.search(r"“soup dumplings” in \d+ review", words(await ana.do("find soup dumplings")))


async def test_nothing_matching_is_said_plainly(ana):
    reply = await ana.do("find zzyzx qwv")
    assert reply.title == "Best bets"
    assert re.search("Nothing has “zzyzx qwv”.*Try a cuisine", words(reply))


async def test_a_channel_sees_no_ratings_or_home(ana):
    await ana.do("rate casa paloma 5", "prefs $$", "home Old Harbor")
    assert "you gave Casa Paloma 5 ★" in words(await ana.do("find mexican"))
    public = await ana.in_server().do("find mexican")
    assert not public.private
    assert not re.search("you gave| km", words(public))
    assert "shape this list" in words(public)
    assert (await ana.in_server().do("find mexican near me")).private


@pytest.mark.parametrize("line", ["find", "find mexican", "like yayoi", "find kosher bbq"])
async def test_a_list_that_a_diet_shapes_is_private_unless_its_owner_shares(ana, line):
    await ana.do("prefs halal")
    reply = await ana.in_server().do(line)
    assert reply.private and "halal" in words(reply)
    assert not (await ana.in_server().do("share on", line)).private


@pytest.mark.parametrize("line", ["rate yayoi", "find yayoi", "find mexican any diet"])
async def test_what_a_channel_does_see_is_the_same_whatever_the_diet(ana, bo, line):
    await ana.do("prefs vegan")
    reply = await ana.in_server().do(line)
    assert not reply.private
    assert words(reply) == words(await bo.in_server().do(line))


async def test_a_diet_in_the_search_adds_to_the_standing_one(ana, bo):
    await ana.do("prefs gluten free")
    for command in ("find", "pick"):
        alone = await bo.do("find", f"{command} vegetarian")
        both = await bo.do(f"{command} vegetarian gluten free")
        assert ids(await ana.do(f"{command} vegetarian")) == ids(both) != ids(alone)
    assert ids(await ana.do("find vegetarian any diet")) == ids(await bo.do("find vegetarian"))


@pytest.mark.parametrize("line", ["1" * 400, "#" + "9" * 400])
async def test_a_very_long_number_is_answered(ana, line, caplog):
    assert (await ana.chat("thai", line)).title and not caplog.records


async def test_sharing_shows_marks_in_a_channel_but_reasons_stay_unnamed(ana):
    await ana.do("rate casa paloma 5")
    shown = words(await ana.in_server().do("share on", "find mexican sort by prediction"))
    assert "you gave 5 ★" in shown
    assert "you gave Casa Paloma" not in shown
    assert "you gave" not in words(await ana.in_server("two").do("find mexican sort by prediction"))


async def test_caring_about_price_puts_cheaper_places_first(ana):
    def dollars(reply):
        return sum(p.figures.count("$") for p in reply.places)

    before = dollars(await ana.do("find"))
    reply = await ana.do("prefs price matters a lot", "find")
    assert dollars(reply) < before
    assert "cheaper places first" in words(reply)


async def test_like_lists_other_places_and_keeps_to_a_diet(app, ana):
    reply = await ana.do("like yayoi")
    assert reply.places
    assert "yayoi" not in ids(reply)
    assert sum("Japanese" in place(app, i).categories for i in ids(reply)) >= 3
    reply = await ana.do("prefs vegetarian", "like yayoi")
    assert reply.places
    for listing in reply.places:
        known = {"vegetarian", "vegan"} & set(place(app, listing.id).features)
        assert listing.lines[-1].startswith("Listed as veg" if known else "Likely to have veg")


async def test_a_search_too_long_for_a_button_still_pages(ana):
    query = "find mexican or thai or italian or japanese or chinese or indian or pizza not burgers"
    first = await ana.do(query)
    assert max(len(action.code) for action in actions(first)) <= 80
    assert (await ana.press(first, "More")).places[0].number == 6


async def test_several_metro_areas_all_show_until_one_is_chosen(settings, tmp_path):
    towns = {"Northby": (47.0, 5.0), "Southby": (33.0, 3.0)}
    places = [
        (
            f"{town}{n}",
            f"{town} Grill {n}",
            {
                "city": town,
                "latitude": lat,
                "longitude": -100.0,
                "stars": stars,
                "review_count": 50,
            },
        )
        for town, (lat, stars) in towns.items()
        for n in range(8)
    ]
    import_data(settings.data, [write_places(tmp_path / "b.json", *places)], replace=True)
    async with App.open(settings) as app:
        ana = Speaker.named(app, "Ana")
        reply = await ana.do("find")
        assert {i[:7] for i in ids(reply)} == set(towns)
        menu = reply.controls[1]
        chosen = await app.press(
            ana.request, next(c for c in menu.choices if "South" in c.label).code
        )
        assert {i[:7] for i in ids(chosen)} == {"Southby"}
        manager = ana.in_server(manager=True)
        await manager.press(await manager.do("setup"), "Southby")
        assert {i[:7] for i in ids(await manager.do("find"))} == {"Southby"}
        assert {i[:7] for i in ids(await ana.do("find"))} == {"Southby"}
