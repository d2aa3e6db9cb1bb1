"""Reads the argument of a command such as `!rate`: a name, perhaps with a score and a comment."""

from collections.abc import Sequence

from engine.core.addresses import COMPASS, STREET_TYPES
from engine.core.scores import trailing_score
from engine.core.text import fold, is_unspaced
from engine.language.frequency import is_english
from engine.language.lexicon import EMPTY_WORDS, GENERIC_WORDS, word_set
from engine.reading.tokens import LONGEST_LINE, Line, tokenise
from engine.search.finder import Finder
from engine.search.index import Scope
from engine.search.name_fit import CLOSE
from engine.search.names.lookup import ID, SHORTEST_POSTCODE, Lookup, look_up
from engine.search.names.name_grade import is_ordinary
from engine.search.results import Asker, Named

REMARKS = word_set("remark_verbs") | word_set("remarks")
_CHATTER = REMARKS | EMPTY_WORDS
_HIGHEST_SCORE = 10
_COMMENT, _COMMENT_WORD, _DOUBTFUL_COMMENT = 2.0, 0.7, 2.5
"""The cost of ignoring a comment, each of its words, and words that may not be one."""
_LONGEST_NAME = 10
_FEWEST_LETTERS = 3
_FEW_NAMES = 5
_LONGEST_QUOTE = 40


def read_name(scope: Scope, text: str, scored: bool = False) -> Named:
    """The places that a name may mean. With `scored`, a score may follow the name."""
    text = " ".join(text.split())
    if (line := tokenise(text)).is_too_long:
        return Named(f"{text[:_LONGEST_QUOTE]}…", (), False)
    name, found, stars = _with_score(scope, text) if scored else (text, look_up(scope, text), None)
    if found.cost > CLOSE and not name.lower().startswith(ID):
        if scored and stars is None and (before := _scored_before_comment(scope, line)):
            return before
        found = _amid_chatter(scope, line if name == text else tokenise(name), found)
    return named_by(scope, name, found, stars)


def completions(finder: Finder, asker: Asker, text: str, limit: int = 25) -> list[int]:
    """Rows for a name that is still being typed, the likeliest first."""
    if len(text) > LONGEST_LINE:
        return []
    return finder.complete(text, asker, limit) or [
        *read_name(finder.scope(asker), text).rows[:limit]
    ]


def named_by(scope: Scope, name: str, found: Lookup, stars: float | None = None) -> Named:
    ordinary = bool(words := fold(name).split()) and is_ordinary(scope, words)
    return Named(name, found.rows, found.certain, stars, found.grade, found.tied, ordinary)


def _with_score(scope: Scope, text: str) -> tuple[str, Lookup, float | None]:
    """A number that ends the line is a score, unless a name fits as well with it."""
    score = trailing_score(text)
    if score is None:
        return text, look_up(scope, text), None
    rest = look_up(scope, score.before)
    if not score.unmistakable:
        whole = look_up(scope, text)
        belongs = whole.exact or (whole.rows and score.before and whole.cost <= rest.cost)
        postcode = len(score.text) >= SHORTEST_POSTCODE and score.text.isdigit()
        if belongs or postcode or (score.amount > _HIGHEST_SCORE and not rest.exact):
            return text, whole, None
    return score.before, rest, score.stars()


def _scored_before_comment(scope: Scope, line: Line) -> Named | None:
    """The places and the score of "zorro 4/5, great salsa". The score is kept for the pick."""
    for end, score in reversed(line.scores.values()):
        comment = line.words[end : end + 2]
        counts = not word_set("counted").isdisjoint(comment[:1])
        street = any(word in COMPASS or word in STREET_TYPES for word in comment)
        if score.valid and (score.unmistakable or end in line.pauses or not (counts or street)):
            name, found, stars = _with_score(scope, line.typed[: score.span[1]])
            if stars and found.grade != "loose":
                return Named(name, found.rows, False, stars, tied=found.tied)
    return None


def _amid_chatter(scope: Scope, line: Line, best: Lookup) -> Lookup:
    """The places named if some words are ignored, or else `best`. It is never certain."""
    words, stops = line.words, line.pauses
    for first in dict.fromkeys([0, _lead_in(words)]):
        for end in range(_end_of_name(scope, words, first), first, -1):
            name, tail = words[first:end], words[end:]
            if GENERIC_WORDS.issuperset(tail) and (tail or not first):
                continue  # These are no comment, and the index has allowed for them.
            likely = not tail or end in stops or _may_be_comment(tail)
            cost = _COMMENT + _COMMENT_WORD * (first + len(tail)) + _DOUBTFUL_COMMENT * (not likely)
            if cost < best.cost:
                plain = not tail or is_comment(tail) or (end in stops and len(name[-1]) > 2)
                found = _before(scope, fold(line.as_typed(first, end)).split(), likely, plain)
                if found.cost + cost < best.cost:
                    best = Lookup(found.rows, cost=found.cost + cost, tied=found.tied)
    return best


def _before(scope: Scope, name: Sequence[str], likely: bool, plain: bool) -> Lookup:
    """The places of a name that other words follow. The plainer a comment, the less it takes."""
    ordinary, joined = is_ordinary(scope, name), "".join(name)
    if name and any(part.names.spelt(name) for part in scope.parts):
        # One common word may start another name: "Golden" is not "Golden Pagoda".
        telling = len(name) > 1 + ordinary or not (ordinary or is_english(name[0]))
        enough = plain or telling or (likely and (len(name) > 1 or not ordinary))
        return look_up(scope, " ".join(name)) if enough else Lookup()
    if ordinary or not likely or (len(joined) < _FEWEST_LETTERS and not is_unspaced(joined)):
        return Lookup()
    found = look_up(scope, " ".join(name))
    if found.whole:
        return found if plain or (found.cost <= CLOSE and len(name) > 1) else Lookup()
    names = {scope.asker.view.place(row).name for row in found.rows[: found.tied]}
    garbled = found.grade == "slips" and len(joined) < 2 * _FEWEST_LETTERS
    return found if plain and not garbled and len(names) <= _FEW_NAMES else Lookup()


def _end_of_name(scope: Scope, words: Sequence[str], first: int) -> int:
    """The latest that a name from `first` can end: at a word of chatter that no name has."""
    last = min(len(words), first + _LONGEST_NAME)
    for at in range(first + 1, last):
        word = words[at]
        if word in REMARKS and not any(word in part.names.words for part in scope.parts):
            return at
    return last


def _lead_in(words: Sequence[str]) -> int:
    """How many words of chatter come before a name, as in "went to zorro"."""
    if (word_set("remark_verbs") | word_set("before_a_name")).isdisjoint(words[:1]):
        return 0
    return next((at for at, word in enumerate(words) if word not in _CHATTER), 0)


def _may_be_comment(words: Sequence[str]) -> bool:
    """Whether the words start as a comment does, and not as the rest of a name: "of india"."""
    return next((word in _CHATTER for word in words if word not in word_set("links")), False)


def is_comment(words: Sequence[str]) -> bool:
    """Whether the words are plainly a comment: "was too salty", "for lunch today"."""
    return (
        words[0] in REMARKS
        or _CHATTER.issuperset(words)
        or (_may_be_comment(words) and words[0] in word_set("opens_a_comment"))
    )
