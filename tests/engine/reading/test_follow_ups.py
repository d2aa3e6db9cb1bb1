import pytest

from tests.engine.reading.dialogues import listing, query_of, read


def heading(town, query):
    return sorted(town.strict.find(query).heading.split(", "))


@pytest.mark.parametrize(
    ("lines", "same_as"),
    [
        (["pizza", "with a patio"], "pizza with a patio"),
        (["pizza $", "make it $$$"], "pizza $$$"),
        (["cheap pizza", "thai instead"], "cheap thai"),
        (["pizza", "or thai"], "pizza or thai"),
        (["pizza", "not thai"], "pizza not thai"),
        (["open late", "pizza"], "pizza open late"),
        (["pizza in ashford", "what about brookvale"], "pizza in brookvale"),
        (["pizza not in ashford", "not in brookvale"], "pizza not in ashford not in brookvale"),
        (["pizza at 6pm", "tomorrow at 1"], "pizza tomorrow at 1pm"),
        (["pizza on sunday", "at 1pm"], "pizza sunday 1pm"),
        (["pizza at 6pm", "make it sunday"], "pizza sunday 6pm"),
        (["pizza with a patio", "no need for a patio"], "pizza"),
        (["cheap pizza in ashford", "location doesnt matter"], "cheap pizza"),
        (["pizza", "with a patio because my uncle smokes"], "pizza with a patio"),
        (["pizza", "thanks", "no chains"], "pizza no chains"),
    ],
)
def test_a_follow_up_changes_the_last_search(town, lines, same_as):
    message = read(town, *lines)
    assert message.follows
    assert heading(town, query_of(town, message)) == heading(town, same_as)


@pytest.mark.parametrize(
    ("line", "same_as"),
    [
        ("thai", "cheap thai in ashford"),
        ("thai in brookvale", "cheap thai in brookvale"),
        ("smoke ring", "smoke ring"),
        ("somewhere to study", "somewhere to study in ashford"),
        ("where should i eat", "cheap food in ashford"),
    ],
)
def test_a_new_subject_keeps_only_the_area_and_the_price(town, line, same_as):
    message = read(town, "cheap pizza in ashford with a patio", line)
    assert heading(town, query_of(town, message)) == heading(town, same_as)


def test_a_wish_after_a_place_that_was_not_listed_starts_afresh(town):
    shown = listing(town, "Pizza Shack", subject="Smoke Ring")
    assert not read(town, "pizza", "outdoor seating anywhere", shown=shown).follows
