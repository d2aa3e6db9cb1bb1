"""Decides which clauses a negation applies to: "not thai or greek", "a nut and egg allergy"."""

from collections.abc import Iterator, Sequence
from enum import Enum

from engine.language.frequency import is_english
from engine.language.lexicon import pattern, word_set
from engine.reading.negation.asides import ignore_small_talk
from engine.reading.phrases import Phrases
from engine.search import query as q
from engine.search.query import Clause
from engine.search.vocabulary import MOOD_OF, ingredients

_FORWARDS, _BACKWARDS = 1, -1
_Link = Enum("_Link", "EITHER BOTH COMMA BESIDE")
_EDIBLE = (q.Food, q.Ingredient, q.Word, q.Listed)
_ADJECTIVE = q.Word(describes=True)


def mark_refusals(phrases: Phrases, clauses: list[Clause]) -> list[Clause]:
    """The clauses, with the refused ones marked and any ingredients among those recognised."""
    if not any(map(_negation, clauses)):
        return clauses
    items = [*_items(phrases, clauses)]
    line = _Items(phrases, items)
    spoken = False
    for at, item in enumerate(items):
        if negation := _negation(item):
            spoken |= line.apply(at, negation) and negation.spoken
    if any(item.allergy for item in items):
        line.add_afterthoughts({clause.start for clause in clauses if clause.meaning == q.Word()})
    refused = [item for item in items if item.negated or item.allergy]
    covered = {word for item in refused for word in range(item.start, item.end)}
    others = [clause for clause in clauses if clause.start not in covered]
    clauses = sorted([*others, *refused], key=lambda clause: clause.start)
    if spoken:
        ignore_small_talk(clauses, phrases.pauses)
    return clauses


def _negation(clause: Clause) -> q.Negation | None:
    """The negation in a clause. Diets such as "no meat" and "gluten free" can start a list too."""
    if isinstance(clause.meaning, q.Negation):
        return clause.meaning
    if clause.text in word_set("coeliac"):
        return q.Negation(allergy=True, spoken=True)
    if isinstance(clause.meaning, q.Feature):
        if clause.text in word_set("diet_free"):
            return q.Negation(forward=False, backward=True, allergy=True)
        if pattern("diet_without").fullmatch(clause.text):
            return q.Negation()
    return None


def _items(phrases: Phrases, clauses: list[Clause]) -> Iterator[Clause]:
    """The clauses that are not filler, with any that could be an ingredient read as one."""
    ends, done = {clause.end for clause in clauses}, 0
    for clause in clauses:
        if clause.start < done:
            continue
        coeliac = clause.text in word_set("coeliac")
        words = [*word_set("coeliac_avoids")] if coeliac else phrases.words[clause.start :]
        length, term = ingredients().longest(words) or (1, None)
        unknown = clause.guessed or clause.meaning == q.Word()
        if not term and unknown and not phrases.scope.main.names.spelt(words[:1]):
            spelling, term = ingredients().misspelt(words[:1]) or ("", None)
            if is_english(words[0]) and sorted(spelling) != sorted(words[0]):
                term = None  # "Diary" is dairy, but "better" is not butter.
        if term and (end := clause.start + length) in ends:
            text = " ".join(phrases.words[clause.start : end])
            clause = Clause(term.meaning, clause.start, end, text=text)
        done = clause.end
        if not isinstance(clause.meaning, q.Filler):
            yield clause


