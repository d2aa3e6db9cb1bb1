import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import msgspec
import pytest

import engine
from engine.core.catalogue import Catalogue
from engine.recommender import Recommender
from engine.recommender.list_order import best_unrated
from engine.store.generations import current
from tests.tasters import planted

MANUAL = (Path(__file__).parents[2] / "docs" / "python.md").read_text("utf-8")


def test_the_documented_examples_run(data_folder, tmp_path, monkeypatch, capsys):
    (tmp_path / "home" / "data").mkdir(parents=True)
    data_folder.rename(tmp_path / "home" / "data" / "demo")
    monkeypatch.chdir(tmp_path / "home")

    exec("\n".join(re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)), {})

    printed = capsys.readouterr().out
    honest, leaky = map(float, re.findall(r"(?:honest|leaky) (\S+)", printed))
    assert leaky < honest and "umf " in printed
    assert Path("report/report.html").exists()


def test_every_export_exists_and_is_documented():
    for name in engine.__all__:
        assert getattr(engine, name).__name__ == name
        assert f"| `{name}" in MANUAL


def test_importing_the_package_loads_no_numpy():
    check = "import sys, engine, bot.cli.evaluate; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_files_load_without_being_imported(tmp_path):
    (tmp_path / "places.csv").write_text("id,name,categories\na,Anise,Thai\nb,Bolt,Hardware\n")
    (tmp_path / "ratings.csv").write_text("user_id,business_id,stars\nann,a,4\nann,b,2\n")

    assert engine.load(tmp_path, categories=["all"]).ratings.stars.tolist() == [4, 2]
    assert [p.name for p in engine.load(tmp_path, categories=["Thai"]).catalogue.places] == [
        "Anise"
    ]
    assert len(list(tmp_path.iterdir())) == 2


def test_loaded_data_has_its_words_and_a_split_hides_them(demo_folder):
    data = engine.load(demo_folder)
    assert data.words.nnz and engine.split(data).train.words is None


def test_the_default_recommends_what_the_bot_does(demo_folder):
    bot = Recommender(current(demo_folder))
    best = best_unrated(bot.trained, bot.catalogue, bot.reviewer_history(3), 5)
    expected = [bot.catalogue.places[row].id for row, _ in best]
    bot.close()
    data = engine.load(demo_folder)
    recommended = engine.fit("default", data).recommend(data.reviewers[3], limit=5)
    assert [place.id for place, _ in recommended] == expected


def test_recommendations_leave_out_rated_and_closed_places():
    data = planted()
    first, *others = data.catalogue.places
    catalogue = Catalogue([msgspec.structs.replace(first, closed=True), *others])
    model = engine.fit("baseline", replace(data, catalogue=catalogue))

    places, stars = zip(*model.recommend({"place-1": 3}, limit=100), strict=True)

    assert {place.id for place in places} == {place.id for place in others[1:]}
    assert list(stars) == sorted(stars, reverse=True)
    assert model.predict_for({"place-1": 3}, places[0].id) == [stars[0]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: model.predict_for("nobody", "place-1"), "No reviewer has the id 'nobody'"),
        (lambda model: model.predict_for("user-1", "nowhere"), "No place has the id 'nowhere'"),
        (lambda model: model.recommend({"place-1": 7}), "from 1 to 5"),
        (lambda model: model.recommend({}, limit=0), "1 or more"),
        (lambda model: engine.fit("svd", model.data), "no model called 'svd'"),
        (lambda model: engine.fit("default", model.data, rank=2), "no setting 'rank'"),
        (lambda model: engine.split(model.data, share=20), "between 0 and 1"),
        (lambda model: engine.load("no such folder"), "no such folder"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(engine.ForkcastError, match=message):
        call(engine.fit("average", planted(reviewers=5)))
