from contextlib import closing
from datetime import UTC, datetime

import msgspec
import pytest

from engine.core.members import Correction, Holdings, Preferences, Rating, Snapshot
from engine.ranking import ranker
from engine.recommender import Recommender
from engine.search.results import Asker, Standing
from engine.store import generations


@pytest.fixture(scope="module")
def recommender(demo_folder):
    with closing(Recommender(generations.current(demo_folder))) as recommender:
        yield recommender


def profile_of(recommender, stars=(), closed=()):
    def place(row):
        return Snapshot.of(recommender.catalogue.places[row])

    ratings = tuple(Rating(place(row), given, "button", 1, serial=1 + row) for row, given in stars)
    view = recommender.loaded.view([Correction("closed", place(row)) for row in closed])
    return recommender.profile(Preferences(), Holdings(ratings), view)


def similar(recommender, **held):
    profile, row = profile_of(recommender, **held), recommender.catalogue.row_of["casa-paloma"]
    return recommender.similar(profile, row, Asker(profile.view, datetime.now(UTC)), 30)[0]


def branches(recommender):
    return [row for row, p in enumerate(recommender.catalogue.places) if p.name == "Burrito Barn"]


def test_similar_places_have_one_branch_of_a_chain_and_none_closed_or_disliked(recommender):
    usual = similar(recommender)
    assert len(set(usual) & set(branches(recommender))) == 1
    assert usual[0] not in similar(recommender, closed=usual[:1])
    assert usual[0] not in similar(recommender, stars=[(usual[0], 1)])


def test_a_diet_narrows_the_places_before_the_most_similar_are_taken(recommender, monkeypatch):
    monkeypatch.setattr(ranker, "MOST_SIMILAR", 2)
    profile, row = profile_of(recommender), recommender.catalogue.row_of["casa-paloma"]
    asker = Asker(profile.view, datetime.now(UTC), standing=Standing(diets=("halal",)))
    rows, applied = recommender.similar(profile, row, asker, 30)
    assert (len(rows), applied) == (2, ("halal",))


def test_a_name_that_two_ratings_share_is_in_doubt(recommender):
    first, second, *_ = branches(recommender)
    assert profile_of(recommender, [(first, 4)]).ratings_named("burrito barn", ())[1]
    both = profile_of(recommender, [(first, 4), (second, 2)])
    assert not both.ratings_named("burrito barn", ())[1]


@pytest.mark.parametrize(("degrees", "linked"), [(0.004, True), (0.1, False)])
def test_an_id_holds_for_a_place_that_has_moved_only_a_little(recommender, degrees, linked):
    row = recommender.catalogue.row_of["yayoi"]
    place = Snapshot.of(recommender.catalogue.places[row])
    moved = msgspec.structs.replace(place, address="", latitude=place.latitude + degrees)
    assert profile_of(recommender).row_of(moved) == (row if linked else None)
