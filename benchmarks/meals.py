"""The steps of a meal together, and a server's shared lists, as `benchmarks.commands` times them.

Forty members share their ratings, and each table seats four of them.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tests.loopback.exchange import controls_of
from tests.loopback.payloads import FIRST_MEMBER
from tests.loopback.server import Loopback
from tests.loopback.traffic import Traffic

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
