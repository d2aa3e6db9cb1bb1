"""The search that a message asks for, given the search before it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from engine.conversation.combining import SAYS_NOTHING, is_subject, kind_of, merged
from engine.conversation.comparatives import is_comparative, plain_text, reworded
from engine.language.frequency import is_english
from engine.search import query as q
from engine.search.index import Scope
from engine.search.parsing.fields import parse_fields
from engine.search.parsing.parser import parse
from engine.search.parsing.tokens import is_too_long
from engine.search.query import Query
from engine.search.results import Search
from engine.search.rewriting import rewrite

_DROPPING = re.compile(
    r"\b(?:forget(?: about)?|drop|scrap|scratch|ditch|lose|remove|never ?mind|nvm"
    r"|no need (?:for|to be)|(?:dont|doesnt|do not|does not) (?:actually |really )?(?:"
    r"need(?: to (?:be|have))?|have to (?:be|have)|care about)"
    r") (?P<after>[^,.;]+?)(?=$|[,.;]| and | but | just )"
    r"|(?P<before>[^,.;]+?) (?:doesnt matter|isnt (?:important|needed|an issue)|is no object)"
)
_SUBJECTS = {
    "price": "price cost budget money",
    "where": "location area distance neighborhood where",
    "open": "hours time when",
}
_SWAP = re.compile(
    r"\b(?:(?:what|how) ?(?:about|bout|abt)|instead|actually|rather|make (?:it|that)|switch|swap"
    r"|change (?:it|that|to)|same|changed? (?:my|our|their|her|his|of) \w+|i (?:said|meant?)"
    r"|on second thought|nvm|never ?mind|scratch that)\b"
    r"|^(?:(?:ok|okay|hmm+|no|oh|wait|um)\W+)*(?:or|maybe|try|now|nah|nope|lets (?:do|try))\b"
    r"|\bthen\W*$"
)
_ADD = re.compile(
    r"^(?:(?:ok|okay|hmm+|no|oh|wait|um|yeah)\W+)*(?:and|but|also|plus|add|with|only|just|that"
    r"|preferably|ideally|needs?(?: to)? (?:be|have)|(?:it )?(?:must|has to|needs to))\b"
    r"|\b(?:of (?:those|these|them)|ones|as well|too\W*$|one (?:with|that))"
)
_CUES = re.compile(
    r"\b(?:(?:any |which |one )?of (?:those|these|them)|ones|as well|same(?: thing| again)?"
    r"|changed? (?:my|our|their|her|his|of) \w+|i (?:said|meant?)"
    r"|switch|swap|change (?:it|that)|on second thoughts?|scratch that|nvm|never ?mind"
    r"|(?:aint|got|is there) (?:there )?nothing"
    r"|bout|abt|rather|add|plus|^no(?=,| wait| actually| i )"
    r"|^nah|^nope|^(?:(?:ok|okay|and)\W+)?now)\b"
)
"""Words that only say how the search changes."""
_EITHER = re.compile(r"^or\b(?!.*\binstead)|^(?:and|also|plus|add)\b|\b(?:too|as well)\W*$")
_AFTERTHOUGHT = re.compile(r"\b(?:forgot|btw|by the way|keep it|gotta|has to|needs to|must)\b")
_ANEW = re.compile(r"\b(?:somewhere|someplace|places?|spots?|wheres?)\b")
"""With a mood, these begin a new search."""
_ASKING = ("with", "about", "has", "serves", "serving", "no")
"""The word after one of these is asked for, or refused, and is no chat."""
_MEAL = re.compile(r"\b(?:eat|food|restaurants?|dinner|lunch|meal|hungry|starving)\b")


def next_search(
    scope: Scope, last: Search | None, line: str, seen: Sequence[int], moved_on: bool
) -> Search:
    """`last` changed as the line says, or a new search. `seen` are the rows that it compares with.

    If the talk has `moved_on` to a place that the search did not list, only words such as "cheaper"
    or "what about" return to it. An allergy is carried into a new search too.
    """
    if last is None or is_too_long(line):
        return Search(line)
    old = replace(parse(last.text, scope), fields=parse_fields(last, scope))
    plain = plain_text(line)
    text, old = _after_dropping(scope, plain, old)
    text = reworded(scope, text, old, seen)
    new = parse(_CUES.sub(" ", text), scope)
    new = _without_chat(scope, new, compares=is_comparative(line))
    if text != plain or _continues(old, new, plain, moved_on):
        swaps = _SWAP.search(plain) is not None or not _ADD.search(plain)
        either = _EITHER.search(plain) is not None
        return rewrite(scope, last, merged(old, new, swaps, either))[1]
    allergies = tuple(clause for clause in old.clauses if clause.allergy)
    if not allergies or any(clause.allergy for clause in new.clauses):
        return Search(line)
    return Search(f"{line}, {rewrite(scope, Search(), Query(old.words, allergies))[1].text}")


def _after_dropping(scope: Scope, text: str, old: Query) -> tuple[str, Query]:
    """The text less "forget the patio", and the old query less the patio."""
    for found in _DROPPING.finditer(text):
        unwanted = parse(found["after"] or found["before"], scope)
        kinds = {kind_of(clause) for clause in unwanted.clauses}
        kinds |= {
            name for name, words in _SUBJECTS.items() if set(words.split()) & set(unwanted.words)
        }
        dropped = [c for c in (*old.clauses, *old.fields) if kind_of(c) in kinds and not c.allergy]
        if dropped := [c for c in dropped if not isinstance(c.meaning, SAYS_NOTHING)]:
            text, old = text.replace(found[0], " "), old.without(dropped)
    return text, old


def _without_chat(scope: Scope, query: Query, compares: bool) -> Query:
    """Beside a change that is understood, other words are taken to be the reason for it."""
    asked = {at + 1 for at, word in enumerate(query.words) if word in _ASKING}
    words = [c for c in query.clauses if c.meaning == q.Word() and not c.allergy]
    words = [clause for clause in words if clause.start not in asked]
    others = query.without(words).clauses
    if all(isinstance(clause.meaning, SAYS_NOTHING) for clause in others):
        return query

    def is_chat(word: str) -> bool:
        known = word in scope.main.names.words or len(scope.mentions(word)[0]) > 0
        return compares or is_english(word) or not known

    return query.without([clause for clause in words if all(map(is_chat, clause.text.split()))])


def _continues(old: Query, new: Query, text: str, moved_on: bool) -> bool:
    said = [clause for clause in new.clauses if not isinstance(clause.meaning, SAYS_NOTHING)]
    if not said:
        return False
    if _AFTERTHOUGHT.search(text) and not any(isinstance(c.meaning, q.Food) for c in said):
        return True
    if _SWAP.search(text) or _ADD.search(text):
        return True
    if moved_on or (_ANEW.search(text) and any(isinstance(c.meaning, q.Mood) for c in said)):
        return False
    if any(map(is_subject, said)):
        only_food = all(isinstance(clause.meaning, q.Food) for clause in said)
        return only_food and not any(map(is_subject, old.clauses))
    return not _MEAL.search(text) or any(clause.negated or clause.allergy for clause in said)
