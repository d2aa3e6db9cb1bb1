"""How well places suit a mood, going by their categories, features, prices and ratings."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.core.places import DIETS
from engine.language.lexicon import CATEGORIES
from engine.language.translation import term, tr, trn
from engine.search import query as q
from engine.search.filters.conditions import condition_of
from engine.search.hours import When
from engine.search.index import Scope
from engine.search.query import Clause, Query
from engine.search.subject import Evidence, Subject, count_mentions, often
from engine.search.vocabulary import STAND_INS

# What each sign is worth, in predicted stars.
_KIND, _FIRST_FEATURE, _OTHER_FEATURE, _WRONG_PRICE = map(np.float32, (0.7, 0.8, 0.25, -0.8))
_DAWN, _MORNING_ENDS, _LATE = 5 * 60, 11 * 60, 22 * 60 + 30
_WELL_RATED = 4.0
_FEWEST_REVIEWS = 8
"""An average of fewer reviews than this is mostly luck."""
_FEW_REVIEWS = 30
_SAMPLE = 2000
_STARS_A_DOUBLING = 0.25
_LUCK = 1.5
"""The most stars that chance adds to a surprise."""


def apply_mood(scope: Scope, mood: q.Mood, subject: Subject) -> Bools:
    """Weigh the subject's places by a mood. Returns those that have a sign of suiting it."""
    kinds = scope.in_categories(mood.kinds)
    features = [scope.with_feature(name) for name in mood.features]
    signs = kinds | features[0] if features else kinds
    stars = _KIND * kinds
    for at, having in enumerate(features):
        stars += (_OTHER_FEATURE if at else _FIRST_FEATURE) * having
    if mood.prices:
        price = scope.details(lambda part: part.catalogue.price)
        stars += _WRONG_PRICE * ((price > 0) & (price < mood.prices[0]) | (price > mood.prices[1]))
    if mood.sit_down and not subject.categories:
        subject.keep(~scope.in_categories(CATEGORIES["not_sit_down"]))
    if mood.rule:
        choice = RULES[mood.rule](scope)
        chosen = choice.passes & kinds if mood.rule == "different" else choice.passes
        chosen = chosen if subject.has_any(chosen) else choice.passes
        if not subject.has_any(chosen):
            return scope.mask()
        subject.keep(signs := chosen)
        subject.notes.append(choice.note)
        subject.evidence += filter(None, [choice.evidence])
        stars += 0 if choice.stars is None else choice.stars
    if stars.any():
        subject.weigh(stars)

    def evidence(row: int) -> str:
        listed = [name for name, having in zip(mood.features, features, strict=True) if having[row]]
        if listed:
            return tr("Listed as: {features}", features=", ".join(map(term, listed)))
        name = term(mood.label)
        guess = tr("{mood}, going by its kind", mood=name[:1].upper() + name[1:])
        return guess if kinds[row] else ""

    subject.evidence.append(evidence)
    return signs


def refuse_mood(scope: Scope, mood: q.Mood, subject: Subject) -> None:
    """Leave out the places that have a sign of a mood."""
    signs = scope.in_categories(mood.kinds) | often(count_mentions(scope, mood.words[:1]))
    if mood.rule in ("famous", "gem", "small"):
        signs = RULES[mood.rule](scope).passes
    subject.keep(~signs)


def stand_ins(scope: Scope, query: Query) -> Iterator[tuple[Clause, q.Mood, str]]:
    """Each filter that the data lacks and a mood can stand in for, with why it is needed."""
    for clause in query.clauses:
        if clause.meaning == q.Sort("price") and condition_of(scope, q.Price(1, 1)).lacking:
            yield clause, STAND_INS["cheap"], tr("This data has no prices.")
        if not clause.negated and (mood := _stand_in(clause)):
            if isinstance(clause.meaning, q.Elsewhere):
                yield (
                    clause,
                    mood,
                    tr("I cannot place “{area}” on the map.", area=clause.meaning.label),
                )
            elif (condition := condition_of(scope, clause.meaning)).lacking:
                yield clause, mood, condition.lacking


