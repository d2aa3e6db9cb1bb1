import base64
import csv
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree

import msgspec
import numpy as np
import pytest

import engine
from engine.core.catalogue import Catalogue
from tests.tasters import planted, written

NAME = "<script>x</script> $\\bad{$ 金\x1b" + "!" * 3000
CATEGORY = "$\\frac{$ <img src=x>\x00&"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.images, self.text = set(), {}, ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag == "img":
            header, content = dict(attributes)["src"].split(",")
            assert header == "data:image/svg+xml;base64"
            self.images[dict(attributes)["alt"]] = ElementTree.fromstring(base64.b64decode(content))

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def evaluation():
    data = planted()
    places = [
        msgspec.structs.replace(p, id=f"={p.id}", name=NAME, categories=(*p.categories, CATEGORY))
        for p in data.catalogue.places
    ]
    reviewers = [f"@{reviewer}" for reviewer in data.reviewers]
    hostile = replace(data, catalogue=Catalogue(places), reviewers=reviewers)
    return engine.evaluate(hostile, models=["default", "neighbors"])


@pytest.fixture(scope="module")
def path(evaluation, tmp_path_factory):
    return engine.write_report(evaluation, tmp_path_factory.mktemp("report") / "new" / "folder")


def rows(path, name):
    with path.with_name(name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_the_page_has_the_tables_and_every_figure(path, evaluation):
    page = Page(path)
    assert len(page.images) == 10
    assert f"{evaluation.scores.known_users['default'].test_rmse:.4f}" in page.text
    assert "leaky: test ratings left in" in page.text


def test_names_from_the_data_stay_text(path):
    page = Page(path)
    assert not page.tags & {"script", "link", "a", "iframe", "object"}
    assert "<script>x</script> $\\bad{$" in page.text and "!" * 100 not in page.text
    labels = "".join(page.images["Similarity of reviewers to categories"].itertext())
    assert "$\\frac{$ <img src=x> &" in labels


def test_the_scores_can_be_recomputed_from_the_csv_files(path, evaluation):
    def error(table, column):
        predicted, stars = np.array([(row[column], row["stars"]) for row in table], dtype=float).T
        return pytest.approx(engine.rmse(predicted, stars), abs=1e-6)

    scores = evaluation.scores
    assert scores.known_users["neighbors"].test_rmse == error(
        rows(path, "predictions.csv"), "neighbors"
    )
    tested = [row for row in rows(path, "new-members.csv") if row["part"] == "test"]
    assert scores.new_members["default"][2].rmse == error(tested, "default_told_3")
    parts = [row["part"] for row in rows(path, "split.csv")]
    assert (len(parts), parts.count("test")) == (
        scores.counts["ratings"],
        len(evaluation.split.test),
    )


@pytest.mark.parametrize("name", ["split.csv", "predictions.csv", "new-members.csv"])
def test_no_id_becomes_a_formula(path, name):
    assert {row["user_id"][:2] + row["business_id"][:2] for row in rows(path, name)} == {"'@'="}


def test_bare_ratings_get_the_figures_that_they_can(tmp_path):
    places = {str(number): [] for number in range(5)}
    ratings_by = {str(number): [(key, 1 + number % 2) for key in places] for number in range(60)}
    evaluation = engine.evaluate(written(places, ratings_by))
    page = Page(engine.write_report(evaluation, tmp_path))
    assert "Ranking is not measured" in page.text
    assert "Reviews per place" in page.images and "Friends per reviewer" not in page.images
