from bot.app import App
from engine.training.rebuild import import_data
from tests.talking import Speaker, ids, words, write_places


async def test_the_longest_way_through_is_twelve_taps_on_one_private_message(ana):
    taps = [await ana.in_server().do("start")]
    taps.append(await ana.press(taps[-1], "Juniper Bay"))
    taps.append(await ana.tick(taps[-1], "Thai", "Mexican"))
    taps.append(await ana.tick(taps[-1], "Burgers"))
    taps.append(await ana.tick(taps[-1], "vegetarian"))
    taps.append(await ana.press(taps[-1], "$$ or less"))
    passed = set()
    while taps[-1].title != "Your top five":
        assert not passed & set(ids(taps[-1]))
        if len(taps) % 2:
            passed |= set(ids(taps[-1]))
        taps.append(await ana.press(taps[-1], "None of these" if len(taps) % 2 else "5 ★"))
    assert len(taps) - 1 == 12
    assert all(reply.private and reply.replaces == "own" for reply in taps[1:])
    assert len(taps[-1].places) == 5
    assert "vegetarian, $$ or less" in words(taps[-1])
    assert list((await ana.ratings()).values()) == [5] * 4
    assert "Like: Mexican, Thai\nDislike: Burgers" in words(await ana.do("prefs"))
    assert "Juniper Bay" in (await ana.do("home")).title


async def test_every_question_can_be_skipped(ana):
    reply = await ana.do("start")
    for _ in range(5):
        reply = await ana.press(reply, "Skip")
    assert len((await ana.press(reply, "top five")).places) == 5


async def test_named_cuisines_move_predictions_before_any_rating(ana):
    before = await ana.predicted("casa-paloma")
    await ana.tick(await ana.do("start downtown"), "Mexican")
    assert await ana.predicted("casa-paloma") > before


async def test_with_no_crowd_it_asks_where_they_ate_and_calls_predictions_guesses(
    settings, tmp_path
):
    places = [(f"p{n}", f"Kitchen {name}") for n, name in enumerate("ABCDEFGH")]
    import_data(settings.data, [write_places(tmp_path / "b.json", *places)], replace=True)
    async with App.open(settings) as app:
        ana = Speaker.named(app, "Ana")
        reply = await ana.do("start")
        while not reply.places:
            reply = await ana.press(reply, "Skip")
        assert reply.title == "Where have you eaten?"
        assert "guesses" in reply.notes[-1] and not any(place.figures for place in reply.places)
