from engine.core.places import Place
from engine.importing.metros import assign_metros
from engine.importing.towns import tidy_towns


def town(city, count, latitude=40.0, longitude=-88.0, state="ZZ"):
    return [Place("", "", city=city, state=state, latitude=latitude, longitude=longitude)] * count


def test_spellings_of_a_city_merge_into_the_usual_one():
    slips = ["saint alder", "ST ALDER", "St. Adler", "St Alder, ZZ"]
    places = town("St. Alder", 20) + [
        place for slip in slips for place in town(slip, 1, state="zz")
    ]
    assert {(place.city, place.state) for place in tidy_towns(places)} == {("St. Alder", "ZZ")}


def test_towns_that_only_look_alike_stay_apart():
    places = town("Westhaven", 20) + town("Easthaven", 1) + town("Westhavel", 1, latitude=41.0)
    places += town("District 1", 20) + town("District 7", 1)
    assert tidy_towns(places) == places


def test_metro_areas_cross_state_lines_and_take_in_their_outskirts():
    places = [
        *town("Alder", 100),
        *town("Overriver", 30, 40.2, state="YY"),
        *town("Outpost", 2, 40.9),
        *town("Overriver", 1, None, None, state="YY"),
        *town("Alder", 10, 34.0, -118.0, state="XX"),
        *town("Nowhere", 1, None, None),
    ]
    assert {(p.city, p.metro, p.timezone) for p in assign_metros(places)} == {
        ("Alder", "Alder", "America/Chicago"),
        ("Overriver", "Alder", "America/Chicago"),
        ("Outpost", "Alder", "America/Chicago"),
        ("Alder", "Alder, XX", "America/Los_Angeles"),
        ("Nowhere", "Nowhere", ""),
    }


def test_a_string_of_towns_does_not_become_one_metro_area():
    places = [place for step in range(20) for place in town(f"T{step}", 5, 40 + step / 5)]
    assert len({place.metro for place in assign_metros(places)}) >= 4
