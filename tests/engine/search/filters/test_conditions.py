import numpy as np
import pytest

from engine.core.catalogue import Catalogue, View
from engine.core.places import Place
from engine.search.results import Standing


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("cheap pizza", {"Pizza Shack", "Harbour Slice"}),
        ("pizza $$", {"Marco's Pizza"}),
        ("pizza $$ or less", {"Pizza Shack", "Harbour Slice", "Marco's Pizza"}),
        ("pizza not too expensive", {"Pizza Shack", "Harbour Slice", "Marco's Pizza"}),
        ("pizza under $10", {"Pizza Shack", "Harbour Slice"}),
        ("patio", {"Casa Brava"}),
        ("halal", {"Saffron Gate"}),
        ("vegetarian", {"Thai Gardens Cafe", "Open Larder"}),
        ("date night pizza", {"Pizzeria Belmonte"}),
        ("mexican no chains", {"Casa Brava", "Taquería Sol"}),
        ("mexican but not zorro", {"Casa Brava", "Taquería Sol"}),
        ("cheap pizza not pizza shack", {"Harbour Slice"}),
        ("vegan not thai", {"Open Larder"}),
        ("vegan except mexican and thai", {"Open Larder"}),
        ("vegan opne sundya 10am", {"Open Larder"}),
        ("vegan -thai", {"Open Larder"}),
        ("seafood 4+ stars", {"Gull & Anchor"}),
        ("open 24 hours", {"In-N-Over Burger"}),
        ("pizza open late", {"Pizzeria Belmonte", "Pizza Shack"}),
        ("pizza open monday 1am", {"Pizzeria Belmonte", "Pizza Shack"}),
        ("vegan open sunday 10am", {"Open Larder"}),
        # It is 19:30 in Ashford, and Port Selby opens in half an hour.
        ("seafood open now", {"Dara O'Shea's Oyster House"}),
    ],
)
def test_filters(town, line, names):
    assert town.names(line) == names


def test_somewhere_new_leaves_out_what_was_rated(town):
    rated = town.find("thai sorrel").rows
    assert town.but(rated=rated).names("thai somewhere new") == {"Thai Gardens Cafe"}


@pytest.mark.parametrize("order", ["prediction", "average", "price"])
def test_an_order_is_not_broken_up_by_tiers(town, order):
    found = town.find(f"tacos sort by {order}")
    assert found.order == order
    assert not found.tier.any()


@pytest.mark.parametrize(
    ("line", "missing"),
    [("cheap thai", "no prices"), ("thai open now", "no opening hours"), ("thai patio", "outdoor")],
)
def test_what_the_data_lacks_is_said_and_a_search_without_it_offered(bare_town, line, missing):
    found = bare_town.find(line)
    assert not len(found.rows)
    assert missing in found.notes[0]
    assert [alternative.search.text for alternative in found.alternatives] == ["thai"]


def test_when_nothing_passes_every_alternative_has_results(town):
    found = town.find("cheap thai in ashford")
    assert not len(found.rows)
    assert "thai in ashford" in [alternative.search.text for alternative in found.alternatives]
    assert all(town.names(alternative.search.text) for alternative in found.alternatives)


def test_an_occasion_gives_way_with_a_note(town):
    found = town.find("date night thai")
    assert len(found.rows) == 2
    assert "romantic" in found.notes[0]


class TestStandingPreferences:
    def test_they_apply_visibly(self, town):
        found = town.but(standing=Standing(diets=("vegan",), budget=2)).find("")
        assert town.called(found.rows) == ["Open Larder"]
        assert found.standing_applied == ("vegan", "$$ or less")

    @pytest.mark.parametrize("line", ["thai $$$", "thai any price", "thai gardens cafe"])
    def test_a_query_or_a_name_overrides_them(self, town, line):
        assert "Thai Gardens Cafe" in town.but(standing=Standing(budget=1)).names(line)

    def test_a_budget_that_the_data_cannot_support_is_set_aside(self, bare_town):
        found = bare_town.but(standing=Standing(budget=1)).find("thai")
        assert len(found.rows) == 2
        assert "set aside" in found.standing_notes[0]

    def test_an_unknown_diet_is_not_that_diet_and_stays_out_of_public_text(self, town):
        kosher = town.but(standing=Standing(diets=("kosher",)))
        found = kosher.find("pizza")
        assert not len(found.rows)
        assert "kosher" in found.standing_notes[0]
        assert "kosher" not in str((found.heading, found.notes, found.alternatives))
        assert kosher.names(found.alternatives[0].search.text) == town.names("pizza")


def test_a_view_adds_and_closes_places(town):
    added = Place("added:1", "Nok's Cart", "added", city="Ashford", categories=("Thai",), price=1)
    closed = frozenset(town.find("thai sorrel").rows.tolist())
    server = town.but(view=View(town.asker.view.catalogue, Catalogue([added]), closed))
    assert server.names("thai") == {"Nok's Cart", "Thai Gardens Cafe"}
    assert server.names("cheap thai in ashford") == {"Nok's Cart"}
    assert server.rate("noks cart 5").certain
    assert np.array_equal(server.finder.suggest("nok", server.asker), server.find("noks").rows)
    assert not town.names("noks cart")
