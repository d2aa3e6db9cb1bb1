from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.core.errors import ForkcastError
from tests.engine.reading.dialogues import listing, query_of, read

LIST = ("Casa Brava", "Thai Sorrel", "Smoke Ring")


def about(town, message):
    return [name for place in message.places for name in town.called(place.rows[:1])]


@pytest.mark.parametrize(
    ("line", "act", "detail"),
    [
        ("is smoke ring open on sunday", "hours", "on sunday"),
        ("has smoke ring closed down?", "hours", ""),
        ("does smoke ring have a patio", "feature", "outdoor seating"),
        ("do they have brisket at smoke ring", "feature", "brisket"),
        ("wheres smoke rnig", "address", ""),
        ("what should i order at smoke ring", "order", ""),
        ("something like smoke ring", "like", ""),
        ("is smoke ring safe for my coeliac daughter", "safety", "gluten free"),
        ("loved smoke ring", "feeling", ""),
        ("heard smoke ring is amazing", "about", ""),
        ("i want to try smoke ring", "want", ""),
        ("smoke ring closed down", "closed", ""),
        ("remove smoke ring from my to try list", "unwant", ""),
        ("remove my rating of smoke ring", "unrate", ""),
        ("dont remove my rating of smoke ring", "keep", ""),
    ],
)
def test_an_act_about_a_place_is_never_closed(town, line, act, detail):
    message = read(town, line)
    assert (message.act, message.detail, message.closed) == (act, detail, False)
    assert about(town, message) == ["Smoke Ring"]


@pytest.mark.parametrize(
    ("line", "act", "detail", "affirms"),
    [
        ("im vegan", "diet", "vegan", True),
        ("im not vegan anymore", "diet", "vegan", False),
        ("my sister is vegan", "search", "", True),
        ("i live in brookvale", "home", "brookvale", True),
        ("i dont live in brookvale", "home", "brookvale", False),
        ("do i live in brookvale?", "unclear", "", True),
        ("i hate pizza", "taste", "Pizza", False),
        ("i love pizza", "taste", "Pizza", True),
        ("my son hates pizza", "search", "", True),
        ("start over", "restart", "", True),
        ("thanks!", "thanks", "", True),
        ("?!", "chatter", "", True),
    ],
)
def test_what_members_say_of_themselves(town, line, act, detail, affirms):
    message = read(town, line)
    assert (message.act, message.detail, message.affirms) == (act, detail, affirms)
    assert not message.closed


@pytest.mark.parametrize(
    ("line", "act", "closed", "places"),
    [
        ("the second one", "pick", False, ["Thai Sorrel"]),
        ("the second one?", "about", False, ["Thai Sorrel"]),
        ("#3", "pick", False, ["Smoke Ring"]),
        ("is the last one open", "hours", False, ["Smoke Ring"]),
        ("the first or the third, which is cheaper", "compare", False, LIST[::2]),
        ("not the second one", "reject", True, ["Thai Sorrel"]),
        ("lets go with the first one", "choose", True, ["Casa Brava"]),
        ("anything else?", "more", True, []),
        ("oops undo that please", "undo", True, []),
        ("undo?", "undo", False, []),
        ("dont undo that", "keep", False, []),
        ("yes please", "yes", True, []),
        ("count me in", "join", True, []),
        ("cant make it", "leave", True, []),
    ],
)
def test_after_a_list_in_a_channel(town, line, act, closed, places):
    message = read(town, "dinner", line, shown=listing(town, *LIST), in_channel=True)
    assert (message.act, message.closed, about(town, message)) == (act, closed, list(places))


@pytest.mark.parametrize(
    "line", ["undo the visit and find thai", "yes?", "yes if its open", "not the second one?"]
)
def test_a_closed_form_is_all_of_a_message_and_no_question(town, line):
    assert not read(town, line, shown=listing(town, *LIST), in_channel=True).closed


def test_there_is_no_table_to_join_in_a_direct_message(town):
    assert read(town, "count me in").act != "join"


def test_a_sure_name_does_not_make_a_wish_a_refusal(town):
    message = read(town, "i want smoke ring")
    assert town.first(query_of(town, message)) == {"Smoke Ring"}


@pytest.mark.parametrize("line", ["im allergic to saffron", "i have a sorrel allergy"])
def test_an_allergen_is_not_taken_for_a_name(town, line):
    message = read(town, line)
    assert (message.act, message.places, query_of(town, message).name) == ("search", (), None)


WORDS = [
    *("casa brava", "smoke", "ring", "the second one", "it", "#2", "id:Id1", "4/5", "9/10", "⭐⭐"),
    *("went to", "note for", "save", "undo", "not", "no", "im", "i live in", "allergic to", "is"),
    *("vegan", "nuts", "forget", "cheaper", "or", "and", "like", "which", "open", "$$", "🍕"),
    *("yesterday", "friday", "at", "7", "31 feb", "<t:9999999999>", "near me", "brookvale"),
    *("within 2 miles", "41.50,-81.70", ",", ":", "?", "ß", "²"),
]
ANY_TEXT = st.lists(st.sampled_from(WORDS), max_size=9).map(" ".join) | st.text(max_size=40)


@settings(max_examples=400)
@given(ANY_TEXT, st.booleans())
def test_any_text_is_read_or_refused_in_words(town, text, after_a_list):
    earlier, shown = ["cheap thai"] * after_a_list, listing(town, *LIST * after_a_list)
    with suppress(ForkcastError):
        message = read(town, *earlier, text, shown=shown)
        assert (message.act == "statement") == bool(message.statements)
        assert message.act != "search" or town.find(query_of(town, message)).heading
