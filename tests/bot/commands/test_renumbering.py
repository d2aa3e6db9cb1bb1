"""An import that gives each branch of a chain the id that the other had."""

import pytest

from bot.app import App
from engine.training.rebuild import import_data
from tests.talking import Speaker, ids, words

BRANCHES = {
    "address": [("1 Oak St", "Ash", ""), ("9 Elm St", "Ash", "")],
    "town": [("", "Ash", ""), ("", "Birch", "")],
    "one address in two towns": [("1 Main St", "Ash", ""), ("1 Main St", "Birch", "")],
    "no house number": [("Market Square", "Ash", ""), ("Airport", "Ash", "")],
    "unit": [("1 Oak St Suite 1", "Ash", ""), ("1 Oak St Suite 2", "Ash", "")],
    "a short walk": [("", "Ash", "40.000"), ("", "Ash", "40.004")],
}


def import_table(settings, rows):
    lines = [
        f"{number},{name},{address},{town},{latitude},{latitude and 9},Thai"
        for number, (name, address, town, latitude) in enumerate(rows, 1)
    ]
    path = settings.data.parent / "places.csv"
    path.write_text("\n".join(["id,name,address,city,latitude,longitude,categories", *lines]))
    import_data(settings.data, [path], replace=True)


@pytest.mark.parametrize("branches", BRANCHES.values(), ids=BRANCHES)
async def test_everything_stays_with_its_branch(settings, branches):
    rows = [("Rice Cart", *site) for site in branches]
    import_table(settings, rows)
    async with App.open(settings) as app:
        ana = Speaker.named(app, "Ana").in_server()
        await ana.do("share on", "rate id:1 4", "rate id:2 5", "want id:2", "closed id:2")
        card = await ana.do("rate id:2")

    import_table(settings, [("Newcomer", "5 Pine St", "Ash", ""), *rows])
    async with App.open(settings) as app:
        ana = Speaker.named(app, "Ana").in_server()
        first, second = [(await ana.do(f"rate id:{n}")).places[0] for n in (2, 3)]
        assert ("you gave 4" in first.figures, "closed" in first.figures) == (True, False)
        assert ("you gave 5" in second.figures, "closed" in second.figures) == (True, True)
        assert "Ana 5" in " ".join(second.lines)
        assert ids(await ana.do("want")) == ["3"]
        assert set(ids(await ana.do("want id:2"))) == {"2", "3"}
        assert "4.0 ★ from 1 member" in words(await ana.do("top"))
        assert "changed or gone" in (await ana.press(card, "1 ★")).title


@pytest.mark.parametrize("site", [("9 Elm St", "Ash", ""), ("1 Oak St", "Birch", "")])
async def test_a_rating_waits_rather_than_move_to_another_branch(settings, site):
    import_table(settings, [("Rice Cart", "1 Oak St", "Ash", "")])
    async with App.open(settings) as app:
        await Speaker.named(app, "Ana").do("rate id:1 4")
    for row, linked in ((site, []), (("1 Oak Street", "ASH", "40"), ["1"])):
        import_table(settings, [("Rice Cart", *row)])
        async with App.open(settings) as app:
            assert ids(await Speaker.named(app, "Ana").do("ratings")) == linked


@pytest.mark.parametrize(
    ("name", "site", "follows"),
    [
        ("De Oude Molen", ("Dijk 4", "Ash", "40"), True),
        ("De Oude Molen", ("", "Ash", ""), True),
        ("Brasserie Oude Molen aan Zee", ("", "Ash", "40"), True),
        ("Eetcafé De Oude Molen", ("Dijk 4", "Ash", ""), True),
        ("Eetcafé De Oude Molen", ("", "Ash", ""), False),
        ("Oude Haven", ("Dijk 4", "Ash", "40"), False),
        ("Rice Cart", ("Dijk 4", "Ash", "40"), False),
    ],
)
async def test_everything_follows_a_new_name_but_not_a_new_business(settings, name, site, follows):
    import_table(settings, [("Oude Molen", *site)])
    async with App.open(settings) as app:
        ana = Speaker.named(app, "Ana").in_server()
        await ana.do("share on", "went id:1 4: eel", "want id:1", "edit id:1, $$$", "closed id:1")
    import_table(settings, [(name, *site)])
    async with App.open(settings) as app:
        ana = Speaker.named(app, "Ana").in_server(private=True)
        card = words(await ana.do("rate id:1"))
        kept = [text in card for text in ("you gave 4", "eel", "1 visit", "$$$", "· closed")]
        assert [*kept, ids(await ana.do("want")) == ["1"]] == [follows] * 6


@pytest.mark.parametrize(("name", "linked"), [("Roma Pizzeria", ["1"]), ("Roma Sushi", [])])
async def test_another_word_for_its_trade_leaves_it_the_same_place(settings, name, linked):
    site = ("Dijk 4", "Ash", "40")
    import_table(settings, [("Pizza Roma", *site)])
    async with App.open(settings) as app:
        await Speaker.named(app, "Ana").do("rate id:1 4")
    import_table(settings, [(name, *site)])
    async with App.open(settings) as app:
        assert ids(await Speaker.named(app, "Ana").do("ratings")) == linked
