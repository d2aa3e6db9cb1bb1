"""`forkcast run` as a process under load, against the loopback Discord.

    python -m benchmarks.load DATA [--seconds 300] [--rate 200]

DATA is an imported data folder. The run uses a copy of its catalogue and model, with members of
its own. The mix begins as soon as the bot has started, and a retrain after a third of it.

The server holds the bot to Discord's rate limits: 5 messages in 5 s for a channel, and 50 calls
a second in all, from which answers to interactions are exempt. So no bot can answer 200 typed
commands a second, and by default one command in five is typed.
"""

import argparse
import asyncio
import gc
import signal
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import psutil

from benchmarks.scratch import copy_of
from benchmarks.traffic import MIX, Traffic
from bot.discord.client import BUSY
from engine.core.arrays import Floats
from engine.store import generations
from engine.store.catalogue import read_catalogue
from tests.loopback.exchange import Exchange, text_of
from tests.loopback.payloads import OWNER
from tests.loopback.process import Forkcast
from tests.loopback.server import Loopback

SERVERS = 100
PING_SECONDS = 0.05
GIVE_UP_SECONDS = 20.0
RETRAIN_LIMIT_SECONDS = 600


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
        self.turned_away += any(BUSY.title in text_of(message) for message in exchange.shown)
        self.deferred += exchange.deferred
        self.seconds[kind].append(exchange.seconds or GIVE_UP_SECONDS)


def milliseconds(seconds: list[float], *percentiles: int) -> str:
    values = np.percentile(seconds or [np.nan], percentiles)
    return "".join(f"{1000 * value:8.1f}" for value in values)


def cpu_seconds(processes: list[psutil.Process]) -> Floats:
    return np.array([sum(process.cpu_times()[:2]) for process in processes])


def megabytes(processes: list[psutil.Process]) -> int:
    return round(sum(process.memory_info().rss for process in processes) / 1e6)


async def offer(discord: Loopback, traffic: Traffic, options: argparse.Namespace) -> Tally:
    """Commands go out on schedule, whether or not the earlier ones have been answered."""
    tally, began = Tally(), time.perf_counter()
    async with asyncio.TaskGroup() as group:
        for number, kind in enumerate(traffic.kinds(int(options.rate * options.seconds))):
            await asyncio.sleep(began + number / options.rate - time.perf_counter())
            exchange = await traffic.ask(discord, kind, options.typed)
            group.create_task(tally.add(traffic, kind, exchange))
    return tally


async def retrain(discord: Loopback, after: float) -> tuple[Exchange, float]:
    await asyncio.sleep(after)
    exchange = await discord.say(OWNER, "!retrain", direct=True)
    for _ in range(RETRAIN_LIMIT_SECONDS * 10):
        await asyncio.sleep(0.1)
        if exchange.shown and not text_of(exchange.shown[-1]).startswith("Retraining"):
            break
    return exchange, time.perf_counter() - exchange.sent_at


async def monitor(discord: Loopback, processes: list[psutil.Process], memory: list[int]) -> None:
    while True:
        discord.forget(older_than=GIVE_UP_SECONDS)
        for _ in range(round(1 / PING_SECONDS)):
            memory.append(megabytes(processes))
            await discord.gateway.ping()
            await asyncio.sleep(PING_SECONDS)


async def measure(
    discord: Loopback, traffic: Traffic, folder: Path, options: argparse.Namespace
) -> None:
    began = time.perf_counter()
    async with Forkcast.bot(discord, folder) as bot:
        await (await discord.slash(OWNER, "find")).reply()
        processes = [psutil.Process(bot.process.pid), bot.host()]
        print(
            f"Start to first answer: {time.perf_counter() - began:.2f} s, {megabytes(processes)} MB"
        )

        memory: list[int] = []
        watching = asyncio.create_task(monitor(discord, processes, memory))
        retraining = asyncio.create_task(retrain(discord, options.seconds / 3))
        cpu = cpu_seconds(processes)
        tally = await offer(discord, traffic, options)
        cpu = cpu_seconds(processes) - cpu
        watching.cancel()
        retrained, took = await retraining

    print(f"\n{'ms':16}{'p50':>8}{'p99':>8}{'count':>8}")
    for kind in MIX:
        loaded = tally.seconds[kind]
        print(f"{kind:16}{milliseconds(loaded, 50, 99)}{len(loaded):8}")
    outcome = text_of(retrained.shown[-1]) if retrained.shown else "no answer"
    print(f"\nRetrain, {took:.1f} s: {' '.join(outcome.split())}")
    summarise(discord, tally, bot.output, cpu, memory)


def summarise(discord: Loopback, tally: Tally, log: str, cpu: Floats, memory: list[int]) -> None:
    every = [seconds for times in tally.seconds.values() for seconds in times]
    missed = discord.rest.faults.count("missed the deadline")
    logged = [line for line in log.splitlines() if " ERROR " in line]
    broken = [fault for fault in discord.rest.faults if fault != "missed the deadline"]
    fifths = [int(np.median(part)) for part in np.array_split(memory, 5) if len(part)]
    front, back = 1000 * cpu / len(every)
    print(f"Commands: {len(every):,}. CPU each: {front:.2f} ms for Discord, {back:.2f} to answer")
    print(f"Errors: {len(logged)} logged, {len(broken)} refused by Discord", end=", ")
    print(f"{tally.turned_away} turned away as too busy")
    print(f"Unanswered: {dict(Counter(tally.unanswered))}")
    print(f"Deadlines missed: {missed}; deferred: {tally.deferred}", end="; ")
    print(f"429s: {discord.rest.throttle.refusals}")
    print(f"Reply, ms (p50, p99, max):         {milliseconds(every, 50, 99, 100)}")
    lag = discord.gateway.round_trips
    print(f"Event-loop lag, ms (p50, p99, max):{milliseconds(lag, 50, 99, 100)}")
    print(f"Memory, MB: {fifths} by fifths of the run, peak {max(memory)}")
    for problem in sorted({*logged, *broken})[:5]:
        print(problem)


async def run(options: argparse.Namespace, folder: Path) -> None:
    places = read_catalogue(generations.current(folder).catalogue).places
    traffic = Traffic(places, options.members, options.seed)
    ratings = await traffic.enrol(folder)
    print(f"{len(places):,} places; {options.members:,} members with {ratings:,} ratings")
    # A collection in this process takes up to 100 ms, which would be counted against the bot.
    gc.disable()
    async with Loopback.serve(SERVERS) as discord:
        await measure(discord, traffic, folder, options)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--rate", type=float, default=200, help="commands a second")
    parser.add_argument("--members", type=int, default=10_000)
    parser.add_argument("--typed", type=float, default=0.2, help="share of commands typed")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    # So that being told to stop also ends the bot and removes the copy.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with copy_of(options.data) as folder:
        asyncio.run(run(options, folder))


if __name__ == "__main__":
    main()
