from engine.core.catalogue import Catalogue
from engine.core.places import Place
from engine.recommender.start_questions import common_cuisines, questions
from tests.engine.recommender import diners
from tests.engine.recommender.diners import found, member

recommender = diners.recommender


def test_the_commonest_open_cuisines_of_a_metro_area_are_offered_alphabetically():
    kinds = [("Thai", "East", False)] * 3 + [("Cuban", "East", False)] * 2
    kinds += [("Greek", "East", False)] + [("Diners", "East", True), ("Korean", "West", False)] * 4
    catalogue = Catalogue(
        [
            Place(str(row), "A", metro=metro, categories=("Restaurants", name), closed=closed)
            for row, (name, metro, closed) in enumerate(kinds)
        ]
    )
    assert common_cuisines(catalogue, "East", 2) == ["Cuban", "Thai"]
    assert common_cuisines(catalogue, "East", 9) == ["Cuban", "Greek", "Thai"]
    assert common_cuisines(catalogue, None, 2) == ["Korean", "Thai"]


def test_cuisines_are_offered_before_more_numerous_bars_snacks_and_other_trades():
    kinds = ["Indian"] * 2 + ["Thai"] + ["Sports Bars", "Bagels", "Event Planning & Services"] * 4
    catalogue = Catalogue([Place(str(row), "A", categories=(k,)) for row, k in enumerate(kinds)])
    assert common_cuisines(catalogue, None, 2) == ["Indian", "Thai"]
    assert common_cuisines(catalogue, None, 3) == ["Bagels", "Indian", "Thai"]


def test_nobody_is_asked_again_about_a_place_that_they_rated_or_skipped(recommender):
    rows = [0, 1, 3, 4, 5]
    skipped = (recommender.catalogue.places[1].id, "no-longer-listed")
    profile = member(recommender, {0: 4}, skipped=skipped)
    assert sorted(questions(found(rows), profile, 9)) == [3, 4, 5]
    assert len(questions(found(rows), profile, 2)) == 2
    assert questions(found([0, 1]), profile, 2) == questions(found([]), profile, 2) == []
