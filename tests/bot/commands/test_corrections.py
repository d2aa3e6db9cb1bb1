import pytest

from bot.app import App
from engine.recommender.contributions import read_contributions
from engine.training.rebuild import import_data
from tests.talking import Speaker, ids, names, words, write_places

ZED = "add Zed's Noodles, thai, 12 Mill Ave, Juniper Bay, $$"


async def test_an_added_place_is_found_rated_and_predicted_in_that_server_only(ana, bo):
    added = await ana.in_server().do(ZED)
    assert added.places[0].average is None
    assert "12 Mill Ave, Juniper Bay" in words(added)
    assert names(await bo.in_server().do("find zeds noodles"))[0] == "Zed's Noodles"
    assert "Zed's Noodles" in names(await bo.do("find zeds noodles"))
    assert "Zed's Noodles" not in names(await bo.in_server("two").do("find zeds noodles"))

    await ana.do(*(f"rate id:{place_id} 1" for place_id in ids(await ana.do("find thai"))[:3]))
    assert await ana.in_server().predicted(ids(added)[0]) < added.places[0].predicted
    assert (await ana.in_server().do("share on", "rate zeds noodles 5")).recorded
    listed = await bo.in_server().do("find zeds noodles")
    assert "★ · members here 5.0 (1)" in listed.places[0].figures


async def test_in_a_direct_message_it_is_the_members_alone(ana, bo):
    await ana.do(ZED, "closed yayoi")
    assert "Zed's Noodles" in names(await ana.do("find zeds noodles"))
    assert "yayoi" not in ids(await ana.do("find japanese"))
    for other in (bo, ana.in_server()):
        assert "Zed's Noodles" not in names(await other.do("find zeds noodles"))
        assert "yayoi" in ids(await other.do("find japanese"))


async def test_a_known_place_is_not_added_twice_but_a_branch_can_be(ana):
    assert (await ana.say("add yayoi")).problem
    await ana.do(ZED)
    assert (await ana.say(ZED)).problem
    assert not (await ana.say("add Yayoi, japanese, 9 Ferry St")).problem
    assert (await ana.say("add , thai")).problem


async def test_only_the_author_or_a_manager_undoes_a_correction(ana, bo):
    closed = await ana.in_server().do("closed yayoi")
    assert (await bo.in_server().press(closed, "Undo")).problem
    assert (await bo.in_server("two", manager=True).press(closed, "Undo")).problem
    assert "yayoi" not in ids(await bo.in_server().do("find japanese"))
    manager = bo.in_server(manager=True)
    await manager.press(await manager.do("closed"), "Yayoi")
    assert "yayoi" in ids(await ana.in_server().do("find japanese"))
    assert not (await ana.in_server().press(await ana.in_server().do(ZED), "Undo")).problem
    assert "None yet" in words(await ana.in_server().do("add"))


async def test_corrections_survive_an_import(settings, tmp_path):
    async with App.open(settings) as app:
        await Speaker.named(app, "Ana").in_server().do(ZED, "rate zeds noodles 4", "closed yayoi")
    yayoi = ("7", "Yayoi", {"address": "664 Main St", "city": "Juniper Bay"})
    import_data(settings.data, [write_places(tmp_path / "b.json", yayoi)], replace=True)
    async with App.open(settings) as app:
        ana = Speaker.named(app, "Ana").in_server()
        assert names(await ana.do("find")) == ["Zed's Noodles"]
        assert names(await ana.do("ratings")) == ["Zed's Noodles"]


async def test_a_name_may_hold_a_comma(ana):
    added = await ana.slash("add", name="Salt, Fat & Co", cuisine="thai, pizza", price="$$")
    assert (added.title, added.places[0].lines[0]) == ("Added Salt, Fat & Co", "Thai, Pizza")
    assert (await ana.do("add “Eat, Drink”, thai")).title == "Added Eat, Drink"
    assert "not a cuisine" in (await ana.slash("add", name="Zed", cuisine="qqqq")).title
    assert (await ana.slash("add", cuisine="thai")).problem


async def test_an_edit_keeps_everyones_ratings_and_old_cards(ana, bo):
    card = await ana.in_server().do("add Zeds Noodle")
    await bo.in_server().do("rate zeds noodle 4", "want zeds noodle")
    assert "Only its author" in (await bo.in_server().say("edit Zeds Noodle, thai")).title
    assert (await ana.in_server().say("edit yayoi = Yayoi Two")).problem
    assert (await ana.in_server().say("edit Zeds Noodle")).problem

    await ana.in_server().do("edit Zeds Noodle, thai, $$")
    edited = await bo.in_server(manager=True).do("edit zeds noodle = Zed's, 12 Mill Ave")

    assert edited.places[0].lines[:2] == ("Thai", "12 Mill Ave")
    assert "$$" in edited.places[0].figures
    assert names(await bo.in_server().do("ratings")) == names(await bo.do("want")) == ["Zed's"]
    assert (await ana.in_server().press(card, "5 ★")).title == "Saved: 5 ★ for Zed's"


