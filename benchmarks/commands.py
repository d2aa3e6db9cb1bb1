"""Every command, timed through the real `forkcast run` and `forkcast chat` processes.

    python -m benchmarks.commands DATA [--repeats 100]

DATA is an imported data folder; the demo's is `demo` in the data folder. The run uses a copy of its
catalogue and model. Each command comes from another member, so no cache holds them. On Discord it
is a slash command, timed from the gateway's event to the loopback server having the answer. In the
terminal it is timed from writing a line to reading the line of JSON. The steps of a meal
and the lists of a server whose members share come from `benchmarks.meals`. Plain words and
their maps come last, on Discord by direct message.
"""

import argparse
import asyncio
import json
import random
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from discord import Permissions

from benchmarks import meals
from benchmarks.load import retrain
from benchmarks.scratch import copy_of
from benchmarks.search_speed import lines
from engine.core.places import Place
from engine.store import generations
from engine.store.catalogue import read_catalogue
from tests.loopback.exchange import controls_of
from tests.loopback.payloads import FIRST_MEMBER, OWNER
from tests.loopback.process import Forkcast
from tests.loopback.server import Loopback
from tests.loopback.traffic import MIX, Traffic

MEMBERS = 2000
START = "(start to answer)"
# Presses come when there are buttons to press. A weekly table comes last, as it sets an area.
KINDS = sorted(MIX, key=lambda kind: (kind == "weekly", kind == "press"))

TALK = {
    "plain words": ("any good {cuisine} around {town}?", "im craving {dish}, somewhere {mood}"),
    "German words": ("ich suche {dish} in {town}", "ich habe Lust auf {dish}, aber nicht zu teuer"),
}
PAUSE_SECONDS = 0.025
"""Discord allows 50 messages a second."""

Seconds = dict[str, list[float]]
Talk = list[tuple[int, str, str]]
"""A member, a kind of message, and its text."""


def talk(places: Sequence[Place], repeats: int, seed: int) -> Talk:
    dice = random.Random(seed)
    said = [(kind, text) for kind in TALK for text in lines(TALK[kind], places, dice)[:repeats]]
    return [(FIRST_MEMBER + turn % MEMBERS, *each) for turn, each in enumerate(said)]


async def on_discord(folder: Path, traffic: Traffic, said: Talk, repeats: int) -> Seconds:
    await traffic.enrol(folder)
    seconds: Seconds = {kind: [] for kind in KINDS}
    async with Loopback.serve() as discord:
        discord.rest.permissions |= Permissions(manage_guild=True).value
        began = time.perf_counter()
        async with Forkcast.bot(discord, folder):
            await (await discord.slash(OWNER, "find")).reply()
            seconds[START] = [time.perf_counter() - began]
            for kind in KINDS:
                if kind == "weekly":  # It needs the server's time zone.
                    await (await discord.slash(OWNER, "setup", traffic.largest_town)).reply()
                for _ in range(repeats):
                    exchange = await traffic.ask(discord, kind, typed_share=0)
                    traffic.saw(kind, exchange, await exchange.reply())
                    seconds[kind].append(exchange.seconds)
            seconds |= await meals.on_discord(discord, meals.moves(traffic, MEMBERS, repeats))
            for member, kind, text in said:
                await asyncio.sleep(PAUSE_SECONDS)
                exchange = await discord.say(member, text, direct=True)
                message = await exchange.reply()
                seconds.setdefault(kind, []).append(exchange.seconds)
                for button in (c for c in controls_of(message) if c.get("label") == "Map"):
                    await (exchange := await discord.press(member, message, button)).reply()
                    seconds.setdefault("map", []).append(exchange.seconds)
            seconds["retrain"] = [(await retrain(discord, after=0))[1]]
    return seconds


def in_terminal(folder: Path, traffic: Traffic, said: Talk, repeats: int) -> Seconds:
    asyncio.run(traffic.enrol(folder, "terminal:"))
    sheet = folder / "mine.csv"
    chat = (sys.executable, "-m", "bot.cli", "chat", "--json", "--server", "one", "--data", folder)
    pipe, began = subprocess.PIPE, time.perf_counter()
    with subprocess.Popen(
        chat, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, encoding="utf-8"
    ) as process:

        def say(line: str) -> dict[str, Any]:
            print(line, file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        def timed(line: str) -> float:
            nonlocal answer
            began = time.perf_counter()
            answer = say(line)
            took = time.perf_counter() - began
            meals.remove_files(answer)
            return took

        answer = say("find")
        seconds: Seconds = {START: [time.perf_counter() - began]}
        kinds = [kind for kind in KINDS if kind != "autocomplete"]
        for turn, kind in enumerate(kind for kind in kinds for _ in range(repeats)):
            say(f":as {FIRST_MEMBER + turn % MEMBERS}")
            seconds.setdefault(kind, []).append(timed(typed(kind, traffic, sheet, say)))
        seconds |= meals.in_terminal(say, meals.moves(traffic, MEMBERS, repeats))
        for member, kind, text in said:
            say(f":as {member}")
            seconds.setdefault(kind, []).append(timed(text))
            for number in [c["number"] for c in answer["choices"] if c["label"] == "Map"]:
                seconds.setdefault("map", []).append(timed(str(number)))
        seconds["retrain"] = [timed("retrain")]
    return seconds


def typed(kind: str, traffic: Traffic, sheet: Path, say: Callable[[str], dict[str, Any]]) -> str:
    """The line to time, once whatever it needs is in place."""
    if kind == "import":
        sheet.write_bytes(traffic.sheet())
        return f"import {sheet}"
    if kind == "weekly":
        say(f"!setup {traffic.largest_town}")
    if kind == "press":
        while not (choices := say(f"find {traffic.text('find')}")["choices"]):
            pass
        return str(traffic.dice.choice(choices)["number"])
    return f"!{kind.split()[0]} {traffic.text(kind)}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--repeats", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    places = read_catalogue(generations.current(options.data).catalogue).places
    said = talk(places, options.repeats, options.seed)
    with copy_of(options.data) as folder:
        traffic = Traffic(places, MEMBERS, options.seed)
        discord = asyncio.run(on_discord(folder, traffic, said, options.repeats))
    with copy_of(options.data) as folder:
        terminal = in_terminal(
            folder, Traffic(places, MEMBERS, options.seed), said, options.repeats
        )

    print(f"{len(places):,} places. Milliseconds: median, 95th percentile and worst.")
    print(f"{'':18}{'Discord':>27}{'terminal':>27}")
    for kind in discord:
        times = (
            np.percentile(each.get(kind, np.nan), [50, 95, 100]) for each in (discord, terminal)
        )
        print(f"{kind:18}" + "".join(f"{1000 * value:9.1f}" for row in times for value in row))


if __name__ == "__main__":
    main()
