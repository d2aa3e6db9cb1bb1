from engine.conversation.verdicts import marked_scores
from engine.conversation.words import split
from hypothesis import given, settings
from hypothesis import strategies as st

CHAT = st.sampled_from(["", "ok so", "that was", "honestly,", "I’d say"])


@settings(derandomize=True, max_examples=200)
@given(CHAT, st.integers(2, 10), st.sampled_from(["{}/5", "{} out of 5", "{} stars"]), CHAT)
def test_a_score_is_found_anywhere_in_a_sentence(before, halves, form, after):
    line = f"{before} {form.format(f'{halves / 2:g}')} {after}"
    (score,) = marked_scores(line, split(line))
    assert (score.stars, score.valid) == (halves / 2, True)


@settings(derandomize=True, max_examples=300)
@given(st.text(st.sampled_from("0159/.,½ ⭐★*starofuıİ٣²"), max_size=30))
def test_any_score_lies_within_the_words_and_the_scale(line):
    words = split(line)
    for score in marked_scores(line, words):
        assert 0 <= score.first < score.last <= len(words)
        assert 1 <= score.stars <= 5
