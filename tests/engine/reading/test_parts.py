import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.reading.asks import requests
from engine.reading.tokens import tokenise
from tests.engine.reading.dialogues import held, listing, read


@pytest.mark.parametrize(
    ("line", "topics"),
    [
        ("whats the address and phone", ["address", "phone"]),
        ("their number, postcode and price range", ["phone", "address", "price"]),
        ("could you book it and send the website", ["book", "website"]),
        ("the price range is up to you", []),
        ("the number 2", []),
        ("my phone died", []),
        ("do i need to make a reservation", []),
        ("order them by price", []),
    ],
)
def test_requests_are_found_anywhere(line, topics):
    assert [ask.topic for ask, _, _ in requests(tokenise(line))] == topics


@given(st.text("ab1 ,.?'é🌮", max_size=30), st.data())
def test_some_words_of_a_line_are_still_as_they_were_typed(typed, data):
    line = tokenise(typed)
    kept = [at for at in range(len(line)) if data.draw(st.booleans())]
    part = line.only(kept)
    assert part.words == [line.words[at] for at in kept]
    for new, at in enumerate(kept):
        assert part.as_typed(new, new + 1) == line.as_typed(at, at + 1)


QUESTIONS = {
    "is it open on sunday": "hours",
    "how much is it": "price",
    "whats the phone number": "phone",
    "do they have a patio": "feature",
    "what should i order": "order",
}
PARTS = st.lists(st.sampled_from([*QUESTIONS]), min_size=2, max_size=4, unique=True)
JOINS = st.sampled_from(["? ", ", ", " and ", ". also "])


@settings(max_examples=60)
@given(PARTS, JOINS)
def test_no_question_of_several_is_dropped(town, parts, join):
    message = read(town, join.join(parts), shown=listing(town, subject="Smoke Ring"))
    assert [ask.topic for ask in message.asks] == [QUESTIONS[part] for part in parts]


@settings(max_examples=60)
@given(PARTS, JOINS, st.integers(0, 4))
def test_an_allergy_among_questions_is_kept_and_nothing_is_stored(town, parts, join, at):
    line = join.join([*parts[:at], "im allergic to sesame", *parts[at:]])
    message = read(town, line, shown=listing(town, subject="Smoke Ring"))
    assert (held(message.needs), message.closed) == ({"sesame!"}, False)
