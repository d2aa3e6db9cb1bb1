import pytest

from engine.recommender.entries import entries, reasoned_entries
from tests.engine.recommender import diners
from tests.engine.recommender.diners import member

recommender = diners.recommender


@pytest.mark.parametrize("listing", [entries, reasoned_entries])
def test_an_entry_has_the_place_the_prediction_and_their_own_rating(recommender, listing):
    profile = member(recommender, {3: 2})
    shown = listing(profile, [8, 3])
    assert [(e.place, e.rated, e.closed) for e in shown] == [
        (recommender.catalogue.places[8], None, False),
        (recommender.catalogue.places[3], 2, False),
    ]
    assert [e.predicted for e in shown] == pytest.approx([profile.predict(8), profile.predict(3)])
    assert listing(profile, []) == []
