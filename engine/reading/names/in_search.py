"""Finds the clauses of a search that are a name, and how surely they are meant as one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.core.places import DIETS
from engine.core.text import fold
from engine.language.frequency import is_chat, is_english, is_everyday
from engine.language.lexicon import EMPTY_WORDS, GENERIC_WORDS, word_set
from engine.reading.names.in_argument import REMARKS, is_comment
from engine.search import query as q
from engine.search.index import Scope
from engine.search.name_fit import CLOSE, SAME_SPELLING, core_words
from engine.search.names.lookup import MOST_NAMED
from engine.search.names.name_grade import is_ordinary
from engine.search.names.name_index import NameMatch
from engine.search.query import Clause, Name, Query
from engine.search.subject import OFTEN, count_mentions

_LONG_NAME = 3
"""A name of this many ordinary words is still one with a generic word after it."""
_LONGEST_SLIPPED = 5
_LONGEST_NAME = 10
_REACH = 8
"""How many understood clauses on each side of the unknown words a name may take in."""


def with_name(scope: Scope, query: Query) -> Query:
    worded = replace(query, clauses=tuple(c for c in query.clauses if c.start < c.end))
    name = _name(scope, worded) if worded.clauses else None
    return replace(query, name=name) if name else _without_guesses(replace(query, name=None))


def _without_guesses(query: Query) -> Query:
    """A food in another script is a mere word beside one that we cannot read: it may say "no"."""
    if all(clause.text.isascii() for clause, _ in query.each(q.Word)):
        return query
    return query.changed({c: q.Word() for c, _ in query.each(q.Food) if not c.text.isascii()})


def _name(scope: Scope, query: Query) -> Name | None:
    if (opening := _opening_name(scope, query)) and _is_only_a_name(scope, query, opening):
        return replace(opening, standing="only")
    if (name := _likeliest(scope, query)) is None:
        return _partial_name(scope, query)
    if not (_unknown_words(query) or any(query.each(q.Elsewhere))):
        return replace(name, standing="also")
    fit = name.matches[0].fit
    with_food = any(not food.negated for food, _ in query.without(name.clauses).each(q.Food))
    in_passing = with_food and query.is_sentence and not fit.slips
    if (in_passing or (query.is_spoken_refusal and fit.slips)) and not fit.whole:
        return None  # In "pizza for the derby", "derby" is no name.
    return name if _is_meant(query, name) and not _is_a_dish(scope, name) else None


def _is_only_a_name(scope: Scope, query: Query, name: Name) -> bool:
    """Whether a whole name has no second reading as a wish, as "Cheap Eats Cafe" has."""
    if any(clause.negated for clause in name.clauses):
        return any(query.each(q.Negation))  # With no such word in the line, it was refused before.
    followed = len(name.words) < len(query.words)
    return (followed or not is_ordinary(scope, name.words)) and not _is_a_dish(scope, name)


def _is_meant(query: Query, name: Name) -> bool:
    """Whether words that fit a name were meant as one. Ordinary words must fit it closely."""
    match, words = name.matches[0], name.words
    unknown = [c.text for c in name.clauses if isinstance(c.meaning, q.Word | q.Elsewhere)]
    if not all(map(is_english, " ".join(unknown).split())):
        return True
    if len(words) < len(query.words) and GENERIC_WORDS.issuperset(core_words(words)):
        return False  # "mexican bar and grill"
    typed, whole = map(_without_article, (words, match.name.split()))
    opens = f"{whole} ".startswith((f"{typed} ", f"{typed}s "))
    if " " in typed:
        wordy = query.is_sentence and all(map(is_chat, words))
        return match.fit.whole or (not wordy and (opens or not query.is_sentence))
    if query.is_sentence:
        return opens and not is_everyday(typed)
    return match.fit.exact if is_chat(typed) else opens or not match.fit.slips


def _without_article(words: Sequence[str]) -> str:
    return " ".join(words[len(words) > 1 and words[0] in word_set("article") :])


def _is_a_dish(scope: Scope, name: Name) -> bool:
    """Whether the words are only part of a name, and other places' reviews use them more."""
    fit = name.matches[0].fit
    if fit.exact or (fit.whole and len(name.words) > 1):
        return False
    mentions = count_mentions(scope, [" ".join(name.words)])
    rows = np.concatenate([match.rows for match in name.matches])
    own, gone = mentions[rows].sum(), scope.closed()[rows].all()
    return bool(mentions.sum() - own > (0 if gone else max(own, OFTEN)))


def _unknown_words(query: Query) -> list[Clause]:
    """The words that may be a name. One like "spicy" counts only if no food is asked for."""
    has_food = any(not clause.negated for clause, _ in query.each(q.Food))
    words = query.each(q.Word)
    unknown = [c for c, word in words if not c.negated and not (word.describes and has_food)]
    return [clause for clause in unknown if not is_chat(clause.text)] or unknown