def _stand_in(clause: Clause) -> q.Mood | None:
    match clause.meaning:
        case q.Feature(name) if name not in DIETS:
            mood = STAND_INS.get(name, q.Mood(name))
            return replace(mood, label=name, words=mood.words or (name, clause.text))
        case q.Price(lowest, highest) if lowest > 2 or (lowest, highest) in ((1, 1), (1, 2)):
            return STAND_INS["dear" if lowest > 2 else "cheap"]
        case When(start=int(start)) if start >= _LATE:
            return STAND_INS["late"]
        case When(start=int(start), minutes=minutes) if start + minutes <= _MORNING_ENDS:
            return STAND_INS["early"] if start >= _DAWN else None
        case q.AlwaysOpen():
            return STAND_INS["late"]
        case q.Elsewhere(label, landmark=True):
            return q.Mood(tr("near {area}", area=label), words=(label.lower(),))
    return None


@dataclass(frozen=True, slots=True)
class Shortlist:
    passes: Bools
    stars: Floats | None = None
    evidence: Evidence | None = None
    note: str = ""


def _independent(scope: Scope) -> Shortlist:
    return Shortlist(scope.column(lambda part: part.catalogue.chain < 0))


def _small(scope: Scope) -> Shortlist:
    reviews = scope.column(lambda part: part.catalogue.review_count)
    cheap = scope.details(lambda part: part.catalogue.price) <= 1
    passes = _independent(scope).passes & cheap & (reviews <= _review_count(scope, 85))
    return Shortlist(passes, evidence=lambda _: tr("Independent, and not widely known"))


def _gem(scope: Scope) -> Shortlist:
    reviews = scope.column(lambda part: part.catalogue.review_count)
    average = scope.column(lambda part: part.catalogue.average)
    few = (reviews >= _FEWEST_REVIEWS) & (reviews <= _review_count(scope, 70))
    return Shortlist(
        _independent(scope).passes & few & (average >= _WELL_RATED),
    )


def _famous(scope: Scope) -> Shortlist:
    reviews = scope.column(lambda part: part.catalogue.review_count)
    return _most_reviewed(scope, reviews, _review_count(scope, 70))


def _talked_of(scope: Scope) -> Shortlist:
    """The famous places or, where the source gives no counts, those with the most texts."""
    if scope.main.catalogue.review_count.any() or not scope.text.has_text:
        return _famous(scope)
    texts = np.pad(scope.text.texts, (0, len(scope.asker.view) - len(scope.text.texts)))
    return _most_reviewed(scope, texts, max(_FEW_REVIEWS, float(np.percentile(texts, 70))))


def _most_reviewed(scope: Scope, reviews: Ints, least: float) -> Shortlist:
    average = scope.column(lambda part: part.catalogue.average)
    return Shortlist(
        reviews >= least,
        _STARS_A_DOUBLING * np.log2(1 + np.maximum(reviews, 0), dtype=np.float32),
        # A row that has an average gives its count beside it.
        lambda row: (
            trn("Reviewed {count} time", "Reviewed {count} times", int(reviews[row]))
            if np.isnan(average[row])
            else ""
        ),
    )


def _random(scope: Scope) -> Shortlist:
    poor = scope.column(lambda part: part.catalogue.average) < _WELL_RATED
    # The same draw for a minute, so that turning the page does not deal again.
    dice = np.random.default_rng(int(scope.asker.now.timestamp()) // 60)
    return Shortlist(
        ~poor & _independent(scope).passes & ~scope.mask(scope.asker.rated),
        _LUCK * dice.random(len(poor), dtype=np.float32),
    )


def _different(scope: Scope) -> Shortlist:
    view, rated = scope.asker.view, scope.asker.rated
    tried = {name for row in rated.tolist() for name in view.place(row).cuisines}
    return Shortlist(~scope.in_categories(tuple(sorted(tried))) & ~scope.mask(rated))


def _recent(scope: Scope) -> Shortlist:
    note = tr(
        "This data does not say when places opened. These are places that you have not rated."
    )
    return Shortlist(~scope.mask(scope.asker.rated), note=note)


def _review_count(scope: Scope, percentile: int) -> float:
    """The review count that this share of places stay within, or a few if that is more."""
    counts = scope.main.catalogue.review_count
    sample = np.sort(counts[:: 1 + len(counts) // _SAMPLE])
    return max(_FEW_REVIEWS, int(sample[len(sample) * percentile // 100]) if len(sample) else 0)


RULES: dict[str, Callable[[Scope], Shortlist]] = {
    "independent": _independent,
    "small": _small,
    "gem": _gem,
    "famous": _famous,
    "talked of": _talked_of,
    "random": _random,
    "different": _different,
    "recent": _recent,
}
