import pytest

from engine.reading.names.in_argument import completions


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("casa brava was great", "Casa Brava"),
        ("casa brava, sublime", "Casa Brava"),
        ("casa brava exceeded expectations", "Casa Brava"),
        ("csaa brava last night", "Casa Brava"),
        ("belmonte was a letdown", "Pizzeria Belmonte"),
        ("belmonte in ashford pls", "Pizzeria Belmonte"),
        ("to try belmonte", "Pizzeria Belmonte"),
        ("went to smoke ring with my cousin", "Smoke Ring"),
    ],
)
def test_a_name_amid_chatter_is_offered_and_never_recorded(town, line, name):
    named = town.rate(f"{line} 4")
    assert (town.called(named.rows)[0], named.stars) == (name, 4)
    assert (named.certain, named.grade) == (False, "loose")
    assert town.called(completions(town.finder, town.asker, line))[0] == name


@pytest.mark.parametrize(
    "line",
    ["belmonte plumbing", "saffron of india", "thai was great", "it was great", "cheap food pls"],
)
def test_the_rest_of_another_name_is_no_comment_and_chatter_is_no_name(town, line):
    assert not town.rate(line).rows


@pytest.mark.parametrize(
    ("line", "stars"),
    [
        ("casa brava 4/5 salsa to die for", 4),
        ("casa brava 4.5, lovely", 4.5),
        ("casa brava 2 never again", 2),
        ("casa brava 3 bit dry", 3),
        ("casa brava 2 days ago", None),
        ("casa brava for 2 last night", None),
    ],
)
def test_a_score_before_a_comment_is_kept_for_the_pick(town, line, stars):
    named = town.rate(line)
    assert (town.called(named.rows)[0], named.certain, named.stars) == ("Casa Brava", False, stars)


def test_a_number_before_a_comment_may_belong_to_the_name(town):
    named = town.rate("lantern wok 2 was great")
    assert (town.called(named.rows)[0], named.stars) == ("Lantern Wok 2", None)


@pytest.mark.parametrize(
    "line", ["smoke ring was sublime", "smkoe ring last night", "smoke ring great tacos"]
)
def test_a_search_finds_the_name_before_a_comment(town, line):
    assert town.first(line) == {"Smoke Ring"}


def test_a_filter_in_a_comment_still_applies(town):
    assert len(town.find("zorro was sublime in brookvale").rows) == 1
