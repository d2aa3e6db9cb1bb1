import json

import pytest

from tests.source_files import Imported, business, lines

AMBIENCE = "{'romantic': True, 'casual': False}"
RELEASES = {
    2015: {
        "full_address": "12 Elm St\nSte 6\nOld Harbor\nAlder Falls, ZZ 00311",
        "neighborhoods": ["Old Harbor"],
        "categories": ["Beer, Wine & Spirits", "Vegan"],
        "attributes": {"Price Range": 2, "Wi-Fi": "free", "Ambience": {"romantic": True}},
        "open": False,
    },
    2017: {
        "address": "12 Elm St, Ste 6",
        "postal_code": "00311",
        "neighborhood": "Old Harbor",
        "categories": ["Beer, Wine & Spirits", "Vegan"],
        "attributes": ["RestaurantsPriceRange2: 2", "WiFi: free", f"Ambience: {AMBIENCE}"],
        "is_open": 0,
    },
    2022: {
        "address": "12 Elm St, Ste 6",
        "postal_code": "00311",
        "neighborhood": "Old Harbor",
        "categories": "Beer, Wine & Spirits, Vegan",
        "attributes": {
            "RestaurantsPriceRange2": "2",
            "WiFi": "u'free'",
            "Ambience": AMBIENCE,
            "Alcohol": "u'none'",
            "HasTV": "None",
        },
        "is_open": 0,
    },
}
EXPORT = (
    "business_id,name,neighborhood,address,postal_code,stars,review_count,is_open,categories,"
    "attributes.RestaurantsPriceRange2,attributes.WiFi,attributes.Ambience\n"
    'a,"""Luna""",Old Harbor,"12 Elm St, Ste 6",00311,4,9,0,"Beer, Wine & Spirits;Vegan",'
    f"2.0,u'free',\"{AMBIENCE}\"\n"
)


@pytest.mark.parametrize(
    "content", [*(lines(business("a", "Luna", **fields)) for fields in RELEASES.values()), EXPORT]
)
def test_every_release_and_export_gives_the_same_place(tmp_path, content):
    place = Imported(tmp_path, {"anything.txt": content}).named["Luna"]
    assert (place.address, place.postal_code) == ("12 Elm St, Ste 6", "00311")
    assert (place.source, place.price, place.closed) == ("yelp", 2, True)
    assert place.neighbourhoods == ("Old Harbor",)
    assert place.categories == ("Beer, Wine & Spirits", "Vegan")
    assert place.features == ("vegetarian", "vegan", "wifi", "romantic")


def test_a_business_needs_only_an_id_and_a_name(tmp_path):
    place = Imported(tmp_path, {"b.json": lines({"business_id": 7, "name": "Luna"})}).places["7"]
    assert (place.average, place.latitude, place.closed, place.metro) == (None, None, False, "")


def test_what_a_data_frame_writes_for_missing_values_is_unknown(tmp_path):
    record = business("a", "Two\nLines\x1b", stars=float("nan"), latitude=0, longitude=0)
    place = Imported(tmp_path, {"b.json": json.dumps(record)}).places["a"]
    assert (place.name, place.average, place.latitude) == ("Two Lines", None, None)


def test_a_hand_made_list_is_translated_and_not_called_yelps(tmp_path):
    table = (
        "Restaurant;Cuisine;Rating;Price;Lat;Lng;Opening hours;Vegan;Features\n"
        "Ember;bbq, Uyghur;4,5;€€;40,1;-88,2;Mo 11:00-14:00;yes;patio\n"
    )
    place = Imported(tmp_path, {"list.csv": table}).named["Ember"]
    assert (place.source, place.average, place.price, place.latitude) == ("table", 4.5, 2, 40.1)
    assert place.categories == ("Barbeque", "Uyghur", "Restaurants")
    assert place.features == ("vegetarian", "vegan", "outdoor seating")
    assert (place.hours, place.timezone) == (((660, 840),), "America/Chicago")


def test_ratings_may_name_their_places(tmp_path):
    files = {
        "a.csv": "name\nEmber\nLuna\n",
        "b.csv": "Reviewer\tRestaurant\tScore\nann\tluna\xa0\t5\n",
    }
    imported = Imported(tmp_path, files)
    assert len(imported.places) == 2
    assert imported.ratings == [("ann", imported.named["Luna"].id, 5)]
