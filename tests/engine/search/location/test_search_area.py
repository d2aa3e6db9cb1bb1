import pytest
from msgspec import structs

from engine.reading.searches import locate
from engine.search.results import Standing

BROOKVALE_PIZZA = {"Pizza", "Marco's Pizza"}


@pytest.mark.parametrize(
    "line",
    [
        "pizza in Brookvale",
        "brookvale pizza",
        "pizza in brookvael",
        "pizza Brookvale, OH",
        "pizza 44002",
        "pizza on elm",
        "pizza elm road",
        "pizza within 2 miles of 44002",
        "pizza in near Thai Gardens Cafe within 3km",
        "pizza 41.601, -81.70 within 1 km",
        "pizza in ohio not in ashford",
    ],
)
def test_ways_to_say_where(town, line):
    assert town.names(line) == BROOKVALE_PIZZA


def test_near_gives_distances_and_reaches_further_when_little_is_close(town):
    found = town.find("thai near pizzeria belmonte")
    km = dict(zip(town.called(found.rows), found.distance_km, strict=True))
    assert km == pytest.approx({"Thai Sorrel": 0.07, "Thai Gardens Cafe": 11.1}, abs=0.05)
    assert found.heading == "Thai near Pizzeria Belmonte"


def test_a_corner_is_where_two_streets_places_meet(town):
    assert town.find("thai at mill ave and oak").heading == "Thai near Mill Ave and Oak"


def test_a_compass_point_narrows_a_street(town):
    assert town.names("mexican on mill ave") == {"Casa Brava", "Zorro Mexican Grill"}
    assert town.names("mexican on south mill") == {"Zorro Mexican Grill"}


def test_in_a_street_is_on_it_when_its_type_is_said(town):
    assert town.find("mexican in mill ave").heading == town.find("mexican on mill ave").heading


def test_a_side_of_town(town):
    north, south = town.names("in north ashford"), town.names("south ashford")
    assert "Smoke Ring" in north - south
    assert "Casa Brava" in south - north


def test_a_town_that_the_catalogue_lacks_is_named(town):
    found = town.find("bbq in Austin")
    assert (found.heading, town.called(found.rows)) == ("Barbeque", ["Smoke Ring"])
    assert "Austin is not in this catalogue" in found.notes[0]
    assert not town.strict.names("bbq in Austin")


def test_downtown_without_neighbourhoods_is_the_crowded_part(town):
    found = town.find("downtown")
    assert found.heading == "Places near downtown Ashford"
    assert found.distance_km.max() < 1.5


def test_several_metro_areas_are_offered_and_each_can_be_chosen(town):
    assert town.find("seafood").metros == ("Ashford", "Port Selby")
    chosen = town.find("seafood in Port Selby area")
    assert (town.called(chosen.rows), chosen.metros) == (["Gull & Anchor"], ())


def test_the_servers_area_holds_unless_a_name_or_the_query_leaves_it(town):
    server = town.but(area=locate(town.scope, "Port Selby"))
    assert server.names("pizza") == {"Harbour Slice"}
    assert server.names("smoke ring") == {"Smoke Ring"}
    assert server.names("pizza in brookvale") == BROOKVALE_PIZZA
    assert server.names("pizza anywhere") == town.names("pizza")


class TestHome:
    def test_a_public_search_is_the_same_from_anywhere_in_the_metro_area(self, town):
        standing = Standing(within_km=1)
        one, other = (
            town.at_home_in(home, private=False, standing=standing).find("pizza")
            for home in ("Ashford", "Brookvale")
        )
        assert repr(one) == repr(other)
        assert (one.private, one.distance_km) == (False, None)
        assert "Harbour Slice" not in town.called(one.rows)

    @pytest.mark.parametrize("words", ["near me", "in near me", "within 1 km", "sort by distance"])
    def test_a_search_from_home_is_private(self, town, words):
        found = town.at_home_in("Brookvale", private=False).find(f"pizza {words}")
        assert found.private
        assert town.called([found.rows[found.distance_km.argmin()]])[0] in BROOKVALE_PIZZA

    def test_a_standing_distance_applies_in_private(self, town):
        member = town.at_home_in("Brookvale", standing=Standing(within_km=2))
        assert member.names("pizza") == BROOKVALE_PIZZA
        assert member.names("pizza anywhere") == town.names("pizza")

    def test_without_one_the_reply_says_how_to_set_it(self, town):
        assert "!home" in town.find("pizza near me").notes[0]
        assert "!home" in town.find("pizza within 2 miles").notes[0]
        assert not town.strict.names("pizza within 2 miles")


@pytest.mark.parametrize("words", ["on the north side", "northside", "north side of ashford"])
def test_a_side_with_no_town_is_that_of_the_main_town(town, words):
    assert town.names(f"food {words}") == town.names("in north ashford")


def test_a_landmark_is_known_where_there_are_places_around_it(town):
    assert town.find("thai near the rock hall").heading == "Thai near the Rock Hall"
    assert town.find("thai near asu").set_aside == ("near asu",)


def test_a_location_does_not_run_on_into_the_next_wish(town):
    places = town.asker.view.catalogue.places
    corner = structs.replace(places[0], id="corner", address="Brookvale and Elm")
    found = town.among(*places, corner).find("pizza in brookvale and then coffee")
    assert found.heading.endswith("in Brookvale")


def test_a_state_is_not_a_landmark_that_starts_with_its_name(town):
    assert "ohio place is not in this catalogue" in town.find("thai near ohio place").notes[0]


def test_near_gives_up_a_price_before_it_leaves_town_and_a_cuisine_only_after(town):
    places = town.asker.view.catalogue.places
    far = {"latitude": 41.3, "city": "Farfield", "price": 1}
    thai = next(place for place in places if place.name == "Thai Sorrel")
    town = town.among(
        *places,
        structs.replace(thai, id="a", name="Far Thai", **far),
        structs.replace(thai, id="b", name="Far Greek", categories=("Greek",), **far),
    )
    assert "Far Thai" not in town.names("thai $ near smoke ring")
    found = town.find("greek near smoke ring")
    assert (town.called(found.rows), found.set_aside) == (["Far Greek"], ())
