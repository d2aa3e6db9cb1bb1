"""The particulars of a question whose act is known: which day, feature or dish it is about."""

from collections.abc import Iterator

from engine.language.frequency import commonness
from engine.language.lexicon import meanings, table, word_set
from engine.reading.times import read_time
from engine.reading.tokens import Line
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


def asked_for(rest: Line) -> str:
    """What "do they have ..." asks for, when that is no feature."""
    empty = word_set("function").union(word_set("asking_for"), meanings("opinions"))
    content = [at for at, word in enumerate(rest.words) if word not in empty and word.islower()]
    return (
        " ".join(filter(str.islower, rest.words[content[0] : content[-1] + 1])) if content else ""
    )


def time_words(scope: Scope, rest: Line) -> str:
    """The words that say when, as the member put them; empty if none do."""
    said: list[str] = []
    at = 0
    while at < len(rest):
        timing = read_time(rest, at, scope.asker.now, expected=True)
        said += [" ".join(rest.words[at : timing.end])] if timing else ()
        at = timing.end if timing else at + 1
    return " ".join(dict.fromkeys(said))


def aspect(rest: Line) -> str:
    """What a comparison goes by: "price", "distance" or "taste"."""
    return next((name for name in table("aspects") if any(rest.find("aspects", name))), "taste")
