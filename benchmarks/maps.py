"""The Map button, timed through the app from the press to the finished picture.

    python -m benchmarks.maps DATA... [--repeats 50]

DATA is an imported data folder. Each is timed in a new process, so that its first map pays for all
that is loaded only once. The lists are of the catalogue's commonest cuisines: over the whole area,
and near one of its places, by turns.
"""

import argparse
import asyncio
import random
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from benchmarks.scratch import copy_of
from bot.app import App
from bot.settings import Settings
from tests.talking import Speaker, actions


async def presses(folder: Path, repeats: int) -> list[tuple[float, float, int]]:
    """For each map: the seconds that passed, the processor's seconds, and its bytes."""
    dice, taken = random.Random(0), []
    async with App.open(Settings(data=folder)) as app:
        places = [p for p in app.upkeep.recommender.catalogue.places if p.latitude is not None]
        cuisines = Counter(name for place in places for name in place.cuisines).most_common(20)
        member = Speaker.named(app, "Ana")
        for turn in range(repeats):
            place, (cuisine, _) = dice.choice(places), dice.choice(cuisines)
            near = f"near {place.latitude:.4f}, {place.longitude:.4f}" * (turn % 2)
            listed = await member.do(f"find {cuisine} {near}")
            if listed.places:
                began, worked = time.perf_counter(), time.process_time()
                (picture,) = (await app.press(member.request, actions(listed)[-1].code)).attachments
                seconds = time.perf_counter() - began, time.process_time() - worked
                taken.append((*seconds, len(picture.content)))
    return taken


def measured(data: Path, repeats: int) -> str:
    with copy_of(data) as folder:
        passed, worked, sizes = np.array(asyncio.run(presses(folder, repeats))).T
    times = (f"{1000 * t:7.0f}" for s in (passed, worked) for t in (s[0], np.median(s), s.max()))
    return f"{data.name:20}{len(sizes):5}{''.join(times)}{np.median(sizes) / 1000:7.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--repeats", type=int, default=50)
    options = parser.parse_args()
    print("Milliseconds: first, median and worst.")
    print(f"{'':20}{'maps':>5}{'elapsed':>21}{'processor':>21}{'kB':>7}")
    for data in options.data:
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            print(process.submit(measured, data, options.repeats).result())


if __name__ == "__main__":
    main()
