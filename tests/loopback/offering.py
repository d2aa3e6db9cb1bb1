"""Sending a steady stream of commands to a bot, and counting how they are answered."""

import asyncio
import time
from collections import defaultdict
from dataclasses import dataclass, field

from bot.discord.client import BUSY
from tests.loopback.exchange import Exchange, text_of
from tests.loopback.server import Loopback
from tests.loopback.traffic import Traffic

GIVE_UP_SECONDS = 20.0


@dataclass
class Tally:
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    unanswered: list[str] = field(default_factory=list)
    turned_away: int = 0
    deferred: int = 0

    async def add(self, traffic: Traffic, kind: str, exchange: Exchange) -> None:
        try:
            traffic.saw(kind, exchange, await exchange.reply(within=GIVE_UP_SECONDS))
        except TimeoutError:
            self.unanswered.append(kind)
        self.turned_away += any(BUSY in text_of(message) for message in exchange.shown)
        self.deferred += exchange.deferred
        self.seconds[kind].append(exchange.seconds or GIVE_UP_SECONDS)


async def offer(
    discord: Loopback, traffic: Traffic, rate: float, seconds: float, typed: float
) -> Tally:
    """Commands go out on schedule, whether or not the earlier ones have been answered."""
    tally, began = Tally(), time.perf_counter()
    async with asyncio.TaskGroup() as group:
        for number, kind in enumerate(traffic.kinds(int(rate * seconds))):
            await asyncio.sleep(began + number / rate - time.perf_counter())
            exchange = await traffic.ask(discord, kind, typed)
            group.create_task(tally.add(traffic, kind, exchange))
    return tally
