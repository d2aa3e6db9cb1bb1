"""Questions that a place's reviews answer."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.app import App
from bot.settings import Settings
from bot.views import facts
from engine.language.lexicon import table
from engine.reviews.themes import listed_themes, theme_of
from engine.store.text_terms import phrase_terms
from tests.talking import Speaker

LINE, NO_LINE = "There is always a long line at lunch.", "There was no line on a Friday night."


@pytest.fixture
def ask(ivy, context_of):
    async def asked(name, thing, speaker=ivy):
        context = await context_of(speaker)
        row = context.view.row_of(name)
        quotes = [line.strip("“”") for line in facts.quotes(context, row, thing)]
        return facts.offering(context, row, thing), quotes

    return asked


@pytest.mark.parametrize(
    ("name", "thing", "answer", "quote"),
    [
        ("Alder", "long wait usually", "you will have to wait (at least 4 of 7 speak of it)", LINE),
        ("Alder", "queue", "you will have to wait", LINE),
        ("Brook", "line", "tend to say that the wait is short", NO_LINE),
        ("Cove", "wait", "Not known: my data says nothing of the wait at Cove", None),
        ("Alder", "gumbo good", "praise the gumbo (4 of 7", "The gumbo was delicious and rich."),
        ("Brook", "gumbo", "find fault with the gumbo", "Sadly the gumbo was bland."),
        ("Alder", "outlets", "1 of 7 reviews speaks", "Plenty of outlets along the back wall."),
        (
            "Brook",
            "parking",
            "Not known for sure. At",
            "We found free parking behind the building.",
        ),
        ("Alder", "spicy ramen", "Not known: my data says nothing of “spicy ramen”", None),
        ("Elm", "noise", "Not known", None),
        ("Elm", "halal", "Yes, Elm has halal food, going by its Yelp listing", None),
    ],
)
async def test_reviews_answer_in_their_own_words(ask, name, thing, answer, quote):
    line, quotes = await ask(name, thing)
    assert answer in line
    assert quotes[:1] == ([quote] if quote else [])


async def test_no_quote_breaks_an_allergy(ivy, ask):
    assert len((await ask("Alder", "spicy"))[1]) == 2
    await ivy.chat("im allergic to peanuts")
    assert "peanut" not in " ".join((await ask("Alder", "spicy"))[1])


async def test_a_catalogue_without_sentences_answers_from_its_counts(ivy, ask, tmp_path):
    data = tmp_path / "older"
    shutil.copytree(tmp_path / "data" / "generations", data / "generations")
    with closing(sqlite3.connect(next(data.glob("generations/catalogue-*.db")))) as db:
        db.execute("DROP TABLE sentences")
    async with App.open(Settings(data=data)) as app:
        line, quotes = await ask("Alder", "wait", Speaker.named(app, "Ivy"))
    assert (line, quotes) == ((await ask("Alder", "wait"))[0], [])


def test_every_topic_can_be_asked_about_and_counted():
    assert listed_themes().keys() == table("review_topics").keys()
    for theme in listed_themes().values():
        assert len(theme.leanings) in (0, 2)
        assert all(map(phrase_terms, (*theme.words, *theme.telling, *theme.quoted)))


@given(st.lists(st.sampled_from(["not", "the", "wait", "gumbo", "{}", "é", "("]) | st.text()))
def test_any_words_are_a_theme(words):
    theme = theme_of(" ".join(words))
    assert theme.words and len(theme.leanings) in (0, 2)
