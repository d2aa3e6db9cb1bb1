"""The closed grammar. In the invented town it is Friday 8 January 2027."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.core.errors import ForkcastError
from engine.reading.statements.grammar import read_note, read_statement, read_statements, read_visit
from engine.reading.tokens import tokenise
from tests.engine.reading.dialogues import NOTHING_SHOWN, listing, read


def plain(town, line, shown=NOTHING_SHOWN):
    return read_statement(town.scope, tokenise(line), shown)


def stored(town, said):
    """What a statement stores without a tap, in a few words."""
    if said is None or not said.place.certain:
        return None
    parts = [said.stars and f"{said.stars:g}", said.day and f"{said.day:%d %b %Y}", said.note]
    return " | ".join(filter(None, [said.kind, *town.called(said.place.rows[:1]), *parts]))


@pytest.mark.parametrize(
    ("line", "result"),
    [
        ("casa brava 5/5", "rating | Casa Brava | 5"),
        ("ok so Casa Brava was a 7/10 tbh", "rating | Casa Brava | 3.5"),
        ("id give casa brava a solid 4", "rating | Casa Brava | 4"),
        ("casa brava 4.5", "rating | Casa Brava | 4.5"),
        ("three stars for casa brava", "rating | Casa Brava | 3"),
        ("the tacos at casa brava were 9/10", "rating | Casa Brava | 4.5"),
        ("pho 77 ⭐⭐", "rating | Pho 77 | 2"),
        ("lantern wok 2 4/5", "rating | Lantern Wok 2 | 4"),
        ("casa brava yesterday 4/5", "visit | Casa Brava | 4 | 07 Jan 2027"),
        ("casa brava 4/5 get the mole", "visit | Casa Brava | 4 | get the mole"),
        ("went to casa brava", "visit | Casa Brava"),
        ("went to lantern wok 2", "visit | Lantern Wok 2"),
        ("i went to casa brava 4,5 yesterday", "visit | Casa Brava | 4.5 | 07 Jan 2027"),
        ("ate at casa brava with my mum on monday", "visit | Casa Brava | 04 Jan 2027"),
        ("went to casa brava 3 may 2019, 2/5", "visit | Casa Brava | 2 | 03 May 2019"),
        (
            "went to casa brava today, 8/10, So Loud.",
            "visit | Casa Brava | 4 | 08 Jan 2027 | So Loud",
        ),
        ("went to casa brava: 2/5 for noise?", "visit | Casa Brava | 2/5 for noise?"),
        ("note for casa brava: Ask for Inés", "note | Casa Brava | Ask for Inés"),
        ("save casa brava for later", "save | Casa Brava"),
        ("add casa brava to my list", "save | Casa Brava"),
    ],
)
def test_what_plain_words_store(town, line, result):
    assert stored(town, plain(town, line)) == result


@pytest.mark.parametrize(
    "line",
    [
        "casa brava 4",
        "casa brava is #1",
        "casa brava for two",
        "casa brava, 4 people",
        "casa brava 12/10",
        "casa brava 5/5 tomorrow",
        "casa brava 5/5 tonight",
        "casa brava 5/5 🙄",
        "casa brava 5/5\uff1f",
        "casa brava 5/5 ❓",
        "casa brava != 5/5",
        "'casa brava 5/5'",
        '"casa brava 5/5"',
        "> casa brava 5/5",
        "casa brava 5/5 smoke ring 2/5",
        "the view at casa brava was 5/5",
        "zorro 4/5",
        "pizza 5/5",
        "kasa bruva 5/5",
        "it was 5/5",
        "went to casa brava and loved it",
        "went to casa brava yesterday, but it was closed",
        "went to casa brava yesterday, was that wise?",
        "went to casa brava 4/5, my wife thought 2/5",
        "went to casa brava 4/5, the chef left in 2019",
        "went to casa brava 4/5, great in 2019 at least",
        "add casa brava",
        "note for casa brava",
    ],
)
def test_what_plain_words_do_not_store(town, line):
    assert stored(town, plain(town, line)) is None


@pytest.mark.parametrize(
    ("line", "subject", "result"),
    [
        ("4 stars", "Pho 77", "rating | Pho 77 | 4"),
        ("give it a 3", "Pho 77", "rating | Pho 77 | 3"),
        ("went there yesterday", "Pho 77", "visit | Pho 77 | 07 Jan 2027"),
        ("save it", "Pho 77", "save | Pho 77"),
        ("the second one 2/5", None, "rating | Smoke Ring | 2"),
        ("it was 4/5", None, None),
        ("4 stars", None, None),
        ("great, 4 stars", "Pho 77", None),
        ("i went", "Pho 77", None),
    ],
)
def test_a_statement_may_point_at_what_was_shown(town, line, subject, result):
    shown = listing(town, "Casa Brava", "Smoke Ring", subject=subject)
    assert stored(town, plain(town, line, shown)) == result


@pytest.mark.parametrize(
    ("ending", "cause"),
    [
        ("in 2019, 2/5", "Which day was “in 2019”"),
        ("2/5 a while ago", "Which day"),
        ("tomorrow", "still to come"),
        ("3 jan 4", "cannot tell the day from the score"),
        ("yesterday 0/5", "not a score"),
    ],
)
def test_a_visit_that_cannot_be_is_refused_in_both_forms(town, ending, cause):
    with pytest.raises(ForkcastError, match=cause):
        plain(town, f"went to casa brava {ending}")
    with pytest.raises(ForkcastError, match=cause):
        read_visit(town.scope, f"casa brava {ending}", NOTHING_SHOWN)


@pytest.mark.parametrize("text", ["casa brava yesterday? 4/5", "casa brava or somewhere near it 4"])
def test_a_command_that_does_not_fit_the_grammar_asks(town, text):
    assert not read_visit(town.scope, text, NOTHING_SHOWN).place.certain


NAMES = st.sampled_from(["casa brava", "Pho 77", "lantern wok 2", "gull & anchor", "open larder"])
DAYS = st.sampled_from(["", "yesterday", "on monday", "last night", "24.12.2026", "3 days ago"])
SCORES = st.sampled_from(["", "4", "4,5", "9/10", "3 stars", "a solid 4"])
NOTES = st.sampled_from(["", ": Ask for table 5", ", get the soup", ": 10/10 bread?"])


@settings(max_examples=200)
@given(NAMES, st.tuples(DAYS, SCORES).flatmap(st.permutations), st.sampled_from([" ", ", "]), NOTES)
def test_a_visit_and_its_plain_form_store_the_same(town, name, parts, gap, note):
    text = gap.join(filter(None, [name, *parts])) + note
    command = stored(town, read_visit(town.scope, text, NOTHING_SHOWN))
    assert stored(town, plain(town, f"i went to {text}")) == command
    assert command or not any(parts)


@given(NAMES, st.text("abé 45/?:,", min_size=1).filter(lambda note: "a" in note))
def test_a_note_and_its_plain_form_store_the_same(town, name, note):
    command = read_note(town.scope, f"{name}: {note}", NOTHING_SHOWN)
    assert command.note == note.strip()
    assert plain(town, f"note for {name}: {note}") == command


STATEMENTS = ["give {} 5 stars", "rate {} 4/5", "went to {} yesterday", "save {}", "{} is a 9/10"]
DOUBTS = [
    *("dont {}", "i did not {}", "never {}", "i wouldnt {}", "{}?", "should i {}", "did i {}"),
    *("why {}", "what if i {}", "my brother {}", "i wish i {}", "{} or not", "“{}”", "{} jk"),
]


@settings(max_examples=250)
@given(st.sampled_from(STATEMENTS), st.sampled_from(DOUBTS), NAMES | st.just("it"))
def test_a_negated_or_asked_statement_stores_nothing(town, statement, doubt, name):
    line, shown = statement.format(name), listing(town, subject="Smoke Ring")
    assert stored(town, *read(town, line, shown=shown).statements)
    doubted = read(town, doubt.format(line), shown=shown)
    assert not any(stored(town, said) for said in doubted.statements)
    assert doubted.statements or not doubted.closed


def remarks(town, line):
    said = read_statements(town.scope, tokenise(line), NOTHING_SHOWN)
    assert not any(each.place.certain for each in said[1:])
    return [(each.kind, each.place.name, each.stars or each.felt) for each in said]


@settings(max_examples=100)
@given(
    st.lists(st.tuples(NAMES, st.integers(1, 5)), min_size=2, max_size=4),
    st.sampled_from(["", "give ", "ok so "]),
    st.sampled_from(["{} {}/5", "{} was a {}", "{}: {} stars"]),
    st.sampled_from([" ", ", ", " and ", "; then "]),
)
def test_each_of_several_places_keeps_its_own_score(town, scored, opening, form, gap):
    line = opening + gap.join(form.format(*each) for each in scored)
    assert remarks(town, line) == [("rating", *each) for each in scored]


@pytest.mark.parametrize(
    "line",
    [
        "casa brava at 5 and smoke ring at 7",
        "casa brava 5 minutes away and smoke ring 10 minutes",
        "thai for 4 and pizza for 2",
        "my sister loved casa brava and hated smoke ring",
        "casa brava 5 and smoke ring 3?",
        "casa brava is not a 5 and smoke ring is a 2",
        "casa brava food 5 service 2",
        "not zorro",
        "dont show me zorro",
        "hide pizza",
        "i hate casa brava",
    ],
)
def test_what_is_no_remark(town, line):
    assert remarks(town, line) == []
