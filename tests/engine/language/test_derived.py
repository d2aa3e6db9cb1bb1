"""What is kept between starts costs only time when it is stale, damaged or unwritable."""

import os
import shutil
import subprocess
import sys
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest

import engine
from engine.language import derived as module
from engine.language.derived import FOLDER, derived, keep_in
from engine.reading.acts.classifier import Classifier
from engine.reading.acts.tags import classifier


@pytest.fixture
def kept(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "_folder", None)
    keep_in(tmp_path)
    return tmp_path / FOLDER


@pytest.fixture
def makings(kept):
    """Asks for a value that says how many times it has been made."""
    times = count(1)
    return lambda: derived("times", list[int], lambda: [next(times)])[0]


def test_a_value_is_made_once(makings):
    assert [makings(), makings()] == [1, 1]


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:-1], lambda b: b[:-1] + b"\x07", lambda b: b + b"\0"]
)
def test_a_damaged_file_is_made_again(kept, makings, damage):
    makings()
    (file,) = kept.iterdir()
    file.write_bytes(damage(file.read_bytes()))

    assert [makings(), makings()] == [2, 2]


def test_a_file_under_another_name_is_made_again(kept, makings):
    derived("other", list[int], lambda: [7])
    (kept / "other.msgpack").rename(kept / "times.msgpack")

    assert makings() == 1


def test_nothing_is_kept_where_nothing_can_be_written(kept, makings):
    kept.write_text("in the way")

    assert [makings(), makings()] == [1, 2]


def test_no_data_folder_is_made_and_what_is_kept_is_private(kept, makings):
    makings()
    if sys.platform != "win32":
        assert not any(path.stat().st_mode & 0o077 for path in (kept, *kept.iterdir()))
    keep_in(kept / "mistyped")
    makings()
    assert not (kept / "mistyped").exists()


def test_an_upgrade_of_a_library_outdates_what_was_kept(makings, monkeypatch):
    makings()
    monkeypatch.setattr(module, "_origin", module._origin.__wrapped__)
    monkeypatch.setattr(module, "distributions", lambda name: [SimpleNamespace(version="99")])

    assert [makings(), makings()] == [2, 2]


def test_a_kept_classifier_scores_as_a_new_one(kept):
    new = derived("copy", Classifier, classifier)
    old = derived("copy", Classifier, pytest.fail)

    for tokens in (["hello"], ["any", "good", "FOOD", "?"], ["unseen"]):
        assert old.scores(tokens) == new.scores(tokens)


@pytest.mark.parametrize("edited", ["language/en/examples.toml", "reading/acts/tags.py"])
def test_an_edit_of_the_engine_outdates_what_was_kept(tmp_path, edited):
    ignore = shutil.ignore_patterns("__pycache__")
    copy = shutil.copytree(Path(engine.__file__).parent, tmp_path / "engine", ignore=ignore)

    def start(value):
        code = (
            "from pathlib import Path; from engine.language.derived import *; keep_in(Path());"
            f"print(derived('value', int, lambda: {value}))"
        )
        environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
        command = [sys.executable, "-c", code]
        return int(subprocess.check_output(command, cwd=tmp_path, env=environment))

    assert [start(1), start(2)] == [1, 1]
    with (copy / edited).open("a") as file:
        file.write("\n")
    assert start(3) == 3