class _Items:
    """The items of a line, and the filler and punctuation between them."""

    def __init__(self, phrases: Phrases, items: list[Clause]) -> None:
        self._words, self._pauses, self._items = phrases.words, phrases.pauses, items

    def apply(self, at: int, negation: q.Negation) -> bool:
        """Mark what the negation at this position refuses. Returns whether it is a refusal."""
        cue = self._items[at]
        if isinstance(cue.meaning, q.Negation):
            refused = self._objects(at, negation)
        else:
            listed = self._list(at, _FORWARDS if negation.forward else _BACKWARDS, negation)
            refused = [item for item in listed if _is_ingredient(item)]
        everyday = cue.text in word_set("free") or (negation.spoken and not negation.allergy)
        if not refused and everyday and " " not in cue.text:  # "free refills", "Skip's"
            cue.meaning = q.Word()
            return False
        if not (refused or negation.allergy) and (meaning := _without_object(cue.text)):
            cue.meaning = meaning
            return False
        if not refused and negation.allergy and cue.meaning is negation:
            cue.meaning, cue.allergy = q.Ingredient(), True
        for item in refused:
            if item.meaning == _ADJECTIVE and negation.spoken and len(refused) > 1:
                item.meaning = q.Filler()  # As in "sick of greasy pizza".
            else:
                item.negated, item.allergy = True, item.allergy or negation.allergy
        return True

    def add_afterthoughts(self, unknown: set[int]) -> None:
        """Refuse the ingredients that trail an allergy: "Also eggs" or a lone "Peanuts"."""
        for at, item in enumerate(self._items):
            after = self._item(at + 1)
            in_a_dish = (
                after
                and isinstance(after.meaning, q.Food)
                and self._link(item, after) == _Link.BESIDE
            )
            wished = not word_set("wishing").isdisjoint(self._words[: item.start][-2:])
            added = not word_set("added").isdisjoint(
                self._words[max(0, item.start - 1) : item.end + 1]
            )
            if (
                _is_ingredient(item)
                and (added or item.start in unknown)
                and not (in_a_dish or wished)
            ):
                item.negated = item.allergy = True

    def _objects(self, at: int, negation: q.Negation) -> list[Clause]:
        """The items that the negation at this position refuses."""
        cue, before, after = self._items[at], self._item(at - 1), self._item(at + 1)
        backward = before and negation.backward and self._is_subject(before, cue, negation)
        forward = after and negation.forward and self._is_object(cue, after, negation)
        if backward and (_is_ingredient(before) or not (forward and _is_ingredient(after))):
            return self._list(at - 1, _BACKWARDS, negation)
        if forward:
            return self._list(at + 1, _FORWARDS, negation)
        if not negation.spoken or negation.needs_ingredient or cue.text in word_set("free"):
            return []
        # "I like sushi but can't eat it", "sushi? no thanks"
        pronoun = not word_set("it").isdisjoint(self._words[cue.end : cue.end + 2])
        refers_back = pronoun or not negation.forward
        foods = [i for i, item in enumerate(self._items[:at]) if _is_food(item)]
        if foods and refers_back:
            return self._list(foods[-1], _BACKWARDS, negation)
        # "He has an allergy. It's peanuts."
        return [item for item in self._items if negation.allergy and _is_ingredient(item)]

    def _is_subject(self, item: Clause, cue: Clause, negation: q.Negation) -> bool:
        """Whether a cue is about the item before it, as in "nut allergy"."""
        kinds = q.Ingredient if negation.needs_ingredient else (*_EDIBLE, q.Chains)
        if cue.text in word_set("free") and item.meaning == q.Word():
            return False  # "smoke free"
        if pattern("food_allergy").match(cue.text) and item.meaning == q.Word():
            return False  # "accommodates food allergies"
        adjacent = word_set("after_an_item").issuperset(self._gap(item, cue))
        return isinstance(item.meaning, kinds) and adjacent and not self._paused(item, cue)

    def _is_object(self, cue: Clause, item: Clause, negation: q.Negation) -> bool:
        """Whether a cue is about the item after it. In "no, I want pizza" it is not."""
        gap = self._gap(cue, item)
        if negation.allergy and _is_ingredient(item):
            return word_set("wishing").isdisjoint(gap)
        if self._paused(cue, item) or (negation.backward and gap):
            return False
        if pattern("other_clause").search(" ".join(gap)) and item.meaning == q.Word():
            return False  # "no menu where the chef decides"
        if pattern("other_verb").match(" ".join(gap)):
            return False
        return word_set("new_thought").isdisjoint(gap) and word_set("wishing").isdisjoint(gap[1:])

    def _list(self, first: int, step: int, negation: q.Negation) -> list[Clause]:
        """The item at `first` and those listed with it, in one direction."""
        follows = self._goes_on if step == _FORWARDS else self._goes_back
        at = first + step
        while self._item(at) and follows(at, negation):
            at += step
        return [self._items[listed] for listed in range(first, at, step)]

    def _goes_on(self, at: int, negation: q.Negation) -> bool:
        """Whether an item continues the list of refusals before it."""
        last, item = self._items[at - 1 : at + 1]
        link = self._link(last, item)
        if link is None or self._is_followed_by_a_wish(item):
            return False
        if _negation(last):
            return _is_ingredient(item) and link != _Link.BESIDE
        if link == _Link.EITHER:
            return True
        if not (isinstance(last.meaning, _EDIBLE) and isinstance(item.meaning, _EDIBLE)):
            return False
        if link == _Link.BOTH:
            return True
        if _is_ingredient(item):
            return (
                link != _Link.BESIDE or negation.spoken or last.meaning != q.Word()
            )  # "non smoking seafood"
        if isinstance(item.meaning, q.Word):
            if link == _Link.COMMA:
                return negation.allergy and item.end in (len(self._words), *self._pauses)
            return isinstance(last.meaning, q.Word) or (
                _is_ingredient(last) and not negation.spoken
            )
        if link == _Link.COMMA:
            return self._is_mid_list(at, of_ingredients=_is_ingredient(last))
        if last.meaning == _ADJECTIVE:
            return negation.spoken
        # Side by side, "hate fish tacos" is one dish, but "no pork ramen" asks for ramen.
        return not negation.allergy and (negation.spoken or isinstance(last.meaning, q.Food))

    def _goes_back(self, at: int, negation: q.Negation) -> bool:
        """Whether an item starts the list of refusals after it."""
        item, following = self._items[at : at + 2]
        link = self._link(item, following)
        wished = item.start > 0 and self._words[item.start - 1] in word_set("wishing")
        if link is None or wished or not isinstance(item.meaning, _EDIBLE):
            return False
        if _is_ingredient(item):
            return link != _Link.BESIDE or not isinstance(following.meaning, q.Feature)
        # In "thai and a nut allergy" thai is wanted, but not in "sushi and eggs make me sick".
        a_food = isinstance(item.meaning, q.Food) and _is_ingredient(following)
        return link in (_Link.BOTH, _Link.EITHER) and not (
            a_food and (negation.forward or negation.needs_ingredient)
        )

    def _is_mid_list(self, at: int, of_ingredients: bool) -> bool:
        """Whether a food after a comma is refused too. In "no nuts, thai" it is wanted."""
        item, after = self._items[at], self._item(at + 1)
        if after is None:
            return not of_ingredients and item.end == len(self._words)
        if not isinstance(after.meaning, _EDIBLE) or self._link(item, after) in (
            None,
            _Link.BESIDE,
        ):
            return False
        return _is_ingredient(after) or not of_ingredients or self._is_mid_list(at + 1, True)

    def _is_followed_by_a_wish(self, item: Clause) -> bool:
        """Whether an item is wanted after all, as in "hate sushi, tacos please"."""
        after = self._words[item.end : item.end + 2]
        phrases = {*after[:1], " ".join(after)}
        if not phrases.isdisjoint(word_set("please")):
            return item.start in self._pauses
        return not phrases.isdisjoint(word_set("after_a_wish"))

    def _link(self, left: Clause, right: Clause) -> _Link | None:
        """How two items are listed; None if they are not."""
        gap = set(self._gap(left, right)) - word_set("after_an_item")
        if not gap <= word_set("between_items") | word_set("also") | word_set("either"):
            return None
        if not gap.isdisjoint(word_set("either")):
            return _Link.EITHER
        if not gap.isdisjoint(word_set("also")):
            return _Link.BOTH
        return None if gap else _Link.COMMA if self._paused(left, right) else _Link.BESIDE

    def _item(self, at: int) -> Clause | None:
        """The item at this position, unless it is a negation."""
        item = self._items[at] if 0 <= at < len(self._items) else None
        is_cue = item and (isinstance(item.meaning, q.Negation) or item.meaning == q.Ingredient())
        return None if is_cue else item

    def _gap(self, left: Clause, right: Clause) -> Sequence[str]:
        return self._words[left.end : right.start]

    def _paused(self, left: Clause, right: Clause) -> bool:
        return any(left.end <= pause <= right.start for pause in self._pauses)


def _without_object(cue: str) -> q.Meaning | None:
    """What a cue means if nothing follows its verb: "I don't drink", "not too fancy"."""
    if pattern("not_fancy").fullmatch(cue):
        return q.Price(1, 2)
    return MOOD_OF[min(word_set("teetotal"))] if pattern("not_drinking").fullmatch(cue) else None


def _is_ingredient(item: Clause | None) -> bool:
    return item is not None and isinstance(item.meaning, q.Ingredient) and bool(item.meaning.label)


def _is_food(item: Clause) -> bool:
    return isinstance(item.meaning, q.Food) or _is_ingredient(item)
