"""Training into a file and serving from it, on the demo city."""

import os
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

from engine.core.catalogue import Catalogue
from engine.core.dataset import History
from engine.core.errors import ForkcastError
from engine.core.places import Place
from engine.core.splits import histories
from engine.models.neighbors import Neighbors
from engine.models.registry import MODEL_NAMES
from engine.ranking import Scorer
from engine.ranking.trained import Trained, fit_default
from engine.recommender.contributions import Contributions
from engine.store import generations
from engine.store.catalogue import read_dataset
from engine.store.model import MEMBER_SCORES, ModelFile
from engine.training.model_file import LOADED_AT_START, train
from tests.towns import parts_total, rated, town, unrated

ROWS = np.arange(100)
MEMBER = rated({0: 5, 1: 1, 2: 4, 50: 5}, liked=("Thai",))


@pytest.fixture(scope="module")
def source(demo_folder):
    return generations.current(demo_folder)


@pytest.fixture(scope="module")
def data(source):
    return read_dataset(source.catalogue)


@pytest.fixture
def path(source, tmp_path):
    return shutil.copy(source.model, tmp_path / "model.db")


@pytest.fixture
def opened(source, data, path):
    return lambda name="default": closing(
        Trained.open(path, source.catalogue, data.catalogue, name)
    )


def numbers(path):
    with closing(ModelFile(path)) as file:
        return {(name, key): array.tolist() for name in file for key, array in file[name].items()}


def test_the_file_serves_what_was_fitted(opened, data):
    model, ranker = fit_default(data)
    with opened() as trained:
        stored, fresh = trained.scorer(MEMBER), Scorer(ranker, MEMBER)
        assert stored.rank_score(ROWS) == pytest.approx(fresh.rank_score(ROWS), abs=1e-2)
        assert stored.chances(ROWS) == pytest.approx(fresh.chances(ROWS), abs=1e-3)
        assert trained.predict(ROWS, ROWS) == pytest.approx(model.predict(ROWS, ROWS), 1e-4)
        assert trained.info.rmse < trained.info.average_rmse
        assert not trained.info.loses_to_average


@pytest.mark.parametrize("name", MODEL_NAMES)
def test_every_model_serves_reviewers_and_members(opened, data, name):
    with opened(name) as trained:
        reviewer = trained.scorer(next(histories(data.ratings, np.array([4]))))
        pairs = np.full(len(ROWS), 4), ROWS
        assert trained.name == name
        # The published factorisations fit a person afresh, and stop near where training did.
        slack = 0.05 if name.endswith("mf") else 1e-5
        assert reviewer.predict(ROWS) == pytest.approx(trained.predict(*pairs), abs=slack)
        if name == "default":
            assert reviewer.chances(ROWS) == pytest.approx(trained.model.chances(*pairs), abs=slack)

        scorer = trained.scorer(MEMBER)
        predicted, (_, parts) = scorer.predict(ROWS), scorer.explain(np.array([7, 3]))
        assert parts_total(parts) == pytest.approx(predicted[3])
        assert np.corrcoef(scorer.chances(ROWS) @ np.arange(5), predicted)[0, 1] > 0.9
        assert np.corrcoef(scorer.rank_score(ROWS), predicted)[0, 1] > 0.3


def test_another_model_is_fitted_once_into_a_private_file_and_again_if_damaged(opened, path):
    def predictions():
        with opened("baseline") as trained:
            return trained.predict(ROWS, ROWS).tolist()

    first, own = predictions(), path.with_name("model-baseline.db")
    written = own.stat()
    assert os.name == "nt" or written.st_mode & 0o077 == 0
    assert predictions() == first
    assert own.stat().st_mtime_ns == written.st_mtime_ns
    own.write_bytes(b"rubbish")
    assert predictions() == first
    assert sorted(file.name for file in path.parent.iterdir()) == ["model-baseline.db", "model.db"]


