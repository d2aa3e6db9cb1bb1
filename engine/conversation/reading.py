"""Decides what a message means: the classifier proposes, and rules say what is possible."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.conversation.candidates import Message, NameCandidate, resolve
from engine.conversation.comparatives import is_comparative
from engine.conversation.guesses import ABOUT_A_PLACE, WISHES, Guess, masked, ranked_guesses
from engine.conversation.references import Shown, has_pronoun
from engine.conversation.tagging import has_filter, mended, tag
from engine.conversation.verdicts import (
    StatedScore,
    felt_stars,
    is_hearsay,
    is_own_word,
    is_question,
    leads_plainly,
    marked_scores,
)
from engine.conversation.words import TypedWord, split
from engine.core.text import fold
from engine.language.frequency import is_english
from engine.search.index import Scope
from engine.search.parsing.parser import parse
from engine.search.query import Negation
from engine.search.results import Named

_NARROWING = re.compile(r"\d\+|\$|(?i:\b(?:around|near|over in) \w)")
_LINK = re.compile(r"https?://\S+")
_RELATIONS = frozenset(
    {"near", "by", "close", "next", "from", "like", "similar", "than", "not", "no", "but", "except"}
    | {"besides", "without", "or", "and", "around", "anything", "something", "somewhere", "dont"}
)
"""Before a name, these ask for other places."""
_AS_TYPED = frozenset({"FOOD", "DIET", "FEATURE", "AREA", "WORD"})

_LEAST = 0.22
"""A message that fits no intent this well is a search."""
_PLAIN_FIT = 0.65
_SURE_NAME = 0.6
_MOST_LOOKUPS = 3


@dataclass(frozen=True, slots=True)
class Reading:
    intent: str
    """One of those in examples.toml."""
    places: tuple[Named, ...] = ()
    """What it is about. One with no name was pointed at, or was left unsaid."""
    rest: tuple[TypedWord, ...] = ()
    """The words outside the names and the score, with their slips mended."""
    stars: float | None = None
    """The score that it states, or that its words of feeling suggest."""
    stated: bool = False
    """It is the writer's own plain statement, so it may be recorded."""
    question: bool = False
    remark: str = ""
    """The clauses after the name and the score, as typed."""


def read(scope: Scope, line: str, shown: Shown) -> Reading:
    if not (words := split(line := _LINK.sub(" ", line))):
        return Reading("chatter")
    texts = [word.text for word in words]
    tokens, marked = tag(scope, texts), marked_scores(line, words)
    asks, compares = is_question(line, words), is_comparative(line)
    narrows = has_filter(scope, texts) or compares or bool(_NARROWING.search(line))
    message = Message(line, words, masked(tokens, marked, "SCORE"), narrows, asks, compares)
    guesses = ranked_guesses(scope, message, marked, shown)
    best, places = _settled(scope, message, guesses, shown) or (Guess(0, "search", (), ()), ())
    return _reading(message, best, places, shown)


def _settled(
    scope: Scope, message: Message, guesses: Sequence[Guess], shown: Shown
) -> tuple[Guess, tuple[Named, ...]] | None:
    """The best guess whose names bear it out, with their places."""
    resolved: dict[NameCandidate, Named] = {}
    unknown: tuple[Guess, tuple[Named, ...]] | None = None
    for guess in guesses:
        if guess.value <= _LEAST or len(resolved) > _MOST_LOOKUPS:
            break
        for candidate in set(guess.names).difference(resolved):
            resolved[candidate] = resolve(scope, message, candidate, shown)
        named = tuple(resolved[candidate] for candidate in guess.names)
        if any(map(_is_missing, named)):
            if unknown is None and _surely_names_a_place(message, guess):
                unknown = guess, named
        elif guess.intent != "search":
            return (guess, named) if named or unknown is None else unknown
        elif _is_name_with_chat(message, guess.names) and _is_distinct(named[0]):
            # Search knows how people refuse a place, so it gets every word of such a message.
            refusing = any(parse(message.line, scope).each(Negation))
            return (replace(guess, names=()), ()) if refusing else (guess, named)
        elif not named or guess.names[0].weight > _SURE_NAME:
            return (replace(guess, names=()), ()) if named or unknown is None else unknown
    return unknown


def _surely_names_a_place(message: Message, guess: Guess) -> bool:
    """Whether words that match no place are a name all the same: "is Zorblax open"."""
    if len(guess.names) != 1 or guess.intent in ("search", "reject"):
        return False
    (name,) = guess.names
    others = message.has_filter or has_pronoun(message.words)
    return name.weight > 0 and guess.value - name.weight > _PLAIN_FIT and not others


def _is_missing(named: Named) -> bool:
    return bool(named.name) and (not named.rows or named.grade == "loose")


def _is_distinct(named: Named) -> bool:
    """Whether words are surely meant as a name, though nothing around them says so."""
    rare = not all(map(is_english, fold(named.name).split()))
    return not named.ordinary and (named.grade == "exact" or rare)


def _is_name_with_chat(message: Message, found: Sequence[NameCandidate]) -> bool:
    """Whether a search is one name, and words around it that ask for nothing more."""
    if len(found) != 1 or found[0].pointed:
        return False
    name, words = found[0], message.words
    before, after = message.tokens[: name.first], message.tokens[name.last :]
    closes_clause = bool(after) and words[name.last].clause > words[name.last - 1].clause
    wishes = (message.has_filter and not closes_clause) or not WISHES.isdisjoint([*before, *after])
    related = not _RELATIONS.isdisjoint(before) or "but" in after
    vague = "WORD" in (*before, *after) and len(name.span) == 1 and name.weight <= _SURE_NAME
    return bool(before or after) and not (wishes or related or vague)


def _reading(message: Message, guess: Guess, places: tuple[Named, ...], shown: Shown) -> Reading:
    line, words, intent = message.line, message.words, guess.intent
    spans: list[NameCandidate | StatedScore] = [*guess.names]
    spans += guess.scores if intent == "rating" else ()
    taken = {at for span in spans for at in range(span.first, span.last)}
    rest = tuple(
        word._replace(text=word.text if message.tokens[at] in _AS_TYPED else mended(word.text))
        for at, word in enumerate(words)
        if at not in taken
    )
    if len(places) < (2 if intent == "compare" else int(intent in ABOUT_A_PLACE)):
        places = (shown.it(), *places)
    clause = max((words[span.last - 1].clause for span in spans), default=0)
    later = [word for word in words if word.clause > clause]
    # A name may hold any word, such as "not", so the rules see only where it stood.
    said = [word._replace(text="name") if at in taken else word for at, word in enumerate(words)]
    reading = Reading(
        intent,
        places,
        rest,
        question=is_question(line, said),
        stated=is_own_word(line, said, clause),
        remark=line[later[0].start :] if later else "",
    )
    if intent in ("feeling", "visit") and is_hearsay(said):
        return replace(reading, intent="about")
    if intent != "rating":
        return replace(reading, stars=felt_stars(rest))
    score = guess.scores[0]
    if len(guess.scores) == 1:  # A second name is then part of a remark.
        places = places if len(places) == 1 or guess.names[1].first < score.first else places[:1]
    alone = len(guess.scores) == len(places) == 1 and score.valid
    alone = alone and leads_plainly(words, masked(message.tokens, guess.names, "NAME"), score)
    stated = alone and is_own_word(line, said, words[score.first].clause)
    return replace(reading, places=places, stars=score.stars, stated=stated)
