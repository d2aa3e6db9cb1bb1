"""A parsed search: its words, and a typed clause for each run of them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import TypeAlias, TypeVar

from engine.core.geo import Area
from engine.core.places import DIETS
from engine.search.hours import When
from engine.search.location.gazetteer import Region
from engine.search.results import Order


@dataclass(frozen=True, slots=True)
class Food:
    """A cuisine, or a dish and the categories that can be expected to serve it."""

    label: str
    categories: tuple[str, ...]
    words: tuple[str, ...]
    """What it is called in names and tips."""
    is_dish: bool = False


@dataclass(frozen=True, slots=True)
class Ingredient:
    """Something in food that is to be avoided. With no label, an allergy that was not named."""

    label: str = ""
    words: tuple[str, ...] = ()
    """What it is called in names."""
    cuisines: tuple[Food, ...] = ()
    """The kinds of place that are built on it."""
    diet: str = ""
    """The feature of places that cook without it."""


@dataclass(frozen=True, slots=True)
class Mood:
    """An occasion or a kind of place that no one category or filter covers. See moods.toml."""

    label: str
    kinds: tuple[str, ...] = ()
    features: tuple[str, ...] = ()
    prices: tuple[int, ...] = ()
    words: tuple[str, ...] = ()
    sit_down: bool = False
    rule: str = ""


@dataclass(frozen=True, slots=True)
class Like:
    """Other places of the same kind as this one."""

    row: int
    better: bool = False


@dataclass(frozen=True, slots=True)
class Feature:
    name: str


@dataclass(frozen=True, slots=True)
class Price:
    lowest: int
    highest: int


@dataclass(frozen=True, slots=True)
class MinAverage:
    stars: float


@dataclass(frozen=True, slots=True)
class Chains:
    wanted: bool


@dataclass(frozen=True, slots=True)
class Unrated:
    pass


@dataclass(frozen=True, slots=True)
class AlwaysOpen:
    pass


@dataclass(frozen=True, slots=True)
class NotShut:
    """Open at this time, or with hours that are not known."""

    when: When


@dataclass(frozen=True, slots=True)
class Inside:
    regions: tuple[Region, ...]
    """One for each metro area that has a region of this name."""
    near: bool = False
    side: str = ""
    """A compass point, as in "north Phoenix"."""


@dataclass(frozen=True, slots=True)
class Downtown:
    near: bool = False


@dataclass(frozen=True, slots=True)
class Near:
    """Near coordinates or a place."""

    area: Area
    inferred: bool = False
    """The position is that of the places named after it, as no address has it."""


@dataclass(frozen=True, slots=True)
class NearMe:
    pass


@dataclass(frozen=True, slots=True)
class Elsewhere:
    """A location that the catalogue does not have."""

    label: str
    landmark: bool = False
    """It is worded as something in town, like "near the zoo", which reviews may mention."""


@dataclass(frozen=True, slots=True)
class Within:
    km: float
    units: str
    """The units that the asker used."""


@dataclass(frozen=True, slots=True)
class Sort:
    order: Order


@dataclass(frozen=True, slots=True)
class Waiver:
    """Lifts the standing preference of one kind: "price", "diet", "area" or "all"."""

    kind: str


@dataclass(frozen=True, slots=True)
class Word:
    """Part of a name or of a dish."""

    describes: bool = False
    """It is known to describe food, like "spicy"."""


@dataclass(frozen=True, slots=True)
class Filler:
    venue: bool = False
    """It means somewhere to eat, like "restaurant"."""


@dataclass(frozen=True, slots=True)
class Negation:
    """Words that refuse something, such as "not", "allergic to" or "makes me sick"."""

    forward: bool = True
    """What is refused may follow."""
    backward: bool = False
    """What is refused may come before."""
    allergy: bool = False
    spoken: bool = False
    """It is part of a sentence, unlike a bare "no", so unknown words around it are just chat."""
    needs_ingredient: bool = False
    """It refuses nothing else: "nut free" is a refusal, and "pizza free delivery" is none."""


@dataclass(frozen=True, slots=True)
class Unreadable:
    """A field of the search whose value means nothing."""

    note: str


Location: TypeAlias = Inside | Downtown | Near | NearMe | Elsewhere | Within
Filter: TypeAlias = Feature | Price | MinAverage | Chains | Unrated | AlwaysOpen | When | NotShut
Wish: TypeAlias = Food | Mood | Like | Word
Meaning: TypeAlias = (
    Wish | Ingredient | Filter | Location | Sort | Waiver | Filler | Negation | Unreadable
)

_M = TypeVar("_M")


@dataclass(slots=True, eq=False)
class Clause:
    """The meaning of words `start` to `end` of the text, or of one of the search's fields."""

    meaning: Meaning
    start: int = 0
    end: int = 0
    implied: bool = False
    """Only hinted at, as "date night" hints at romantic. It is dropped if nothing passes."""
    guessed: bool = False
    """Understood by correcting a misspelling."""
    negated: bool = False
    allergy: bool = False
    """Refused for the sake of health."""
    either: bool = False
    """Joined by "or" to the clause before."""
    text: str = ""
    field: str = ""
    """The name of the field of `Search` that it comes from, unless that is `text`."""

    @property
    def is_dietary(self) -> bool:
        """Whether it is an allergy or a refused ingredient. Neither is ever set aside."""
        return self.allergy or isinstance(self.meaning, Ingredient)

    @property
    def is_diet(self) -> bool:
        """Whether it asks for a diet, which is never set aside either."""
        asked = isinstance(self.meaning, Feature) and self.meaning.name in DIETS
        return self.field == "diet" or (asked and not self.negated)


