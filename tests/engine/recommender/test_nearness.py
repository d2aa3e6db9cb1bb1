from dataclasses import replace

import numpy as np

from engine.recommender.list_order import page_of
from tests.engine.recommender import diners
from tests.engine.recommender.diners import found, member, serving

recommender = diners.recommender


def test_a_better_place_across_town_leads_only_if_nearness_was_not_asked_for(recommender):
    profile, rows = member(recommender), np.array(serving(recommender, "Thai"))
    predicted = profile.scorer.predict(rows)
    best = int(rows[predicted.argmax()])
    fair = int(rows[np.abs(predicted - (predicted.max() - 0.6)).argmin()])
    measured = found([best, fair], distance_km=np.array([19.0, 0.2]))

    assert page_of(measured, profile, 0, 5).entries[0].row == best
    assert page_of(replace(measured, near=True), profile, 0, 5).entries[0].row == fair
