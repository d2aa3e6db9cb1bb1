"""The places that share a name or shorten to it, and the order in which to offer them."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from engine.core.text import fold, is_latin
from engine.language.lexicon import GENERIC_WORDS
from engine.search.index import Scope
from engine.search.name_fit import SAME_SPELLING, core_words, squeeze
from engine.search.names.name_index import NameMatch

_MOST_OF_THEM = 0.6
_GENERIC_WORDS_DROPPED, _ENDING_DROPPED, _OTHER_WORD_DROPPED = 2.0, 1.0, 0.5
"""How readily people shorten a name in each way. It multiplies the place's review count."""
_CLOSED_WEIGHT = 0.2
_LIKELIER_ODDS = 4.0
"""From these odds on, a longer name is listed before the one that was typed in full."""


def branches(scope: Scope, matches: Sequence[NameMatch]) -> list[int]:
    """The rows of the best name, however it is spelt, and of its chain under a longer name."""
    best, chain = matches[0], scope.main.catalogue.chain
    chains = set(chain[best.rows[best.rows < len(chain)]].tolist()) - {-1}
    rows: list[int] = []
    for match in matches:
        reordered = match.fit.exact and best.fit.cost > SAME_SPELLING
        if reordered or match.spelling == best.spelling:
            rows += match.rows.tolist()
        elif chains and match.fit.slips <= best.fit.slips and match.rows[0] < len(chain):
            rows += match.rows[np.isin(chain[match.rows], list(chains))].tolist()
    if best.other:
        rows += _unlabelled_branches(scope, best)
    return list(dict.fromkeys(rows))


def _unlabelled_branches(scope: Scope, match: NameMatch) -> Iterator[int]:
    """The places that share a main name with these. A map may give only one its English name."""
    names = {scope.asker.view.place(row).name for row in match.rows.tolist()}
    for name in sorted(names):
        for namesake in scope.matches(fold(name).split(), fuzzy=False):
            if namesake.fit.exact:
                yield from namesake.rows.tolist()


def is_short_form(name: Sequence[str], matches: Sequence[NameMatch], family: Sequence[int]) -> bool:
    """Whether the words abbreviate one chain, as "zorro" does Zorro Grill and "china" does not."""
    best = matches[0]
    return (
        not best.fit.slips
        and best.spelling.startswith(squeeze(core_words(name)))
        and not GENERIC_WORDS.issuperset(name)
        and len(family) > max(1, _MOST_OF_THEM * sum(len(match.rows) for match in matches))
    )


def is_one(scope: Scope, rows: Sequence[int]) -> bool:
    """Whether there is just one row, or its namesakes have closed. To sound alike is not enough."""
    view = scope.asker.view
    if len(rows) == 1 or view.is_closed(rows[0]) or not all(map(view.is_closed, rows[1:])):
        return len(rows) == 1
    names = {fold(view.place(row).name).replace(" ", "") for row in rows}
    return len(names) == 1 or all(map(is_latin, names))


def nearest_first(scope: Scope, rows: Iterable[int], typed: NameMatch | None = None) -> list[int]:
    """Sort rows by being open, being in the asker's metro area and having the typed name."""
    view, metro = scope.asker.view, scope.metro
    as_typed = set(typed.rows.tolist()) if typed else set()

    def priority(row: int) -> tuple[bool, bool, bool, bool, int]:
        place = view.place(row)
        elsewhere = bool(metro) and place.metro != metro
        only = len(as_typed) == 1 and row in as_typed
        return not only, view.is_closed(row), elsewhere, row not in as_typed, -place.review_count

    return sorted(rows, key=priority)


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
