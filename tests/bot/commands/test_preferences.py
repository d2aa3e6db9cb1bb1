"""`!prefs`, `!home` and `!setup`."""

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.commands.prefs import BUDGETS
from bot.commands.registry import BY_NAME
from bot.core.arguments import from_options
from engine.core.errors import ForkcastError
from engine.core.members import Preferences
from engine.core.places import DIETS
from engine.recommender.preferences import THRIFT, PreferenceChange, apply_change, read_change
from tests.talking import words

CUISINES = {"thai": "Thai", "pizza": "Pizza", "dim sum": "Dim Sum"}


def read(text, **current):
    return applied(msgspec.convert(read_change(text), PreferenceChange), **current)


def applied(change, **current):
    return apply_change(change, Preferences(**current), "km", CUISINES.get)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("vegan", {"diets": ("vegan",)}),
        ("Gluten-Free, halal $$", {"diets": ("gluten free", "halal"), "budget": 2}),
        ("diet: veggie budget 3", {"diets": ("vegetarian",), "budget": 3}),
        ("within 3 km price matters a lot", {"within_km": 3, "thrift": 2}),
        ("like thai and pizza", {"liked": ("Thai", "Pizza")}),
        (
            "like dim sum, thai, dislike pizza",
            {"liked": ("Dim Sum", "Thai"), "disliked": ("Pizza",)},
        ),
        ("miles", {"units": "mi"}),
        ("any price", {}),
    ],
)
def test_reading(text, expected):
    assert read(text) == Preferences(**expected)


@pytest.mark.parametrize("text", ["not vegan", "budget lots", "like qqq", "distance far", "diet"])
def test_what_is_unclear_changes_nothing(text):
    with pytest.raises(ForkcastError, match="Nothing changed"):
        read(text)


def test_a_cuisine_is_never_both_liked_and_disliked():
    assert read("dislike thai", liked=("Thai",)) == Preferences(disliked=("Thai",))
    assert read("like thai", disliked=("Thai",)) == Preferences(liked=("Thai",))


@given(st.lists(st.sampled_from(DIETS), unique=True), st.integers(1, 3), st.integers(0, 2))
def test_slash_options_mean_what_they_say(diets, budget, thrift):
    values = {
        "diet": ", ".join(diets),
        "budget": list(BUDGETS)[budget - 1],
        "price": THRIFT[thrift],
    }
    result = applied(**from_options(BY_NAME["prefs"], values))
    assert (set(result.diets), result.budget, result.thrift) == (set(diets), budget, thrift)


@given(
    st.lists(st.sampled_from(["diet", "like", "$", "price", "3", ",", "km"]) | st.text(max_size=5))
)
def test_any_text_is_read_or_refused(parts):
    try:
        result = read(" ".join(parts))
    except ForkcastError as error:
        assert "Nothing changed" in str(error)
    else:
        assert result.budget in (None, 1, 2, 3, 4)
        assert set(result.diets) <= set(DIETS)


async def test_preferences_shape_lists_and_a_query_overrides_them(ana):
    reply = await ana.press(await ana.do("prefs"), "$")
    assert "Budget: $ or less" in words(reply)
    assert all(p.figures.count("$") <= 1 for p in (await ana.do("find japanese or thai")).places)
    assert all(p.figures.count("$") == 3 for p in (await ana.do("find $$$")).places)
    assert "Diet: vegan, halal" in words(await ana.tick(reply, "vegan", "halal"))
    assert "Diet: none" in words(await ana.tick(reply))


async def test_home_is_private_even_when_it_is_not_understood(ana):
    for line in ("home Old Harbor", "home", "home 9 Qqqq Zzzz"):
        assert (await ana.in_server().say(line)).private
    assert "Old Harbor" in (await ana.do("home")).title
    assert "no home" in (await ana.do("home clear", "home")).title


async def test_setup_is_for_managers(ana, bo):
    assert (await bo.in_server().say("setup miles")).problem
    assert (await ana.but(manager=True).say("setup miles")).problem
    reply = await ana.in_server(manager=True).do("setup Alder Falls miles")
    assert "Area: Alder Falls" in words(reply)
    assert (await bo.in_server().press(reply, "Use km")).problem
    assert " ft" in (await bo.in_server().do("find near downtown")).places[0].figures
    assert "0 m" in (await bo.in_server("two").do("find near downtown")).places[0].figures


async def test_no_chains_leaves_them_out_until_they_are_allowed(app, ana):
    assert "Chains: left out" in words(await ana.do("prefs budget $$$, no chains"))
    assert await chains_listed(app, ana) == 0
    await ana.do("prefs chains ok")
    assert await chains_listed(app, ana) > 0


async def chains_listed(app, speaker):
    catalogue = app.upkeep.recommender.catalogue
    listed = (await speaker.do("find fast food")).places
    return sum(bool(catalogue.places[catalogue.row_of[place.id]].chain) for place in listed)
