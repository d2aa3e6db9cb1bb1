"""Measures of name look-up on a catalogue, for the tests and for benchmarks.search_accuracy."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from rapidfuzz import fuzz, process

from engine.core.catalogue import Catalogue, View
from engine.core.text import fold
from engine.reading.names.in_argument import read_name
from engine.reading.searches import Search, read_search
from engine.reviews.index import ReviewIndex
from engine.search.finder import Finder
from engine.search.results import Asker
from engine.store.catalogue import CatalogueReader
from tests.engine.search.mistyping import ROUGH, mistype

QUERIES_A_SEED = 600
ROUGH_QUERIES_A_SEED = 1000
FOLDS = 10


def first_places(
    catalogue: Catalogue, reader: CatalogueReader, names: Sequence[str], seeds: Sequence[int]
) -> Counter[tuple[str, str]]:
    """How many queries were asked, and how many each side got right."""
    finder, asker = (
        Finder(catalogue, ReviewIndex(reader, catalogue)),
        Asker(View(catalogue), datetime.now(UTC)),
    )
    folded = [fold(name) for name in names]
    sources = _possible_sources(folded)
    tally: Counter[tuple[str, str]] = Counter()
    for seed in seeds:
        for query in mistype(names, QUERIES_A_SEED, seed):
            meant = _letters(query.name)
            ours = [
                catalogue.places[row].name
                for row in read_name(finder.scope(asker), query.text).rows[:1]
            ]
            theirs = process.extractOne(query.text, folded, scorer=fuzz.WRatio)
            one_answer = sources.get(query.text, set()) <= {meant}
            for subset in ("all", "one answer")[: 1 + one_answer]:
                tally[subset, "asked"] += 1
                tally[subset, "ours"] += [*map(_letters, ours)] == [meant]
                tally[subset, "WRatio"] += theirs is not None and _letters(theirs[0]) == meant
    return tally


def rough_names(
    catalogue: Catalogue, reader: CatalogueReader, names: Sequence[str], seeds: Sequence[int]
) -> Counter[tuple[str, str]]:
    """For each rough kind of query: how many were asked, got right, and wrongly certain.

    A search is right if the name is in its first tier, with at most four other places. They
    are counted branch by branch, and again as rows of the list, which shows a chain once.
    """
    finder, asker = (
        Finder(catalogue, ReviewIndex(reader, catalogue)),
        Asker(View(catalogue), datetime.now(UTC)),
    )
    spelt = [_letters(place.name) for place in catalogue.places]
    tally: Counter[tuple[str, str]] = Counter()
    for seed in seeds:
        for query in mistype(names, ROUGH_QUERIES_A_SEED, seed, ROUGH):
            meant = _letters(query.name)
            named, found = (
                read_name(finder.scope(asker), query.text),
                finder.find(read_search(finder.scope(asker), Search(query.text)), asker),
            )
            right = [spelt[row] for row in named.rows[:1]] == [meant]
            first_tier = found.rows[found.tier == min(found.tier, default=0)].tolist()
            leading = [spelt[row] for row in first_tier]
            shown = {catalogue.places[row].chain or row for row in first_tier}
            for kind in (query.kind, "all"):
                tally[kind, "asked"] += 1
                tally[kind, "first"] += right
                tally[kind, "found"] += meant in leading and len(leading) - leading.count(meant) < 5
                tally[kind, "listed"] += meant in leading and (
                    len(shown) <= 5 or len(leading) - leading.count(meant) < 5
                )
                tally[kind, "wrongly certain"] += named.certain and not right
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
) -> Iterator[tuple[str, str, bool]]:
    """Take every name out in turn and rate it.

    Yields the name, any name that it was sure to be, and whether any place was offered.
    """
    for part in range(FOLDS):
        absent = set(names[part::FOLDS])
        rest = Catalogue([place for place in catalogue.places if place.name not in absent])
        present = {form for place in rest.places for form in _forms(place.name)}
        finder, asker = (
            Finder(rest, ReviewIndex(reader, catalogue)),
            Asker(View(rest), datetime.now(UTC)),
        )
        for name in sorted(absent):
            if present.isdisjoint(_forms(name)):
                named = read_name(finder.scope(asker), f"{name} 4/5", scored=True)
                taken_for = rest.places[named.rows[0]].name if named.certain else ""
                yield name, taken_for, bool(named.rows)


def _letters(name: str) -> str:
    return fold(name).replace(" ", "")


def _forms(name: str) -> tuple[str, str]:
    """A name is still present if it differs only in spacing, word order, "the" or "and"."""
    words = [word for word in fold(name).split() if word not in ("the", "and", "n")]
    return "".join(words), " ".join(sorted(words))


def exact_names(
    catalogue: Catalogue, reader: CatalogueReader, names: Sequence[str]
) -> Iterator[bool]:
    """For each name that just one place has, whether typing it exactly records a rating."""
    finder, asker = (
        Finder(catalogue, ReviewIndex(reader, catalogue)),
        Asker(View(catalogue), datetime.now(UTC)),
    )
    places = Counter(_forms(place.name)[0] for place in catalogue.places)
    for name in names:
        if places[_forms(name)[0]] == 1:
            yield read_name(finder.scope(asker), f"{name} 4/5", scored=True).certain
