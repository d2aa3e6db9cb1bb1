"""How often an import's guesses agree with the data, on places whose cuisine or town is known.

    python -m benchmarks.guessing PATH...

Each PATH is a file of places. Its cuisines and towns are hidden, and then guessed.
"""

import sys
from pathlib import Path

from msgspec.structs import replace

from engine.core.places import Place
from engine.importing.cuisine_guesser import guess_cuisines, stated_cuisines
from engine.importing.metros import assign_metros
from engine.importing.town_table import load_town_table
from engine.importing.towns import city_key, positions
from engine.sources.cuisines import is_cuisine, serves_food_or_drink, with_categories
from engine.sources.files import Stream
from engine.sources.recognition import recognise
from engine.sources.records import ReadOptions


def read_places(path: Path) -> list[Place]:
    with path.open("rb") as raw, Stream.open(path.name, raw) as stream:
        file = recognise(stream, ReadOptions(named=True))
        places = file.places().places if file else []
        return assign_metros([place for place in places if serves_food_or_drink(place.categories)])


def cuisine_verdicts(places: list[Place]) -> list[bool | None]:
    """For each restaurant with a cuisine: whether the guess is among its own; None for no guess."""
    verdicts: list[bool | None] = []
    for place in places:
        if "Restaurants" in place.categories and (stated := stated_cuisines(place)):
            kinds = tuple(name for name in place.categories if not is_cuisine(name))
            bare = replace(place, categories=kinds, chain="")
            guessed = with_categories(bare, guess_cuisines(bare)).categories
            verdicts.append(not set(guessed).isdisjoint(stated) if guessed else None)
    return verdicts


def town_verdicts(places: list[Place]) -> list[bool]:
    table = load_town_table()
    known = [place for place in places if place.city and place.latitude is not None]
    rows = table.rows_at(positions(known)).tolist() if known else []
    return [
        row >= 0 and city_key(place.city) in map(city_key, table.spellings[row].split("\n"))
        for place, row in zip(known, rows, strict=True)
    ]


def main() -> None:
    print(f"{'file':<32}{'known':>7}{'guessed':>9}{'agree':>7}{'towns':>8}{'agree':>7}")
    for path in map(Path, sys.argv[1:]):
        places = read_places(path)
        cuisines, towns = cuisine_verdicts(places), town_verdicts(places)
        guesses = [verdict for verdict in cuisines if verdict is not None]
        print(
            f"{path.name:<32}{len(cuisines):>7}{len(guesses):>9}"
            f"{sum(guesses) / max(len(guesses), 1):>7.0%}"
            f"{len(towns):>8}{sum(towns) / max(len(towns), 1):>7.0%}"
        )


if __name__ == "__main__":
    main()
