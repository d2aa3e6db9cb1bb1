import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.reading.tokens import tokenise

CHAT = st.sampled_from(["", "ok so", "that was", "honestly,", "I’d say"])
AWKWARD = st.text(st.sampled_from("0159/.,:½ ⭐★*$<>t-'\x01\n🍕starofuidıİß٣²"), max_size=30)


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("Marco’s CAFÉ", "marcos cafe"),
        ("ｐｉｚｚａ", "pizza"),
        ("🍕🍕 near me", "pizza near me"),
        ("yayoi ⭐⭐⭐", "yayoi *"),
        ("$$ under $20", "$$ under $20"),
        ("4.5/5 at 7:30pm", "4.5 5 at 7:30pm"),
        ("9/10 on 2026-12-24", "9/10 on 2026-12-24"),
        ("thai/indian -pizza in-n-out", "thai / indian - pizza in n out"),
        ("id:Ab-9_x, please", "id:Ab-9_x please"),
        ("<t:1799362800:F>", "t:1799362800"),
        ("41.50, -81.70", "41.50,-81.70"),
        ("see https://example.com/menu now", "see now"),
        ("?!", ""),
    ],
)
def test_the_words_of_a_line(typed, words):
    assert list(tokenise(typed).words) == words.split()


def test_words_remember_what_was_typed_around_them():
    line = tokenise("Went to Œuf’s Café, yesterday: SO good 🙄")
    assert line.as_typed(2, 4) == "Œuf’s Café"
    assert (line.gap(5), line.pauses, line.next_pause(0)) == (": ", {4, 5}, 4)
    assert line.pictures == ["🙄"]


@pytest.mark.parametrize(
    ("typed", "long"), [("a " * 100, False), ("a " * 101, True), ("a" * 501, True)]
)
def test_a_line_may_be_too_long_for_a_search(typed, long):
    assert tokenise(typed).is_too_long == long


@given(CHAT, st.integers(2, 10), st.sampled_from(["{}/5", "{} out of 5", "{} stars"]), CHAT)
def test_a_score_is_found_anywhere_in_a_sentence(before, halves, form, after):
    line = tokenise(f"{before} {form.format(f'{halves / 2:g}')} {after}")
    ((_, score),) = line.scores.values()
    assert score.stars() == halves / 2


@settings(max_examples=400)
@given(AWKWARD | st.text())
def test_any_text_gives_words_and_scores_that_lie_within_it(typed):
    line = tokenise(typed)
    assert len(line.spans) == len(line) == len(line.text.split())
    assert list(line.spans) == sorted(line.spans)
    assert all(0 <= start < end <= len(typed) for start, end in line.spans)
    for first, (end, score) in line.scores.items():
        assert first < end <= len(line)
        assert not score.valid or 1 <= score.stars() <= 5
