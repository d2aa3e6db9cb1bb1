"""The campuses, airports and stadiums in landmarks.toml."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.core.geo import Area
from engine.core.text import fold
from engine.language.lexicon import table
from engine.search.index import Scope
from engine.search.location.radius import Radius

_AROUND_KM = 3.0


def _by_words() -> dict[tuple[str, ...], list[Area]]:
    areas: dict[tuple[str, ...], list[Area]] = {}
    for label, (latitude, longitude, *names) in table("landmarks").items():
        for name in (fold(label).removeprefix("the "), *names):
            area = Area(label, "", float(latitude), float(longitude))
            areas.setdefault(tuple(name.split()), []).append(area)
    return areas


_AREAS = _by_words()
_FIRST_WORDS = frozenset(words[0] for words in _AREAS)
_LONGEST = max(map(len, _AREAS))


def landmark(scope: Scope, words: Sequence[str]) -> tuple[int, Area] | None:
    """The landmark that the words start with, and how many of them name it."""
    if words[0] not in _FIRST_WORDS:
        return None
    for length in range(min(len(words), _LONGEST), 0, -1):
        areas = _AREAS.get(tuple(words[:length]), [])
        known = [*filter(None, (_placed(scope, area) for area in areas))]
        local = [area for area in known if area.metro == scope.metro]
        if local or (len(known) == 1 and (len(areas) == 1 or not scope.metro)):
            return length, (local or known)[0]
    return None


def _placed(scope: Scope, area: Area) -> Area | None:
    """The area with its metro area, if the catalogue has places around it."""
    rows, _ = Radius(area, (_AROUND_KM,)).limit(scope, np.arange(len(scope.main.catalogue)))
    return replace(area, metro=scope.asker.view.place(int(rows[0])).metro) if len(rows) else None
