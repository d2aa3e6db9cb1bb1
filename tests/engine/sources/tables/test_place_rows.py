import pytest

from engine.core.errors import ForkcastError
from tests.source_files import Imported, ods_of, tar_of, xlsx_of

ROW = "Luna,Thai,12 Elm St,Alder,40.1,-88.2,4.5,90,$$\n"
SHEET = [["id", "name", "zip", "rating"], [7, "Luna", 10311, 4.5]]


def only_place(tmp_path, content, **options):
    (place,) = Imported(tmp_path, {"list.csv": content}, **options).places.values()
    return place


@pytest.mark.parametrize(
    "table",
    [
        "Restaurant Name,Cuisine Style,Address,Town,Y,X,Aggregate rating,Votes,Price range\n" + ROW,
        "displayName.text,categories/0/title,location.address1,location_city,geometry.location.lat,"
        "geometry.location.lng,restaurant.user_rating.aggregate_rating,user_ratings_total,"
        "priceLevel\n" + ROW,
        "Nom,Cuisine,Adresse,Ville,Latitude,Longitude,Note,Number of Reviews,Prix\n" + ROW,
        "Name,A,Where,B,Food rating,Overall rating,Reviews,Review total,C\n"
        'Luna,Thai,"12 Elm St, Alder, ZZ 00311","40.1, -88.2",2,4.5,"Fine, really",90,$$\n',
        "Name,Cuisine,Address,Location,Lat,Lon,Stars,Reviews,Price\n"
        'Luna,Thai,"12 Elm St, Alder, 00311, Freedonia","Alder, Freedonia",40.1,-88.2,4.5,90,$$\n',
        "name,cuisine,location,geometry,rating,votes,price\n"
        "Luna,Thai,\"{'address1': '12 Elm St', 'city': 'Alder'}\",\"{'at': {'lat': 40.1, "
        "'lng': -88.2}, 'corner': {'lat': 41.0, 'lng': -89.0}}\",4.5,90,$$\n",
        "DBA,Cuisine,Building,Street,Boro,Lat,Lon,Stars,Votes,Price\n" + ROW.replace("12 ", "12,"),
    ],
    ids=["words", "flattened", "French", "values", "town in location", "objects", "house number"],
)
def test_columns_are_known_by_their_words_and_their_values(tmp_path, table):
    place = only_place(tmp_path, table)
    assert (place.name, place.cuisines, place.address) == ("Luna", ("Thai",), "12 Elm St")
    assert (place.city, place.latitude, place.longitude) == ("Alder", 40.1, -88.2)
    assert (place.average, place.review_count, place.price) == (4.5, 90, 2)


def test_the_summary_says_what_was_read_and_a_bad_cell_costs_only_itself(tmp_path):
    table = (
        "Title,Avg score,Price,Vegan,Chef\nA,4,ask,unknown,Ann\nB,-1,soup,maybe,Bo\nC,0,$,yes,\n"
    )
    imported = Imported(tmp_path, {"list.csv": table})
    assert [
        (p.average, p.price, "vegan" in p.features) for p in map(imported.named.get, "ABC")
    ] == [
        (4, None, False),
        (None, None, False),
        (None, 1, True),
    ]
    assert imported.summary.lines()[2:] == [
        "  Columns: Title → name, Avg score → stars, Price, Vegan.",
        "  Not used: Chef.",
        "  It has no categories, so every place is taken for a restaurant.",
        '  Could not read 2 under "Price" (line 2: "ask" is not a price).',
        '  Could not read 1 under "Vegan" (line 3: "maybe" is not yes or no).',
    ]


def test_a_column_can_be_named_outright_or_left_unread(tmp_path):
    table = "Joint,Verdict,Rating,Price\nLuna,4,2,$$\n"
    place = only_place(tmp_path, table, columns=["name=joint", "rating=Verdict", "price="])
    assert (place.name, place.average, place.price) == ("Luna", 4, None)
    with pytest.raises(ForkcastError, match=r'No table has a column "Verdikt".*Verdict'):
        only_place(tmp_path, table, columns=["name=Joint", "stars=Verdikt"])
    with pytest.raises(ForkcastError, match=r"names no field.*review_count"):
        only_place(tmp_path, table, columns=["colour=Verdict"])


def test_averages_out_of_ten_are_all_halved(tmp_path):
    imported = Imported(tmp_path, {"list.csv": "name,rating\nA,9.8\nB,8\nC,4.4\n"})
    assert [imported.named[name].average for name in "ABC"] == [4.9, 4, 2.2]
    assert '"rating" is on a scale of 1-10' in imported.report


def test_ratings_on_a_doubtful_scale_wait_for_the_operator_to_name_it(tmp_path):
    files = {"a.csv": "name\nA\n", "b.csv": "user,place,rating\nx,A,2\ny,A,0\nz,A,1\nw,A,-1\n"}
    with pytest.raises(ForkcastError, match=r"b\.csv.*0-2 or 1-5.*--scale 0-2"):
        Imported(tmp_path, files)
    imported = Imported(tmp_path, files, scale="0-2")
    assert [(user, stars) for user, _, stars in imported.ratings] == [("x", 5), ("y", 1), ("z", 3)]
    assert "Left out 1 rating with no score." in imported.report
    assert "not in the catalogue" not in imported.report