def _likeliest(scope: Scope, query: Query) -> Name | None:
    """The clauses that best fit a name."""
    span = _whole_query_name(scope, query)
    if span and len(span.clauses) == len(query.clauses) and not span.matches[0].fit.added:
        return span
    close = span and span.matches[0].fit.cost <= CLOSE
    if span and close and not any(query.without(span.clauses).each(q.Food)):
        return span
    return _name_before_comment(scope, query) or span


def _opening_name(scope: Scope, query: Query) -> Name | None:
    """A whole name that opens the line, with nothing after it but a comment or a kind of place.

    Its words may mean other things, as in "Red Lantern Grill never again".
    """
    clauses = query.clauses
    for cut in range(min(len(clauses), _LONGEST_NAME), 0, -1):
        name, tail = clauses[:cut], clauses[cut:]
        after = query.words[name[-1].end :]
        verdict = " ".join(after[:2]) in word_set("never_again")
        added = len(after) == 1 and after[0] in word_set("kinds_of_place")
        if (after and not (added or is_comment(after))) or _is_plain(name):
            continue
        if any(c.allergy or (c.negated and not verdict) for c in tail):
            return None
        if after and any(c.negated for c in name) and any(map(_is_negation, tail)) and not verdict:
            return None
        words = _name_words(query.words[: name[-1].end])
        slipped = not _is_negation(name[0]) and not all(map(is_english, words))
        slipped &= any(c.guessed or c.meaning == q.Word() for c in name)
        if not (slipped or any(part.names.spelt(words) for part in scope.parts)):
            continue
        matches = scope.matches(words, slipped)
        if matches and matches[0].fit.whole and _is_telling(scope, name, words, matches[0]):
            chatter = q.Word | q.Filler | q.Negation | q.Food | q.Mood
            remark = added or (bool(after) and after[0] in REMARKS)
            kinds = chatter if remark else q.Word | q.Filler
            ignored = [c for c in tail if isinstance(c.meaning, kinds) and not c.negated]
            return Name([*name, *ignored], words, matches, matches[0].fit.cost)
    return None


def _name_words(typed: Sequence[str]) -> list[str]:
    """Folded, except those in another script, which a heading may show as they were typed."""
    return " ".join(fold(word) if word.isascii() else word for word in typed).split()


def _is_negation(clause: Clause) -> bool:
    return isinstance(clause.meaning, q.Negation)


def _is_telling(
    scope: Scope, name: Sequence[Clause], words: Sequence[str], match: NameMatch
) -> bool:
    """Whether these words can hardly be anything but the name."""
    meaningful = [c for c in name if not isinstance(c.meaning, q.Filler)]
    if any(c.allergy or c.is_diet for c in name) and not match.fit.exact:
        return False
    if len(meaningful) == 1 and meaningful[0].meaning == q.Word():
        return len(words) > 1 or not is_everyday(words[0])
    if len(name) == 1 or GENERIC_WORDS.issuperset(core_words(words)):
        return False  # "hole in the wall", "bar and grill"
    return len(words) >= _LONG_NAME or (len(words) > 1 and not is_ordinary(scope, words))


def _name_before_comment(scope: Scope, query: Query) -> Name | None:
    """The name that starts "zorro was a letdown". It takes in the comment, but not its filters."""
    clauses = query.clauses
    unknown = _unknown_words(query)
    for cut in range(min(len(clauses) - 1, _REACH), 0, -1):
        name, comment = clauses[:cut], clauses[cut:]
        words = query.words[comment[0].start :]
        if not is_comment(words) or not any(clause in unknown for clause in clauses):
            continue
        span = _span(scope, query, name, fuzzy=any(c in unknown or c.guessed for c in name))
        if span is None or is_ordinary(scope, span.words):
            continue
        found = span.matches[0].fit
        remark = words[0] in word_set("remark_verbs") or all(
            c.text in REMARKS for c in comment if c in unknown
        )
        telling = len(span.matches) <= MOST_NAMED and not all(map(is_everyday, span.words))
        if found.whole or (remark and telling and not found.added):
            chatter = q.Word | q.Filler | q.Food if words[0] in REMARKS else q.Word | q.Filler
            ignored = [c for c in comment if isinstance(c.meaning, chatter) and not c.negated]
            return replace(span, clauses=[*name, *ignored])
    return None


def _whole_query_name(scope: Scope, query: Query) -> Name | None:
    """The best name that holds every word that means nothing else."""
    unknown = _unknown_words(query)
    elsewhere = [clause for clause, _ in query.each(q.Elsewhere)]
    if elsewhere and (span := _best_span(scope, query, unknown + elsewhere)):
        return span  # "Jack in the Box"
    if unknown:
        return _best_span(scope, query, unknown)
    return _understood_name(scope, query)


