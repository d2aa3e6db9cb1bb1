import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.reading.searches import Search, read_search
from engine.reading.wishes import meaningful, pack

SUBJECTS = [
    "",
    "pizza",
    "thai or indian",
    "soup dumplings",
    "lantern wok",
    "like casa brava",
    "cozy",
]
WISHES = [
    *("cheap", "$$ or more", "with a patio", "vegan", "no chains", "4 stars and up", "not mexican"),
    *(
        "open late",
        "open sunday 10am",
        "open 24 hours",
        "in brookvale",
        "not in ashford",
        "downtown",
    ),
    *("near smoke ring", "near me", "within 2 miles", "on mill ave", "44002", "in chicago"),
    *("sort by price", "any price", "no pork", "allergic to kiwi", "somewhere new"),
]


def packed(town, text):
    """The search as it comes back from a button."""
    search = Search(wishes=pack(meaningful(read_search(town.scope, Search(text)))))
    return msgspec.json.decode(msgspec.json.encode(search), type=Search)


@settings(max_examples=300)
@given(st.sampled_from(SUBJECTS), st.lists(st.sampled_from(WISHES), max_size=3, unique=True))
def test_packed_wishes_find_the_same_places(town, subject, wishes):
    member, text = town.at_home_in("Ashford"), ", ".join(filter(None, [subject, *wishes]))
    again, first = member.find(packed(member, text)), member.find(text)
    assert (again.heading, list(again.rows)) == (first.heading, list(first.rows))


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("""[["p","",1,1],["f'","","Thai"],["f|'","","Pizza"]]""", "cheap thai or pizza"),
        ("""[["h","","vegan"],["i","","brookvale"],["c-","",true]]""", "vegan brookvale no chains"),
        ("""[["m'","cozy","cosy"],["g-!","","nuts"]]""", "cozy, allergic to nuts"),
        ("""[["t","","open late",1379,240,null],["s","","price"]]""", "open late, sort by price"),
    ],
)
def test_the_wishes_in_an_old_button_keep_their_meaning(town, code, text):
    search = msgspec.json.decode(f'{{"q": {code}}}', type=Search)
    assert town.find(search).heading == town.find(text).heading


def test_a_town_that_is_gone_finds_nothing_in_another(town):
    harbour = town.among(*town.scope.main.catalogue.places[-2:])
    assert "Brookvale" in harbour.strict.find(packed(town, "pizza in brookvale")).heading
    assert not harbour.strict.names(packed(town, "pizza in brookvale"))
