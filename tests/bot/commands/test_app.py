import pytest

from bot.app import App
from bot.commands.registry import BY_NAME, COMMANDS, FIRST, GROUPS, STEPS
from bot.core.allowance import BURST
from bot.core.requests import Upload
from tests.talking import Speaker, ids, words

AWKWARD = [
    '"unclosed',
    "'; DROP TABLE ratings; --",
    "a* NEAR(b",
    "🙂🙃",
    "\0\x1b[2J",
    "\udcff",
    "id:",
    "#000000:yayoi",
    "-1",
    "²",
    ",,,",
    "x" * 4000,
]


def test_no_two_commands_or_steps_share_a_name():
    names = [name for command in COMMANDS for name in (command.name, *command.aliases)]
    assert len({*names, *STEPS}) == len(names) + len(STEPS)


async def test_help_names_every_command_on_one_screen(ana):
    listed = {*FIRST, *(name for names in GROUPS.values() for name in names), "help"}
    assert listed == {command.name for command in COMMANDS}
    text = words(await ana.do("help"))
    assert len(text) < 600
    assert "Manage Server" in words(await ana.do("help !setup"))


@pytest.mark.parametrize("text", AWKWARD, ids=range(len(AWKWARD)))
async def test_awkward_text_gets_a_sensible_reply_from_every_command(ana, text):
    for command in COMMANDS:
        reply = await ana.in_server(manager=True).say(f"{command.name} {text}")
        assert reply.title
        assert "went wrong" not in reply.title, command.name
        assert reply.recorded is None


async def test_plain_words_are_a_search_only_when_addressed_to_us(app, ana):
    assert (
        ids(await ana.do("thai"))
        == ids(await ana.do("FIND thai"))
        == ids(await ana.do("fnid thai"))
    )
    assert await app.message(ana.request, "play some jazz", addressed=False) is None


async def test_a_step_cannot_be_typed(ana):
    await ana.do("rate yayoi 5")
    assert "forget-confirm" not in BY_NAME
    await ana.say("forget-confirm")
    assert await ana.ratings() == {"Yayoi": 5}


async def test_only_admins_retrain_and_the_new_model_serves(app, ana):
    assert (await ana.in_server(manager=True).say("retrain")).problem
    for name in "Ana", "Bo", "Cy", "Dee", "Eve":
        await Speaker.named(app, name).but(via="slash").do("rate yayoi 5")
    stages = []

    async def progress(reply):
        stages.append(reply)

    await ana.but(admin=True, progress=progress).do("retrain")
    assert stages
    assert "5 ratings from members" in words(await ana.do("status"))


async def test_a_member_who_floods_is_slowed_and_others_are_not(settings, clock):
    async with App.open(settings, limited=True, clock=clock) as app:
        ana, bo = Speaker.named(app, "Ana"), Speaker.named(app, "Bo")
        refused = [(await ana.say("help")).problem for _ in range(BURST + 1)]
        assert refused == [False] * BURST + [True]
        await bo.do("help")
        clock.advance(seconds=2)
        await ana.do("help")


async def test_autocomplete_values_name_one_branch_exactly(app, ana):
    await ana.in_server().do("add Burrito Barge")
    suggestions = await app.suggest(ana.in_server().request, "burrito ba")
    assert any("Barge" in label for label, _ in suggestions)
    elsewhere = await app.suggest(ana.in_server("two").request, "burrito ba")
    assert not any("Barge" in label for label, _ in elsewhere)
    value = next(value for label, value in suggestions if "Mill Ave" in label)
    assert (await ana.do(f"rate {value} 4/5")).recorded.id == "burrito-barn-downtown"
    assert (await app.suggest(ana.request, ""))[0][1] == value


async def test_a_suggestions_label_names_its_place_as_its_value_does(app, ana):
    await ana.do("closed id:burrito-barn-downtown", "add Burrito Bay, Route 5")
    suggestions = await app.suggest(ana.request, "burrito ba")
    assert len(suggestions) > 6
    for label, value in suggestions:
        shown = await ana.slash("rate", place=label)
        assert (f"id:{shown.places[0].id}", shown.places[0].number, shown.recorded) == (
            value,
            None,
            None,
        )


@pytest.mark.parametrize(
    "line", ["recap thai", "forget yayoi", "export 2020", "status x", "taste bo"]
)
async def test_words_that_a_command_cannot_use_are_refused(ana, line):
    assert (await ana.in_server().say(line)).problem


async def test_a_member_is_refused_where_none_is_taken(ana, bo):
    there = ana.in_server(mentioned=bo.request.member)
    for name in ("ratings", "want", "forget", "went"):
        assert "does not take another member" in (await there.say(name)).title
    assert "Erase" in (await ana.do("forget me")).title


@pytest.mark.parametrize("caption", ["", "here are my ratings", "import my ratings"])
async def test_a_file_needs_no_command(ana, caption):
    async def read():
        return b"name,stars\nYayoi,5\n"

    reply = await ana.but(upload=Upload("mine.csv", 20, read)).do(caption)
    assert reply.title == "1 rating in mine.csv"


async def test_slash_options_stay_apart_and_travel_in_buttons(ana):
    first = await ana.slash("find", query="mexican not", price="$$", sort="average")
    assert first.title.startswith("Mexican, $$ or less")
    assert all(p.figures.count("$") <= 2 for p in first.places)
    second = await ana.press(first, "More")
    assert second.title == first.title
    assert max(p.average for p in second.places) <= min(p.average for p in first.places)
    assert (await ana.slash("find", sort="backwards")).problem
    assert (await ana.slash("rate", place="Pier 4", stars="2")).title == "Saved: 2 ★ for Pier 4"
