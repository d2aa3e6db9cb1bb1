"""One kill of each kind; `python -m benchmarks.kills` does a hundred."""

import pytest

from tests.killing import Trial
from tests.operating import query


@pytest.fixture
def trial(data_folder):
    return Trial(data_folder)


def test_acknowledged_ratings_survive_a_kill_and_a_killed_migration(trial):
    assert trial.during_ratings(within=0.1) == []
    assert trial.acknowledged
    assert trial.during_migration(within=0.02) == []


def test_a_killed_import_leaves_the_old_data_serving(trial):
    assert trial.during_import(within=0.2) == []


def test_a_killed_retrain_leaves_no_process(trial):
    assert trial.during_retrain(within=0.05) == []


def test_the_trial_notices_a_lost_rating(trial, data_folder):
    trial.during_ratings(within=0)
    query(data_folder / "members.db", "DELETE FROM ratings")

    assert trial.during_migration(within=0)[0].startswith("lost")
