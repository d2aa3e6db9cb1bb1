from contextlib import closing
from datetime import UTC, datetime

import numpy as np
import pytest

from engine.core.geo import Area
from engine.core.members import Holdings, Preferences, Snapshot, Want
from engine.recommender import Recommender
from engine.recommender.together import group
from engine.recommender.together.group import Diner, joint_asker, shortlist
from engine.search.results import Asker, Found, Standing
from engine.store import generations

ROWS = np.arange(40)


@pytest.fixture(scope="module")
def recommender(demo_folder):
    with closing(Recommender(generations.current(demo_folder))) as recommender:
        yield recommender


@pytest.fixture
def diner(recommender):
    """Someone who shares, and would give `stars` to each of ROWS."""

    def diner(stars=4.0, wants=(), **preferences):
        wanted = tuple(Want(Snapshot.of(recommender.catalogue.places[row]), 1) for row in wants)
        profile = recommender.profile(Preferences(**preferences), Holdings(wants=wanted))
        return Diner(np.broadcast_to(stars, len(ROWS)).take, profile, Standing())

    return diner


def order(*diners, tier=0 * ROWS, **found):
    return [choice.entry.row for choice in shortlist(Found("", ROWS, tier, **found), diners, 40)]


def but(row, value, others):
    return np.where(row == ROWS, value, others)


def test_the_least_happy_person_decides(diner):
    first = order(diner())[0]
    assert order(diner(but(first, 5, 4)), diner(but(first, 1, 4)))[-1] == first


def test_once_everyone_is_content_more_stars_count_for_nothing(diner):
    usual = order(diner(4.4))
    assert order(diner(but(usual[-1], 5, 4.4))) == usual


def test_a_nearer_place_and_a_better_match_move_up(diner):
    last = order(diner())[-1]
    assert order(diner(), distance_km=but(last, 0.0, 5000.0))[0] == last
    assert order(diner(), tier=but(last, 0, 1))[0] == last


def test_thrift_moves_cheap_places_up(diner, recommender):
    price = recommender.catalogue.price
    assert price[order(diner(thrift=2))[:10]].sum() < price[order(diner())[:10]].sum()


def test_a_long_list_keeps_its_best_and_its_wanted_places(diner, monkeypatch):
    usual = order(diner())
    monkeypatch.setattr(group, "CONTENDERS", 12)
    assert order(diner())[:3] == usual[:3]
    assert usual[-1] not in order(diner())
    assert usual[-1] in order(diner(wants=usual[-1:]))


def test_the_servers_area_beats_a_home_in_another(diner, recommender):
    def home(area):
        view, now = recommender.loaded.plain_view, datetime.now(UTC)
        return joint_asker(Asker(view, now, Area("Ash", "Ash"), area), [diner()]).home

    assert home(Area("Birch", "Birch")) is None
    assert home(None) == home(Area("Old Ash", "Ash")) == Area("Ash", "Ash")
