import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.sources.cells.contacts import first_phone, first_website, parse_phone, parse_website
from tests.source_files import Imported, business, feature, geojson, lines


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        ("+1 802-555-0101;+1 802-555-0102", "+1 802-555-0101"),
        ("(802) 555-0101 ext. 4", "(802) 555-0101"),
        ("06245 / 80 00 00", "06245 / 80 00 00"),
        ("06245/800000", "06245/800000"),
        ("8025550101.0", "8025550101"),
        ("n/a", ""),
    ],
)
def test_phone_numbers(cell, number):
    assert parse_phone(cell) == number


@pytest.mark.parametrize(
    ("cell", "address"),
    [
        ("www.luna.example", "http://www.luna.example"),
        ("HTTPS://luna.example/Menu?a=1,2; https://b.example", "https://luna.example/Menu?a=1,2"),
        ("", ""),
    ],
)
def test_web_addresses(cell, address):
    assert parse_website(cell) == address


@pytest.mark.parametrize("cell", ["javascript:alert(1)", "ann@luna.example", "4.5", "8.02556E+09"])
def test_other_text_is_neither(cell):
    assert (first_phone([cell]), first_website([cell])) == ("", "")


@given(st.text(), st.sampled_from(["", "http://a.example/", "+1 555 "]))
def test_whatever_is_read_is_one_safe_line(text, start):
    site, phone = first_website([start + text]), first_phone([start + text])
    assert site.isprintable() and phone.isprintable()
    assert not site or (site.startswith(("http://", "https://")) and " " not in site)


def test_a_maps_details_reach_the_place_that_it_merges_with(tmp_path):
    tags = {
        "name": "Luna Thai",
        "contact:phone": "+1 555 0100",
        "website": "luna.example",
        "alt_name": "Moon;The Moon Bar",
        "name:th": "จันทร์",
        "old_name": "Sam's Tyres",
        "name:etymology": "the moon",
        "wheelchair": "no",
        "reservation": "no",
        "highchair": "no",
    }
    said = {"RestaurantsReservations": "True", "Alcohol": "u'none'", "HasTV": "None"}
    said |= {"Ambience": "{'romantic': False}", "NoiseLevel": "u'loud'"}
    listed = business("y", "Luna", latitude=40, longitude=-88, attributes=said)
    files = {"m.geojson": geojson(feature(1, 40, -88, **tags)), "b.json": lines(listed)}

    luna = Imported(tmp_path, files).places["y"]

    assert (luna.phone, luna.website) == ("+1 555 0100", "http://luna.example")
    assert luna.other_names == ("Luna Thai", "Moon", "The Moon Bar", "จันทร์")
    assert luna.lacks == ("reservations", "wheelchair access", "alcohol", "quiet")
    assert luna.features == ()


def test_a_tables_columns_give_them_too(tmp_path):
    table = (
        "id,name,Phone number,Website,Also known as,Similar places,vegan\n"
        "1,Luna,555-0100,luna.example,Moon,2;9,no\n"
        "2,Sol,ask,,,,yes\n"
        "3,Vega,555-0102,,,,\n"
    )
    imported = Imported(tmp_path, {"ours.csv": table})
    luna = imported.named["Luna"]
    assert (luna.phone, luna.website) == ("555-0100", "http://luna.example")
    assert (luna.other_names, luna.related, luna.lacks) == (("Moon",), ("2",), ("vegan",))
    assert imported.named["Vega"].lacks == ()
    assert 'Could not read 1 under "Phone number"' in imported.report


@pytest.mark.parametrize(
    ("links", "kept"),
    [
        (("https://luna.example", "sol.example"), True),
        (("guide.example/1", "guide.example/2"), False),
    ],
)
def test_links_to_one_directory_are_not_websites(tmp_path, links, kept):
    table = "name,url\nLuna,{}\nSol,{}\n".format(*links)
    assert bool(Imported(tmp_path, {"ours.csv": table}).named["Luna"].website) is kept


def test_yelps_api_gives_a_phone_and_its_own_page_is_no_website(tmp_path):
    found = {
        "id": "a",
        "name": "Luna",
        "display_phone": "(555) 555-0100",
        "url": "https://y.example",
    }
    luna = Imported(tmp_path, {"a.json": lines({"businesses": [found], "total": 1})}).places["a"]
    assert (luna.phone, luna.website) == ("(555) 555-0100", "")