@dataclass(frozen=True, slots=True)
class Query:
    words: tuple[str, ...]
    clauses: tuple[Clause, ...]
    fields: tuple[Clause, ...] = ()
    """The clauses of the other fields. They are kept apart so that no name takes them in."""

    def each(self, kind: type[_M]) -> list[tuple[Clause, _M]]:
        return [(c, c.meaning) for c in self.clauses if isinstance(c.meaning, kind)]

    def groups(self, kind: type[object]) -> list[list[Clause]]:
        """The clauses of one kind, those joined by "or" together."""
        groups: list[list[Clause]] = []
        for clause, _ in self.each(kind):
            if clause.either and groups:
                groups[-1].append(clause)
            else:
                groups.append([clause])
        return groups

    def runs_of_words(self, negated: bool) -> list[list[Clause]]:
        """Words that are neither cuisine nor filter, those side by side together."""
        runs: list[list[Clause]] = []
        for clause, _ in self.each(Word):
            if clause.negated != negated:
                continue
            joins = ((),) if clause.allergy else ((), ("and",))
            if runs and self.words[runs[-1][-1].end : clause.start] in joins:
                runs[-1].append(clause)
            else:
                runs.append([clause])
        return runs

    @property
    def is_sentence(self) -> bool:
        """Whether it has words like "need" or "my". If so, an unknown word may be just chat."""
        return any(
            not filler.venue and clause.text not in ("the", "and", "of", "or", "a")
            for clause, filler in self.each(Filler)
        )

    @property
    def is_spoken_refusal(self) -> bool:
        """Whether it refuses something in a sentence, such as "I can't eat sushi"."""
        spoken = any(negation.spoken for _, negation in self.each(Negation))
        return spoken or any(clause.allergy for clause in self.clauses)

    @property
    def wishes(self) -> list[Clause]:
        """The foods, moods and words that are asked for."""
        return [c for c in self.clauses if isinstance(c.meaning, Wish) and not c.negated]

    def changed(self, meanings: Mapping[Clause, Meaning]) -> "Query":
        """The query with other meanings for some of its clauses."""
        clauses, fields = (
            tuple(replace(c, meaning=meanings[c]) if c in meanings else c for c in part)
            for part in (self.clauses, self.fields)
        )
        return Query(self.words, clauses, fields)

    def waives(self, kind: str) -> bool:
        return any(waiver.kind in (kind, "all") for _, waiver in self.each(Waiver))

    def without(self, clauses: Collection[Clause]) -> "Query":
        """The query less these clauses, and less the whole of any field that they come from."""
        fields = {clause.field for clause in clauses}
        return Query(
            self.words,
            tuple(kept for kept in self.clauses if kept not in clauses),
            tuple(kept for kept in self.fields if kept.field not in fields),
        )
