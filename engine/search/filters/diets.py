"""Which places cater for a diet: those known to, then those likely to."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Bools, Ints, mask_of
from engine.core.places import DIETS
from engine.language.lexicon import CATEGORIES, table
from engine.language.translation import term, tr, trn
from engine.search.index import FEATURE_CATEGORIES, Scope
from engine.search.results import Support
from engine.search.subject import OUT, count_mentions, tiers

_LIKELY, _POSSIBLE = (
    {diet: tuple(names) for diet, names in table(grade).items()} for grade in ("likely", "possible")
)
_SPELLINGS = {"vegetarian": ("vegetarian", "vegan"), "halal": ("halal", "zabiha")}
_OTHER_SENSES = {"kosher": ("kosher salt", "kosher dill", "kosher pickle", "kosher style")}
_OTHER_WORDS = {"outdoor seating": "patio", "good for kids": "kids", "dogs allowed": "dog friendly"}
_ONE_REVIEW_IN = 50
_FEWEST_FOR_A_FEATURE = 2


@dataclass(frozen=True, slots=True)
class Catering:
    """How sure it is that each place caters for one diet."""

    scope: Scope
    diet: str
    grade: Ints
    """0 if it is known, 1 by its name or reviews, 2 or 3 by its cuisine, and else OUT."""
    mentions: Ints
    ruled_out: Bools
    """The places known not to cater."""

    def reason(self, row: int) -> str:
        """Why a place is likely to cater; empty if it is known to, or not likely."""
        if self.grade[row] in (0, OUT):
            return ""
        if self.grade[row] == 1:
            times = int(self.mentions[row])
            return _by_reviews(times) if times else tr("its name says so")
        usual = (*_LIKELY[self.diet], *_POSSIBLE[self.diet])
        kind = min(set(self.scope.asker.view.place(row).categories) & set(usual), key=usual.index)
        if self.grade[row] == 2:
            # Translators: Why a place is likely to cater for a diet.
            return tr("{cuisine} places usually do", cuisine=term(kind))
        return tr("{cuisine} places often do", cuisine=term(kind))

    def evidence(self, row: int) -> str:
        if not self.grade[row]:
            return tr("Listed as {diet}", diet=term(self.diet))
        reason = self.reason(row)
        return reason and tr(
            "Likely to have {diet} food: {reason}", diet=term(self.diet), reason=reason
        )


def catering(scope: Scope, diet: str) -> Catering:
    words = _SPELLINGS.get(diet, (diet,))
    mentions = _mentions(scope, words)
    for other in _OTHER_SENSES.get(diet, ()):
        mentions = np.maximum(mentions - count_mentions(scope, [other]), 0)
    named = scope.column(lambda part: part.called(words))
    grades: list[Bools] = [named | (mentions > 0)]
    if diet in _LIKELY:
        meaty = scope.in_categories(CATEGORIES["built_on_meat"])
        grades += [scope.in_categories(usual[diet]) & ~meaty for usual in (_LIKELY, _POSSIBLE)]
    possible = ~scope.column(lambda part: mask_of(part.lacking[diet], len(part.catalogue)))
    grade = tiers(scope.with_feature(diet), *(likely & possible for likely in grades))
    return Catering(scope, diet, grade, mentions, ~possible)


def diet_categories(diet: str) -> tuple[str, ...]:
    """The categories that show that a place caters for a diet, or is likely to."""
    return (*FEATURE_CATEGORIES.get(diet, ()), *_LIKELY.get(diet, ()), *_POSSIBLE.get(diet, ()))


def support(scope: Scope, row: int, feature: str) -> Support:
    """Whether one place has a feature or caters for a diet."""
    if scope.with_feature(feature)[row]:
        return Support("yes")
    if feature in scope.asker.view.place(row).lacks:
        return Support("no")
    if feature in DIETS:
        reason = catering(scope, feature).reason(row)
    else:
        times = int(_mentions(scope, [_OTHER_WORDS.get(feature, feature)])[row])
        reason = _by_reviews(times) if times >= _FEWEST_FOR_A_FEATURE else ""
    return Support("likely", reason) if reason else Support("unknown")


def _mentions(scope: Scope, phrases: Sequence[str]) -> Ints:
    """How many of each place's reviews have a phrase; 0 where they are too few to go by."""
    counts = np.zeros(len(scope.asker.view), dtype=np.int32)
    for phrase in phrases:
        rows, times = scope.mentions(phrase)
        enough = times * _ONE_REVIEW_IN >= scope.text.texts[rows]
        counts[rows] = np.maximum(counts[rows], times * enough)
    return counts


def _by_reviews(times: int) -> str:
    return trn("{count} review mentions it", "{count} reviews mention it", times)
