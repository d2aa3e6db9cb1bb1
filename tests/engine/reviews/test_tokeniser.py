from hypothesis import given
from hypothesis import strategies as st

from engine.reviews.tokeniser import Tokeniser
from engine.store.text_terms import read_tokens

WORDS = (
    "Soup dumplings crème Ed’s no not didn't the and & of very but patio extraordinarily 88 寿司"
)
GAPS = [" ", " ", " ", ", ", ". ", "-", "\n", "! ", " (", "/"]
texts = st.lists(st.tuples(st.sampled_from(WORDS.split()), st.sampled_from(GAPS)), max_size=14).map(
    lambda parts: "".join(word + gap for word, gap in parts)
)
SHARED = Tokeniser()


def in_bulk(tokeniser, written):
    """For each text, each token's stem, whether it is negated, and how it pairs with the last."""
    read = tokeniser.read(written)
    stems = {number: stem for stem, number in tokeniser.stems.items()}
    found = [[] for _ in written]
    for text, stem, negated, distance in zip(
        read.text, read.stem, read.negated, read.distance, strict=True
    ):
        if stem:
            found[text].append((stems[stem], negated, min(distance, 2)))
    return found


def one_by_one(text):
    found, before = [], None
    for token in read_tokens(text):
        pairs = token.lead is not None and not token.negated and not before.negated
        found.append((token.stem, token.negated, 1 + bool(token.lead) if pairs else 0))
        before = token
    return found


@given(st.lists(texts, min_size=1, max_size=4))
def test_reviews_are_read_by_the_same_rules_as_a_wish(written):
    assert in_bulk(SHARED, written) == [one_by_one(text) for text in written]


def test_words_that_share_a_slot_of_the_cache_keep_their_own_stems(monkeypatch):
    monkeypatch.setattr("engine.reviews.tokeniser._SLOT_BITS", 2)
    tokeniser, text = Tokeniser(), " ".join(f"dish{n}" for n in range(50))
    assert [in_bulk(tokeniser, [text]) for _ in range(2)] == [[one_by_one(text)]] * 2


@given(st.text(max_size=40))
def test_any_text_has_tokens_that_are_whole_characters(text):
    read = SHARED.read([text])
    spans = zip(read.start, read.end, strict=True)
    assert all(read.content[start:end].decode().strip() for start, end in spans)
