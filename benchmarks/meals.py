"""The steps of a meal together, and a server's shared lists, as `benchmarks.commands` times them.

Forty members share their ratings, and each table seats four of them.

    python -m benchmarks.meals DATA [--sharers 2000] [--ratings 100]

Run by itself, it measures the time and memory of what grows with a whole server, in one that is
very large. The ratings are spread over two years, and half of them have a logged visit.
"""

import argparse
import asyncio
import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

import psutil

from benchmarks.scratch import copy_of
from bot.app import App
from bot.settings import Settings
from engine.core.dataset import SECONDS_PER_DAY
from engine.core.members import Additions, DiaryEntry, Rating, Snapshot
from engine.core.places import Place
from engine.store import generations
from engine.store.catalogue import read_catalogue
from engine.store.members import MemberStore
from tests.loopback.exchange import controls_of
from tests.loopback.payloads import FIRST_MEMBER
from tests.loopback.server import Loopback
from tests.loopback.traffic import Traffic
from tests.talking import Speaker

SHARERS = 40
DINERS = 4
_MENUS_OF_A_TABLE = {"Go to this one": 10, "Veto a place": 15}
"""The number of each one's first choice in the terminal."""


@dataclass(frozen=True, slots=True)
class Move:
    kind: str
    """What it is timed as; empty if it only prepares for something."""
    member: int
    command: str = ""
    text: str = ""
    press: str = ""
    """In place of a command, a button or menu of the last public reply."""


def moves(traffic: Traffic, members: int, repeats: int) -> Iterator[Move]:
    sharers = range(FIRST_MEMBER + members - SHARERS, FIRST_MEMBER + members)
    yield from (Move("", member, "share", "on") for member in sharers)
    for turn in range(repeats):
        host, *guests = (sharers[(DINERS * turn + seat) % SHARERS] for seat in range(DINERS))
        other, cuisine = FIRST_MEMBER + turn % (members - SHARERS), traffic.text("pick")
        yield Move("", host, "pick")
        yield from (Move("table: join", guest, press="Join") for guest in guests)
        yield Move("table: veto", other, press="Veto a place")
        yield Move("table: others", other, press="Show others")
        yield Move("table: winner", guests[0], press="Go to this one")
        yield Move("table: question", guests[1], press="We've eaten")
        yield Move("table: stars", host, press="4 ★")
        yield Move("ratings, filtered", other, "ratings", cuisine)
        yield Move("top, filtered", other, "top", cuisine)
        yield Move("recap of a server", other, "recap", "server")


async def on_discord(discord: Loopback, planned: Iterable[Move]) -> dict[str, list[float]]:
    seconds, message = defaultdict(list), {}
    for move in planned:
        if move.press:
            named = {c.get("label") or c["placeholder"]: c for c in controls_of(message)}
            control = named[move.press]
            values = [option["value"] for option in control.get("options", [])[:1]]
            exchange = await discord.press(move.member, message, control, values)
        elif move.command == "recap":
            exchange = await discord.slash(move.member, move.command, whose=move.text)
        else:
            exchange = await discord.slash(move.member, move.command, move.text)
        message = await exchange.reply()
        seconds[move.kind].append(exchange.seconds)
    return {kind: times for kind, times in seconds.items() if kind}


def in_terminal(
    say: Callable[[str], dict[str, Any]], planned: Iterable[Move]
) -> dict[str, list[float]]:
    seconds, numbers = defaultdict(list), {}
    for move in planned:
        say(f":as {move.member}")
        line = str(numbers[move.press]) if move.press else f"!{move.command} {move.text}"
        began = time.perf_counter()
        answer = say(line)
        seconds[move.kind].append(time.perf_counter() - began)
        if answer["problem"]:
            raise RuntimeError(f"{move} was refused: {answer['text']}")
        remove_files(answer)
        numbers = {each["label"]: each["number"] for each in answer["choices"]} | _MENUS_OF_A_TABLE
    return {kind: times for kind, times in seconds.items() if kind}


def remove_files(answer: dict[str, Any]) -> None:
    for file in map(Path, answer["files"]):
        file.unlink()
        file.parent.rmdir()


async def enrol(store: MemberStore, places: Sequence[Place], sharers: int, each: int) -> None:
    dice, now = random.Random(0), int(time.time())
    for member in map(str, range(sharers)):
        ratings = []
        for place in dice.sample(places, min(each, len(places))):
            at, stars = now - dice.randrange(730 * SECONDS_PER_DAY), dice.randint(1, 5)
            ratings.append(Rating(Snapshot.of(place), stars, "button", at, dice.uniform(3, 4.5)))
        visits = [
            DiaryEntry(rating.place, date.fromtimestamp(rating.rated_at), stars=rating.stars)
            for rating in ratings[::2]
        ]
        await store.add_all(member, Additions(tuple(ratings), diary=tuple(visits)))
        await store.sharing.start("one", member, member)


async def in_a_large_server(folder: Path, sharers: int, each: int) -> None:
    process, places = psutil.Process(), read_catalogue(generations.current(folder).catalogue).places
    async with MemberStore.open(folder) as store:
        await enrol(store, places, sharers, each)
    async with App.open(Settings(data=folder)) as app:
        members = [Speaker.named(app, str(number)).in_server("one") for number in range(5)]
        year = "recap server last year"
        print(f"{'':28}{'at once':>8}{'seconds':>9}{'processor':>11}{'more MB':>9}")
        # The first reads the server's ratings for its predictions, and `recap` loads the fonts.
        lines = ("find", "went id:{}", "recap", "top", "top thai", "recap server", year)
        for line, at_once in (*((line, 1) for line in lines), (year, 5), ("top thai", 5)):
            text = line.format(places[0].id)
            began, used, sizes = (
                time.perf_counter(),
                time.process_time(),
                [process.memory_info().rss],
            )
            replies = asyncio.gather(*(member.do(text) for member in members[:at_once]))
            while not (await asyncio.wait([replies], timeout=0.02))[0]:
                sizes.append(process.memory_info().rss)
            await replies
            seconds, more = time.perf_counter() - began, (max(sizes) - sizes[0]) >> 20
            figures = f"{at_once:8}{seconds:9.2f}{time.process_time() - used:11.2f}{more:9}"
            print(f"{line.removesuffix(' id:{}'):28}{figures}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--sharers", type=int, default=2000)
    parser.add_argument("--ratings", type=int, default=100)
    options = parser.parse_args()
    with copy_of(options.data) as folder:
        asyncio.run(in_a_large_server(folder, options.sharers, options.ratings))


if __name__ == "__main__":
    main()
