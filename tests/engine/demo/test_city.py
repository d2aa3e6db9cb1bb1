import hashlib
import json
from collections import defaultdict
from statistics import correlation, mean

import pytest

from engine.demo import write_city
from engine.store import generations
from engine.store.catalogue import read_catalogue


@pytest.fixture(scope="module")
def city(tmp_path_factory):
    folder = tmp_path_factory.mktemp("city")
    write_city(folder)
    return folder


def records(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def digest(folder):
    return hashlib.sha256(b"".join(p.read_bytes() for p in sorted(folder.iterdir()))).hexdigest()


def test_the_city_is_the_one_that_the_manual_describes(city):
    assert digest(city).startswith("e0bd1fafa93e7e4a")


def test_another_seed_makes_another_city(city, tmp_path):
    write_city(tmp_path, seed=1)
    assert digest(tmp_path) != digest(city)


def test_reviewers_who_like_thai_food_like_indian_food_more_than_steak(city):
    cuisine = {
        business["business_id"]: business["categories"].split(",")[0]
        for business in records(city / "business.json")
    }
    stars = defaultdict(lambda: defaultdict(list))
    for review in records(city / "review.json"):
        stars[cuisine[review["business_id"]]][review["user_id"]].append(review["stars"])

    def agreement(one, other):
        both = sorted(stars[one].keys() & stars[other].keys())
        return correlation(*([mean(stars[name][user]) for user in both] for name in (one, other)))

    assert agreement("Thai", "Indian") > agreement("Thai", "Steakhouses") + 0.1


def test_the_importer_keeps_every_place_and_labels_it_as_a_demo(city, demo_folder):
    catalogue = read_catalogue(generations.current(demo_folder).catalogue)
    yayoi = catalogue.places[catalogue.row_of["yayoi"]]

    assert len(catalogue) == len(records(city / "business.json")) > 300
    assert {place.source for place in catalogue.places} == {"demo"}
    assert "Japanese" in yayoi.categories
    assert (yayoi.neighbourhoods, yayoi.price) == (("Downtown",), 2)
    assert any("vegan" in place.features for place in catalogue.places)
    assert catalogue.places[catalogue.row_of["burrito-barn-downtown"]].chain
