"""Looks up the place that a name means, and decides whether that is beyond doubt."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from engine.core.addresses import COMPASS, STREET_TYPES
from engine.core.scores import trailing_score
from engine.core.text import fold
from engine.language.frequency import is_english
from engine.language.lexicon import GENERIC_WORDS, WORDS
from engine.search.index import Scope
from engine.search.location.gazetteer import address_words
from engine.search.names.branches import branches, is_one, is_short_form, nearest_first
from engine.search.names.comments import REMARKS, is_comment, lead_in, may_be_comment, pauses
from engine.search.names.grading import equally_meant, grade_of, is_ordinary
from engine.search.names.name_index import NameMatch
from engine.search.names.namesakes import near_namesakes
from engine.search.names.typos import is_plain_slip
from engine.search.parsing.tokens import ID
from engine.search.results import Grade, Named
from engine.search.spelling import CLOSE, fold_name

_MOST_NAMES = 12
_MARGIN = 1.5
"""A name that costs this much more than the best is not worth listing."""
_LOCATED = 0.3
"""The cost of reading some words as a street or town."""
_PREPOSITIONS = frozenset({"in", "on", "at", "near", "by", "the"})
_VAGUE = COMPASS | frozenset(STREET_TYPES)
_COUNTED = frozenset(WORDS["counted"])
_HIGHEST_SCORE = 10
_SHORTEST_POSTCODE = 4
_COMMENT, _COMMENT_WORD, _DOUBTFUL_COMMENT = 2.0, 0.7, 2.5
"""The cost of ignoring a comment, each of its words, and words that may not be one."""
_LONGEST_NAME = 10
_FEWEST_LETTERS = 3
_FEW_NAMES = 5


@dataclass(frozen=True, slots=True)
class Lookup:
    rows: tuple[int, ...] = ()
    certain: bool = False
    cost: float = np.inf
    exact: bool = False
    """The words are a whole name and nothing more."""
    grade: Grade = "loose"
    tied: int = 0
    whole: bool = False
    """They are a whole name, perhaps through slips."""

    @property
    def likely(self) -> bool:
        """Whether the match is good enough to be the centre of a search."""
        return self.cost <= _MARGIN


def name_place(scope: Scope, line: str, scored: bool) -> Named:
    """Look up a name, which chatter may surround. With `scored`, a score may follow the name."""
    line = " ".join(line.split())
    name, found, stars = _with_score(scope, line) if scored else (line, look_up(scope, line), None)
    if found.cost > CLOSE and not ID.match(name):
        if scored and stars is None and (named := _scored_before_comment(scope, line)):
            return named
        found = _amid_chatter(scope, name, found)
    ordinary = bool(words := fold_name(name).split()) and is_ordinary(scope, words)
    return Named(name, found.rows, found.certain, stars, found.grade, found.tied, ordinary)


def _with_score(scope: Scope, line: str) -> tuple[str, Lookup, float | None]:
    """A number that ends the line is a score, unless a name fits as well with it."""
    score = trailing_score(line)
    if score is None:
        return line, look_up(scope, line), None
    rest = look_up(scope, score.before)
    if not score.unmistakable:
        whole = look_up(scope, line)
        belongs = whole.exact or (whole.rows and score.before and whole.cost <= rest.cost)
        postcode = len(score.text) >= _SHORTEST_POSTCODE and score.text.isdigit()
        if belongs or postcode or (score.amount > _HIGHEST_SCORE and not rest.exact):
            return line, whole, None
    return score.before, rest, score.stars()


def _scored_before_comment(scope: Scope, line: str) -> Named | None:
    """The places and the score of "zorro 4/5, great salsa". The score is kept for the pick."""
    for gap in reversed([at for at, sign in enumerate(line) if sign == " "][:_LONGEST_NAME]):
        start, comment = line[:gap].rstrip(",;"), fold_name(line[gap:]).split()
        score = trailing_score(start)
        if not (score and score.scale in (5, 10) and 1 <= score.amount <= score.scale):
            continue
        marked = score.unmistakable or line[gap - 1] in ",;.!" or not comment
        if marked or (comment[0] not in _COUNTED and _VAGUE.isdisjoint(comment[:2])):
            name, found, stars = _with_score(scope, start)
            if stars and found.grade != "loose":
                return Named(name, found.rows, False, stars, tied=found.tied)
    return None


def _amid_chatter(scope: Scope, text: str, best: Lookup) -> Lookup:
    """The places named if some words are ignored, or else `best`. It is never certain."""
    words, stops = fold_name(text).split(), pauses(text)
    for first in dict.fromkeys([0, lead_in(words)]):
        for end in range(_end_of_name(scope, words, first), first, -1):
            name, tail = words[first:end], words[end:]
            if GENERIC_WORDS.issuperset(tail) and (tail or not first):
                continue  # These are no comment, and the index has allowed for them.
            likely = not tail or end in stops or may_be_comment(tail)
            cost = _COMMENT + _COMMENT_WORD * (first + len(tail)) + _DOUBTFUL_COMMENT * (not likely)
            if cost < best.cost:
                plain = not tail or is_comment(tail) or (end in stops and len(name[-1]) > 2)
                found = _before(scope, name, likely, plain)
                if found.cost + cost < best.cost:
                    best = Lookup(found.rows, cost=found.cost + cost, tied=found.tied)
    return best


def _before(scope: Scope, name: Sequence[str], likely: bool, plain: bool) -> Lookup:
    """The places of a name that other words follow. The plainer a comment, the less it takes."""
    ordinary = is_ordinary(scope, name)
    if any(part.names.spelt(name) for part in scope.parts):
        # One English word may start another name: "Golden" is not "Golden Pagoda".
        telling = len(name) > 1 + ordinary or not (ordinary or is_english(name[0]))
        enough = plain or telling or (likely and (len(name) > 1 or not ordinary))
        return look_up(scope, " ".join(name)) if enough else Lookup()
    if ordinary or not likely or len("".join(name)) < _FEWEST_LETTERS:
        return Lookup()
    found = look_up(scope, " ".join(name))
    if found.whole:
        return found if plain or (found.cost <= CLOSE and len(name) > 1) else Lookup()
    names = {scope.asker.view.place(row).name for row in found.rows[: found.tied]}
    garbled = found.grade == "slips" and len("".join(name)) < 2 * _FEWEST_LETTERS
    return found if plain and not garbled and len(names) <= _FEW_NAMES else Lookup()


def _end_of_name(scope: Scope, words: Sequence[str], first: int) -> int:
    """The latest that a name from `first` can end: at a word of chatter that no name has."""
    last = min(len(words), first + _LONGEST_NAME)
    for at in range(first + 1, last):
        word = words[at]
        if word in REMARKS and not any(word in part.names.words for part in scope.parts):
            return at
    return last


def look_up(scope: Scope, text: str) -> Lookup:
    if found := ID.match(text):
        row = scope.asker.view.row_of(text[found.start(1) :].removesuffix(" all branches"))
        return Lookup() if row is None else Lookup((row,), True, 0, True, "exact", 1)
    words = fold_name(text).removesuffix(" all branches").split()
    if not words:
        return Lookup()
    matches = scope.matches(words)
    best = _by_name(scope, words, matches) if matches else Lookup()
    if not best.exact:
        for name, where in _splits(scope, words):
            located = _by_address(scope, name, where)
            best = min(best, located, key=lambda lookup: lookup.cost)
    return best


def worth_listing(matches: Sequence[NameMatch]) -> list[NameMatch]:
    best = matches[0].fit
    return [
        match
        for match in matches
        if match.fit.cost <= best.cost + _MARGIN
        or (match.fit.slips <= best.slips and not match.fit.added and best.cost < _MARGIN)
    ]


def _by_name(scope: Scope, words: Sequence[str], matches: Sequence[NameMatch]) -> Lookup:
    best = matches[0]
    family = nearest_first(scope, branches(scope, matches), best)
    listed = worth_listing(matches)[:_MOST_NAMES]
    others = [row for match in listed for row in match.rows.tolist()]
    certain = is_one(scope, family) and (best.fit.exact or is_plain_slip(scope, words, matches))
    if certain:
        family, certain = _with_namesakes(scope, family, words, matches)
    meant = family[:1] if certain else equally_meant(scope, family, listed)
    rows = tuple(dict.fromkeys([*meant, *family, *others]))
    grade = grade_of(scope, words, best.fit)
    return Lookup(rows, certain, best.fit.cost, best.fit.exact, grade, len(meant), best.fit.whole)


def _by_address(scope: Scope, name: Sequence[str], where: Sequence[str]) -> Lookup:
    """The places of a name that are at these words of an address."""
    matches = scope.matches(name)
    if not matches:
        return Lookup()
    matches = worth_listing(matches)[:_MOST_NAMES]
    family, fit = branches(scope, matches), matches[0].fit
    there = [row for match in matches for row in match.rows.tolist() if _is_at(scope, row, where)]
    whole = fit.exact or is_plain_slip(scope, name, matches)
    known = whole or is_short_form(name, matches, family)
    if not there:
        rows = nearest_first(scope, family, matches[0]) if known else []
        if not rows:
            return Lookup()
        tied = len(equally_meant(scope, rows, matches[:1]))
        return Lookup(tuple(rows), cost=fit.cost + 2 * _MARGIN, tied=tied)
    rows = nearest_first(scope, set(there).intersection(family) if known else ())
    # One word after the name of one place may be the rest of another name: "Golden" on Gate Rd.
    addressed = len(family) > 1 or len(where) > 1 or bool(scope.main.gazetteer.exactly(where))
    certain = bool(rows) and addressed and is_one(scope, rows)
    if certain:
        rows, certain = _with_namesakes(scope, rows, name, matches, where)
    cost = (min(fit.cost, _LOCATED) if rows else fit.cost + _MARGIN) + _LOCATED
    meant = rows[:1] if certain else equally_meant(scope, rows or there, matches[:1])
    listed = tuple(dict.fromkeys([*meant, *rows, *there]))
    return Lookup(listed, certain, cost, grade=grade_of(scope, name, fit), tied=len(meant))


def _with_namesakes(
    scope: Scope,
    rows: list[int],
    typed: Sequence[str],
    matches: Sequence[NameMatch],
    where: Sequence[str] = (),
) -> tuple[list[int], bool]:
    """The rows with the first one's near namesakes around it, and whether it has none."""
    if not set(typed) <= set(name := matches[0].name.split()):
        matches = scope.matches(name, fuzzy=False)  # A slip or a lost space hides longer names.
    if len(matches) == 1:
        return rows, True
    likelier, others = (
        [row for row in group if row not in rows and _is_at(scope, row, where)]
        for group in near_namesakes(scope, rows[0], matches)
    )
    return [*likelier, rows[0], *others, *rows[1:]], not (likelier or others)


