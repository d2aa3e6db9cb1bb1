import contextlib

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from engine.core.errors import ForkcastError
from engine.core.geo import parse_distance
from engine.reading.names.in_argument import completions
from engine.reading.searches import locate, read_category
from engine.search.results import Standing

CLAUSES = ["mexican", "in ashford", "$$ or less", "open now", "no chains", "sort by price"]
WORDS = """in near on of the and or not no - / me within 2 0 miles open until 25:00 friday late $ $5
by pizza tacos fish thai spicy zorro shack cheap vegan downtown north ashford oak st mill 44001 area
s port selby 41.50,-81.70 99.99,999.99 id:Id5 id: " ' * NEAR( ; -- 🍜 🦖 金 é 4/5 ⭐ new
allergic allergy to nuts gluten free celiac hate cant eat it sucks meat , ."""
FRAGMENTS = [*CLAUSES, *WORDS.split()]
lines = st.text(max_size=60) | st.lists(st.sampled_from(FRAGMENTS), max_size=8).map(" ".join)


@given(st.permutations(CLAUSES))
def test_clauses_come_in_any_order(town, clauses):
    found = town.find(" ".join(clauses))
    assert found.heading == "Mexican in Ashford, $$ or less, open now, no chains, cheapest first"
    assert set(town.called(found.rows)) == {"Casa Brava", "Taquería Sol"}
    assert found.order == "price"


@settings(max_examples=600)
@given(lines, st.booleans())
@example("", False)
@example('"unclosed', False)
@example("'; DROP TABLE places; --", False)
@example('pizza" OR text:* NEAR(a b)', False)
@example("pizza " * 700, False)
@example("NEAR( oak in ashford 2", False)
def test_any_line_gets_places_or_a_reason(town, line, at_home):
    member = town.at_home_in("Ashford", standing=Standing(budget=2)) if at_home else town
    found = member.find(line)
    assert found.heading
    assert len(found.rows) or found.notes or found.standing_notes
    assert len(set(found.rows.tolist())) == len(found.rows) == len(found.tier)
    assert set(found.named.tolist()) <= set(found.rows.tolist())
    for column in (found.distance_km, found.relevance):
        assert column is None or len(column) == len(found.rows)
    assert all(member.names(alternative.query) for alternative in found.alternatives)


@settings(max_examples=300)
@given(lines)
def test_any_line_is_safe_as_a_name_a_location_or_a_category(town, line):
    finder, asker = town.finder, town.asker
    with contextlib.suppress(ForkcastError):
        named = town.rate(line)
        assert named.rows or not named.certain
        assert named.stars is None or 1 <= named.stars <= 5
    assert len(completions(finder, asker, line, limit=3)) <= 3
    area = locate(finder.scope(asker), line)
    assert area is None or area.metro in asker.view.catalogue.metros
    assert read_category(finder.index, line) != ""


@pytest.mark.parametrize(
    ("text", "units", "km"),
    [
        ("40km", "mi", 40),
        ("2 miles", "km", 3.219),
        ("500 m", "km", 0.5),
        ("1,5 km", "km", 1.5),
        ("1,500 m", "km", 1.5),
        ("1", "mi", 1.609),
        ("half a mile", "km", 0.805),
        ("0", "km", None),
        ("-3 km", "km", None),
        ("far", "km", None),
    ],
)
def test_distances(text, units, km):
    assert parse_distance(text, units) == pytest.approx(km, abs=0.001)


@pytest.mark.parametrize(
    ("line", "heading"),
    [
        ("a list of thai restaurants", "Thai"),
        ("a nearby thai restaurant", "Thai"),
        ("thai within a mile of smoke ring", "Thai within 1.0 mi of Smoke Ring"),
        ("pizza at a decent price", "Pizza, $$ or less"),
        ("pizza under ten dollars", "Pizza, $"),
        ("a five star pizza parlor", "Pizza, averaging at least 4.5 ★"),
        ("burgers that stay open 24 7", "Burgers, open 24 hours"),
        ("pizza open at eleven p m", "Pizza, open at 11 pm"),
        ("thai on nelson avenue", "Thai"),
        ("thai that serves dessert", "Thai"),
    ],
)
def test_sentences(town, line, heading):
    assert town.find(line).heading == heading
