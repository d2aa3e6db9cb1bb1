"""`forkcast run` as a process, against the loopback Discord."""

import asyncio
import shutil
import sqlite3
import sys
from contextlib import closing, suppress

import discord as discord_py
import psutil
import pytest

from engine.language import derived
from engine.store import generations
from engine.training.rebuild import import_data
from tests.loopback.exchange import controls_of, text_of
from tests.loopback.payloads import FIRST_MEMBER, FIRST_SERVER, OWNER
from tests.loopback.process import Forkcast
from tests.loopback.rest import TOKEN
from tests.loopback.server import Loopback
from tests.operating import query
from tests.talking import write_places

ANA = FIRST_MEMBER
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")


@pytest.fixture
async def discord():
    async with Loopback.serve() as discord:
        yield discord
        assert not discord.rest.faults


@pytest.fixture
async def bot(discord, data_folder):
    async with Forkcast.bot(discord, data_folder) as bot:
        yield bot
    assert "Traceback" not in bot.output


def stored(folder):
    """Every row, those kept for Undo included."""
    with closing(sqlite3.connect(folder / "members.db")) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return connection.execute("SELECT place_id, stars FROM ratings ORDER BY serial").fetchall()


def is_retraining(process):
    with suppress(psutil.NoSuchProcess):
        return "engine.training.worker" in process.cmdline()


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.02)


async def test_each_start_up_fault_gets_one_plain_message(discord, data_folder, tmp_path):
    discord.rest.connections_left = 0
    results = await asyncio.gather(
        Forkcast.complete(discord, data_folder, "run", token=""),
        Forkcast.complete(discord, data_folder, "run", token="wrong.token"),
        Forkcast.complete(discord, tmp_path / "empty", "run"),
        Forkcast.complete(discord, data_folder, "run"),
    )
    remedies = ("DISCORD_TOKEN=", "Reset Token", "forkcast import", "again in 61 minutes")
    for (status, output), remedy in zip(results, remedies, strict=True):
        [message] = output.splitlines()
        assert status == 1
        assert remedy in message
        assert "wrong.token" not in message
    assert discord.gateway.identifies == 0


async def test_what_a_free_message_needs_is_kept_for_the_next_start(discord, data_folder):
    shutil.rmtree(data_folder / derived.FOLDER, ignore_errors=True)

    async with Forkcast.bot(discord, data_folder):
        await (await discord.say(OWNER, "any good thai around here?", direct=True)).reply()

    assert list((data_folder / derived.FOLDER).iterdir())


async def test_it_runs_without_the_intent_and_stops_when_the_token_is_reset(discord, data_folder):
    discord.rest.flags = 0
    discord.gateway.grants_message_content = False
    async with Forkcast.bot(discord, data_folder) as bot:
        await (await discord.slash(ANA, "rate", "yayoi")).reply("Yayoi")
        assert "switch on Message Content Intent" in bot.output
        await discord.gateway.close(4004)
        assert await bot.ended(within=30) == 1
    assert "Reset Token" in bot.output.splitlines()[-1]
    assert discord.gateway.identifies == 1


async def test_a_days_work_leaves_nothing_personal_in_the_log(discord, bot):
    wanted = discord_py.Intents(guilds=True, messages=True, message_content=True)
    assert discord.gateway.intents == wanted.value
    await (await discord.say(ANA, "!find mexcian")).reply("Known for")
    await (await discord.say(ANA, "!home Heron Park", direct=True)).reply("Heron Park")
    await (await discord.say(ANA, "!find quince marmalade")).reply()
    await (await discord.slash(ANA, "import", b"name,stars\nYayoi,5\n")).reply("Yayoi")
    assert (await (await discord.complete(ANA, "rate", "yay")).reply())["choices"]
    discord.rest.failures.append(400)
    await discord.slash(ANA, "home", "Heron Park")
    await until(lambda: "could not be delivered" in bot.output)
    for secret in (TOKEN, "interaction-secret", "mexcian", "Heron", "quince"):
        assert secret not in bot.output


async def test_a_bad_connection_loses_and_repeats_nothing(discord, bot, data_folder):
    discord.gateway.drop()
    missed = await discord.say(ANA, "!rate yayoi 4")
    await missed.reply("Yayoi")
    assert (discord.gateway.identifies, discord.gateway.resumes) == (1, 1)

    await discord.repeat(missed)
    discord.rest.failures.extend([429, 503])
    await (await discord.say(ANA, "!rate pho 88 3")).reply("Pho 88")
    discord.rest.failures.append(502)
    card = await (await discord.slash(ANA, "rate", "casa paloma")).reply("Casa Paloma")

    five = next(control for control in controls_of(card) if "5" in control["label"])
    discord.rest.failures.append(429)
    first, second = [await discord.press(ANA, card, five) for _ in range(2)]
    await discord.repeat(first)
    await first.reply("Casa Paloma")
    await until(lambda: second.acknowledged)
    assert (len(missed.shown), len(first.shown), len(second.shown)) == (1, 1, 0)
    assert stored(data_folder) == [("yayoi", 4), ("pho-88", 3), ("casa-paloma", 5)]


