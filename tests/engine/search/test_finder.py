import gc
import weakref
from contextlib import closing
from dataclasses import replace

import pytest

from engine.core.catalogue import Catalogue, View
from engine.core.places import Place
from engine.importing.build import build_catalogue
from engine.reading.names.in_argument import completions
from engine.reading.searches import locate, read_category
from engine.search.results import Standing
from engine.store.catalogue import CatalogueReader, read_catalogue
from tests.engine.search.accuracy import absent_names, exact_names, first_places


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("inkw", "Inkwell Café"),
        ("thai g", "Thai Gardens Cafe"),
        ("belm", "Pizzeria Belmonte"),
        ("daraosh", "Dara O'Shea's Oyster House"),
        ("pizzeria belmnote", "Pizzeria Belmonte"),
        ("pizza", "Pizza"),
    ],
)
def test_autocomplete(town, text, name):
    assert town.called(completions(town.finder, town.asker, text))[0] == name


def test_autocomplete_narrows_a_chain_by_its_street(town):
    rows = completions(town.finder, town.asker, "zorro elm")
    assert [town.asker.view.place(row).address for row in rows] == ["5 Elm Rd"]


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("brookvale", "Brookvale"),
        ("in Brookvael", "Brookvale"),
        ("44002", "44002"),
        ("5 Elm Road", "Elm Rd"),
        ("5 Elm Road, Brookvale, OH 44002", "Elm Rd"),
        ("8 Unlisted Lane, Brookvale", "Brookvale"),
        ("Thai Gardens Cafe", "Thai Gardens Cafe"),
        ("41.601, -81.70", "41.601, -81.700"),
    ],
)
def test_locate(town, text, label):
    area = locate(town.scope, text)
    assert (area.label, area.metro) == (label, "Ashford")
    assert area.latitude == pytest.approx(41.6, abs=0.01)


@pytest.mark.parametrize("text", ["", "Austin", "me", "vegan", "48.85, 2.35"])
def test_locate_does_not_guess(town, text):
    assert locate(town.scope, text) is None


def test_every_area_offered_can_be_located(town):
    areas = [*town.finder.areas(), *town.finder.areas("Ashford")]
    labels = [area.label for area in areas]
    assert labels == ["Ashford area", "Port Selby area", "Ashford", "Brookvale"]
    assert [locate(town.scope, label) for label in labels] == areas


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("mexcian", "Mexican"),
        ("bbq", "Barbeque"),
        ("🍕", "Pizza"),
        ("pho", "Vietnamese"),
        ("x", None),
    ],
)
def test_category(town, text, category):
    assert read_category(town.finder.index, text) == category


def test_real_names_through_mistyping_and_absence(real_data, tmp_path):
    build_catalogue([real_data / "cleveland-2019" / "business.json.gz"], tmp_path / "catalogue.db")
    catalogue = read_catalogue(tmp_path / "catalogue.db")
    names = sorted({place.name for place in catalogue.places})
    with closing(CatalogueReader(tmp_path / "catalogue.db")) as reader:
        tally = first_places(catalogue, reader, names, seeds=[1])
        assert not [pair for pair in absent_names(catalogue, reader, names) if pair[1]]
        recorded = list(exact_names(catalogue, reader, names))
    assert sum(recorded) >= 0.97 * len(recorded)
    assert tally["one answer", "ours"] >= 0.985 * tally["one answer", "asked"]


def with_cart(town, name):
    cart = Place("added:1", name, "added", categories=("Thai",))
    return town.but(view=View(town.asker.view.catalogue, Catalogue([cart])))


def test_the_index_of_added_places_is_freed_with_them(town):
    gc.disable()
    try:
        server = with_cart(town, "Nok's Cart")
        assert "Nok's Cart" in server.names("") & server.names("thai")
        added = server.asker.view.added
        held = [weakref.ref(added), weakref.ref(added.latitude)]
        del server, added
        assert [reference() for reference in held] == [None, None]
    finally:
        gc.enable()


def test_a_bare_search_follows_whatever_it_depends_on(town):
    catalogue, at_home = town.asker.view.catalogue, town.at_home_in("Brookvale")
    askers = [
        town,
        with_cart(town, "Nok's Cart"),
        town.but(view=View(catalogue, closed=frozenset({0}))),
        town.but(area=locate(town.scope, "Port Selby")),
        town.but(standing=Standing(budget=1)),
        at_home,
        at_home.but(private=False),
        at_home.but(standing=Standing(within_km=2)),
        at_home.but(standing=Standing(within_km=2), units="mi"),
    ]
    for asker in askers * 2:
        bare, worded = (replace(asker.find(line), setback=None) for line in ("", "anything"))
        assert repr(bare) == repr(worded)


def test_the_places_shut_now(town):
    shut = town.called(town.finder.shut(town.asker).nonzero()[0])
    assert "Open Larder" in shut
    assert {"Casa Brava", "Pizza"}.isdisjoint(shut)
