"""Tells a search from a message that we do not understand, and its wishes from its chat."""

from collections.abc import Sequence

from engine.language.frequency import commonness, is_chat, is_english, is_everyday
from engine.language.lexicon import word_set
from engine.reading.acts.examples import plain_words
from engine.reading.tokens import Line
from engine.reviews.word_kinds import FOOD, kinds_of
from engine.search import query as q
from engine.search.index import Scope
from engine.search.query import Clause, Query
from engine.search.vocabulary import lexicon_terms, stem
from engine.search.wishes.free_words import asks_for_places, is_a_mood

# What speaks for a line's being about eating out, or against it. They were rounded from a logistic
# regression on model-written messages, CLINC150's training part and the MIT restaurant corpus.
_FOOD, _FOOD_WORD, _PHRASE, _FILTER = 3.0, 1.6, 1.5, 0.7
_PATTERNS = {"eating_out": 2.4, "opening": 1.5, "other_business": -4.0}
_SEEKING, _NAME, _ALL_KNOWN, _FOLLOWING = 1.8, 2.0, 0.7, 1.5
_OTHER_QUESTION, _DOUBTED = -1.8, -1.4
_STRANGE, _STRANGE_AND_RARE, _REVIEWED = -0.9, -0.3, 0.4
_WHEREABOUTS = 2.4
_WHERE = (q.Near, q.Inside, q.Downtown, q.Within, q.Elsewhere)
_LEAST = 0.5
_MOST_BARE_WORDS = 3
_FEWEST_MENTIONS = 3
_FEWEST_LETTERS = 4
_LEAD = 3


def is_unclear(scope: Scope, plain: Line, query: Query, follows: bool, doubted: bool) -> bool:
    """Whether a line has too little to do with eating out to be searched for.

    It is `doubted` if it is worded as other business is.
    """
    if any(c.is_need or isinstance(c.meaning, q.Like | q.Listed) for c in query.clauses):
        return False
    strange, short = strange_words(scope, plain, query), len(plain) <= _MOST_BARE_WORDS
    reviewed = [word for word in strange if _is_reviewed(scope, word)]
    if short and not plain.match("question") and _is_bare_wish(query, strange, reviewed):
        return False
    evidence = [_evidence(scope, clause, follows) for clause in query.clauses]
    foods = {c.end for c, weight in zip(query.clauses, evidence, strict=True) if weight == _FOOD}
    if not short and _seeks_another_thing(plain, query, foods):
        return True
    score = sum(evidence)
    if query.name and _is_meant(query.name):
        score, strange = score + _NAME, [word for word in strange if word not in query.name.words]
    if plain.says("seeking") and (score or reviewed == strange):
        score += _SEEKING
    if follows and (score or plain.says("with_a_thing")):
        score += _FOLLOWING * (plain.says("adding") or plain.says("swapping"))
    if any(isinstance(clause.meaning, _WHERE) for clause in query.clauses):
        score += _WHEREABOUTS * (follows or plain.says("whereabouts"))
    score += _ALL_KNOWN * bool(score and not strange) + _REVIEWED * bool(score) * len(reviewed)
    score += sum(_STRANGE if is_english(word) else _STRANGE_AND_RARE for word in strange)
    score += sum(weight for name, weight in _PATTERNS.items() if plain.says(name))
    if not short:
        score += _OTHER_QUESTION * bool(plain.match("other_question"))
        score += _DOUBTED * (doubted and bool(strange or not follows))
    return score < _LEAST


def _seeks_another_thing(plain: Line, query: Query, food_ends: set[int]) -> bool:
    """As "any French films?" does, unlike "anything cheap near my hotel"."""
    beside = {end for _, end in plain.find("beside_a_thing")}
    beside |= {at for clause, _ in query.each(q.Near) for at in range(clause.start, clause.end)}
    things = {first for first, _ in plain.find("other_thing")}
    seeks = plain.match("question") or plain.says("seeking")
    seeks = seeks and not (plain.says("eating_out") or plain.says("what_now"))
    whole = plain.next_pause(0) == len(plain)
    return bool(seeks and whole and things - beside and food_ends <= things)


def _is_bare_wish(query: Query, strange: Sequence[str], reviewed: Sequence[str]) -> bool:
    """Whether a word or two are a name, or things that reviews speak of: "karaoke"."""
    if query.is_sentence and all(map(is_english, strange)):
        return False
    return query.name is not None or len(reviewed) == len(strange) > 0


def strange_words(scope: Scope, plain: Line, query: Query) -> list[str]:
    """The words that are neither conversation, nor food, nor a wish that we know."""
    words = (
        word
        for clause in query.clauses
        if isinstance(clause.meaning, q.Word | q.Filler)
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


def _is_meant(name: q.Name) -> bool:
    whole = name.matches[0].fit.whole and not all(map(is_everyday, name.words))
    return whole or not all(map(is_english, name.words))


def _evidence(scope: Scope, clause: Clause, follows: bool) -> float:
    match clause.meaning:
        case q.Food():  # A catalogue's own categories may be hotels or museums.
            return (
                _FOOD if clause.guessed or stem(clause.text.split()) in lexicon_terms() else _FILTER
            )
        case q.Filler(venue):
            return _FOOD * venue
        case q.Word() if clause.negated:
            return _FOOD_WORD * (follows and _is_in_a_name(scope, clause.text))
        case q.Word(describes):
            edible = kinds_of(clause.text) & FOOD
            return _FOOD_WORD if edible else _FILTER * (describes or is_a_mood([clause.text]))
        case q.Negation() | q.Unreadable() | q.Elsewhere():
            return 0.0
        case q.Mood() if clause.end - clause.start > 1:
            return _PHRASE
    return _FILTER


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
