"""Converting the format 1 catalogue of 0.1.0.zip, whose source files are gone."""

import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from engine.batch import open_recommender
from engine.core.errors import ForkcastError
from engine.importing import conversion
from engine.store import generations
from engine.store.catalogue import read_dataset, read_info
from engine.training import rebuild
from engine.training.rebuild import TrainOptions, retrain
from tests.operating import generation_files, query


@pytest.fixture
def folder(tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("0.1.0.zip")) as archive:
        archive.extractall(tmp_path)
    return tmp_path / "data"


def opened(folder):
    return closing(open_recommender(folder, TrainOptions()))


def add_texts(folder, row, *texts):
    """As format 1 indexed them."""
    with closing(sqlite3.connect(generations.current(folder).catalogue)) as db, db:
        (places,) = db.execute("SELECT places FROM text_places").fetchone()
        numbered = enumerate(texts, len(places) // 4)
        db.executemany("INSERT INTO texts (rowid, text) VALUES (?, ?)", numbered)
        places += np.full(len(texts), row, "<i4").tobytes()
        db.execute("UPDATE text_places SET places = ?", (places,))


def test_it_is_converted_once_with_all_its_places_and_ratings(folder):
    old = generations.current(folder).catalogue
    before, info = read_dataset(old), read_info(old)
    for _ in range(2):
        with opened(folder) as served:
            assert generation_files(folder) == ["catalogue-2.db", "model-2.db"]
    after = read_dataset(served.generation.catalogue, words=True)

    assert (served.info, after.reviewers) == (info, before.reviewers)
    assert after.catalogue.places == before.catalogue.places
    for column in "reviewer", "place", "stars", "day":
        assert np.array_equal(getattr(after.ratings, column), getattr(before.ratings, column))
    assert np.array_equal(after.friends, before.friends)
    assert after.words.sum() > 0


@pytest.mark.parametrize(
    ("text", "searches"),
    [
        ("The sweet potato fries!", ["fries", "sweet potato fries"]),
        ("Fried pickles, very cozy.", ["fried pickles", "pickle", "cozy"]),
        ("Mac and cheese was great", ["mac and cheese", "mac & cheese"]),
        ("A crème brûlée to share", ["creme brulee", "crème brûlée"]),
        ("Why not? Poboys for all", ["poboy"]),
        ("Their quaxolettes are good", ["quaxolette"]),
    ],
)
def test_what_it_found_is_still_found(folder, text, searches):
    add_texts(folder, 3, text)
    add_texts(folder, -1, text)
    with opened(folder) as served:
        for search in searches:
            rows, counts = served.reader.mentions(search)
            assert (rows.tolist(), counts.tolist()) == ([3], [1])


def test_a_place_is_known_for_listed_dishes_in_their_own_spelling(folder):
    add_texts(folder, 3, *["Loved the crab cakes. Fries too"] * 9)
    with opened(folder) as served:
        assert served.loaded.reviews.known_for(3)[0].words == "crab cakes"


@pytest.mark.parametrize(
    ("tip", "shown"),
    [
        ("Disgusting.", False),
        ("Not good at all.", False),
        ("They take cards now. Always good.", False),
        ("Six shots for that much?", False),
        ("Get the khao soi.", True),
    ],
)
def test_no_complaint_is_quoted_under_a_liked_place(folder, tip, shown):
    add_texts(folder, 3, "We loved the lovely fresh noodles here")
    query(generations.current(folder).catalogue, "REPLACE INTO tips VALUES (3, ?)", tip)
    query(generations.current(folder).catalogue, "UPDATE places SET average = 4.5")
    with opened(folder) as served:
        assert served.loaded.reviews.quote(3) == (tip if shown else None)


@pytest.mark.parametrize(("module", "step"), [(conversion, "index_texts"), (rebuild, "train")])
def test_a_failure_leaves_the_original_to_try_again(folder, monkeypatch, module, step):
    def full_disk(*_):
        raise OSError("No space left on device")

    old = generations.current(folder)
    content = old.catalogue.read_bytes()
    with monkeypatch.context() as patch, pytest.raises(ForkcastError):
        patch.setattr(module, step, full_disk)
        retrain(folder)

    assert (generations.current(folder), old.catalogue.read_bytes()) == (old, content)
    assert generation_files(folder) == ["catalogue-1.db", "model-1.db"]
    with opened(folder) as served:
        assert served.catalogue.row_of["p6"] in served.reader.mentions("khao soi")[0]
