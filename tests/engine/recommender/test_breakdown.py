import numpy as np
import pytest

from engine.recommender.breakdown import CITED, break_down
from tests.engine.recommender import diners
from tests.engine.recommender.diners import member, rows_where, serving

recommender = diners.recommender


def test_the_rounded_parts_add_up_to_the_prediction(recommender):
    stars = {row: 5 - row % 7 // 5 for row in range(60)}
    profile, kinds = member(recommender, stars, liked=("Thai",)), set()
    for row in range(50, 120):
        whole = break_down(profile, row)
        assert whole.predicted == round(profile.predict(row), 2)
        assert whole.crowd == round(member(recommender).predict(row), 2)
        assert whole.crowd + sum(p.stars for p in whole.parts) == pytest.approx(whole.predicted)
        assert all(part.stars for part in whole.parts)
        assert sum(part.kind == "rating" for part in whole.parts) <= CITED
        assert whole.chances == pytest.approx(profile.scorer.chances(np.array([row]))[0])
        kinds |= {part.kind for part in whole.parts}
    assert kinds == {"generosity", "stated", "rating", "others", "limit"}


def test_each_part_is_named_for_its_cause(recommender):
    branch, other = rows_where(recommender, lambda place: place.chain)[:2]
    stars = {serving(recommender, "Thai")[0]: 2, other: 1}
    generosity, stated, rating, *_ = break_down(
        member(recommender, stars, liked=("Pizza",)), branch
    ).parts
    assert (generosity.kind, stated.kind, rating.kind) == ("generosity", "stated", "rating")
    assert stated.stars == pytest.approx(0.35, abs=0.011)
    assert generosity.stars < 0 and rating.stars < 0 and rating.row == other


def test_a_strangers_prediction_has_no_parts(recommender):
    whole = break_down(member(recommender), 0)
    assert (whole.parts, whole.predicted) == ([], whole.crowd)
