"""The particulars of a question whose act is known: which day, feature or dish it is about."""

from collections.abc import Iterator
from datetime import date

from engine.core.members import FIRST_YEAR
from engine.language.frequency import commonness
from engine.language.lexicon import meanings, table, word_set
from engine.reading.times import is_undated, read_time
from engine.reading.tokens import Line, tokenise
from engine.search import query as q
from engine.search.index import Scope

_EVERYDAY = 3.3
"""On the Zipf scale."""


def _terms(scope: Scope, rest: Line) -> Iterator[tuple[int, q.Meaning | None]]:
    at = 0
    while at < len(rest):
        length, term = scope.main.vocabulary.longest(rest.words[at:]) or (1, None)
        yield at, term and term.meaning
        at += length


def features(scope: Scope, rest: Line) -> list[str]:
    """Those of FEATURES that the words outside the names are about."""
    found = []
    for at, meaning in _terms(scope, rest):
        if isinstance(meaning, q.Feature):
            found.append(meaning.name)
        elif hint := rest.match("feature_hint", at):
            found.append(meanings("feature_hints")[hint[0]])
    return list(dict.fromkeys(found))


def names_more(scope: Scope, rest: Line) -> bool:
    """Whether a word is a food, or may be a name or a town."""
    rare = any(
        word.isalpha() and word.islower() and commonness(word) < _EVERYDAY for word in rest.words
    )
    return rare or any(isinstance(meaning, q.Food) for _, meaning in _terms(scope, rest))


def asked_for(rest: Line, reviewed: bool = False) -> str:
    """What "do they have ..." asks for, when that is no feature.

    With `reviewed`, it is only something that reviews are known to speak of, such as the wait.
    """
    empty = word_set("function").union(word_set("asking_for"), meanings("opinions"))
    content = [at for at, word in enumerate(rest.words) if word not in empty and word.islower()]
    topics = [" ".join(rest.words[first:end]) for first, end in rest.find("of_reviews")]
    if topics or reviewed or not content:
        return ",".join(dict.fromkeys(topics))
    return " ".join(filter(str.islower, rest.words[content[0] : content[-1] + 1]))


def time_words(scope: Scope, rest: Line, asked_before: str) -> str:
    """The words that say when, as the member put them. A bare hour is on the day asked before."""
    timings, at, now = {}, 0, scope.asker.now
    while at < len(rest):
        if asked := rest.match("asking_the_hour", at):
            at = rest.end_of(asked)
            continue
        if timing := read_time(rest, at, now, expected=True):
            timings[" ".join(rest.words[at : timing.end])] = timing.when
        at = timing.end if timing else at + 1
    last = read_time(tokenise(asked_before), 0, now, expected=True) if asked_before else None
    day = last and last.when and last.when.day
    undated = timings and all(when and is_undated(when) for when in timings.values())
    return " ".join([*[str(day)] * bool(day and undated), *timings])


def past_day(scope: Scope, rest: Line) -> date | None:
    """The first day before today that the words name."""
    timings = (read_time(rest, at, scope.asker.now, past=True) for at in range(len(rest)))
    days = (timing.when.day for timing in timings if timing and timing.when and timing.when.day)
    return next(
        (day for day in days if day.year >= FIRST_YEAR and day < scope.asker.now.date()), None
    )


def aspect(rest: Line) -> str:
    """What a comparison goes by, if it is one of the figures that places have."""
    return next((name for name in table("aspects") if any(rest.find("aspects", name))), "")
