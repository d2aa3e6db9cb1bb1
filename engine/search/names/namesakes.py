"""Finds the places whose longer names people would shorten to another place's whole name."""

from collections.abc import Sequence

from engine.language.lexicon import GENERIC_WORDS
from engine.search.index import Scope
from engine.search.name_fit import core_words
from engine.search.names.name_index import NameMatch

_GENERIC_WORDS_DROPPED, _ENDING_DROPPED, _OTHER_WORD_DROPPED = 2.0, 1.0, 0.5
"""How readily people shorten a name in each way. It multiplies the place's review count."""
_CLOSED_WEIGHT = 0.2
_LIKELIER_ODDS = 4.0
"""From these odds on, a longer name is listed before the one that was typed in full."""


def near_namesakes(
    scope: Scope, row: int, matches: Sequence[NameMatch]
) -> tuple[list[int], list[int]]:
    """The open places that may be meant though `row` has the best name: likelier, and less so.

    "Zorro Brewing" may be an airport's kiosk, and "Zorro Brewing Company" the famous pub.
    """
    view, best = scope.asker.view, matches[0]
    place = view.place(row)
    weight = (place.review_count + 1) * (_CLOSED_WEIGHT if view.is_closed(row) else 1)
    odds = {}
    for match in matches[1:]:
        if match.fit.dropped and (readiness := _readiness(best.name, match.name)):
            for other in match.rows.tolist():
                rival = view.place(other)
                local = not scope.metro or rival.metro in (place.metro, scope.metro, "")
                if local and not view.is_closed(other):
                    odds[other] = readiness * (rival.review_count + 1) / weight
    rows = sorted((other for other in odds if odds[other] >= 1), key=lambda other: -odds[other])
    likelier = [other for other in rows if odds[other] > _LIKELIER_ODDS]
    return likelier, rows[len(likelier) :]


def _readiness(short: str, long: str) -> float:
    """How readily people would type the short name for the long one; 0 if they would not."""
    kept, words = core_words(short.split()), core_words(long.split())
    if "".join(words).startswith("".join(kept)):
        ends = [at for at in range(len(words)) if "".join(words[:at]) == "".join(kept)]
        if not ends:
            return 0
        generic = GENERIC_WORDS.issuperset(words[ends[0] :])
        return _GENERIC_WORDS_DROPPED if generic else _ENDING_DROPPED
    extra = [word for word in words if word not in kept]
    if GENERIC_WORDS.issuperset(kept) or [word for word in words if word in kept] != list(kept):
        return 0
    if GENERIC_WORDS.issuperset(extra):
        return _GENERIC_WORDS_DROPPED
    return _OTHER_WORD_DROPPED if len(extra) == 1 else 0
