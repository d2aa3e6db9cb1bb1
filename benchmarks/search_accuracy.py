"""How often the intended name comes first, beside WRatio, and whether an absent one is ever sure.

    python -m benchmarks.search_accuracy PATH... [--seeds 101 102 103]

Each PATH is imported as a catalogue of its own.
"""

import argparse
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from rapidfuzz import fuzz, process

from benchmarks.mistyping import mistype
from engine.core.catalogue import Catalogue, View
from engine.core.text import fold
from engine.importing import build_catalogue
from engine.search.finder import Finder
from engine.search.results import Asker
from engine.store.catalogue import CatalogueReader, read_catalogue

QUERIES_A_SEED = 600
FOLDS = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--seeds", nargs="+", type=int, default=[101, 102, 103])
    options = parser.parse_args()
    print(f"{'':16}{'':7}{'all queries':>26}{'with one answer':>26}{'absent names':>18}")
    print(f"{'':16}{'names':>7}{_HEADINGS}{_HEADINGS}{'tried':>10}{'certain':>8}")
    mistaken = []
    for path in options.paths:
        with tempfile.TemporaryDirectory() as scratch:
            file = Path(scratch, "catalogue.db")
            build_catalogue([path], file)
            with closing(CatalogueReader(file)) as reader:
                catalogue = read_catalogue(file)
                names = sorted({place.name for place in catalogue.places})
                tally = first_places(catalogue, reader, names, options.seeds)
                absent = list(absent_names(catalogue, reader, names))
        wrong = [(name, taken_for) for name, taken_for in absent if taken_for]
        mistaken += wrong
        shares = "".join(_shares(tally, subset) for subset in ("all", "one answer"))
        print(f"{path.name[:15]:16}{len(names):7}{shares}{len(absent):10}{len(wrong):8}")
    for name, taken_for in mistaken:
        print(f"absent {name!r} was taken for {taken_for!r}")


_HEADINGS = f"{'queries':>10}{'ours':>8}{'WRatio':>8}"


def _shares(tally: Counter[tuple[str, str]], subset: str) -> str:
    asked = tally[subset, "asked"]
    return f"{asked:10}{tally[subset, 'ours'] / asked:8.1%}{tally[subset, 'WRatio'] / asked:8.1%}"


def first_places(
    catalogue: Catalogue, reader: CatalogueReader, names: Sequence[str], seeds: Sequence[int]
) -> Counter[tuple[str, str]]:
    """How many queries were asked, and how many each side got right."""
    finder, asker = Finder(catalogue, reader), Asker(View(catalogue), datetime.now(UTC))
    folded = [fold(name) for name in names]
    sources = _possible_sources(folded)
    tally: Counter[tuple[str, str]] = Counter()
    for seed in seeds:
        for query in mistype(names, QUERIES_A_SEED, seed):
            meant = _letters(query.name)
            ours = [catalogue.places[row].name for row in finder.name(query.text, asker).rows[:1]]
            theirs = process.extractOne(query.text, folded, scorer=fuzz.WRatio)
            one_answer = sources.get(query.text, set()) <= {meant}
            for subset in ("all", "one answer")[: 1 + one_answer]:
                tally[subset, "asked"] += 1
                tally[subset, "ours"] += [*map(_letters, ours)] == [meant]
                tally[subset, "WRatio"] += theirs is not None and _letters(theirs[0]) == meant
    return tally


def _possible_sources(folded: Sequence[str]) -> dict[str, set[str]]:
    """For a text, the names that it is, whole or less one word: "taco shop" has no one answer."""
    sources = defaultdict(set)
    for name in folded:
        words = name.split()
        for at in range(len(words) + 1):
            sources[" ".join(words[:at] + words[at + 1 :])].add(_letters(name))
    return sources


def absent_names(
    catalogue: Catalogue, reader: CatalogueReader, names: Sequence[str]
) -> Iterator[tuple[str, str]]:
    """Take every name out in turn and rate it. Yields it with any name that it was sure to be."""
    for part in range(FOLDS):
        absent = set(names[part::FOLDS])
        rest = Catalogue([place for place in catalogue.places if place.name not in absent])
        present = {form for place in rest.places for form in _forms(place.name)}
        finder, asker = Finder(rest, reader), Asker(View(rest), datetime.now(UTC))
        for name in sorted(absent):
            if present.isdisjoint(_forms(name)):
                named = finder.name(f"{name} 4/5", asker, scored=True)
                yield name, rest.places[named.rows[0]].name if named.certain else ""


def _letters(name: str) -> str:
    return fold(name).replace(" ", "")


def _forms(name: str) -> tuple[str, str]:
    """A name is still present if it differs only in spacing, word order, "the" or "and"."""
    words = [word for word in fold(name).split() if word not in ("the", "and", "n")]
    return "".join(words), " ".join(sorted(words))


if __name__ == "__main__":
    main()