def _splits(scope: Scope, words: Sequence[str]) -> Iterator[tuple[Sequence[str], list[str]]]:
    """Ways to read the words as a name with part of an address after it, or a town before it."""
    if words[-1].isdigit() and len(words[-1]) < _SHORTEST_POSTCODE:
        return  # A house number comes before its street. This is a score or part of the name.
    for cut in range(len(words) - 1, 0, -1):
        where = address_words([word for word in words[cut:] if word not in _PREPOSITIONS])
        known = [word for word in where if any(word in p.gazetteer.words for p in scope.parts)]
        if not all(word in known or word.isdigit() for word in where):
            break
        named = any(
            word not in _VAGUE and (len(word) >= _SHORTEST_POSTCODE or not word.isdigit())
            for word in known
        )
        if named and words[cut - 1] not in _PREPOSITIONS:
            yield words[:cut], where
    for cut in range(1, min(len(words), 4)):
        if scope.main.gazetteer.exactly(words[:cut]):
            yield words[cut:], address_words(words[:cut])


def _is_at(scope: Scope, row: int, where: Sequence[str]) -> bool:
    place = scope.asker.view.place(row)
    parts = (place.address, place.city, place.state, place.postal_code, *place.neighbourhoods)
    words = address_words(fold(" ".join((*parts, place.postal_code.replace(" ", "")))).split())
    return set(where).issubset(words)
