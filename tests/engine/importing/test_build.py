import gzip
import subprocess
import sys
from itertools import permutations

import pytest

from engine.core.errors import ForkcastError
from engine.core.selection import Selection
from engine.importing.build import build_catalogue
from engine.store.catalogue import CatalogueReader, read_info
from tests.source_files import Imported, business, lines, review, tar_of, zip_of

RELEASE = {
    "business.json": lines(
        business("b"), business("a"), business("garage", categories="Automotive")
    ),
    "review.json": lines(
        review("zoe", "a", 5, date="2021-05-01 20:00:00", text="Fine noodles"),
        review("zoe", "a", 2, date="2021-05-01 09:00:00"),
        review("ann", "b", 3, date="2019-01-01"),
        review("max", "garage", text="No noodles"),
        review("max", "unlisted"),
    ),
    "user.json": lines(
        {"user_id": "zoe", "name": "Z", "friends": "ann, max, stranger"},
        {"user_id": "ann", "name": "A", "friends": ["zoe"]},
        {"user_id": "max", "name": "M", "friends": "None"},
    ),
}
CHECKINS = lines({"business_id": "a", "date": "2020-01-01 10:00:00"})
TAR = tar_of(RELEASE)
BUILD = """
import sys
from pathlib import Path
from engine.importing.build import build_catalogue
build_catalogue([Path(sys.argv[1])], Path(sys.argv[2]))
"""


def assert_whole_release(imported):
    assert list(imported.places) == ["a", "b"]
    assert imported.ratings == [("zoe", "a", 2), ("zoe", "a", 5), ("ann", "b", 3)]
    assert imported.friends == [("ann", "zoe")]
    assert str(imported.info.data_date) == "2021-05-01"
    reader = CatalogueReader(imported.path)
    assert [part.tolist() for part in reader.mentions("noodles")] == [[0], [1]]
    reader.close()
    assert "Left out 1 place not for food or drink" in imported.report
    assert "Left out 2 ratings of places that are not in the catalogue" in imported.report
    assert "Skipped" not in imported.report


@pytest.mark.parametrize("order", list(permutations(RELEASE)))
def test_the_download_is_read_as_it_comes_whatever_the_order_of_its_members(tmp_path, order):
    tar = tar_of({"checkin.json": CHECKINS} | {name: RELEASE[name] for name in order})
    download = zip_of(
        {"Yelp JSON/data.tar": tar, "Yelp JSON/terms.pdf": b"%PDF\0", "__MACOSX/._data.tar": b"x"}
    )
    assert_whole_release(Imported(tmp_path, {"Yelp-JSON.zip": download}))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["catalogue.db", "in"]


@pytest.mark.parametrize(
    "files",
    [
        RELEASE,
        {f"{3 - n}.dat": gzip.compress(content) for n, content in enumerate(RELEASE.values())},
        {"plain.tar": tar_of(RELEASE, compress=False)},
        {"archive.zip": zip_of(RELEASE)},
    ],
    ids=["folder", "misnamed gzip", "tar", "zip"],
)
def test_files_are_known_by_their_fields_and_not_their_names(tmp_path, files):
    assert_whole_release(Imported(tmp_path, files))


def test_plain_tables(tmp_path):
    imported = Imported(
        tmp_path,
        {
            "places.csv": "ID;Name\na;Luna\nb;Ember\n",
            "ratings.csv": "User ID;Place ID;Rating;Date\nann;a;4,5;25/03/2024\n"
            "bob;a;3;01/04/2024\nbob;b;great;\n",
            "friends.csv": "user,friend\nbob,ann\nann,bob\nann,ann\n",
            "README.txt": "Name\nOur supper club\n",
        },
    )
    assert imported.ratings == [("ann", "a", 4.5), ("bob", "a", 3)]
    assert imported.friends == [("ann", "bob")]
    assert str(imported.info.data_date) == "2024-04-01"
    assert 'ratings.csv (line 4: "great" is not a score)' in imported.report
    assert "nothing to import: README.txt" in imported.report


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"d.zip": zip_of({"d.tar": TAR})[:-40]}, "d.zip is cut short"),
        ({"d.tar": TAR[:-60]}, "d.tar.* is cut short"),
        ({"d.tar": tar_of(RELEASE, compress=False)[:1024]}, "d.tar is cut short"),
        ({"d.tar": TAR[:-8] + bytes(8)}, "d.tar.* is cut short or damaged"),
        (RELEASE | {"review.json": b"<html>Sign in</html>"}, "review.json needs"),
        ({"review.json": RELEASE["review.json"]}, "Found no places"),
        ({"b.json": lines(business("a", categories="Dentists"))}, r"b\.json.*Dentists \(1\)"),
        ({"ratings.csv": "user,restaurant,points\nann,Luna,4\n"}, "ratings.csv needs.*stars"),
        ({"places.xlsx": zip_of({"xl/workbook.xml": ""})}, "places.xlsx is a workbook"),
    ],
    ids=range(9),
)
def test_bad_input_stops_with_its_name_and_leaves_nothing_behind(tmp_path, files, cause):
    with pytest.raises(ForkcastError, match=cause):
        Imported(tmp_path, files)
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


