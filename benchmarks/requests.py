"""How search understands requests that people wrote, against the tags of their corpus.

    python -m benchmarks.requests DATA CORPUS.txt.gz --home PLACE [--half tuning] [--failures]

CORPUS is the MIT restaurant corpus, with a request on each line as `word:TAG` pairs. Word lists
were chosen on the first, third, fifth... line; the others are unseen.
"""

import argparse
import asyncio
import gzip
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.moods import HALVES, REQUEST
from benchmarks.scratch import copy_of
from bot.app import App
from bot.settings import load_settings
from engine.core.catalogue import View
from engine.reading.searches import Search, read_search
from engine.search import query as q
from engine.search.hours import When
from engine.search.results import Asker

NOON_ON_A_FRIDAY = datetime(2027, 1, 8, 17, tzinfo=UTC)
COMMON_CUISINES = {
    "american": "American",
    "barbecue": "Barbeque",
    "bbq": "Barbeque",
    "burger": "Burgers",
    "chinese": "Chinese",
    "french": "French",
    "greek": "Greek",
    "indian": "Indian",
    "italian": "Italian",
    "japanese": "Japanese|Sushi",
    "korean": "Korean",
    "mediterranean": "Mediterranean|Greek",
    "mexican": "Mexican",
    "pizza": "Pizza",
    "seafood": "Seafood",
    "steak": "Steakhouses",
    "sushi": "Sushi",
    "thai": "Thai",
    "vietnamese": "Vietnamese",
}
"""A tagged cuisine, and what one of the first place's categories must contain."""


def is_food(meaning: q.Meaning) -> bool:
    return isinstance(meaning, q.Food) or q.Clause(meaning).is_diet


SLOTS: dict[str, tuple[set[str], Callable[[q.Meaning], bool]]] = {
    "cuisine or dish": ({"Cuisine", "Dish"}, is_food),
    "price": ({"Price"}, lambda m: isinstance(m, q.Price) or m == q.Sort("price")),
    "hours": ({"Hours"}, lambda m: isinstance(m, When | q.AlwaysOpen)),
}
"""For each slot, the corpus's tags and the test for a clause that fills it."""


@dataclass(frozen=True)
class Tagged:
    text: str
    spans: list[tuple[str, str]]
    """Each tag with its words."""

    def tagged(self, *tags: str) -> list[str]:
        return [words for tag, words in self.spans if tag in tags]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--home", required=True)
    parser.add_argument("--half", choices=HALVES, default="unseen")
    parser.add_argument("--failures", action="store_true")
    options = parser.parse_args()
    requests = list(read_corpus(options.corpus))[HALVES[options.half] :: 2]
    with copy_of(options.data) as folder:
        asyncio.run(measure(folder, requests, options.home, options.failures))


def read_corpus(path: Path) -> Iterator[Tagged]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for line in lines:
            pairs = [token.rsplit(":", 1) for token in line.split()]
            spans: list[tuple[str, str]] = []
            for word, tag in pairs:
                if tag.startswith("I-") and spans:
                    spans[-1] = spans[-1][0], f"{spans[-1][1]} {word}"
                elif tag != "O":
                    spans.append((tag[2:], word))
            yield Tagged(" ".join(word for word, _ in pairs), spans)


async def measure(folder: Path, requests: Sequence[Tagged], home: str, failures: bool) -> None:
    async with App.open(load_settings(folder), clock=lambda: NOON_ON_A_FRIDAY) as app:
        if (await app.run(REQUEST, "home", home)).problem:
            raise SystemExit(f"{home} is not in this catalogue.")
        await measure_cuisines(app, requests, failures)
        measure_slots(app, requests, failures)


async def measure_cuisines(app: App, requests: Sequence[Tagged], failures: bool) -> None:
    """Of requests for one common cuisine and no named place, those that lead with it."""
    catalogue = app.upkeep.recommender.catalogue
    led = []
    for request in requests:
        cuisines = request.tagged("Cuisine")
        if len(cuisines) != 1 or request.tagged("Restaurant_Name"):
            continue
        if wanted := COMMON_CUISINES.get(cuisines[0]):
            # A channel each, as an allergy would hold for the requests that follow it.
            reply = await app.run(replace(REQUEST, channel=request.text), "find", request.text)
            first = [catalogue.places[catalogue.row_of[place.id]] for place in reply.places[:1]]
            kinds = " ".join(name for place in first for name in place.categories)
            led.append(any(part in kinds for part in wanted.split("|")))
            if failures and not led[-1]:
                print(f"cuisine: {request.text}  [{reply.title}]")
    print(f"lead with the cuisine: {sum(led):,} of {len(led):,} ({sum(led) / len(led):.1%})")


def measure_slots(app: App, requests: Sequence[Tagged], failures: bool) -> None:
    """Whether a request fills each slot, as parsed and as tagged. Names are left out."""
    recommender = app.upkeep.recommender
    scope = recommender.finder.scope(Asker(View(recommender.catalogue), NOON_ON_A_FRIDAY))
    tally = Counter[tuple[str, bool, bool]]()
    for request in requests:
        if request.tagged("Restaurant_Name"):
            continue
        meanings = [clause.meaning for clause in read_search(scope, Search(request.text)).clauses]
        for slot, (tags, fills) in SLOTS.items():
            tagged, parsed = request.tagged(*tags), any(map(fills, meanings))
            tally[slot, bool(tagged), parsed] += 1
            if failures and bool(tagged) != parsed:
                print(f"{slot}: {request.text}  {tagged}")
    print(f"{'slot':18}{'tagged':>8}{'precision':>11}{'recall':>8}")
    for slot in SLOTS:
        both, missed = tally[slot, True, True], tally[slot, True, False]
        precision = both / (both + tally[slot, False, True])
        print(f"{slot:18}{both + missed:8,}{precision:11.1%}{both / (both + missed):8.1%}")


if __name__ == "__main__":
    main()
