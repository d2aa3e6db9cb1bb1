"""What "why" is told, after each kind of reply."""

import pytest

from bot.conversation.calls import Turn
from bot.conversation.explanations import why
from engine.reading.dialogue import Dialogue, Message
from engine.search.results import Named
from tests.bot.views.conftest import context_of, ivy, street_folder
from tests.talking import actions, words

__all__ = ["context_of", "ivy", "street_folder"]


@pytest.fixture
def ask_why(context_of):
    async def asked(speaker, name="", affirms=True):
        context = await context_of(speaker)
        recent = context.services.recents.of(context.request)
        shown = recent.shown(context.view)
        named = Named(name, (context.view.row_of(name),), True) if name else shown.it()
        message = Message("why", (), (named,), affirms=affirms)
        return await why(Turn(context, message, recent, Dialogue(shown))).step.handler(context)

    return asked


@pytest.mark.parametrize(
    ("lines", "name", "said"),
    [
        ([], "", "I start from what everyone gave a place"),
        ([], "Alder", "511 people give it 4.5"),
        (["find thai"], "", "is first, at 4."),
        (["find thai"], "", "These match “Thai"),
        (["find thai"], "Cove", "Cove is number 3"),
        (["find cheapest thai"], "", "Brook is first because the list goes by price"),
        (["find halal"], "", "All their stars are guesses"),
        (["rate elm"], "", "it has no ratings"),
        (["cove or alder?"], "", "Alder wins, at 4."),
        (["cove or alder?"], "Cove", "Cove is behind"),
        (["cove or alder?", "which is cheaper"], "", "Cove: $$$: pricey"),
        (["is alder open sunday"], "", "its Yelp listing"),
        (["rate alder 5", "rate alder"], "", "and you gave it 5 ★"),
    ],
)
async def test_why_gives_the_true_reason_in_words(ivy, ask_why, lines, name, said):
    for line in lines:
        await ivy.chat(line)
    assert said in words(await ask_why(ivy, name))


@pytest.mark.parametrize(
    ("lines", "name", "title"),
    [
        (["find thai"], "Hops", "does not fit “Thai”"),
        (["find thai good for kids"], "Brook", "does not fit “good for kids”"),
        (["find thai $"], "Cove", "does not fit “$”"),
        (["find thai"], "Gone", "has closed for good"),
        (["find thai"], "Brook", "Brook is number"),
        (["rate cove 1", "find thai"], "Cove", "you rated it low"),
        (["rate alder 5", "find"], "Alder", "places that you have rated come after new ones"),
    ],
)
async def test_why_not_names_what_kept_a_place_out(ivy, ask_why, lines, name, title):
    await ivy.do(*lines)
    assert title in (await ask_why(ivy, name, affirms=False)).title


async def test_a_reason_that_is_a_rating_is_told_in_private(ivy, ask_why):
    here = ivy.in_server()
    assert not (await ask_why(here, "Alder")).private
    await ivy.do("rate alder 5", "rate cove 1")
    await here.do("find thai")
    assert (await ask_why(here, "Alder")).private
    assert (await ask_why(here, "Cove", affirms=False)).private
    assert not (await ask_why(here, "Hops", affirms=False)).private


async def test_the_button_opens_the_sum_under_the_same_sentence(ivy, ask_why):
    short = await ask_why(ivy, "Alder")
    full = await ivy.press(short, actions(short)[0].label)
    assert (full.title, bool(full.sections), short.sections) == (short.title, True, ())
