"""From start to the first free message's answer, beside another checkout.

    python -m benchmarks.startup OTHER FILE... [--repeats 7]

Each checkout imports the FILEs into a data folder of its own. They then take turns to answer one
message, through `forkcast chat` and through `forkcast run` against the loopback server. Both run
from compiled bytecode, as an installed package does. "Nothing derived" is the first start after an
upgrade.
"""

import argparse
import asyncio
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
import psutil

from engine.language import derived
from tests.loopback.payloads import OWNER
from tests.loopback.process import Forkcast
from tests.loopback.server import Loopback

HERE = Path(__file__).parents[1]
FORKCAST = (sys.executable, "-P", "-m", "bot.cli")

Cost = tuple[float, float, float]
"""Seconds by the clock, seconds of processor time, and resident megabytes."""


def cost(pid: int, began: float) -> Cost:
    took, process = time.perf_counter() - began, psutil.Process(pid)
    return took, sum(process.cpu_times()[:2]), process.memory_info().rss / 1e6


def chat(data: Path, message: str) -> Cost:
    pipe, began = subprocess.PIPE, time.perf_counter()
    command = (*FORKCAST, "chat", "--json", "--data", data)
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as process:
        print(message, file=process.stdin, flush=True)
        if "[1]" not in (answer := process.stdout.readline()):
            raise RuntimeError(f"No places were listed: {answer}")
        return cost(process.pid, began)


async def run(data: Path, message: str) -> Cost:
    async with Loopback.serve() as discord:
        began = time.perf_counter()
        async with Forkcast.bot(discord, data) as bot:
            await (await discord.say(OWNER, message, direct=True)).reply()
            return cost(bot.process.pid, began)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("other", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--message", default="any good thai around tempe?")
    options = parser.parse_args()
    costs: defaultdict[tuple[str, str], list[Cost]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.setdefault("PYTHONPYCACHEPREFIX", str(Path(scratch, "bytecode")))
        for turn in range(1 + options.repeats):
            for name, checkout in (("other", options.other), ("this", HERE)):
                os.environ["PYTHONPATH"], data = str(checkout.resolve()), Path(scratch, name)
                if not turn:
                    command = (*FORKCAST, "import", *options.files, "--data", data)
                    subprocess.run(command, check=True, capture_output=True)
                costs["run", name].append(asyncio.run(run(data, options.message)))
                costs["chat", name].append(chat(data, options.message))
        for _ in range(3):
            shutil.rmtree(data / derived.FOLDER)
            costs["chat", "nothing derived"].append(chat(data, options.message))

    # The first of each compiled the bytecode.
    medians = {key: np.median(each[1:], axis=0) for key, each in sorted(costs.items())}
    print(f"{'':22}" + "".join(f"{h:>12}{'/ other':>8}" for h in ("seconds", "processor", "MB")))
    for (command, name), ours in medians.items():
        pairs = zip(ours, ours / medians[command, "other"], strict=True)
        print(f"{command:5}{name:17}" + "".join(f"{x:12.2f}{share:8.2f}" for x, share in pairs))


if __name__ == "__main__":
    main()
