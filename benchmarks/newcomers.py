"""The memory of `forkcast run` while ever new members each hold a short conversation.

    python -m benchmarks.newcomers DATA [--minutes 30] [--rate 20]

The rate is of members a second. Each sends two direct messages, and Discord allows 50 replies.
"""

import argparse
import asyncio
import itertools
import random
import time
from pathlib import Path

import psutil

from benchmarks.scratch import copy_of
from benchmarks.search_speed import TALK_SHAPES, lines
from engine.store import generations
from engine.store.catalogue import read_catalogue
from tests.loopback.offering import GIVE_UP_SECONDS
from tests.loopback.payloads import FIRST_MEMBER
from tests.loopback.process import Forkcast
from tests.loopback.server import Loopback

OPENINGS = ("{dish} in {town}", "somewhere {mood}", "im allergic to nuts, any good {cuisine}?")


async def measure(folder: Path, minutes: int, rate: int) -> None:
    places, dice = read_catalogue(generations.current(folder).catalogue).places, random.Random(0)
    members = itertools.count(FIRST_MEMBER)

    async def converse(member: int, *messages: str) -> None:
        for message in messages:
            await (await discord.say(member, message, direct=True)).reply()

    async with Loopback.serve() as discord, Forkcast.bot(discord, folder) as bot:
        process, began, met = psutil.Process(bot.process.pid), time.monotonic(), 0
        for minute in range(1, minutes + 1):
            while time.monotonic() < began + 60 * minute:
                said = [dice.sample(lines(s, places, dice), rate) for s in (OPENINGS, TALK_SHAPES)]
                await asyncio.gather(asyncio.sleep(1), *map(converse, members, *said))
                discord.forget(older_than=GIVE_UP_SECONDS)
                met += rate
            megabytes = process.memory_info().rss / 1e6
            print(f"{minute:3} min{met:8,} members{megabytes:6.0f} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--minutes", type=int, default=30)
    parser.add_argument("--rate", type=int, default=20)
    options = parser.parse_args()
    with copy_of(options.data) as folder:
        asyncio.run(measure(folder, options.minutes, options.rate))


if __name__ == "__main__":
    main()
