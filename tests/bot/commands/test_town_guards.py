"""What rows, maps and tables keep from a channel, and what never gives way at a table."""

from bot.views.map_picture import PURPLE
from tests.bot.commands.test_maps import shows
from tests.bot.commands.test_rows import DIETS, MAPPED, map_file, place
from tests.talking import names, words


async def test_a_map_marks_the_point_that_a_search_was_near(town):
    async with town(*DIETS) as (ana, _):
        near, anywhere = await ana.do("find near 40.002, -80.002"), await ana.do("find")
        assert shows(await ana.press(near, "Map"), PURPLE)
        assert not shows(await ana.press(anywhere, "Map"), PURPLE)


async def test_an_address_in_a_channel_is_not_measured_from_a_private_search(town):
    twins = [(name, "Kettle", place(name, "Halal", address=f"1 {name} St")[2]) for name in "AB"]
    async with town(*twins) as (ana, _):
        there, line = ana.in_server(), "find near 40.002, -80.002"
        which = await there.chat("where is kettle")
        await there.do(line)
        assert " from " in (await there.press(which, "Kettle")).title
        await ana.do("prefs diet halal")
        assert (await there.do(line)).private
        answer = await there.press(which, "Kettle")
        assert not answer.private and answer.title.endswith("St, Testville")


async def test_a_row_in_a_channel_does_not_mark_what_a_non_sharer_rated(town, tmp_path):
    async with town(path=map_file(tmp_path, *MAPPED, ("Corner", {}))) as (ana, _):
        rows = {p.name: p.figures for p in (await ana.do("rate corner 4", "find")).places}
        assert "you ~" in rows["Corner"] and "you gave 4" in rows["Corner"]
        rows = {p.name: p.figures for p in (await ana.in_server().do("find")).places}
        assert rows["Corner"] == rows["Forno"]


async def test_a_winner_does_not_name_an_allergy_that_was_told_in_private(town):
    async with town(*DIETS) as (ana, bo):
        assert "egg" in words(await bo.do("find egg allergy"))
        table = await bo.in_server().press(await ana.in_server().do("pick"), "Join")
        winner = await ana.in_server().choose(table, "Go to")
        assert "going to" in winner.title and "egg" not in words(winner)


async def test_a_lone_diet_does_not_give_way(town):
    async with town(*DIETS) as (ana, _):
        assert set(names(await ana.in_server().do("pick halal"))) == {"Grim", "Harmony", "Saffron"}


async def test_no_diet_gives_way_beside_an_allergy_that_is_not_named(town):
    async with town(*DIETS) as (ana, _):
        table = await ana.in_server().do("pick halal, gluten free because of an allergy")
        assert names(table) == ["Harmony", "Grim"]


async def test_a_budget_does_not_give_way_to_several_diets(town):
    priced = [
        place(name, "Vegetarian, Halal", attributes={"RestaurantsPriceRange2": price})
        for name, price in (("Cheap", "1"), ("Dear", "4"))
    ]
    async with town(*priced) as (ana, _):
        await ana.do("prefs budget $, tables on")
        assert names(await ana.in_server().do("pick vegetarian halal")) == ["Cheap"]


async def test_any_diet_lifts_all_of_a_tables_diets(town):
    async with town(*DIETS) as (ana, _):
        await ana.do("prefs diet vegetarian halal, tables on")
        assert names(await ana.in_server().do("pick"))[0] == "Harmony"
        assert names(await ana.in_server().do("pick any diet"))[0] == "Smoke"


async def test_a_place_that_is_only_likely_to_suit_is_not_called_listed(town):
    async with town(place("Gluten Free Corner", "Vegetarian, Halal"), *DIETS[3:]) as (ana, bo):
        for member, gluten in ((ana, "gluten free"), (bo, "coeliac")):
            table = await member.in_server().do(f"pick vegetarian, halal, {gluten}")
            assert table.places[0].lines[-1].count("Likely to have gluten free food") == 1


async def test_forget_erases_which_notes_a_member_was_told(town):
    async with town(*DIETS) as (ana, _):
        await ana.do("find")
        assert "Not personal yet" not in words(await ana.do("find"))
        await ana.press(await ana.do("forget"), "Erase")
        assert "Not personal yet" in words(await ana.do("find"))
