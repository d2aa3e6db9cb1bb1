import errno
import json
import sqlite3
import sys
from contextlib import closing
from dataclasses import replace

import pytest

from engine.core.errors import ForkcastError
from engine.core.selection import Selection
from engine.store import generations, members_file
from engine.store.catalogue import read_info
from engine.store.model import ModelFile
from engine.training import rebuild
from engine.training.rebuild import TrainOptions, build_demo, import_data, retrain
from tests.operating import add_rating, generation_files

NAMES = ["Alder Grill", "Birch Noodles", "Cedar Tacos", "Dogwood Deli", "Elm Pizza"]


def town(path, names=NAMES, release="a"):
    businesses = (
        {
            "business_id": f"{release}{number}",
            "name": name,
            "address": f"{number + 1} High St",
            "city": "Upton" if number else "Downham",
            "state": "ZZ",
            "latitude": 44 + number / 100,
            "longitude": -95.0,
            "categories": "Restaurants",
        }
        for number, name in enumerate(names)
    )
    path.write_text("\n".join(map(json.dumps, businesses)))
    return [path]


@pytest.fixture
def folder(tmp_path):
    import_data(tmp_path / "data", town(tmp_path / "town.json"))
    return tmp_path / "data"


def places(folder):
    return read_info(generations.current(folder).catalogue).places


def test_no_path_repeats_the_last_import_with_its_selection(tmp_path):
    folder = tmp_path / "data"
    import_data(folder, town(tmp_path / "town.json"), Selection(cities=("Upton",)))
    town(tmp_path / "town.json", [*NAMES, "Fir Bakery"])

    import_data(folder)

    assert places(folder) == 5


def test_a_first_import_needs_a_path(tmp_path):
    with pytest.raises(ForkcastError, match="no earlier import"):
        import_data(tmp_path)


def test_dropping_most_places_needs_replace(folder, tmp_path):
    smaller = town(tmp_path / "smaller.json", NAMES[:2])

    with pytest.raises(ForkcastError, match=r"drop 3 of the 5 .* --replace"):
        import_data(folder, smaller)
    assert places(folder) == 5

    import_data(folder, smaller, replace=True)
    assert places(folder) == 2


def test_other_places_under_the_same_ids_count_as_dropped(folder, tmp_path):
    strangers = ["Sol", "Luna", "Marte", "Venus", "Saturno"]
    with pytest.raises(ForkcastError, match="drop 5 of the 5"):
        import_data(folder, town(tmp_path / "other.json", strangers))


def test_a_new_release_counts_lost_ratings_and_writes_nothing_for_members(folder, tmp_path):
    members = members_file.prepare(folder)
    add_rating(folder, "ann", "a0", "Alder Grill")
    add_rating(folder, "ann", "a4", "Elm Pizza")
    before = members.read_bytes()

    outcome = import_data(folder, town(tmp_path / "new.json", NAMES[:4], release="b"))

    assert "found no place: 1 of 2" in outcome.lines[-1]
    assert members.read_bytes() == before


def full_database(*_):
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript("PRAGMA max_page_count = 1; CREATE TABLE factors (value)")


def full_device(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize("failure", [full_database, full_device])
def test_a_full_disk_is_named_and_the_old_data_keeps_serving(folder, monkeypatch, failure):
    monkeypatch.setattr(rebuild, "train", failure)

    with pytest.raises(ForkcastError, match=r"disk that holds .* is full"):
        import_data(folder)

    assert generation_files(folder) == ["catalogue-1.db", "model-1.db"]


def test_importing_mends_a_corrupt_catalogue(folder, tmp_path):
    generations.current(folder).catalogue.write_bytes(b"?" * 5000)

    import_data(folder, [tmp_path / "town.json"])

    assert places(folder) == 5


def test_a_model_that_loses_to_the_average_is_not_switched_to(folder, monkeypatch):
    train = rebuild.train
    monkeypatch.setattr(
        rebuild,
        "train",
        lambda *given: replace(train(*given), rmse=1.4, average_rmse=1.1, loses_to_average=True),
    )
    before = generations.current(folder)

    with pytest.raises(ForkcastError, match="worse than the plain average"):
        retrain(folder)
    assert generations.current(folder) == before

    assert retrain(folder, repair=True).generation == generations.current(folder) != before


@pytest.mark.parametrize(("allowed", "learnt"), [(False, 5), (True, 6)])
def test_typed_ratings_reach_training_only_with_permission(data_folder, allowed, learnt):
    members_file.prepare(data_folder)
    for number in range(5):
        add_rating(data_folder, f"member {number}", given="button")
    add_rating(data_folder, "ben", given="message")

    outcome = retrain(data_folder, options=TrainOptions(learn_from_messages=allowed))

    with closing(ModelFile(outcome.generation.model)) as file:
        assert file.info.member_ratings == learnt


def test_the_model_to_be_served_is_fitted_before_the_switch(data_folder):
    retrain(data_folder, options=TrainOptions(model="baseline"))

    assert "model-2-baseline.db" in generation_files(data_folder)


def test_the_demo_is_built_once(data_folder):
    build_demo(data_folder)

    assert generation_files(data_folder) == ["catalogue-1.db", "model-1.db"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no mode bits")
def test_only_the_owner_can_read_the_databases(folder):
    assert [path.stat().st_mode & 0o777 for path in folder.rglob("*.db")] == [0o600, 0o600]