def _best_span(scope: Scope, query: Query, needed: Sequence[Clause]) -> Name | None:
    clauses = query.clauses
    first, last = min(map(clauses.index, needed)), max(map(clauses.index, needed)) + 1
    runs = [
        clauses[start:end]
        for start in range(max(0, first - _REACH), first + 1)
        for end in range(min(len(clauses), last + _REACH), last - 1, -1)
    ]
    widest = clauses[max(0, first - _REACH) : last + _REACH]
    runs.sort(key=lambda run: _leftover(query, run))
    # Slips are dear to look for, so only in the widest run, the narrowest, and one between.
    between = min(runs, key=lambda run: _leftover(query, run) + len(run))
    with_slips = dict.fromkeys([widest, between, clauses[first:last]])
    if len(clauses) > _LONGEST_SLIPPED and all(is_english(clause.text) for clause in needed):
        with_slips = {}  # A long line of real words is a sentence.
    tries = [(run, False) for run in runs] + [(run, True) for run in with_slips]
    best = None
    for run, fuzzy in tries:
        if best is None or _leftover(query, run) < best.cost - SAME_SPELLING:
            span = _span(scope, query, run, fuzzy)
            best = span if span and (best is None or span.cost <= best.cost) else best
    return best


def _span(scope: Scope, query: Query, run: Sequence[Clause], fuzzy: bool) -> Name | None:
    typed = query.words[run[0].start : run[-1].end]
    if typed[0].startswith("$") or typed[-1].startswith("$"):
        return None  # Folding would lose the price.
    words = _name_words(typed)
    matches = scope.matches(words, fuzzy)
    if EMPTY_WORDS.issuperset(words):  # "in n out" starts a name; "in" within one says nothing.
        matches = [m for m in matches if m.fit.whole or m.name.startswith(f"{' '.join(words)} ")]
    if not matches or _hides_a_refusal(run, matches[0]):
        return None
    return Name(run, words, matches, matches[0].fit.cost + _leftover(query, run))


def _hides_a_refusal(run: Sequence[Clause], match: NameMatch) -> bool:
    """Whether a name would take in something refused. "No Forks Grill" may, with its "no"."""
    if not any(clause.negated or clause.allergy for clause in run):
        return False
    cues = [clause.meaning for clause in run if isinstance(clause.meaning, q.Negation)]
    if any(cue.spoken for cue in cues):
        return not match.fit.whole
    return not cues


def _leftover(query: Query, run: Sequence[Clause]) -> float:
    """The cost of the clauses outside a name: low for "open now", and high for "pizza"."""
    return sum(_leftover_cost(clause) for clause in query.clauses if clause not in run)


def _leftover_cost(clause: Clause) -> float:
    """The cost of one clause outside a name, on the scale of `name_fit.Fit.cost`."""
    if clause.guessed or (isinstance(clause.meaning, q.Food | q.Word) and not clause.negated):
        return 2.4
    return 0.5 if isinstance(clause.meaning, q.Filler) else 0.8


def _understood_name(scope: Scope, query: Query) -> Name | None:
    """A whole name made of words that all mean something else, such as "Cheap Eats Cafe"."""
    clauses = query.clauses
    for end in range(len(clauses), 0, -1):
        run = clauses[:end]
        if not _is_plain(run):
            span = _span(scope, query, run, fuzzy=any(clause.guessed for clause in run))
            if span and span.matches[0].fit.whole and span.matches[0].fit.slips <= 1:
                return span
        added = (
            end == len(clauses) and run[-1].text in GENERIC_WORDS and run[-1].start >= _LONG_NAME
        )
        if isinstance(run[-1].meaning, q.Food | q.Word) and not added:
            break
    return None


def _partial_name(scope: Scope, query: Query) -> Name | None:
    """Part of a name, for when several understood words find nothing as food and filters."""
    if len(query.clauses) < 2 or _is_plain(query.clauses):
        return None
    span = _span(scope, query, query.clauses, fuzzy=False)
    opens = span and span.matches[0].name.split()[0] in word_set("article").union(span.words)
    return replace(span, standing="last") if span and opens else None


def _is_plain(run: Sequence[Clause]) -> bool:
    """Whether the clauses are just a cuisine or a diet, as in "Mexican restaurant"."""
    meanings = [clause.meaning for clause in run if clause.meaning != q.Filler(venue=True)]
    if len(meanings) != 1:
        return False
    only = meanings[0]
    return isinstance(only, q.Food) or (isinstance(only, q.Feature) and only.name in DIETS)
