from bot.app import App
from engine.training.rebuild import import_data
from tests.talking import Speaker, ids, words, write_places

ZED = "add Zed's Noodles, thai, 12 Mill Ave, Juniper Bay, $$"


def names(reply):
    return [place.name for place in reply.places]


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
    assert "no average · members here 5.0 (1)" in listed.places[0].figures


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
