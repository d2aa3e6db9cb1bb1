"""Tells a search from a message that we do not understand, or that is not about eating out."""

from engine.language.frequency import is_chat, is_english
from engine.reading.tokens import Line
from engine.reviews.word_kinds import FOOD, kinds_of
from engine.search import query as q
from engine.search.index import Scope
from engine.search.query import Clause, Query
from engine.search.wishes.free_words import is_a_mood

_FIRM = (q.Food, q.Ingredient, q.Like, q.Listed)
_MOST_BARE_WORDS = 3
_FEWEST_MENTIONS = 3


def is_unclear(scope: Scope, plain: Line, query: Query) -> bool:
    """Whether a line has too little to do with eating out to be searched for."""
    clauses = query.clauses
    if plain.says("other_business"):
        return not plain.says("eating_out")
    words = [c for c in clauses if c.meaning == q.Word() and not (c.negated or c.allergy)]
    if query.name and query.name.standing in ("only", "likely") and query.name.matches[0].fit.whole:
        words = [clause for clause in words if clause not in query.name.clauses]
    if any(map(_is_firm, clauses)) or plain.says("eating_out"):
        return False
    wishes = [c for c in clauses if not isinstance(c.meaning, q.Filler | q.Negation)]
    known = sum(clause not in words for clause in wishes)
    telling = [clause for clause in words if not is_chat(clause.text)]
    if known and (plain.says("adding") or plain.says("swapping")) and not plain.match("question"):
        return False
    if plain.match("question") or len(plain) > 2 * _MOST_BARE_WORDS:
        return known <= len(telling) and bool(words or not known)
    if known or not telling:
        return len(telling) > known + 1
    if query.name and not query.is_sentence:
        return False
    return len(telling) > _MOST_BARE_WORDS or not any(is_a_wish(scope, c.text) for c in telling)


def is_a_wish(scope: Scope, word: str) -> bool:
    """Whether a word that the lexicon lacks can be searched for."""
    fewest = _FEWEST_MENTIONS if is_english(word) else 1
    return is_a_mood([word]) or len(scope.mentions(word)[0]) >= fewest


def _is_firm(clause: Clause) -> bool:
    edible = isinstance(clause.meaning, q.Word) and kinds_of(clause.text) & FOOD
    firm = isinstance(clause.meaning, _FIRM) and not clause.guessed
    return bool(edible or firm or clause.is_need or clause.meaning == q.Filler(venue=True))
