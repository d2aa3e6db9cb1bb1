"""Which words are names of the catalogue, and so belong to no language."""

from collections.abc import Sequence
from functools import cache
from typing import Literal

from engine.core.text import fold
from engine.language.gloss import Naming
from engine.search.index import Scope
from engine.search.location.spots import Closeness


def naming_in(scope: Scope) -> Naming:
    @cache
    def share(text: str) -> Literal["whole", "part", ""]:
        if not (words := fold(text).split()):
            return ""
        gazetteer, matches = scope.main.gazetteer, scope.matches(words, fuzzy=False)
        spot = all(map(gazetteer.spots.could_start, words))
        if (
            any(m.fit.exact and len(m.name.split()) >= len(words) for m in matches)
            or gazetteer.exactly(words)
            or gazetteer.has_street(words)
            or (spot and gazetteer.spots.find(words, scope.metro, Closeness.WHOLE))
        ):
            return "whole"
        within = any(f" {' '.join(words)} " in f" {match.name} " for match in matches)
        first = len(words) == 1 and bool(matches)
        return "part" if within or first or spot or gazetteer.words.issuperset(words) else ""

    @cache
    def is_misspelt(text: str) -> bool:
        words = fold(text).split()
        return bool(words) and any(match.fit.whole for match in scope.matches(words))

    def naming(words: Sequence[str], slips: bool = False) -> Literal["whole", "part", ""]:
        if slips:
            return "whole" if is_misspelt(" ".join(words)) else ""
        return share(" ".join(words))

    return naming
