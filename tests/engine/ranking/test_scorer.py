import gc
import tracemalloc

import numpy as np
import pytest

from engine.core import matrices
from engine.core.catalogue import Catalogue
from engine.core.places import Place
from engine.models.average import Baseline
from engine.models.factorisation import BMF
from engine.models.neighbors import Neighbors
from engine.ranking import Scorer
from engine.ranking.trained import fit_default
from tests.towns import changed, rated, town

PLACES = 12_000
TOWN = changed(town(PLACES, 1500), lambda row: {"metro": "East" if row < PLACES / 2 else "West"})
ROWS = np.arange(PLACES)
STARS = {0: 5, 5: 5, 2: 4, 11: 1, 40: 4}


@pytest.fixture(scope="module")
def ranker():
    return fit_default(TOWN)[1]


@pytest.fixture(scope="module", params=[None, Baseline, BMF, Neighbors])
def other(request):
    settings = {"passes": 2} if request.param is BMF else {}
    return request.param and request.param.fit(TOWN, **settings)


def added(count):
    return Catalogue(
        [
            Place(f"new-{n}", "New", latitude=40, longitude=-90 + n % 2 / 5, categories=("Thai",))
            for n in range(count)
        ]
    )


def used(scorer, rows):
    scorer.rank_score(rows), scorer.explain(rows[-2:])
    return scorer


def bytes_kept(make):
    """By the result of `make`, once a first call has filled whatever everyone shares."""
    make()
    gc.collect()
    tracemalloc.start()
    try:
        _result = make()
        gc.collect()
        return tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()


def test_a_scorer_keeps_nothing_the_size_of_the_catalogue(ranker, other):
    history = rated(STARS, added=added(500))
    rows = np.arange(PLACES + 500)
    assert bytes_kept(lambda: used(Scorer(ranker, history, other), rows)) < 3 * PLACES


def test_what_is_derived_from_added_places_is_freed_with_them(ranker, other):
    def add_and_drop():
        used(Scorer(ranker, rated(STARS, added=added(2000)), other), ROWS)

    assert bytes_kept(add_and_drop) < 7000


def test_the_ways_for_few_and_for_many_ratings_agree(ranker, monkeypatch):
    history = rated({row: 1 + row % 5 for row in range(0, 600, 7)})
    few = np.argsort(-Scorer(ranker, history).rank_score(ROWS))[:40]
    answers = []
    for limit in 0, 10**9:
        monkeypatch.setattr(matrices, "FEW_ENTRIES", limit)
        scorer = Scorer(ranker, history)
        answers.append(scorer.rank_score(few))
    assert answers[0] == pytest.approx(answers[1], abs=1e-4)
