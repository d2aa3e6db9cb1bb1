"""`forkcast run` as a process under load, against the loopback Discord.

    python -m benchmarks.load DATA [--seconds 300] [--rate 150]

DATA is an imported data folder. The run uses a copy of its catalogue and model, with members of
its own. The mix begins as soon as the bot has started, and a retrain after a third of it.

The server holds the bot to Discord's rate limits: 5 messages in 5 s for a channel, and 50 calls
a second in all, from which answers to interactions are exempt. So no bot can answer 150 typed
commands a second, and by default one command in five is typed.
"""

import argparse
import asyncio
import gc
import signal
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

from benchmarks.scratch import copy_of
from engine.store import generations
from engine.store.catalogue import read_catalogue
from tests.loopback.exchange import Exchange, text_of
from tests.loopback.offering import GIVE_UP_SECONDS, Tally, offer
from tests.loopback.payloads import OWNER
from tests.loopback.process import Forkcast
from tests.loopback.server import Loopback
from tests.loopback.traffic import MIX, Traffic

SERVERS = 100
PING_SECONDS = 0.05
RETRAIN_LIMIT_SECONDS = 600


def milliseconds(seconds: list[float], *percentiles: int) -> str:
    values = np.percentile(seconds or [np.nan], percentiles)
    return "".join(f"{1000 * value:8.1f}" for value in values)


def cpu_seconds(process: psutil.Process) -> float:
    return float(sum(process.cpu_times()[:2]))


def megabytes(process: psutil.Process) -> tuple[int, int]:
    """The bot's, and that with a running retrain's."""
    own, children = process.memory_info().rss, 0
    with suppress(psutil.NoSuchProcess):
        children = sum(child.memory_info().rss for child in process.children())
    return round(own / 1e6), round((own + children) / 1e6)


async def retrain(discord: Loopback, after: float) -> tuple[Exchange, float]:
    await asyncio.sleep(after)
    exchange = await discord.say(OWNER, "!retrain", direct=True)
    for _ in range(RETRAIN_LIMIT_SECONDS * 10):
        await asyncio.sleep(0.1)
        if exchange.shown and not text_of(exchange.shown[-1]).startswith("Retraining"):
            break
    return exchange, time.perf_counter() - exchange.sent_at


async def monitor(
    discord: Loopback, process: psutil.Process, memory: list[tuple[int, int]]
) -> None:
    while True:
        discord.forget(older_than=GIVE_UP_SECONDS)
        for _ in range(round(1 / PING_SECONDS)):
            memory.append(megabytes(process))
            await discord.gateway.ping()
            await asyncio.sleep(PING_SECONDS)


async def measure(
    discord: Loopback, traffic: Traffic, folder: Path, options: argparse.Namespace
) -> None:
    began = time.perf_counter()
    async with Forkcast.bot(discord, folder) as bot:
        await (await discord.slash(OWNER, "find")).reply()
        process = psutil.Process(bot.process.pid)
        print(f"First answer after {time.perf_counter() - began:.2f} s, {megabytes(process)[0]} MB")

        memory: list[tuple[int, int]] = []
        watching = asyncio.create_task(monitor(discord, process, memory))
        retraining = asyncio.create_task(retrain(discord, options.seconds / 3))
        cpu = cpu_seconds(process)
        tally = await offer(discord, traffic, options.rate, options.seconds, options.typed)
        cpu = cpu_seconds(process) - cpu
        watching.cancel()
        retrained, took = await retraining

    print(f"\n{'ms':16}{'p50':>8}{'p99':>8}{'count':>8}")
    for kind in MIX:
        loaded = tally.seconds[kind]
        print(f"{kind:16}{milliseconds(loaded, 50, 99)}{len(loaded):8}")
    outcome = text_of(retrained.shown[-1]) if retrained.shown else "no answer"
    print(f"\nRetrain, {took:.1f} s: {' '.join(outcome.split())}")
    summarise(discord, tally, bot.output, cpu, memory)


def summarise(
    discord: Loopback, tally: Tally, log: str, cpu: float, memory: list[tuple[int, int]]
) -> None:
    every = [seconds for times in tally.seconds.values() for seconds in times]
    missed = discord.rest.faults.count("missed the deadline")
    logged = [line for line in log.splitlines() if " ERROR " in line]
    broken = [fault for fault in discord.rest.faults if fault != "missed the deadline"]
    own, total = np.array(memory).T
    fifths = [int(np.median(part)) for part in np.array_split(own, 5) if len(part)]
    print(f"Commands: {len(every):,}. CPU each: {1000 * cpu / len(every):.2f} ms")
    print(f"Errors: {len(logged)} logged, {len(broken)} refused by Discord", end=", ")
    print(f"{tally.turned_away} turned away as too busy")
    print(f"Unanswered: {dict(Counter(tally.unanswered))}")
    print(f"Deadlines missed: {missed}; deferred: {tally.deferred}", end="; ")
    print(f"429s: {discord.rest.throttle.refusals}")
    print(f"Reply, ms (p50, p99, max):         {milliseconds(every, 50, 99, 100)}")
    lag = discord.gateway.round_trips
    print(f"Event-loop lag, ms (p50, p99, max):{milliseconds(lag, 50, 99, 100)}")
    print(f"Memory, MB: {fifths} by fifths, peak {max(own)}, with the retrain {max(total)}")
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
    parser.add_argument("--rate", type=float, default=150, help="commands a second")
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
