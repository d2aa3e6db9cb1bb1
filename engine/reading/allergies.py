"""What a message says of allergies that were named before it: it lifts them, or adds to them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.language.lexicon import meanings, word_set
from engine.reading.acts.tags import masked
from engine.reading.needs import Needs
from engine.reading.tokens import Line
from engine.search import query as q
from engine.search.filters.exclusions import label_of
from engine.search.index import Scope
from engine.search.query import Clause, Query
from engine.search.vocabulary import ingredients, stem


def lifted(scope: Scope, plain: Line, needs: Needs) -> tuple[range, list[Clause]]:
    """The words of "I can eat nuts" or "forget the allergy", and the needs that those lift.

    They must be a whole clause, in a message that asks nothing and makes no exception. "I'm not
    allergic to fish" is no wish for fish, even with nothing to lift.
    """
    denies = plain.says("denied_allergy")
    if not (needs or denies) or plain.questioned or not plain.says("lifting_word"):
        return range(0), []
    named = [*_named(scope, plain.words, needs)]
    words = plain.words
    for first, end, kind, _ in named:
        words = [word or kind for word in masked(words, [(first, end)], kind)]
    line = plain.respelt(words)
    for first, _ in line.find("lifting"):
        if (found := line.match("lifting", first, line.next_pause(first))) is None:
            continue
        end = line.end_of(found)
        rest = line.respelt([*words[:first], *words[end:]])
        closes = end in (len(line), *line.pauses) or line.match("ends_lifting", end)
        if closes and line.opens_a_clause(first) and not rest.says("no_lifting"):
            labels = {label for at, _, _, label in named if first <= at < end}
            labels |= {meanings("diets").get(label, label) for label in labels}
            labels |= {food for food, diet in meanings("diets").items() if diet in labels}
            gone = [n for n in needs if (label_of(n) in labels if labels else n.allergy)]
            return range(first, end) if gone or denies else range(0), gone
    return range(0), []


def _named(scope: Scope, words: Sequence[str], needs: Needs) -> Iterator[tuple[int, int, str, str]]:
    """Where each diet or thing to avoid stands, its kind as patterns name it, and its label."""
    held = {stem(label_of(need).split()): label_of(need) for need in needs}
    at = 0
    while at < len(words):
        length, term = scope.main.vocabulary.longest(words[at:]) or (1, None)
        if words[at] in word_set("coeliac"):
            yield at, at + length, "CONDITION", min(word_set("coeliac_avoids"))
        elif term and (diet := Clause(term.meaning)).is_diet:
            yield at, at + length, "DIET", label_of(diet)
        elif found := ingredients().longest(words[at:]):
            length = found[0]
            yield at, at + length, "ITEM", label_of(Clause(found[1].meaning))
        elif label := held.get(stem(words[at : at + 1])):
            yield at, at + 1, "ITEM", label
        at += length


def added(plain: Line, query: Query, needs: Needs, moved_on: bool) -> list[Clause]:
    """The allergies in "and eggs" after one was named, and in "peanuts" after "I have allergies".

    Once the member has `moved_on` to what to eat, a food such as eggs is a wish again.
    """
    allergies = [label_of(need) for need in needs if need.allergy]
    if "" not in allergies and not (allergies and plain.says("one_more")):
        return []
    said = (c for c in query.clauses if not isinstance(c.meaning, q.Filler))
    found = []
    for clause in (c for c in said if c.text not in word_set("around_an_allergen")):
        length, term = ingredients().longest(clause.text.split()) or (0, None)
        wished = isinstance(clause.meaning, q.Food) and moved_on
        if term is None or wished or length < clause.end - clause.start:
            return []
        found.append(replace(clause, meaning=term.meaning, negated=True, allergy=True))
    return found
