"""Decides what a message means: the classifier proposes, and rules say what is possible."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from engine.conversation.candidates import Message, NameCandidate, name_candidates, resolve
from engine.conversation.comparatives import is_comparative
from engine.conversation.examples import KEYWORDS
from engine.conversation.references import Shown, has_pronoun
from engine.conversation.tagging import classifier, has_filter, mended, tag
from engine.conversation.verdicts import (
    StatedScore,
    bare_scores,
    felt_stars,
    is_hearsay,
    is_own_word,
    is_question,
    leads_plainly,
    marked_scores,
)
from engine.conversation.words import TypedWord, split
from engine.core.text import fold
from engine.search.english import is_english
from engine.search.index import Scope
from engine.search.results import Named

QUESTIONS = frozenset(
    {"about", "would_like", "hours", "address", "price", "feature", "phone", "website"}
    | {"order", "opinions"}
)
ABOUT_A_PLACE = QUESTIONS | (
    {"why", "like", "reject", "rating", "feeling", "visit", "note", "save", "want", "closed"}
    | {"unrate"}
)
_MAY_NAME_FOOD = frozenset({"feature", "rating", "feeling", "visit", "note", "order", "address"})
_NEVER_UNSAID = frozenset({"closed", "want", "visit", "note", "unrate", "feeling"})
_NEEDS = {
    "rating": {"SCORE"},
    "diet": {"DIET"},
    "taste": {"FOOD"},
    "start": {"start", "started", "set", "quiz", "know", "learn", "personal", "personalize", "new"}
    | {"questions", "rate", "onboard", "begin", "setup"},
    "my_taste": {"i", "im", "me", "my", "myself"},
    "like": {"like", "similar", "alternative", "alternatives", "same", "reminds", "comparable"},
}
_USES = {
    "diet": {"DIET"},
    "taste": {"FOOD"},
    "home": {"AREA", "FILTER"},
    "off_topic": {"FOOD", "DAY"},
    "diary": {"DAY"},
}
_WISHES = frozenset({"FOOD", "DIET", "FEATURE", "AREA", "DAY", "FILTER", "hungry", "starving"})
_NARROWING = re.compile(r"\d\+|\$|(?i:\b(?:around|near|over in) \w)")
_ANY_PLACE = re.compile(
    r"\b(?:find(?: me)?|looking for|where can (?:i|we) (?:get|eat|go)|craving|feel like"
    r"|nearest|closest)\b(?! NAME)"
    r"|^(?!.*\b(?:NAME|it|they|that place)\b).*\b(?:restaurants?|eater(?:y|ies)|someplace)\b"
    r"|\b(?:a|an|any|some) (?:(?!NAME|at |to |for )\w+ ){0,3}(?:restaurants?|places?|eatery)\b"
)
"""Tokens that ask for some place or other, and not about a certain one."""
_LINK = re.compile(r"https?://\S+")
_RELATIONS = frozenset(
    {"near", "by", "close", "next", "from", "like", "similar", "than", "not", "no", "but", "except"}
    | {"besides", "without", "or", "and", "around", "anything", "something", "somewhere", "dont"}
)
"""Before a name, these ask for other places."""
_AS_TYPED = frozenset({"FOOD", "DIET", "FEATURE", "AREA", "WORD"})

# These are on the scale of the classifier's scores, which run from about 0 to 1.
_LEAST = 0.22
"""A message that fits no intent this well is a search."""
_KEYWORD = 0.25
_ANY_PLACE_ASKED = 0.6
_UNUSED_WISH = 0.3
_UNUSED_WORD = 0.06
_NOTHING_SHOWN = 0.15
_NO_PRONOUN = 0.1
_SECOND_NAME = 0.3
_PLAIN_FIT = 0.65
_WHOLE_NAME = 0.55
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


@dataclass(frozen=True, slots=True)
class _Guess:
    value: float
    intent: str
    names: tuple[NameCandidate, ...]
    scores: Sequence[StatedScore]


def read(scope: Scope, line: str, shown: Shown) -> Reading:
    if not (words := split(line := _LINK.sub(" ", line))):
        return Reading("chatter")
    texts = [word.text for word in words]
    tokens, marked = tag(scope, texts), marked_scores(line, words)
    narrows = has_filter(scope, texts) or is_comparative(line) or bool(_NARROWING.search(line))
    message = Message(line, words, _masked(tokens, marked, "SCORE"), narrows)
    found = name_candidates(scope, message, shown)
    options = [(), *((candidate,) for candidate in found), *_pairs(found)]
    whole = {candidate for candidate in found if candidate.weight > _WHOLE_NAME}
    guesses = [
        guess
        for option in options
        for guess in _guesses(message, option, marked, shown, bool(whole.difference(option)))
    ]
    guesses.sort(key=lambda guess: -guess.value)

    best, places = _settled(scope, message, guesses, shown) or (_Guess(0, "search", (), ()), ())
    return _reading(message, best, places, shown)


def _settled(
    scope: Scope, message: Message, guesses: Sequence[_Guess], shown: Shown
) -> tuple[_Guess, tuple[Named, ...]] | None:
    """The best guess whose names bear it out, with their places."""
    resolved: dict[NameCandidate, Named] = {}
    unknown: tuple[_Guess, tuple[Named, ...]] | None = None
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
            return guess, named
        elif not named or guess.names[0].weight > _SURE_NAME:
            return (replace(guess, names=()), ()) if named or unknown is None else unknown
    return unknown


def _surely_names_a_place(message: Message, guess: _Guess) -> bool:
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
    wishes = (message.has_filter and not closes_clause) or not _WISHES.isdisjoint([*before, *after])
    related = not _RELATIONS.isdisjoint(before) or "but" in after
    vague = "WORD" in (*before, *after) and len(name.span) == 1 and name.weight <= _SURE_NAME
    return bool(before or after) and not (wishes or related or vague)


def _pairs(found: Sequence[NameCandidate]) -> Iterator[tuple[NameCandidate, ...]]:
    for pair in combinations(found, 2):
        first, second = sorted(pair, key=lambda candidate: candidate.first)
        if first.last < second.first:
            yield first, second


def _masked(
    tokens: Sequence[str], spans: Sequence[NameCandidate | StatedScore], token: str
) -> list[str]:
    masked = list(tokens)
    for span in spans:
        masked[span.first : span.last] = [token, *[""] * (span.last - span.first - 1)]
    return masked


def _guesses(
    message: Message,
    option: tuple[NameCandidate, ...],
    marked: Sequence[StatedScore],
    shown: Shown,
    names_one: bool,
) -> Iterator[_Guess]:
    """The two best intents that are possible if these are the names.

    `names_one` is whether the message holds a whole name that is not one of them.
    """
    named = {at for candidate in option for at in candidate.span}
    scores = [score for score in marked if score.first not in named]
    if not scores and len(option) < 2:
        scores = bare_scores(message.words, named, option[0].last if option else 0)
    masked = _masked(_masked(message.tokens, scores, "SCORE"), option, "NAME")
    tokens = [*filter(None, masked), *"?" * ("?" in message.line)]
    pronoun = has_pronoun([word for at, word in enumerate(message.words) if at not in named])
    weight = sum(candidate.weight for candidate in option)
    said = [*tokens, *["FILTER"] * message.has_filter]
    fits = classifier().scores(tokens)
    for intent in {KEYWORDS[token] for token in tokens if token in KEYWORDS}:
        fits[intent] += _KEYWORD
    if not names_one and _ANY_PLACE.search(" ".join(tokens)):
        fits["search"] += _ANY_PLACE_ASKED
    values = [
        (score + weight - cost, intent)
        for intent, score in fits.items()
        if score > 0 and (cost := _cost(intent, said, len(option), pronoun, shown)) is not None
    ]
    for value, intent in sorted(values, reverse=True)[:2]:
        yield _Guess(value, intent, option, scores)


def _cost(
    intent: str, tokens: Sequence[str], names: int, pronoun: bool, shown: Shown
) -> float | None:
    """What counts against an intent; None if it is impossible."""
    if intent in _NEEDS and _NEEDS[intent].isdisjoint(tokens):
        return None
    if intent == "search":
        return 0.0
    if intent == "compare":
        return 0.0 if names == 2 or (names and pronoun and shown.it().rows) else None
    if intent in ABOUT_A_PLACE:
        unused = 0 if intent in _MAY_NAME_FOOD else len({"FOOD", "AREA"}.intersection(tokens))
        unused += intent == "reject" and "FILTER" in tokens
        if names:
            return _SECOND_NAME * (names - 1) + _UNUSED_WISH * unused
        if intent in _NEVER_UNSAID and not pronoun and shown.subject is None:
            return None
        narrows = not _WISHES.isdisjoint(tokens)
        if narrows and not shown.it().rows and not pronoun:
            return None
        unsaid = (
            _NO_PRONOUN * (not pronoun)
            + _UNUSED_WISH * narrows * (not pronoun or intent not in QUESTIONS)
        ) * (shown.subject is None)
        return unsaid + _UNUSED_WISH * unused + _NOTHING_SHOWN * (not shown.it().rows)
    if names:
        return None
    wishes = _WISHES.intersection(tokens) - _USES.get(intent, set())
    unknown = 0 if intent in ("home", "off_topic") else tokens.count("WORD")
    return _UNUSED_WISH * len(wishes) + _UNUSED_WORD * unknown


def _reading(message: Message, guess: _Guess, places: tuple[Named, ...], shown: Shown) -> Reading:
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
    alone = alone and leads_plainly(words, _masked(message.tokens, guess.names, "NAME"), score)
    stated = alone and is_own_word(line, said, words[score.first].clause)
    return replace(reading, places=places, stars=score.stars, stated=stated)