def test_a_missing_file_and_an_unwritable_target_are_told_apart(tmp_path):
    with pytest.raises(ForkcastError, match=r"Cannot read .*nowhere"):
        build_catalogue([tmp_path / "nowhere"], tmp_path / "c.db")
    (tmp_path / "b.json").write_bytes(RELEASE["business.json"])
    with pytest.raises(ForkcastError, match=r"Cannot write .*c\.db"):
        build_catalogue([tmp_path / "b.json"], tmp_path / "b.json" / "c.db")


def test_a_disk_that_fills_up_leaves_nothing_behind(tmp_path):
    resource = pytest.importorskip("resource")
    reviews = (review(f"u{n}", "a", text=f"word{n}") for n in range(20_000))
    (tmp_path / "d.tar").write_bytes(tar_of(RELEASE | {"review.json": lines(*reviews)}))
    child = subprocess.run(
        [sys.executable, "-c", BUILD, tmp_path / "d.tar", tmp_path / "c.db"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000)),
        capture_output=True,
        text=True,
    )
    assert "ForkcastError: Cannot write" in child.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["d.tar"]


def test_odd_text_is_indexed_and_stops_nothing(tmp_path):
    odd = ["half an emoji \ud83d soup", "back\\u2019slash soup", "nul\0", 12345, {"a": "b"}, None]
    reviews = [review(f"u{n}", "a", text=text) for n, text in enumerate(odd)]
    imported = Imported(tmp_path, RELEASE | {"review.json": lines(*reviews)})
    reader = CatalogueReader(imported.path)
    assert (len(imported.ratings), reader.mentions("soup")[1].tolist()) == (len(odd), [2])
    reader.close()


def test_a_rating_outlives_a_date_that_is_unreadable_or_ambiguous(tmp_path):
    dates = ["soon", "01/02/2021", "25/03/1999"]
    reviews = lines(*(review(f"u{n}", "a", date=date) for n, date in enumerate(dates)))
    imported = Imported(tmp_path, RELEASE | {"review.json": reviews})
    assert (len(imported.ratings), str(imported.info.data_date)) == (3, "1999-03-25")
    assert "Could not read 2 dates" in imported.report


def test_the_catalogue_remembers_how_to_repeat_the_import(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "d.tar").write_bytes(TAR)
    selection, steps = Selection(states=("zz",)), []
    relative = (tmp_path / "d.tar").relative_to(tmp_path)
    build_catalogue([relative], tmp_path / "c.db", selection, lambda *s: steps.append(s), "demo")
    info = read_info(tmp_path / "c.db")
    assert (info.paths, info.selection) == ((relative.resolve(),), selection)
    assert (info.sources, info.places, info.reviewers, info.ratings) == (("demo",), 2, 2, 3)
    assert all(0 <= done <= 1 for _, done in steps)
    assert steps[-1][1] == 1


def test_every_real_format_is_read_with_no_bad_row(real_data, tmp_path):
    paths = [real_data / "formats", real_data / "open-maps"]
    summary = build_catalogue(paths, tmp_path / "c.db", Selection(categories=("all",)))
    assert summary.places > 7000
    assert not summary.strays
    assert [report for report in summary.reports if report.bad or not report.good] == []


def test_phoenix_has_its_published_size(real_data, tmp_path):
    selection = Selection(categories=("Restaurants",))
    summary = build_catalogue([real_data / "phoenix-2013"], tmp_path / "c.db", selection)
    assert (summary.places, summary.ratings, summary.metros) == (4503, 158_430, 1)
