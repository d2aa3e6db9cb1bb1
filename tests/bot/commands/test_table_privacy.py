"""Nothing that a member who does not share does in private can be read off a table."""

import re

import pytest

from bot.app import App
from engine.training.rebuild import import_data
from tests.talking import Speaker, ids, words, write_places


async def rate_all(member, place_ids, stars):
    for place_id in place_ids:
        await member.do(f"rate id:{place_id} {stars}")


async def every_page(member, table):
    """All that anyone can call up with Show others."""
    pages = [await member.press(table, "Join")]
    while pages[-1].places and len(pages) < 4:
        pages.append(await member.press(pages[-1], "Show others"))
    await member.press(pages[-1], "Bring them back")
    return pages


def gaps(pages):
    """How far Bo's prediction for each place is above that of Ana, who has rated nothing."""
    found = {
        p.id: [0, 0] if p.figures.startswith("all ") else re.findall(r"\d\.\d", p.lines[-1])
        for page in pages
        for p in page.places
    }
    return {place: float(bo) - float(ana) for place, (ana, bo) in found.items()}


@pytest.mark.parametrize("shared_once", [False, True])
async def test_nothing_done_in_private_moves_the_table(ana, bo, shared_once):
    await rate_all(bo, ids(await bo.do("find thai"))[:3], 5)
    if shared_once:
        await bo.in_server().do("share on")
    there, table = ana.in_server(), await bo.in_server().do("pick")
    await bo.do("share off")
    before = await every_page(there, table)
    first, second, third = ids(before[0])[:3]

    async def unmoved():
        return await every_page(there, table) == before

    rated = await bo.do(f"rate id:{first} 1")
    assert await unmoved()
    await bo.press(rated, "Undo")
    for line in (
        f"went id:{second} 1",
        f"unrate id:{ids(await bo.do('find thai'))[0]}",
        f"want id:{third}",
        "prefs like pizza, dislike mexican, price matters a lot, vegan, units km",
        "home old harbor",
        "home clear",
    ):
        await bo.say(line)
        assert await unmoved(), line
    preview = await bo.upload("mine.csv", "name,stars\nYayoi,1\nCasa Paloma,1\nPho 88,1\n")
    await bo.press(preview, "Import")
    await bo.in_server().press(table, "Join")
    assert (await bo.ratings())["Yayoi"] == 1 and await unmoved()


async def test_nor_does_it_after_a_restart_or_on_the_winners_card(settings, clock):
    async with App.open(settings, clock=clock) as app:
        ana, bo = (Speaker.named(app, name) for name in ("Ana", "Bo"))
        await rate_all(bo, ids(await bo.do("find mexican"))[:4], 2)
        table = await bo.in_server().press(await ana.in_server().do("pick"), "Join")
        await rate_all(bo, ids(table), 1)
    async with App.open(settings, clock=clock) as app:
        ana, bo = (Speaker.named(app, name).in_server() for name in ("Ana", "Bo"))
        winner = await ana.choose(table, "Go to")
        assert winner.places[0].lines[-1] == table.places[0].lines[-1]
        question, shown = await ana.press(winner, "We've eaten"), await ana.press(table, "Join")
        for stars in (1, 5):
            assert (await bo.press(question, f"{stars} ★")).recorded.stars == stars
            assert await ana.press(table, "Join") == shown


@pytest.mark.parametrize("others", [0, 1, 3])
async def test_a_lone_rating_from_before_joining_shows_nowhere(ana, bo, others):
    await rate_all(bo, ids(await bo.do("find mexican"))[:others], 2)
    there, table = ana.in_server(), await ana.in_server().do("pick thai")
    seen = set()
    for stars in (1, 3, 5):
        await rate_all(bo, ids(table)[:1], stars)
        await bo.in_server().press(table, "Join")
        seen.add(tuple(map(words, await every_page(there, table))))
        await bo.in_server().press(table, "Leave")
    assert len(seen) == 1


async def test_several_ratings_move_their_cuisine_and_single_out_no_place(ana, bo):
    table = await ana.in_server().do("pick mexican")
    for place, stars in zip(ids(table), (1, 1, 4), strict=False):
        await rate_all(bo, [place], stars)
    await bo.in_server().press(table, "Join")
    below = gaps(await every_page(ana.in_server(), table))
    assert len(below) > 3 and max(below.values()) < -0.3
    assert max(below.values()) - min(below.values()) < 0.11


async def test_the_taste_at_a_table_is_exported_and_erased(ana, bo, settings):
    await bo.do("prefs dislike thai")
    table = await bo.in_server().press(await ana.in_server().do("pick thai"), "Join")
    assert all(gap == pytest.approx(-0.4, abs=0.11) for gap in gaps([table]).values())
    export = (await bo.do("export")).attachments[0].content.decode()
    assert re.search(r"taste at a table,Thai,.*,-0\.4", export)
    await bo.press(await bo.do("forget"), "Erase it all")
    assert b'"Thai":-0.4' not in (settings.data / "members.db").read_bytes()


async def test_a_table_stays_in_the_town_that_it_was_opened_in(tmp_path, settings, clock):
    towns = {"Ashford": 40, "Birchley": 45}
    places = [
        (f"{town}{n}", f"{town} Grill {n}", {"city": town, "latitude": north, "longitude": -90})
        for town, north in towns.items()
        for n in range(30)
    ]
    import_data(settings.data, [write_places(tmp_path / "business.json", *places)], replace=True)
    async with App.open(settings, clock=clock) as app:
        ana, bo = (Speaker.named(app, name) for name in ("Ana", "Bo"))
        await ana.do("home ashford")
        await bo.do("home birchley")
        table = await bo.in_server().do("pick")
        assert all("Birchley" in place for place in ids(table))
        for line in ("home ashford", "home clear"):
            await bo.do(line)
            assert ids(await ana.in_server().press(table, "Join")) == ids(table)
        assert ids(await bo.in_server().press(table, "Leave")) == ids(table)


async def test_ratings_of_different_cuisines_move_every_place_alike(ana, bo):
    await bo.do("rate yayoi 1", "rate casa paloma 1", "rate pho 88 1")
    table = await ana.in_server(mentioned=bo.request.member).do("pick")
    await bo.in_server().press(table, "Join")
    below = gaps(await every_page(ana.in_server(), table)).values()
    assert max(below) < -0.5 and max(below) - min(below) < 0.11


async def test_a_broad_taste_predicts_no_more_than_five_stars(ana, bo):
    await rate_all(bo, ids(await bo.do("prefs like pizza", "find pizza")), 5)
    table = await bo.in_server().press(await ana.in_server().do("pick pizza"), "Join")
    assert max(float(place.lines[-1].split()[-1]) for place in table.places) == 5


async def test_a_sharer_who_leaves_the_server_shows_only_their_broad_taste(app, ana, bo):
    table = await ana.in_server().do("pick thai")
    await bo.in_server().do("share on", f"rate id:{ids(table)[0]} 3")
    shared = await bo.in_server().press(table, "Join")

    async def belongs(server, member):
        return member != bo.request.member.id

    app.membership.ask = belongs
    assert any(gaps([shared]).values())
    assert not any(gaps([await ana.in_server().press(table, "Join")]).values())
