"""Marks what a line refuses. Listed cues come first, then negative verbs, then idioms."""

from engine.reading.negation.aversions import mark_aversions
from engine.reading.negation.idioms import mark_idioms
from engine.reading.negation.polarity import widen_negations
from engine.reading.negation.refusals import mark_refusals
from engine.reading.phrases import Phrases
from engine.search.query import Clause


def mark_negation(phrases: Phrases, clauses: list[Clause]) -> list[Clause]:
    clauses = mark_refusals(phrases, widen_negations(phrases, clauses))
    mark_idioms(phrases, clauses)
    return mark_aversions(phrases, clauses)
