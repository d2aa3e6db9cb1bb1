import gzip
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.core.errors import ForkcastError
from engine.sources.personal_file import MAX_BYTES, MAX_ROWS, read_personal
from tests.source_files import geojson, ods_of, tar_of, xlsx_of, zip_of

WHEN = "2024-03-25T18:30:00Z"
TAKEOUT = geojson(
    {
        "geometry": {"coordinates": [-88.2, 40.1]},
        "properties": {
            "date": WHEN,
            "five_star_rating_published": 4,
            "location": {"name": "Fig & Café", "address": "12 Elm St"},
        },
    },
    {"geometry": {"coordinates": [0, 0]}, "properties": {"five_star_rating_published": 5}},
)
OLD_TAKEOUT = geojson(
    {
        "geometry": {"coordinates": [0, 0]},
        "properties": {
            "Published": WHEN,
            "Star Rating": 4,
            "Location": {
                "Business Name": "Fig & Café",
                "Geo Coordinates": {"Latitude": "40.1", "Longitude": "-88.2"},
            },
        },
    }
)
PAGE = f"""<!DOCTYPE html><h1>Reviews</h1><table><thead><tr><th>Date<th>Business Name<th>Rating
<th>Comment<th>Status</thead><tr class="r">
<td>{WHEN}</td><td><a href="x">Fig &amp; Caf&eacute;</a></td><td>4</td><td>"Good,<br>
really</td><td>Live</td></tr></table>""".encode()
SAVED = geojson({"properties": {"google_maps_url": "x", "location": {"name": "Ember"}}})
LIST = "Title,Note,URL,Tags,Comment\n,,,,\nLuna,,https://maps.example/1,,\n"
SHEET = [["Place", "Stars", "Date"], ["Fig & Café", 4, "2024-03-25 18:30"]]
FILES = {
    "takeout": TAKEOUT,
    "old takeout": OLD_TAKEOUT,
    "takeout zip": zip_of({"Takeout/a.json": geojson(), "Takeout/Bewertungen.json": TAKEOUT}),
    "takeout tgz": tar_of({"Takeout/Reviews.json": TAKEOUT}),
    "yelp": PAGE,
    "yelp zip": zip_of({"index.html": "<html>", "data/user_review.html": PAGE}),
    "excel": xlsx_of({"Notes": [["Name"], ["x"]], "Mine": SHEET}),
    "opendocument": ods_of(SHEET),
    "windows": "name,stars,date\nFig & Café,4,2024-03-25 18:30".encode("cp1252"),
    "table": "Kind;Place;My rating;Date\nCafe;Fig & Café;8/10;25.03.2024 18:30\n".encode(),
}


@pytest.mark.parametrize("kind", FILES)
def test_every_kind_of_file_gives_the_same_rating(kind):
    (row,) = read_personal("upload", FILES[kind]).rows
    assert (row.name, row.stars) == ("Fig & Café", 4)
    zone = UTC if "takeout" in kind or "yelp" in kind else None
    assert row.rated_at == datetime(2024, 3, 25, 18, 30, tzinfo=zone)
    assert row.latitude == (40.1 if "takeout" in kind else None)


def test_rows_that_are_no_use_are_listed_with_their_lines():
    result = read_personal("mine.csv", b"name,stars,date\nA,4,last week\nB,0,\n,3,\nC,eleven,\n")
    assert [(row.name, row.rated_at) for row in result.rows] == [("A", None)]
    assert result.skipped == [(3, "no rating"), (4, "no name"), (5, '"eleven" is not a score')]


def test_neither_a_month_passes_for_a_day_nor_a_failed_formula_for_no_score():
    result = read_personal("f", b"name,stars,date\nA,4,March 2026\nB,4,2026\nC,#REF!,2026-03-01\n")
    assert [(row.name, row.rated_at) for row in result.rows] == [("A", None), ("B", None)]
    assert (result.saved, result.skipped) == ([], [(4, '"#REF!" is not a score')])


@pytest.mark.parametrize("empty", [b"\n", b",,\r\n", b'"",""\n'])
def test_empty_rows_at_the_end_do_not_count_towards_a_limit(empty):
    content = b'name,stars\n"A","4"\n' + empty * 1_048_574
    assert [row.stars for row in read_personal("mine.csv", content).rows] == [4]


def test_a_takeout_archive_gives_its_reviews_saved_places_and_lists():
    files = {"T/Reviews.json": TAKEOUT, "T/Orte.json": SAVED, "T/Saved/Want to go.csv": LIST}
    result = read_personal("t.zip", zip_of(files | {"T/Contacts.csv": "Name,Phone\nAnn,1\n"}))
    assert [row.name for row in result.rows] == ["Fig & Café"]
    assert [row.name for row in result.saved] == ["Ember", "Luna"]


