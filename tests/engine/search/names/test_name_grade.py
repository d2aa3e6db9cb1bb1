import pytest

from engine.core.places import Place


@pytest.mark.parametrize(
    ("line", "grade", "tied"),
    [
        ("casa brava", "exact", 1),
        ("id:Id5", "exact", 1),
        ("zorro mexican grill", "exact", 3),
        ("zorro mexican grill in ashford", "exact", 2),
        ("lantern wok", "exact", 1),
        ("belmonte", "part", 1),
        ("zorro", "part", 3),
        ("lantern", "part", 2),
        ("in n over", "part", 1),
        ("belmnote", "slips", 1),
        ("casa brava cantina", "loose", 1),
        ("cheap", "loose", 1),
        ("xyzzy", "loose", 0),
    ],
)
def test_a_match_is_graded(town, line, grade, tied):
    named = town.rate(line)
    assert (named.grade, named.tied) == (grade, tied)


def test_a_name_of_ordinary_words_is_marked(town):
    marked = [town.rate(line).ordinary for line in ("pizza", "cheap eats cafe", "pizza shack")]
    assert marked == [True, True, False]


def test_closed_and_little_known_places_are_also_rans(town):
    named = town.among(
        Place("a", "Heron Grill", review_count=400),
        Place("b", "Heron Cafe", review_count=900, closed=True),
        Place("c", "Heron Deli", review_count=5),
        Place("d", "Blue Heron", review_count=200),
    ).rate("heron")
    assert (named.rows[: named.tied], len(named.rows)) == ((0, 3), 4)
