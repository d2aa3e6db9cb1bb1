"""The intents that a message may have, for each way of reading its names.

Every weight is on the scale of the classifier's scores, which run from about 0 to 1.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from engine.conversation.candidates import Message, NameCandidate, name_candidates
from engine.conversation.examples import KEYWORDS
from engine.conversation.references import Shown, has_pronoun
from engine.conversation.tagging import classifier
from engine.conversation.verdicts import (
    StatedScore,
    bare_scores,
)
from engine.conversation.words import joined
from engine.search.index import Scope

QUESTIONS = frozenset(
    {"about", "would_like", "hours", "address", "price", "feature", "phone", "website"}
    | {"order", "opinions"}
)
ABOUT_A_PLACE = QUESTIONS | (
    {"why", "like", "reject", "rating", "feeling", "visit", "note", "save", "want", "closed"}
    | {"unrate"}
)
_MAY_NAME_FOOD = frozenset({"feature", "rating", "feeling", "visit", "note", "order", "address"})
_MUST_ASK = ("feature", "hours", "opinions", "order")
"""With only part of a name, these are unlikely unless the message is put as a question."""
_REFUSING = re.compile(
    r"\b(?:not|no|except|besides|without|avoid|(?:enough|sick|tired|bored) of"
    r"|(?:refuses?|(?:dont|doesnt) (?:want|wanna))(?: to)?(?: go| eat)?(?: to| at)?)$"
)
_SHORT_WISH = 3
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
WISHES = frozenset({"FOOD", "DIET", "FEATURE", "AREA", "DAY", "FILTER", "hungry", "starving"})
_ANY_PLACE = re.compile(
    r"\b(?:find(?: me)?|looking for|where can (?:i|we) (?:get|eat|go)|craving|feel like"
    r"|nearest|closest)\b(?! NAME)"
    r"|^(?!.*\b(?:NAME|it|they|that place)\b).*\b(?:restaurants?|eater(?:y|ies)|someplace)\b"
    r"|\b(?:a|an|any|some) (?:(?!NAME|at |to |for )\w+ ){0,3}(?:restaurants?|places?|eatery)\b"
)
"""Tokens that ask for some place or other, and not about a certain one."""
_KEYWORD = 0.25
_REFUSAL = 0.6
_NOT_ASKED = 0.4
_ANY_PLACE_ASKED = 0.6
_UNUSED_WISH = 0.3
_UNUSED_WORD = 0.06
_NOTHING_SHOWN = 0.15
_NO_PRONOUN = 0.1
_SECOND_NAME = 0.3
_WHOLE_NAME = 0.55


@dataclass(frozen=True, slots=True)
class Guess:
    value: float
    intent: str
    names: tuple[NameCandidate, ...]
    scores: Sequence[StatedScore]


def ranked_guesses(
    scope: Scope, message: Message, marked: Sequence[StatedScore], shown: Shown
) -> list[Guess]:
    """The likeliest first. Their names have not been looked up yet."""
    found = name_candidates(scope, message, shown)
    options = [(), *((candidate,) for candidate in found), *_pairs(found)]
    whole = {candidate for candidate in found if candidate.weight > _WHOLE_NAME}
    guesses = [
        guess
        for option in options
        for guess in _guesses(message, option, marked, shown, bool(whole.difference(option)))
    ]
    return sorted(guesses, key=lambda guess: -guess.value)


def _pairs(found: Sequence[NameCandidate]) -> Iterator[tuple[NameCandidate, ...]]:
    for pair in combinations(found, 2):
        first, second = sorted(pair, key=lambda candidate: candidate.first)
        if first.last < second.first:
            yield first, second


def masked(
    tokens: Sequence[str], spans: Sequence[NameCandidate | StatedScore], token: str
) -> list[str]:
    result = list(tokens)
    for span in spans:
        result[span.first : span.last] = [token, *[""] * (span.last - span.first - 1)]
    return result


def _guesses(
    message: Message,
    option: tuple[NameCandidate, ...],
    marked: Sequence[StatedScore],
    shown: Shown,
    names_one: bool,
) -> Iterator[Guess]:
    """The two best intents that are possible if these are the names.

    `names_one` is whether the message holds a whole name that is not one of them.
    """
    named = {at for candidate in option for at in candidate.span}
    scores = [score for score in marked if score.first not in named]
    if not scores and len(option) < 2:
        scores = bare_scores(message.words, named, option[0].last if option else 0)
    kept = masked(masked(message.tokens, scores, "SCORE"), option, "NAME")
    tokens = [*filter(None, kept), *"?" * ("?" in message.line)]
    pronoun = has_pronoun([word for at, word in enumerate(message.words) if at not in named])
    weight = sum(candidate.weight for candidate in option)
    said = [*tokens, *["FILTER"] * message.has_filter]
    fits = classifier().scores(tokens)
    for intent in {KEYWORDS[token] for token in tokens if token in KEYWORDS}:
        fits[intent] += _KEYWORD
    compares = message.compares and not (option or "which" in tokens or (message.asks and pronoun))
    if not names_one and (compares or _ANY_PLACE.search(" ".join(tokens))):
        fits["search"] += _ANY_PLACE_ASKED
    if option and not scores and _refuses(message, option[0]):
        fits = {intent: max(fits[intent], _REFUSAL) for intent in ("search", "reject")}
    if weight and weight < _WHOLE_NAME and not message.asks:
        fits |= {intent: fits[intent] - _NOT_ASKED for intent in _MUST_ASK if intent in fits}
    values = [
        (score + weight - cost, intent)
        for intent, score in fits.items()
        if score > 0 and (cost := _cost(intent, said, len(option), pronoun, shown)) is not None
    ]
    for value, intent in sorted(values, reverse=True)[:2]:
        yield Guess(value, intent, option, scores)


def _refuses(message: Message, name: NameCandidate) -> bool:
    """Whether a name is turned down, or only comes up after a wish: "coffee, sick of Zorro"."""
    clause = message.words[name.first].clause
    pairs = [*zip(message.words, message.tokens, strict=True)]
    earlier = {token for word, token in pairs if token and word.clause < clause}
    after_wish = not {"FOOD", "lunch", "dinner"}.isdisjoint(earlier) and len(earlier) <= _SHORT_WISH
    own = joined([word for word, _ in pairs[: name.first] if word.clause == clause])
    return bool(_REFUSING.search(own)) or (after_wish and not message.asks)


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
        unused += intent == "reject" and not WISHES.isdisjoint(tokens)
        if names:
            return _SECOND_NAME * (names - 1) + _UNUSED_WISH * unused
        if intent in _NEVER_UNSAID and not pronoun and shown.subject is None:
            return None
        narrows = intent != "rating" and not WISHES.isdisjoint(tokens)
        if narrows and not shown.it().rows and not pronoun:
            return None
        unsaid = (
            _NO_PRONOUN * (not pronoun)
            + _UNUSED_WISH * narrows * (not pronoun or intent not in QUESTIONS)
        ) * (shown.subject is None)
        return unsaid + _UNUSED_WISH * unused + _NOTHING_SHOWN * (not shown.it().rows)
    if names:
        return None
    wishes = WISHES.intersection(tokens) - _USES.get(intent, set())
    unknown = 0 if intent in ("home", "off_topic") else tokens.count("WORD")
    return _UNUSED_WISH * len(wishes) + _UNUSED_WORD * unknown
