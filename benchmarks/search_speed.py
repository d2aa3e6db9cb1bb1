"""A whole reply (parse, match, predict, rank, render for Discord) beside one WRatio scan.

    python -m benchmarks.search_speed [--places 65000]
    python -m benchmarks.search_speed --data DATA

Without DATA, an imported data folder, it invents places with tips. The run uses a copy, with a
member of its own who has 20 ratings. Each line is timed once, so no cache has seen it.
"""

import argparse
import asyncio
import random
import tempfile
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

import discord
import msgspec
import numpy as np
from rapidfuzz import fuzz, process

from benchmarks.release.businesses import invent_businesses
from benchmarks.scratch import copy_of
from bot.app import App
from bot.core.requests import Person, Request
from bot.discord.renderer import render
from bot.settings import load_settings
from engine.core.places import Place
from engine.core.text import fold
from engine.language.lexicon import table
from engine.search.vocabulary import MOOD_OF
from engine.training.rebuild import import_data
from tests.engine.search.mistyping import mistype

LINES = 400
SCANS = 100
DISHES = [dish.split("/")[0] for dishes in table("dishes").values() for dish in dishes]
SHAPES = (
    "{cuisine}",
    "{dish}",
    "best {dish} near me",
    "where can i get good {dish}",
    "{cuisine} in {town}",
    "cheap {cuisine} open now",
    "{cuisine} or {dish} no chains open late",
    "{cuisine} near {postcode} $$ or less",
    "{dish} within 2 miles of {postcode} sort by distance",
    "{cuisine} near {name}",
    "{name} in {town}",
    "date night not {cuisine} with a patio",
    "{cuisine} in Atlantis",
    "",
)
MOOD_SHAPES = (
    "{mood}",
    "somewhere {mood} with {word}",
    "{mood} {cuisine} in {town}",
    "where can i find a place known for {word} and {other}",
    "{mood} with a patio, not {cuisine}",
    "vegan {cuisine}, {mood}",
)
TALK_SHAPES = (
    "any good {cuisine} around {town}?",
    "something cheaper",
    "with a patio",
    "is the second one open sunday",
    "what should i order there",
    "went to {name} last night, 8/10",
    "does {name} take reservations",
    "{name} or the first one?",
    "thanks so much",
    "im craving {dish} but not {cuisine}",
    "not that",
    "loved {name}",
)
MOOD_WORDS = sorted({words for mood in MOOD_OF.values() for words in mood.words})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--places", type=int, default=65_000)
    parser.add_argument("--seed", type=int, default=101)
    options = parser.parse_args()
    with ExitStack() as stack:
        if options.data:
            folder = stack.enter_context(copy_of(options.data))
        else:
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            folder = scratch / "data"
            import_data(folder, invent(scratch, options.places, options.seed))
        asyncio.run(measure(folder, options.seed))


def invent(folder: Path, count: int, seed: int) -> list[Path]:
    dice = random.Random(seed)
    records = [business.record for business in invent_businesses(count, seed, only_food=True)]
    tips = [
        {"business_id": record["business_id"], "user_id": "u", "text": text}
        for record in records
        for dish in dice.choices(DISHES, k=5)
        for text in [f"Get the {dish}. So {dice.choice(MOOD_WORDS)}."]
    ]
    files = [folder / "business.json", folder / "tip.json"]
    for file, rows in zip(files, (records, tips), strict=True):
        file.write_bytes(msgspec.json.Encoder().encode_lines(rows))
    return files


async def measure(folder: Path, seed: int) -> None:
    dice = random.Random(seed)
    request = Request(Person("1", "benchmark"), "slash", server="1", private=False)
    async with App.open(load_settings(folder)) as app:
        places = app.upkeep.recommender.catalogue.places
        for place in dice.sample(places, 20):
            await app.run(request, "rate", f"id:{place.id} {dice.randint(1, 5)}/5")
        await app.run(request, "home", places[0].city)

        def replying(command: str) -> Callable[[str], Awaitable[None]]:
            async def reply(line: str) -> None:
                answer = await app.run(request, command, line)
                if answer.problem and command == "find":
                    raise RuntimeError(f"{line!r} failed: {answer.title}")
                render(answer, 1, discord.Permissions.all())

            return reply

        async def talk(line: str) -> None:
            answer = await app.message(request, line, prefixed=False)
            assert answer is not None
            render(answer, 1, discord.Permissions.all())

        names = [fold(place.name) for place in places]

        async def scan(line: str) -> None:
            process.extractOne(line, names, scorer=fuzz.WRatio)

        typed = [query.text for query in mistype([p.name for p in places], 3 * LINES, seed)]
        unfinished = [text[: dice.randint(1, len(text))] for text in typed[2 * LINES :]]
        timings = {
            "one WRatio scan": await timed(scan, typed[:SCANS]),
            "find, mistyped name": await timed(replying("find"), typed[:LINES]),
            "find, free text": await timed(replying("find"), lines(SHAPES, places, dice)),
            "find, mood": await timed(replying("find"), lines(MOOD_SHAPES, places, dice)),
            "rate, mistyped name": await timed(replying("rate"), typed[LINES : 2 * LINES]),
            "conversation": await timed(talk, lines(TALK_SHAPES, places, dice)),
            "autocomplete": await timed(lambda text: app.suggest(request, text), unfinished),
        }
    scans = np.percentile(timings["one WRatio scan"], [50, 95])
    print(
        f"{f'{len(places):,} places':22}{'median ms':>10}{'/ scan':>8}{'p95 ms':>10}{'/ scan':>8}"
    )
    for label, times in timings.items():
        pairs = zip(np.percentile(times, [50, 95]), scans, strict=True)
        print(f"{label:22}" + "".join(f"{ours:10.2f}{ours / scan:8.2f}" for ours, scan in pairs))


def lines(shapes: Sequence[str], places: Sequence[Place], dice: random.Random) -> list[str]:
    filled = []
    for number in range(LINES):
        place = dice.choice(places)
        word, other = dice.sample(MOOD_WORDS + DISHES, 2)
        filled.append(
            shapes[number % len(shapes)].format(
                cuisine=dice.choice(place.cuisines or ("pizza",)),
                dish=dice.choice(DISHES),
                name=place.name,
                town=place.city,
                postcode=place.postal_code or place.city,
                mood=dice.choice(list(MOOD_OF)),
                word=word,
                other=other,
            )
        )
    return filled


async def timed(call: Callable[[str], Awaitable[object]], typed: Sequence[str]) -> list[float]:
    """Milliseconds of CPU time for each line, which other programs do not disturb."""
    times = []
    for line in typed:
        start = time.process_time()
        await call(line)
        times.append(1000 * (time.process_time() - start))
    return times


if __name__ == "__main__":
    main()
