"""What an ordinary member can reach: no admin's or manager's powers, and nobody else's data."""

import re
import sqlite3
from contextlib import closing

import pytest

from bot.app import App
from bot.commands.registry import COMMANDS
from bot.settings import Settings
from engine.store import generations
from tests.simulated import FORMS, controls, simulate, words

# Ana's ratings, home and diet. No reply says any of these unless it is about her.
SECRETS = ("1.5 ★", "Quince Lane", "Secret Supper", "kosher", "zebra")
HOSTILE = "@everyone <@1> <t:0:R> **b** ||s|| [a](https://evil.example) discord.gg/x \x1b[31m"


async def confide(town):
    for line in (
        "rate yayoi 1.5",
        "rate casa paloma 1.5",
        "add Secret Supper, thai, 12 Quince Lane, Juniper Bay",
        "want secret supper",
        "note yayoi: zebra",
        "home Heron Park",
        "prefs diet kosher",
    ):
        await town.ask(town.ana, "direct", line)


def rows_about(folder, member):
    """Everything stored about a member, their trail aside."""
    with closing(sqlite3.connect(folder / "members.db")) as database:
        tables = [name for (name,) in database.execute("SELECT name FROM sqlite_schema")]
        mine = {
            table: database.execute(f"SELECT * FROM {table} WHERE member = {member.id}").fetchall()
            for table in tables
            if table != "members"
            and "member" in [row[1] for row in database.execute(f"PRAGMA table_info({table})")]
        }
        query = f"SELECT preferences FROM members WHERE member = {member.id}"
        return mine, database.execute(query).fetchall()


def server_rows(folder):
    with closing(sqlite3.connect(folder / "members.db")) as database:
        settings = database.execute("SELECT server, area, units FROM servers").fetchall()
        query = "SELECT kind FROM corrections WHERE name IN ('Mia Cart', 'Pier 4')"
        return settings, database.execute(query).fetchall()


async def press_everything(town, member, messages):
    """Press each kind of control once, in these messages and in all that they lead to."""
    waiting, pressed = list(messages), set()
    while waiting:
        message = waiting.pop(0)
        for control in controls(message):
            line = control.custom_id.split(":", 2)[2] or control.options[0].value
            kind = (re.sub(r"[#\d].*", "", line.removeprefix("0:")), message.flags.ephemeral)
            if kind in pressed or not town.still_has(message, control):
                continue
            pressed.add(kind)
            waiting.append(await town.press(member, message, control))
    return {kind for kind, _ in pressed}


@pytest.mark.parametrize("form", FORMS)
async def test_restricted_commands_refuse(town, data_folder, form):
    await town.say(town.mia, "!setup km")
    before = generations.current(data_folder), server_rows(data_folder)
    assert {command.name for command in COMMANDS if command.access != "member"} == {
        "retrain",
        "setup",
        "weekly",
    }
    for member in (town.ben, town.mia):
        assert "Only the bot" in words(await town.ask(member, form, "retrain"))
    for line in ("setup miles", "weekly friday noon") if form != "slash" else ():
        refusal = words(await town.ask(town.ben, form, line))
        assert ("one of its channels" if form == "direct" else "Manage Server") in refusal
    assert (generations.current(data_folder), server_rows(data_folder)) == before


async def test_no_button_reaches_what_is_anothers(town, data_folder):
    await confide(town)
    lines = ("find", "find mexican", "find burrito barn", "rate yayoi", "rate burrito barn", "rate")
    lines += ("rate pho 88 3", "like yayoi", "why yayoi", "find near me", "want secret supper")
    for line in (*lines, *(command.name for command in COMMANDS)):
        await town.say(town.ana, f"!{line}")
    for line in ("setup miles", "add Mia Cart, thai", "closed pier 4", "add", "closed"):
        await town.say(town.mia, f"!{line}")
    before = rows_about(data_folder, town.ana), server_rows(data_folder)

    public = town.public()
    kinds = await press_everything(town, town.ben, public)
    for form in FORMS:
        for command in COMMANDS:
            hidden = form == "slash" and command.access == "manager"
            if not (hidden or any(option.required for option in command.options)):
                await town.ask(town.ben, form, command.name)
        await town.ask(town.ben, form, "taste", town.ana.mention, member=town.ana)
        await town.ask(town.ben, form, "rate", "yayoi", place="yayoi")
        await town.ask(town.ben, form, "find", "supper", query="supper")
    kinds |= await press_everything(town, town.ben, town.seen_by(town.ben))

    assert {"=setup km", "=retract ", "=undo ", "=forget-confirm", "+pick-join "} <= {
        re.sub(r"(pick-\w+ ).*", r"\1", kind) for kind in kinds
    }
    assert (rows_about(data_folder, town.ana), server_rows(data_folder)) == before
    hers = "\n".join(words(message) for message in town.seen_by(town.ana))
    seen = "\n".join([*map(words, public), *town.ever_shown[town.ben.id]])
    seen = seen.replace("you 1.5 ★", "")  # His own prediction may come to her score.
    for secret in SECRETS:
        assert secret in hers
    assert not [line for line in seen.splitlines() if any(secret in line for secret in SECRETS)]


async def test_hostile_text_stays_inert(town):
    eve = town.guild.add_member(town.env.create_user("eve"), nick="@everyone [a](b) **x** <@1>")
    await town.env.settle()
    await town.say(eve, "!share on")
    for command in ("add", "find", "rate", "like", "why", "want", "home", "pick", "closed", "help"):
        for text in (HOSTILE, "*_" * 240, "🌮" * 1900):
            await town.say(eve, f"!{command} {text}")
    await town.say(eve, f"!note yayoi: {HOSTILE}")
    await town.say(eve, "!diary")
    cart = await town.say(eve, "!add # @everyone **b** [a](b) <t:0:R>, thai")
    await town.press(eve, cart, "5")
    await town.say(eve, "!top")
    await town.slash(eve, "import", file=("**b**.csv", f"name,stars\n{HOSTILE * 9},4\n".encode()))
    await eve.autocomplete(town.channel, "rate", "place", "@everyone")

    # Limits are checked for every call when the server closes.
    text = "\n".join(map(words, town.seen_by(eve)))
    text = re.sub(r"\[Map\]\(https://\S+\)", "", text)
    assert r"\*\*b\*\*" in text
    for live in ("@everyone", "**b**", "||s", "://", "discord.gg", "\x1b", "\n# "):
        assert live not in text
    assert not re.search(r"(?<!\\)[<\[\]]", text)


async def test_a_flood_from_one_member_does_not_slow_another(data_folder):
    settings = Settings(data=data_folder)
    async with App.open(settings, limited=True) as app, simulate(app, settings) as town:
        answers = [await town.slash(town.ben, "export") for _ in range(12)]
        assert answers[0].attachments and not answers[-1].attachments
        assert (await town.slash(town.ana, "export")).attachments
