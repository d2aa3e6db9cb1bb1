import numpy as np
import pytest

from engine.core.catalogue import Catalogue, View
from engine.core.places import Place
from engine.reading.names.in_argument import completions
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
        ("romantic pizza", {"Pizzeria Belmonte"}),
        ("mexican no chains", {"Casa Brava", "Taquería Sol"}),
        ("mexican but not zorro", {"Casa Brava", "Taquería Sol"}),
        ("cheap pizza not pizza shack", {"Harbour Slice"}),
        ("$$$ not thai", {"Pizzeria Belmonte", "Gull & Anchor"}),
        ("$$$ except pizza and thai", {"Gull & Anchor"}),
        ("vegan opne sundya 10am", {"Open Larder"}),
        ("$$$ -thai", {"Pizzeria Belmonte", "Gull & Anchor"}),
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


class TestStandingPreferences:
    def test_they_apply_visibly(self, town):
        found = town.but(standing=Standing(diets=("halal",), budget=2)).find("")
        assert town.called(found.rows) == ["Saffron Gate"]
        assert found.standing_applied == ("halal", "$$ or less")

    def test_no_chains_holds_unless_a_chain_is_asked_for(self, town):
        member = town.but(standing=Standing(no_chains=True))
        assert member.names("mexican") == {"Casa Brava", "Taquería Sol"}
        assert member.names("zorro") == member.names("mexican chains") == {"Zorro Mexican Grill"}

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
        assert kosher.names(found.alternatives[0].query) == town.names("pizza")


def test_a_view_adds_and_closes_places(town):
    added = Place("added:1", "Nok's Cart", "added", city="Ashford", categories=("Thai",), price=1)
    closed = frozenset(town.find("thai sorrel").rows.tolist())
    server = town.but(view=View(town.asker.view.catalogue, Catalogue([added]), closed))
    assert server.names("thai") == {"Nok's Cart", "Thai Gardens Cafe"}
    assert server.names("cheap thai in ashford") == {"Nok's Cart"}
    assert server.rate("noks cart 5").certain
    assert np.array_equal(completions(server.finder, server.asker, "nok"), server.find("noks").rows)
    assert not town.strict.names("noks cart")


def test_a_price_that_a_member_gave_does_not_hide_the_places_with_none(bare_town):
    carts = [
        Place(f"cart-{price}", f"Cart {price}", categories=("Thai",), price=price)
        for price in (1, 4)
    ]
    town = bare_town.but(view=View(bare_town.asker.view.catalogue, added=Catalogue(carts)))
    assert town.names("cheap thai") == {"Cart 1", "Thai Sorrel", "Thai Gardens Cafe"}
    assert town.first("cheap thai") == {"Cart 1"}