async def test_a_place_that_is_removed_and_added_back_has_its_ratings(ana, bo):
    added = await ana.in_server().do("add Zed Cafe")
    await bo.in_server().do("rate zed cafe 4")
    await ana.in_server().press(added, "Undo")
    await ana.in_server().do("add Zed Cafe, thai")
    await ana.in_server("two").do("add Zed Cafe")
    assert names(await bo.in_server().do("ratings")) == ["Zed Cafe"]
    assert names(await bo.in_server("two").do("ratings")) == []


async def test_an_added_place_never_passes_its_ratings_to_a_namesake(ana, settings):
    added = await ana.in_server().do("closed yayoi", "add Yayoi")
    await ana.in_server().press(added, "1 ★")
    assert names(await ana.in_server("two").do("ratings")) == []
    catalogue = ana.app.upkeep.recommender.catalogue
    assert read_contributions(settings.data / "members.db", catalogue, True).histories == []


@pytest.mark.parametrize("where", ["", ", Smallton"])
async def test_added_places_and_homes_follow_a_renamed_metro_area(settings, tmp_path, where):
    def towns(**sizes):
        positions = {"Smallton": 40.0, "Bigton": 40.05, "Farton": 30.0}
        places = [
            (
                f"{town}{n}",
                f"{town} {n}",
                {"city": town, "latitude": positions[town], "longitude": 9},
            )
            for town, size in sizes.items()
            for n in range(size)
        ]
        import_data(settings.data, [write_places(tmp_path / "b.json", *places)], replace=True)

    towns(Smallton=3, Farton=3)
    async with App.open(settings) as app:
        ana = Speaker.named(app, "Ana").in_server(manager=True)
        await ana.do("setup Smallton", f"add Zed Cafe, thai{where}")
    towns(Smallton=3, Bigton=9, Farton=3)
    async with App.open(settings) as app:
        ana = Speaker.named(app, "Ana").in_server()
        assert names(await ana.do("find thai")) == ["Zed Cafe"]
        assert names(await ana.do("find thai in Bigton area")) == ["Zed Cafe"]
        assert "Zed Cafe" not in names(await ana.do("find thai in Farton area"))
        assert "Farton" not in words(await ana.do("find"))


@pytest.mark.parametrize("parts", [("Juniper Bay", "12 Mill Ave"), ("12 Mill Ave", "Juniper Bay")])
async def test_a_street_and_a_town_can_be_given_one_after_the_other(ana, parts):
    card = await ana.do(f"add Zed Cafe, {parts[0]}")
    assert "Zed" in card.places[0].link
    assert "12 Mill Ave, Juniper Bay" in words(await ana.do(f"edit Zed Cafe, {parts[1]}"))


async def test_part_of_a_name_that_is_taken_for_an_address_is_pointed_out(ana):
    assert "double quotes" in words(await ana.do("add Salt, Fat & Co"))


async def test_a_member_fills_in_a_place_for_their_server_and_can_undo_it(ana, bo):
    async def found(server, search):
        return "yayoi" in ids(await bo.in_server(server).do(f"find {search}"))

    search = "thai halal $"
    assert not await found("one", search)
    edited = await ana.in_server().do("edit yayoi, thai, halal, $")
    assert (await found("one", search), await found("two", search)) == (True, False)
    row = (await bo.in_server().do("find yayoi")).places[0]
    assert (row.figures.count("$"), row.lines[0].startswith("Thai, Halal")) == (1, True)
    assert "Thai, Halal, $" in words(await bo.in_server().do("edit"))
    assert (await bo.in_server().press(edited, "Undo")).problem
    await ana.in_server().press(edited, "Undo")
    assert not await found("one", search)


async def test_a_diet_keeps_the_cuisine_and_an_own_edit_is_exported(ana, bo):
    await ana.press(await ana.do("edit burrito barn, vegan"), "Burrito Barn", "Mill Ave")
    (file,) = (await ana.do("export")).attachments
    await bo.press(await bo.upload(file.name, file.content), "Import")
    kinds = (await bo.do("rate id:burrito-barn-downtown")).places[0].lines[0]
    assert ("Mexican" in kinds, "Vegan" in kinds) == (True, True)