@pytest.mark.parametrize(
    ("heading", "cell"), [("Out of 10", "4"), ("Verdict", "2/5"), ("Yum", "★★☆☆☆")]
)
def test_scores_under_an_unusual_heading_do_not_pass_for_a_saved_list(heading, cell):
    assert [
        row.stars for row in read_personal("f", f"Place,{heading}\nA,{cell}".encode()).rows
    ] == [2]


def test_dates_that_could_be_either_way_round_cost_only_the_dates():
    result = read_personal("f", b"name,stars,date,mood\nA,4,3/4/2024,x\nB,2,5/5/2024,y\n")
    assert [(row.stars, row.rated_at and row.rated_at.day) for row in result.rows] == [
        (4, None),
        (2, 5),
    ]
    assert result.details[:2] == ["Columns: name, stars, date.", "Not used: mood."]
    assert result.details[2].startswith('Could not read 1 under "date" (line 2: "3/4/2024"')


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (bytes(MAX_BYTES + 1), "limit of 10 MB"),
        (gzip.compress(bytes(MAX_BYTES + 1)), "limit of 10 MB"),
        (zip_of({"Reviews.json": TAKEOUT + b" " * MAX_BYTES}), "limit of 10 MB"),
        (b"name,stars\n" + b"A,4\n" * (MAX_ROWS + 1), "over 10,000 rows"),
        (xlsx_of({"a": SHEET}, last="ZZ100000"), "1,000,000 cells"),
        (xlsx_of({"a": SHEET}, last="XFD1048576"), "1,000,000 cells"),
        (xlsx_of({"a": SHEET}, last="A1048576"), "1,000,000 cells"),
        (gzip.compress(b"name,stars\n" + b"\n" * 9_000_000 + b"A,4"), "over 100,000 lines"),
        (b"name,stars\n" + b"# note\r" * 200_000, "over 100,000 lines"),
        (b"name,stars\n" + b"," * 2_000_000 + b"x", "over 1,000,000 values"),
        (b'{"features": [' + b"{}," * 600_000 + b"{}]}", "over 1,000,000 values"),
        (gzip.compress(gzip.compress(b"") * 600_000), "limit of 10 MB"),
        (zip_of({f"{n}.csv": LIST for n in range(101)}), "over 100 lists"),
        (zip_of({f"{n}.csv": LIST + "\n" * 60_000 + "A" for n in range(2)}), "100,000 lines"),
        (b"```json\n" + TAKEOUT, "damaged"),
        (zip_of(dict.fromkeys(map(str, range(1001)), "")), "over 1,000 files"),
        (tar_of(dict.fromkeys(map(str, range(1001)), b"")), "over 1,000 files"),
        (zip_of({f"{n}.csv": LIST + " " * 4_000_000 for n in range(3)}), "limit of 10 MB"),
        (b'{"photos": []}', "send Reviews.json"),
        (b'[{"name": "Luna", "stars": 4}]', "as CSV"),
        (b"<html>Please sign in</html>", "user_review.html"),
        (zip_of({"photo.jpg": b"\xff\xd8"}), "no file of ratings"),
        (FILES["takeout zip"][:-30], "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(content, cause):
    with pytest.raises(ForkcastError, match=cause):
        read_personal("upload", content)


@given(
    st.sampled_from(sorted(FILES.keys() - {"excel", "opendocument"})),
    st.integers(0, 400),
    st.binary(max_size=6),
)
def test_a_damaged_file_gives_sound_ratings_or_a_message(kind, at, noise):
    content = FILES[kind][:at] + noise + FILES[kind][at + 3 :]
    with suppress(ForkcastError):
        file = read_personal("f", content)
        assert all((1 <= row.stars <= 5 or file.scales) and row.name for row in file.rows)


@pytest.mark.parametrize(
    ("heading", "ratings"), [("Google rating", 0), ("TripAdvisor stars", 0), ("My Yelp rating", 1)]
)
def test_a_sites_average_is_not_the_members_score(heading, ratings):
    result = read_personal("f", f"name,{heading}\nLuna,4.6\n".encode())
    assert (len(result.rows), len(result.saved)) == (ratings, 1 - ratings)


def test_a_note_that_is_too_long_costs_only_the_note():
    result = read_personal("f", f"name,stars,note\nA,4,{'eel ' * 200}\nB,2,slow\nC,3,n/a".encode())
    assert [(row.stars, row.note) for row in result.rows] == [(4, ""), (2, "slow"), (3, "")]
    assert "500 characters" in result.details[-1]