def test_an_unknown_model_is_refused_with_the_choices(opened):
    with pytest.raises(ForkcastError, match=r"no model called 'svd'.*default, average"):
        opened("svd")


def test_threads_may_share_it(opened):
    with opened() as trained, ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: trained.predict(ROWS, ROWS).tolist(), range(8)))
    assert answers == [answers[0]] * 8


def test_the_neighbour_tables_are_written_whole(path, data):
    stored = numbers(path)
    for name, columns in Neighbors.fit(data).tables().items():
        assert all(stored[name, key] == array.tolist() for key, array in columns.items())


def test_stated_likes_and_added_places_set_a_member_with_no_ratings_apart(opened, data):
    rows, added = np.arange(len(data.catalogue)), Catalogue([Place("new", "New")])
    with opened() as trained:
        stranger = trained.scorer(History()).predict(rows)
        for history in History(liked=("Thai",)), History(disliked=("Thai",)), History(reviewer=4):
            assert (trained.scorer(history).predict(rows) != stranger).any()
        (new,) = trained.scorer(History(added=added)).predict(rows[-1:] + 1)
    assert new == pytest.approx(stranger.mean(), abs=0.01)


def test_members_change_places_quality_and_nothing_else(tmp_path):
    data, alone, helped = town(reviewers=60), tmp_path / "alone.db", tmp_path / "helped.db"
    train(data, alone)
    info = train(data, helped, Contributions([rated({0: 5, 1: 1})] * 5, [*range(1, 11)]))
    with closing(ModelFile(helped)) as file:
        assert info == file.info
    assert info.member_ratings == 10
    before, after = numbers(alone), numbers(helped)
    assert [key for key in after if key[0] != MEMBER_SCORES and after[key] != before[key]] == [
        ("places", "quality"),
        ("places", "quality_variance"),
    ]
    assert os.name == "nt" or helped.stat().st_mode & 0o077 == 0


def test_with_no_ratings_there_is_no_accuracy_to_report(tmp_path):
    info = train(unrated(town(reviewers=0)), tmp_path / "model.db")
    assert (info.ratings, info.rmse, info.loses_to_average) == (0, None, False)


def test_factors_and_similarities_are_ordinary_tables(path, data):
    with closing(sqlite3.connect(path)) as db:
        places = db.execute("SELECT count(quality + factor_1) FROM places").fetchone()
        reviewers = db.execute("SELECT count(bias + factor_1) FROM reviewers").fetchone()
        similar = db.execute("SELECT other FROM place_similarities WHERE place = 0").fetchall()
        names = [name for (name,) in db.execute("SELECT name FROM categories ORDER BY category")]
    assert (places, reviewers) == ((len(data.catalogue),), (len(data.reviewers),))
    assert similar
    assert names == data.catalogue.categories


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("PRAGMA user_version = 99", "not in this version's format"),
        ("DELETE FROM training", "training did not finish"),
        ("DROP TABLE blend", "no blend table"),
        ("UPDATE packed SET bytes = zeroblob(length(bytes))", "damaged"),
        *(
            (f"UPDATE packed SET crc32 = crc32 + 1 WHERE source_table = '{table}'", "damaged")
            for table in LOADED_AT_START
        ),
    ],
)
def test_a_damaged_file_is_refused_with_the_remedy(opened, path, damage, cause):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute(damage)
    with pytest.raises(ForkcastError, match=f"{cause}.*forkcast train"):
        opened()


@pytest.mark.parametrize("keep", [0, 50, 5000, 200_000])
def test_a_file_cut_short_is_refused(opened, path, keep):
    path.write_bytes(path.read_bytes()[:keep])
    with pytest.raises(ForkcastError, match="forkcast train"):
        opened()


def test_a_model_of_another_catalogue_is_refused(opened, path):
    train(town(reviewers=5), path)
    with pytest.raises(ForkcastError, match="another catalogue"):
        opened()
