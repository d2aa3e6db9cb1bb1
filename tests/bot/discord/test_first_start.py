"""From a token and a town to a live bot, by `forkcast run` and by a container's commands."""

import asyncio
import json
import os
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from bot.checks import awaits_import
from bot.cli import serve
from bot.settings import Settings
from engine.store import generations
from tests.download_server import Sent, element, map_answer, serving
from tests.loopback.club import until
from tests.loopback.payloads import FIRST_MEMBER
from tests.loopback.process import Forkcast
from tests.loopback.rest import TOKEN
from tests.loopback.server import Loopback

ROOT = Path(__file__).parents[3]
LUNA = element(1, 44.48, -73.21, name="Luna", cuisine="pizza")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="runs a container's commands")


@pytest.fixture
async def discord(tmp_path):
    (tmp_path / ".env").write_text("FORKCAST_TOWN=burlington, vt, usa\n")
    async with Loopback.serve() as discord:
        yield discord
        assert not discord.rest.faults


def is_healthy(folder):
    command = json.loads(
        re.search(r"HEALTHCHECK.*\n +CMD (.*)", (ROOT / "Dockerfile").read_text())[1]
    )
    return not subprocess.run(command, env=os.environ | {"FORKCAST_DATA": str(folder)}).returncode


async def test_a_first_start_is_retried_until_the_town_is_served(discord, tmp_path, monkeypatch):
    data = tmp_path / "data"
    with serving() as overpass:
        monkeypatch.setenv("FORKCAST_OVERPASS_API", overpass.overpass_api)
        overpass.answers = [Sent(status=400), map_answer(LUNA)]
        status, output = await Forkcast.complete(discord, data, "run", token="wrong.token")
        assert (status, "Reset Token" in output, overpass.queries) == (1, True, [])

        status, output = await Forkcast.complete(discord, data, "run")
        assert (status, discord.gateway.identifies) == (1, 0)
        assert "refused the query" in output
        assert "tries again" in output

        async with Forkcast.bot(discord, data) as bot:
            await (await discord.say(FIRST_MEMBER, "!find pizza")).reply("Luna")
            await until(lambda: "INFO Town: Burlington, VT." in bot.output)
            assert "oauth2/authorize?client_id=" in bot.output
            assert not bot.children()
        assert len(overpass.queries) == 2


async def test_a_stop_during_the_download_leaves_nothing(discord, tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(60)
        monkeypatch.setenv("FORKCAST_OVERPASS_API", f"http://127.0.0.1:{silent.getsockname()[1]}")
        async with Forkcast.start(discord, tmp_path / "data", "run") as bot:
            with (await asyncio.to_thread(silent.accept))[0]:
                [importer] = bot.children()
                assert TOKEN not in importer.environ().values()
                bot.process.terminate()
                assert await bot.ended(within=30) == 0
    assert not importer.is_running()
    assert "Traceback" not in bot.output
    assert {path.name for path in tmp_path.glob("data/*/*")} <= {"rebuild.lock"}


async def test_data_is_never_replaced_and_warnings_stop_nothing(discord, data_folder):
    served = generations.current(data_folder)
    discord.rest.permissions &= ~(1 << 15)
    async with Forkcast.bot(discord, data_folder) as bot:
        await (await discord.say(FIRST_MEMBER, "!find casa paloma")).reply("Casa Paloma")
        await until(lambda: "lacks Attach Files" in bot.output)
    assert 'WARNING Town: FORKCAST_TOWN is "burlington, vt, usa", but' in bot.output
    assert generations.current(data_folder) == served
    assert list(data_folder.glob("derived/*"))

    (data_folder / "generations" / "CURRENT").write_text("?")
    assert not awaits_import(Settings(data=data_folder, town="Ghent"))
    status, output = await Forkcast.complete(discord, data_folder, "run")
    assert (status, "is damaged" in output, "Importing" in output) == (1, True, False)


def test_data_that_arrives_while_the_token_is_checked_is_kept(demo_folder, tmp_path, monkeypatch):
    async def check(settings):
        shutil.copytree(demo_folder, settings.data)

    served = []
    monkeypatch.setenv("FORKCAST_TOWN", "Ghent")
    monkeypatch.setattr("bot.discord.launch.check", check)
    monkeypatch.setattr("bot.discord.launch.run", served.append)
    monkeypatch.setattr(subprocess, "Popen", lambda *_, **__: pytest.fail("It imports."))
    serve.run(data=tmp_path / "data")
    assert len(served) == 1


async def test_health_needs_the_gateway_and_a_fresh_mark(club, data_folder, monkeypatch, caplog):
    monkeypatch.setattr("bot.discord.launch._HEALTH_SECONDS", 0.02)
    caplog.set_level("CRITICAL", "discord")  # It logs an outage as an error.
    assert not is_healthy(data_folder)
    async with club.bot():
        await until(lambda: is_healthy(data_folder))
        club.discord.gateway.down = True
        club.discord.gateway.drop()
        await until(lambda: not is_healthy(data_folder))

    (data_folder / "connected").touch()
    os.utime(data_folder / "connected", (1, 1))  # As a stalled or killed bot leaves it.
    assert not is_healthy(data_folder)


@pytest.mark.parametrize(("folder", "pause"), [("data", "120"), ("empty", "1800")])
async def test_a_container_pauses_after_a_failure_until_it_is_stopped(data_folder, folder, pause):
    path = f"{Path(sys.executable).parent}:{os.defpath}"
    container = await asyncio.create_subprocess_exec(
        *("sh", ROOT / "deploy" / "serve.sh", "--no-such-option"),
        env={"PATH": path, "FORKCAST_DATA": str(data_folder.with_name(folder))},
    )
    shell = psutil.Process(container.pid)
    try:
        await until(lambda: any(each.name() == "sleep" for each in shell.children()))
        [sleep] = shell.children()
        assert sleep.cmdline() == ["sleep", pause]
    finally:
        container.terminate()
    assert await container.wait() == 0
    assert not sleep.is_running()
