"""How a reply's time grows with a member's ratings, from its text to its rendering.

    python -m benchmarks.replies DATA [--repeats 100]

DATA is an imported data folder. The run uses a copy of its catalogue and model, with members of
its own: a stranger, one with 10 ratings, one with 1,000, and a table of ten that includes all
three. Recording a rating includes its flush to disk, and refitting the member afterwards.
"""

import argparse
import asyncio
import random
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path

import discord
import numpy as np

from benchmarks.scratch import copy_of
from bot.app import App
from bot.core.replies import Reply
from bot.core.requests import Person, Request
from bot.discord.renderer import render
from bot.settings import Settings
from bot.terminal.choices import number_choices
from bot.terminal.render import Answer, as_json
from engine.core.members import Additions, Rating, Snapshot
from engine.core.places import Place
from engine.store import generations
from engine.store.catalogue import read_catalogue
from engine.store.members import MemberStore
from tests.engine.search.mistyping import slip

MEMBERS = {"stranger": 0, "10 ratings": 10, "1,000 ratings": 1000}
GUESTS = {f"guest {number}": 30 for number in range(7)}


class Lines:
    """What members type, about places drawn by their fame."""

    def __init__(self, places: Sequence[Place], seed: int) -> None:
        self._dice = random.Random(seed)
        self._places = self._dice.choices(places, [p.review_count + 1 for p in places], k=5000)
        common = Counter(name for place in places for name in place.cuisines)
        self._cuisines = [name for name, _ in common.most_common(40)]

    def place(self) -> Place:
        return self._dice.choice(self._places)

    def cuisine(self) -> str:
        return self._dice.choice(self._cuisines)

    def name(self) -> str:
        words = self.place().name.lower().split()
        return " ".join(slip(words, self._dice) or words)

    def kinds(self) -> dict[str, Callable[[], str]]:
        return {
            "find": lambda: "find",
            "find cuisine": lambda: f"find {self.cuisine()}",
            "find filters": lambda: f"find {self.cuisine()} in {self.place().city} no chains",
            "find name": lambda: f"find {self.name()}",
            "rate name": lambda: f"rate {self.name()}",
            "like": lambda: f"like id:{self.place().id}",
            "why": lambda: f"why id:{self.place().id}",
            "ratings": lambda: "ratings",
            "start": lambda: "start",
            "top": lambda: "top",
            "taste (chart)": lambda: "taste",
            "export": lambda: "export",
            "rate and record": lambda: f"rate id:{self.place().id} {self._dice.randint(1, 5)}",
        }


async def enrol(folder: Path, places: Sequence[Place], seed: int) -> None:
    """Each member eats in the largest metro area, and shares their ratings."""
    dice = random.Random(seed)
    metro = Counter(place.metro for place in places).most_common(1)[0][0]
    local = [place for place in places if place.metro == metro]
    async with MemberStore.open(folder) as store:
        for member, count in (MEMBERS | GUESTS).items():
            ratings = [
                Rating(Snapshot.of(p), dice.choice((2, 3, 4, 4, 5, 5)), "button", 1, 3.7, p.average)
                for p in dice.sample(local, min(count, len(local) * 3 // 4))
            ]
            if ratings:
                await store.add_all(member, Additions(tuple(ratings)))
                await store.sharing.start("server", member, member)


def request(member: str) -> Request:
    return Request(Person(member, member), "slash", server="server", private=False)


async def timed(ask: Callable[[], Awaitable[Reply | None]], repeats: int) -> str:
    """The 50th and 95th percentile in ms, with the slower of the two renderings each time."""
    seconds = []
    for _ in range(repeats):
        began = time.perf_counter()
        reply = await ask()
        answered = time.perf_counter()
        if reply is None or reply.problem:
            raise RuntimeError(f"The benchmark was refused: {reply}")
        render(reply, 1, discord.Permissions.all())
        drawn = time.perf_counter()
        as_json(Answer(reply, number_choices(reply)))
        seconds.append(answered - began + max(drawn - answered, time.perf_counter() - drawn))
    return "".join(f"{1000 * value:8.1f}" for value in np.percentile(seconds, [50, 95]))


async def time_table(app: App, query: Callable[[], str], repeats: int) -> str:
    """The tenth member joining a table."""
    *seated, last = [*MEMBERS, *GUESTS]
    codes = []
    for _ in range(repeats):
        opened = await app.run(request(seated[0]), "pick", query())
        join = next(row for row in opened.controls if isinstance(row, tuple))[0].code
        for member in seated[1:]:
            await app.press(request(member), join)
        codes.append(join)
    return await timed(lambda: app.press(request(last), codes.pop()), repeats)


async def measure(folder: Path, repeats: int, seed: int) -> None:
    places = read_catalogue(generations.current(folder).catalogue).places
    await enrol(folder, places, seed)
    lines = Lines(places, seed)
    print(f"{len(places):,} places. Milliseconds, p50 and p95.")
    print(f"{'':18}" + "".join(f"{member:>16}" for member in MEMBERS))
    async with App.open(Settings(data=folder)) as app:
        tables = {
            "pick, table of 10": await time_table(app, lambda: "", repeats // 4),
            "  with a cuisine": await time_table(app, lines.cuisine, repeats // 4),
        }
        for kind, line in lines.kinds().items():
            cells = [
                await timed(lambda m=member, say=line: app.message(request(m), say()), repeats)
                for member in MEMBERS
            ]
            print(f"{kind:18}{''.join(cells)}", flush=True)
    for kind, cell in tables.items():
        print(f"{kind:18}{cell}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--repeats", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with copy_of(options.data) as folder:
        asyncio.run(measure(folder, options.repeats, options.seed))


if __name__ == "__main__":
    main()
