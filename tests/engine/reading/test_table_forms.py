from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from engine.core.errors import ForkcastError
from engine.reading.acts.table_forms import TableSeen
from engine.reading.searches import Search
from tests.engine.reading.dialogues import listing, read

WORDS = [
    *("im in", "in", "+1", "-1", "out", "not", "dont", "cancel", "lets", "vote", "do", "but", "if"),
    *("can we", "make it", "push it back", "8", "2", "12:30", "friday", "an hour", "later", "it"),
    *("the first one", "the last two", "cheaper", "thai", "vegan", "nut allergy", "lunch", "ok"),
    *("went there last week", "whos going", "<t:9999999999>", "31 feb", "🙋", ",", "?"),
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(WORDS), max_size=7).map(" ".join), st.booleans())
def test_any_words_are_read_and_only_listed_places_are_decided_on(town, text, seated):
    shown = listing(town, "Casa Brava", "Thai Sorrel", "Smoke Ring")
    seen = TableSeen("token", "open", town.scope.asker.now, shown, Search(), seated=seated)
    with suppress(ForkcastError):
        talk = read(town, text, shown=shown, table=seen, in_channel=True).table_talk
        if talk and talk.act in ("veto", "choose", "favour"):
            assert talk.rows and set(talk.rows) <= set(shown.page)
