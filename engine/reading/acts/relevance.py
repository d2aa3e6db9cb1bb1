"""Tells a search from a message that we do not understand, and its wishes from its chat."""

from engine.language.frequency import commonness, is_chat, is_english, is_everyday
from engine.language.lexicon import word_set
from engine.reading.acts.examples import plain_words
from engine.reading.tokens import Line
from engine.reviews.word_kinds import FOOD, kinds_of
from engine.search import query as q
from engine.search.hours import When
from engine.search.index import Scope
from engine.search.query import Clause, Query
from engine.search.vocabulary import lexicon_terms, stem
from engine.search.wishes.free_words import asks_for_places, is_a_mood

# What a clause says for a line's being about eating out. Each strange word says 1 against.
_FOOD, _FOOD_WORD, _FILTER, _FAINT = 2.0, 1.5, 1.0, 0.5
_SEEKING = 1.5
_MOST_BARE_WORDS = 3
_FEWEST_MENTIONS = 3
_FEWEST_LETTERS = 4
_LEAD = 3


def is_unclear(scope: Scope, plain: Line, query: Query, follows: bool, doubted: bool) -> bool:
    """Whether a line has too little to do with eating out to be searched for.

    It is `doubted` if it is worded as other business is.
    """
    if plain.says("other_business") and not plain.says("eating_out"):
        return True
    if plain.says("eating_out") or any(map(_is_beyond_doubt, query.clauses)):
        return False
    strange = strange_words(scope, plain, query)
    evidence = sum(_evidence(plain, clause) for clause in query.clauses)
    refused = (clause.text for clause, _ in query.each(q.Word) if clause.negated)
    evidence += _FILTER * (follows and any(_is_in_a_name(scope, text) for text in refused))
    if (name := query.name) and _is_meant(name, query.is_sentence):
        evidence += _FOOD + sum(word in name.words for word in strange)
    found = sum(_is_reviewed(scope, word) for word in strange)
    if plain.says("seeking") and (found or evidence >= _FILTER or not strange):
        evidence += _SEEKING + found
    if (
        follows
        and (evidence or plain.says("with_a_thing"))
        and (plain.says("adding") or plain.says("swapping"))
    ):
        evidence += _SEEKING
    if not evidence:
        bare = len(plain) <= _MOST_BARE_WORDS and not plain.match("question")
        bare = bare and (not query.is_sentence or not all(map(is_english, strange)))
        return not (bare and found == len(strange) > 0)
    inquires = len(plain) > _MOST_BARE_WORDS and (doubted or plain.match("other_question"))
    return evidence < len(strange) + _FOOD_WORD * bool(inquires)


def strange_words(scope: Scope, plain: Line, query: Query) -> list[str]:
    """The words that are neither conversation, nor food, nor a wish that we know."""
    words = (
        word
        for clause in query.clauses
        if isinstance(clause.meaning, q.Word | q.Filler | q.Elsewhere | q.Negation)
        and not (clause.negated and _is_in_a_name(scope, clause.text))
        and not _is_listed(clause)
        for word in plain.words[clause.start : clause.end]
    )
    return [w for w in words if w.isalpha() and not (_is_talk(w) or _describes_a_place(w))]


def chat_in(scope: Scope, query: Query) -> list[Clause]:
    """The English words of a sentence that tell its story: "just landed, need food"."""
    words = [c for c in query.clauses if c.meaning == q.Word() and not (c.negated or c.allergy)]
    wishes = [c for c in query.clauses if not isinstance(c.meaning, q.Word | q.Filler | q.Negation)]
    venues = [clause for clause, filler in query.each(q.Filler) if filler.venue]
    if not (query.is_sentence and (wishes or venues)) or asks_for_places(query):
        return []
    described = {clause.start for clause in (*wishes, *venues) if _is_a_thing(clause)}
    chat = []
    for run in query.runs_of_words(negated=False):
        before = query.words[max(0, run[0].start - _LEAD) : run[0].start]
        asked = run[-1].end in described or not word_set("leading").isdisjoint(before)
        asked |= len(run) > 1 and _is_reviewed(scope, " ".join(c.text for c in run))
        named = query.name and not set(run).isdisjoint(query.name.clauses)
        if not (asked or named) and all(c in words and _is_plain(c.text) for c in run):
            chat += run
    return chat


def _is_meant(name: q.Name, in_a_sentence: bool) -> bool:
    whole = name.matches[0].fit.whole and not all(map(is_everyday, name.words))
    return whole or not in_a_sentence or not all(map(is_english, name.words))


def _is_beyond_doubt(clause: Clause) -> bool:
    pointed = isinstance(clause.meaning, q.Like | q.Listed)
    return pointed or clause.is_need or clause.meaning == q.Filler(venue=True)


def _evidence(plain: Line, clause: Clause) -> float:
    match clause.meaning:
        case q.Food() | q.Ingredient():
            known = stem(clause.text.split()) in lexicon_terms()
            return _FOOD if known else _FILTER
        case q.Word(describes):
            edible = kinds_of(clause.text) & FOOD
            return _FOOD_WORD if edible else _FILTER * (describes or is_a_mood([clause.text]))
        case When():
            return _FOOD if plain.says("opening") else _FAINT
        case q.Filler() | q.Negation() | q.Elsewhere():
            return 0.0
        case q.Unrated() | q.Unreadable():
            return _FAINT
    return _FILTER + _FAINT * (clause.end - clause.start > 1)


def _is_listed(clause: Clause) -> bool:
    """Whether a clause is a phrase that the language's files give, and not a word left over."""
    if isinstance(clause.meaning, q.Filler):
        return clause.end - clause.start > 1 or stem([clause.text]) in lexicon_terms()
    return clause.meaning == q.Word(describes=True)


def _is_talk(word: str) -> bool:
    return word in word_set("function") or word in word_set("reactions") or is_chat(word)


def _describes_a_place(word: str) -> bool:
    return bool(kinds_of(word) & FOOD) or is_a_mood([word])


def _is_plain(word: str) -> bool:
    return (word in plain_words() or commonness(word) > 0) and not _describes_a_place(word)


def _is_a_thing(clause: Clause) -> bool:
    return isinstance(clause.meaning, q.Food | q.Filler | q.Feature | q.Mood)


def _is_in_a_name(scope: Scope, text: str) -> bool:
    return all(word in scope.main.names.words for word in text.split())


def _is_reviewed(scope: Scope, word: str) -> bool:
    rare = len(word) > _FEWEST_LETTERS and not any(map(is_english, word.split()))
    return len(scope.mentions(word)[0]) >= (1 if rare else _FEWEST_MENTIONS)
