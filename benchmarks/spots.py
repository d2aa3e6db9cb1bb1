"""Whether searches near a town's named spots are headed with the spot, and lie around it.

    python -m benchmarks.spots DATA [--searches 300] [--seed 0] [--show]

DATA is a data folder whose catalogue has spots. Rarer kinds are drawn more often, so that parks and
hotels do not crowd out the rest. A search is right if its heading names the spot and its first
three places are around it: within 1.5 km, or no more than twice as far as the fifth nearest place
of that food. Spots that share a name are one, as no search can tell them apart.
"""

import argparse
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.conversation.chat import Reply, open_chat
from engine.core.catalogue import Catalogue
from engine.core.geo import distance_km
from engine.core.text import fold
from engine.core.town_map import AREA_KINDS, Spot
from engine.store import generations
from engine.store.catalogue import read_catalogue

_FOODS = {"coffee": "Coffee & Tea", "pizza": "Pizza", "a bar": "Bars", "lunch": "Restaurants"}
_NEAR = (
    "{food} near {spot}",
    "!find {food} near {spot}",
    "{food} close to {spot}",
    "{food} by {spot}",
    "where can I get {food} around {spot}?",
    "we're at {spot}, looking for {food}",
    "near {spot}, {food} please",
    "{food} {spot}",
    "{food}\nwhat about near {spot}",
    "{food}\ncloser to {spot}",
)
_INSIDE = ("{food} in {spot}", "!find {food} in {spot}", "anywhere good for {food} in {spot}?")
_AROUND_KM = 1.5
_FIRST, _PAGE = 3, 5


class Case(NamedTuple):
    spot: Spot
    food: str
    wording: str
    spelling: str
    lines: list[str]


def spellings(spot: Spot) -> dict[str, str]:
    """The ways in which people may type a spot's name."""
    ways = {"as mapped": spot.name, "lower case": spot.name.lower(), "plain": fold(spot.name)}
    if others := [name for name in spot.other_names if name.isascii()]:
        ways["other name"] = others[0]
    if spot.kind == "station":
        short = re.sub(r"(?i) station$", "", spot.name)
        ways["station or not"] = short if short != spot.name else f"{spot.name} station"
    return ways


def cases(catalogue: Catalogue, count: int, seed: int) -> Iterator[Case]:
    dice, kinds = random.Random(seed), defaultdict(list)
    for spot in catalogue.spots:
        if spot.kind != "town":
            kinds[spot.kind].append(spot)
    foods = [food for food, category in _FOODS.items() if category in catalogue.category_of]
    shares = [len(spots) ** 0.5 for spots in kinds.values()]
    for spots in dice.choices(list(kinds.values()), shares, k=count):
        spot, food = dice.choice(spots), dice.choice(foods)
        wording = dice.choice(_NEAR + _INSIDE * 2 * (spot.kind in AREA_KINDS))
        spelling, name = dice.choice(list(spellings(spot).items()))
        yield Case(spot, food, wording, spelling, wording.format(food=food, spot=name).split("\n"))


def fault(catalogue: Catalogue, case: Case, reply: Reply) -> str:
    """Empty if the reply is right."""
    if f" {fold(case.spot.name)} " not in f" {fold(reply.heading)} ":
        return "not headed with it"
    rows = [catalogue.row_of[place] for place in reply.ids[:_FIRST]]
    namesakes = [spot for spot in catalogue.spots if spot.name == case.spot.name]
    around = rows and any(_are_around(catalogue, rows, spot, case.food) for spot in namesakes)
    return "" if around else "not around it"


def _are_around(catalogue: Catalogue, rows: Sequence[int], spot: Spot, food: str) -> bool:
    km = distance_km(catalogue.latitude, catalogue.longitude, spot.latitude, spot.longitude)
    serving = [_FOODS[food] in place.categories and not place.closed for place in catalogue.places]
    return bool(km[rows].max() <= max(_AROUND_KM, 2 * np.sort(km[serving])[:_PAGE].max()))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--searches", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="print misses; never for a test town")
    options = parser.parse_args()
    catalogue = read_catalogue(generations.current(options.data).catalogue)
    if not any(spot.kind != "town" for spot in catalogue.spots):
        parser.error(f"The catalogue in {options.data} has no spots.")
    faults, asked, right = Counter[str](), Counter[str](), Counter[str]()
    with open_chat(options.data) as chat:
        for case in cases(catalogue, options.searches, options.seed):
            reply = chat.play(case.lines)[-1]
            faults[found := fault(catalogue, case, reply)] += 1
            for group in (case.wording.replace("\n", " / "), f"({case.spelling})"):
                asked[group] += 1
                right[group] += not found
            if found and options.show:
                print(f"{' / '.join(case.lines)} [{case.spot.name}]\n    {found}: {reply.heading}")
    for group in sorted(asked):
        print(f"{right[group]:4} of {asked[group]:3}  {group}")
    good = faults.pop("", 0)
    print(f"{good} of {options.searches} searches are right: {good / options.searches:.1%}")
    print(*(f"{count} {found}" for found, count in faults.items()), sep=", ")


if __name__ == "__main__":
    main()