def test_a_scale_that_shows_only_after_the_first_batch_holds_for_all_of_it(tmp_path):
    ratings = "user,place,rating\n" + "x,A,4\n" * 20_000 + "y,A,9\n" * 8000
    imported = Imported(tmp_path, {"a.csv": "name\nA\n", "b.csv": ratings})
    assert set(imported.data.ratings.stars.tolist()) == {2, 4.5}


@pytest.mark.parametrize(
    ("table", "places"),
    [
        ("Name,City,Guide ID\nCart,Alder,d1\nCart,Alder,d2\nCart,Alder,d3\n", 3),
        ("Name,City,Area\nCart,Alder,Docks\nCart,Alder,Hill\nCart,Alder,Hill\n", 2),
        ("Name,City,Votes\nCart,Alder,1\nTotal,,1\n", 1),
        ("Name,Rating,Votes\nCart,4,\nCart,3,\n", 2),
        ("Name,Rating\nCart,4\nCart,3\n", 1),
        ("Name,City,City ID\nCart,Alder,1\nCart,Alder,1\n", 1),
        ("id,name,address\n1,Cart,3 Elm St\n1,Cart,9 Oak Ave\n1,Cart,3 Elm Street\n", 2),
    ],
)
def test_branches_stay_apart_and_repeats_do_not(tmp_path, table, places):
    assert len(Imported(tmp_path, {"list.csv": table}).places) == places


@pytest.mark.parametrize(
    "table",
    [
        "name,is_open\nA,closed\nB,open\n",
        "name,closed\nA,yes\nB,unknown\n",
        "name,business_status\nA,CLOSED_PERMANENTLY\nB,OPERATIONAL\n",
        "name,state\nA,Permanently closed\nB,Open ⋅ Closes 9PM\n",
    ],
)
def test_closures_in_words(tmp_path, table):
    named = Imported(tmp_path, {"list.csv": table}).named
    assert (named["A"].closed, named["B"].closed, named["A"].state) == (True, False, "")


def test_one_days_hours_are_not_taken_for_the_weeks(tmp_path):
    assert only_place(tmp_path, "name,hours/0/day,hours/0/hours\nA,Monday,11am-9pm\n").hours == ()


def test_cuisines_that_share_a_cell(tmp_path):
    place = only_place(tmp_path, 'name,types\nA,"Thai/Lao, Fast food restaurant, establishment"\n')
    assert place.cuisines == ("Thai", "Laotian", "Fast Food")


def test_one_zero_coordinate_is_no_position(tmp_path):
    assert only_place(tmp_path, "name,lat,lon\nA,26.9,0\n").latitude is None


def test_a_day_that_cannot_be_read_does_not_pass_for_a_closed_one(tmp_path):
    imported = Imported(tmp_path, {"l.csv": "name,Mon,Tues\nA,11-9,Closed\nB,11-9,ask\n"})
    assert [imported.named[name].hours for name in "AB"] == [((660, 1260),), ()]
    assert 'Could not read 1 under "Tues"' in imported.report


@pytest.mark.parametrize(
    "files",
    [
        {"list.xlsx": xlsx_of({"Sheet": SHEET})},
        {"list.ods": ods_of(SHEET)},
        {"download": xlsx_of({"Sheet": SHEET})},
        {"all.tar": tar_of({"list.xlsx": xlsx_of({"Sheet": SHEET})})},
    ],
    ids=lambda files: next(iter(files)),
)
def test_workbooks(tmp_path, files):
    place = Imported(tmp_path, files).places["7"]
    assert (place.name, place.postal_code, place.average) == ("Luna", "10311", 4.5)


def test_the_sheets_of_a_workbook_join(tmp_path):
    sheets = {
        "Ratings": [["user", "place id", "stars"], ["ann", 7, 5]],
        "About": [["Hi"]],
        "All": SHEET,
    }
    imported = Imported(tmp_path, {"club.xlsx": xlsx_of(sheets)})
    assert imported.ratings == [("ann", "7", 5)]
    assert "nothing to import: About" in imported.report


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        ("images", "\"[{'title': 'All'}, {'title': 'Pizza'}]\""),
        ("tabs", "\"[{'title': 'Pizza'}]\""),
        ("labels", "cosy;pizza;parking"),
        ("popular_dishes", "Pizza;Salad"),
        ("searchString", "pizza"),
        ("imageCategories", "All;Pizza"),
        ("Cosine_Score", "0.61"),
        ("pagerank score", "3.2"),
        ("Avg sentiment score", "4.1"),
        ("Noise rating", "2"),
        ("Spice rating", "5"),
        ("Delivery hours", "Mo-Fr 16:00-18:00"),
    ],
)
def test_a_column_about_something_else_is_listed_as_not_used(tmp_path, heading, cell):
    table = f"name,{heading},categoryName\nLuna,{cell},Greek restaurant\n"
    imported = Imported(tmp_path, {"list.csv": table})
    place = imported.named["Luna"]
    assert (place.cuisines, place.average, place.hours) == (("Greek",), None, ())
    assert f"Not used: {heading}." in imported.report