@posix_only
async def test_an_acknowledged_rating_survives_kill_9(discord, bot, data_folder):
    card = await (await discord.say(ANA, "!rate yayoi 4")).reply("Yayoi")
    await bot.kill()
    assert stored(data_folder) == [("yayoi", 4)]

    async with Forkcast.bot(discord, data_folder) as again:
        undo = next(control for control in controls_of(card) if control.get("label") == "Undo")
        await (await discord.press(ANA, card, undo)).reply()
        assert stored(data_folder) == []
        assert discord.rest.registrations == 1

        discord.gateway.go_silent()
        again.process.terminate()
        assert await again.ended(within=5) == 0


@posix_only
@pytest.mark.parametrize("stop", [Forkcast.interrupt, lambda bot: bot.process.terminate()])
async def test_it_stops_in_the_middle_of_a_retrain(discord, bot, data_folder, stop):
    served = generations.current(data_folder)

    await discord.say(OWNER, "!retrain")
    await until(lambda: any(map(is_retraining, bot.children())))
    [worker] = filter(is_retraining, bot.children())
    worker.suspend()  # So that it cannot finish first.
    assert TOKEN not in worker.environ().values()
    stop(bot)
    assert await bot.ended(within=5) == 0
    assert not worker.is_running()
    assert generations.current(data_folder) == served


async def test_it_serves_what_is_rebuilt_in_it_and_beside_it(discord, bot, data_folder):
    for member in range(ANA, ANA + 5):
        await (await discord.slash(member, "rate", "yayoi 4")).reply("Yayoi")
    retrain = await discord.slash(OWNER, "retrain")
    await retrain.reply("Retrained")
    await (await discord.say(ANA, "!status")).reply("5 ratings from members")

    assert (await Forkcast.complete(discord, data_folder, "train"))[0] == 0
    await until(lambda: generations.current(data_folder).model.name in bot.output)

    places = data_folder.parent / "places.csv"
    places.write_text("id,name,categories\n1,Quince Canteen,Diners\n")
    arguments = ("import", str(places), "--replace")
    assert (await Forkcast.complete(discord, data_folder, *arguments))[0] == 0
    await until(lambda: generations.current(data_folder).model.name in bot.output)
    await (await discord.say(ANA, "!find diners")).reply("Quince Canteen")
    await (await discord.slash(ANA, "ratings")).reply("Yayoi")


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="limits another process's files")
async def test_a_full_disk_is_never_called_saved(discord, bot, data_folder):
    await (await discord.say(ANA, "!rate yayoi 4")).reply("Yayoi")
    process = psutil.Process(bot.process.pid)
    usual = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (0, usual[1]))
    assert "not saved" in text_of(await (await discord.say(ANA, "!rate pho 88 3")).reply())
    await (await discord.say(ANA, "!find mexican")).reply("Known for")

    process.rlimit(psutil.RLIMIT_FSIZE, usual)
    await (await discord.say(ANA, "!rate casa paloma 5")).reply("Casa Paloma")
    assert stored(data_folder) == [("yayoi", 4), ("casa-paloma", 5)]


async def test_doctor_passes_a_sound_set_up(discord, data_folder):
    status, output = await Forkcast.complete(discord, data_folder, "doctor")
    assert status == 0, output
    assert "oauth2/authorize?client_id=" in output
    assert TOKEN not in output
    assert discord.gateway.identifies == 0


async def test_sharing_ends_when_the_member_or_the_bot_is_gone(discord, data_folder):
    def sharing():
        return [int(m) for (m,) in query(data_folder / "members.db", "SELECT member FROM sharing")]

    ben = ANA + 1
    async with Forkcast.bot(discord, data_folder):
        for member in (ANA, ben):
            await (await discord.slash(member, "share", "on")).reply("You share")
        await (await discord.say(ANA, "!rate yayoi 5")).reply("Yayoi")
        discord.rest.departed.add(ANA)
        await (await discord.slash(ben, "top")).reply("None yet")
        assert sharing() == [ben]
        await discord.gateway.dispatch("GUILD_DELETE", {"id": str(FIRST_SERVER)})
        await until(lambda: not sharing())

    query(data_folder / "members.db", "INSERT INTO sharing VALUES ('5', '6', 'while it was off')")
    async with Forkcast.bot(discord, data_folder):
        await until(lambda: not sharing())


async def test_doctor_fails_a_public_bot_that_serves_yelps_data(discord, data_folder, tmp_path):
    import_data(data_folder, [write_places(tmp_path / "b.json", ("1", "Zed"))], replace=True)
    status, output = await Forkcast.complete(discord, data_folder, "doctor")
    assert (status, "FAIL  Public Bot" in output) == (1, True)
