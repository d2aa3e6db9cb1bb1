"""nDCG@10 of `!find` on questions about moods and occasions.

    python -m benchmarks.moods DATA QUESTIONS.json [--half tuning|unseen] [--each]

DATA is an imported data folder, and QUESTIONS maps each question to the ids of the places that fit
it. Word lists were chosen on every other question, from the first; the rest are unseen.
"""

import argparse
import asyncio
import json
from pathlib import Path

import numpy as np

from benchmarks.scratch import copy_of
from bot.app import App
from bot.core.replies import Action, Reply
from bot.core.requests import Person, Request
from bot.settings import load_settings

DEPTH = 10
HALVES = {"tuning": 0, "unseen": 1}
REQUEST = Request(Person("1", "benchmark"), "slash", server=None, private=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--half", choices=HALVES)
    parser.add_argument("--each", action="store_true", help="print every question's score")
    options = parser.parse_args()
    questions = list(json.loads(options.questions.read_text("utf-8")).items())
    halves = {
        half: dict(questions[start::2])
        for half, start in HALVES.items()
        if options.half in (None, half)
    }
    with copy_of(options.data) as folder:
        asyncio.run(measure(folder, halves, options.each))


async def measure(folder: Path, halves: dict[str, dict[str, list[str]]], each: bool) -> None:
    everything = []
    async with App.open(load_settings(folder)) as app:
        for half, questions in halves.items():
            scores = []
            for question, fitting in questions.items():
                heading, listed = await first_places(app, question)
                scores.append(ndcg(listed, set(fitting)))
                if each:
                    print(f"{scores[-1]:.2f}  {question}  [{heading}]")
            print(f"{half:8}{len(scores):4} questions  nDCG@{DEPTH} {np.mean(scores):.3f}")
            everything += scores
    if len(halves) > 1:
        print(f"{'all':8}{len(everything):4} questions  nDCG@{DEPTH} {np.mean(everything):.3f}")


async def first_places(app: App, question: str) -> tuple[str, list[str]]:
    """The heading, and the ids on the first pages, as a member who presses More sees them."""
    reply = await app.run(REQUEST, "find", question)
    listed = [place.id for place in reply.places]
    while len(listed) < DEPTH and (more := more_button(reply)):
        reply = await app.press(REQUEST, more.code)
        listed += [place.id for place in reply.places]
    return reply.title, listed[:DEPTH]


def more_button(reply: Reply) -> Action | None:
    buttons = (action for row in reply.controls if isinstance(row, tuple) for action in row)
    return next((action for action in buttons if action.label == "More"), None)


def ndcg(listed: list[str], fitting: set[str]) -> float:
    discounts = 1 / np.log2(np.arange(DEPTH) + 2)
    gain = sum(discounts[at] for at, place in enumerate(listed) if place in fitting)
    return float(gain / discounts[: len(fitting)].sum())


if __name__ == "__main__":
    main()