@pytest.mark.parametrize("heading", ["totalScore", "Review score", "Ann's score", "Google score"])
def test_a_score_from_diners_is_the_average(tmp_path, heading):
    assert only_place(tmp_path, f"name,{heading}\nLuna,4.5\n").average == 4.5


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (
            "A,Soho,40.723,-74\nB,Nolita|Soho,40.722,-73.995\nC,Soho,,\n",
            [
                ("New York City", "Soho"),
                ("New York City", "Nolita", "Soho"),
                ("New York City", "Soho"),
            ],
        ),
        (
            "A,München,48.137,11.575\nB,München,48.14,11.58\nC,Kleinstdorf,48.3,11.9\n",
            [("München",), ("München",), ("Kleinstdorf",)],
        ),
        (
            "A,Soho,40.723,-74\nB,Soho,40.722,-74\nC,Nolita,,\n",
            [("New York City", district) for district in ("Soho", "Soho", "Nolita")],
        ),
    ],
    ids=["districts", "towns", "no position"],
)
def test_positions_tell_whether_a_location_is_a_town_or_a_district(tmp_path, rows, expected):
    named = Imported(tmp_path, {"list.csv": "name,location,lat,lng\n" + rows}).named
    assert [(named[name].city, *named[name].neighbourhoods) for name in "ABC"] == expected


def test_a_directory_of_all_trades_gives_only_its_places_to_eat(tmp_path):
    paths = {
        "A": "Dining and Drinking > Restaurant > Asian Restaurant > Thai Restaurant",
        "B": "Dining and Drinking > Restaurant > Burger Joint",
        "C": "Dining and Drinking > Cafe, Coffee, and Tea House > Coffee Shop",
        "D": "Travel and Transportation > Parking",
    }
    table = "name,category_labels\n" + "".join(f"{n},\"['{p}']\"\n" for n, p in paths.items())
    imported = Imported(tmp_path, {"list.csv": table})
    assert {name: place.categories[0] for name, place in imported.named.items()} == {
        "A": "Thai",
        "B": "Burgers",
        "C": "Coffee & Tea",
    }
    assert "Left out 1 place not for food or drink" in imported.report


@pytest.mark.parametrize("heading", ["date_closed", "Closing date", "closed_on"])
def test_a_place_is_closed_once_its_closing_date_has_passed(tmp_path, heading):
    table = f"name,{heading}\nA,2019-08-01\nB,2019\nC,\nD,2999-01-01\n"
    named = Imported(tmp_path, {"list.csv": table}).named
    assert [named[name].closed for name in "ABCD"] == [True, True, False, False]


def test_a_weekly_closing_day_closes_no_place(tmp_path):
    assert not only_place(tmp_path, "name,closed on\nA,Monday\n").closed


def test_names_in_a_column_for_each_language(tmp_path):
    named = Imported(tmp_path, {"list.csv": "name.en,name.sv\nHarbour,Hamnen\nLane,\n"}).named
    assert {name: p.other_names for name, p in named.items()} == {
        "Hamnen": ("Harbour",),
        "Lane": (),
    }


def test_latin_1_that_is_not_windows_1252(tmp_path):
    imported = Imported(tmp_path, {"l.csv": b"name,city\nCaf\xe9 Lumen,Alder\nSol\x81,Alder\n"})
    assert set(imported.named) == {"Café Lumen", "Sol"}


@pytest.mark.parametrize(
    ("address", "town"),
    [
        ("Via Alta, 6, 50125 Firenze FI, Italy", ("Firenze", "FI")),
        ("3 Elm St, Sydney NSW 2000, Australia", ("Sydney", "NSW")),
        ("3 Elm St, SANTA FE, NM 87501", ("Santa Fe", "NM")),
    ],
)
def test_a_province_is_no_part_of_a_towns_name(tmp_path, address, town):
    place = only_place(tmp_path, f'name,address\nA,"{address}"\n')
    assert (place.city, place.state) == town


@pytest.mark.parametrize(("heading", "average"), [("SCORE", None), ("Rating", 4)])
def test_an_inspectors_score_is_no_average(tmp_path, heading, average):
    table = f"DBA,{heading},INSPECTION_DATE\nLuna,4,2026-01-05\n"
    assert only_place(tmp_path, table).average == average


def test_a_feature_that_a_list_denies_is_a_no(tmp_path):
    place = only_place(
        tmp_path, "name,features\nLuna,No vegan options; not halal; patio; no fuss\n"
    )
    assert (place.features, set(place.lacks)) == (("outdoor seating",), {"vegan", "halal"})
