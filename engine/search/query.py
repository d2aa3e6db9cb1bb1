"""What a search asks for: a typed clause for each wish, and the name that some of them may be."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias, TypeVar

from engine.core.geo import Area
from engine.core.places import DIETS
from engine.language.lexicon import word_set
from engine.language.translation import term
from engine.search.hours import When
from engine.search.location.gazetteer import Region
from engine.search.names.name_index import NameMatch

Order: TypeAlias = Literal["best", "prediction", "average", "distance", "price"]


@dataclass(frozen=True, slots=True)
class Food:
    """A cuisine, or a dish and the categories that can be expected to serve it."""

    label: str
    categories: tuple[str, ...]
    words: tuple[str, ...]
    """What it is called in names and tips."""
    is_dish: bool = False

    @property
    def shown(self) -> str:
        name = term(self.words[0] if self.is_dish else self.label)
        return name[:1].upper() + name[1:]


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

    place_id: str
    better: bool = False


@dataclass(frozen=True, slots=True)
class Listed:
    """One place, by its id or by its position on a list. Refusing it refuses its chain."""

    place_id: str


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
    """A time or an option that could not be read."""

    note: str
    time: bool = False


Location: TypeAlias = Inside | Downtown | Near | NearMe | Elsewhere | Within
Filter: TypeAlias = Feature | Price | MinAverage | Chains | Unrated | AlwaysOpen | When | NotShut
Wish: TypeAlias = Food | Mood | Like | Listed | Word
Meaning: TypeAlias = (
    Wish | Ingredient | Filter | Location | Sort | Waiver | Filler | Negation | Unreadable
)

_M = TypeVar("_M")


@dataclass(slots=True, eq=False)
class Clause:
    """The meaning of words `start` to `end`. An option, or an earlier wish, may cover none."""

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
    own: bool = False
    """A diet that is someone's, as in "I'm vegan", and not just a word of one search."""
    either: bool = False
    """Joined by "or" to the clause before."""
    text: str = ""
    field: str = ""
    """The option of the search that it comes from, if any."""

    @property
    def is_dietary(self) -> bool:
        """Whether it is an allergy or a refused ingredient. Neither is ever set aside."""
        return self.allergy or isinstance(self.meaning, Ingredient)

    @property
    def is_need(self) -> bool:
        """Whether it is an allergy or a diet, such as "no pork". Those outlast one search."""
        lasting = isinstance(self.meaning, Ingredient) and self.meaning.label in word_set("lasting")
        return self.allergy or self.is_diet or lasting

    @property
    def is_diet(self) -> bool:
        """Whether it asks for a diet, which is never set aside either."""
        asked = isinstance(self.meaning, Feature) and self.meaning.name in DIETS
        return self.field == "diet" or (asked and not self.negated)


@dataclass(frozen=True, slots=True)
class Name:
    """The clauses of a query that together may be a place's name."""

    clauses: Sequence[Clause]
    words: Sequence[str]
    matches: Sequence[NameMatch]
    cost: float
    standing: Literal["only", "likely", "also", "last"] = "likely"
    """The words are only a name, likely one, also a wish, or a name if they are nothing else."""


@dataclass(frozen=True, slots=True)
class Query:
    words: tuple[str, ...] = ()
    clauses: tuple[Clause, ...] = ()
    name: Name | None = None
    metro: str = ""
    """The metro area that was picked for it."""
    refused: tuple[str, str] | None = None
    """A heading and a reason, if the words cannot be searched for."""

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
            between = " ".join(self.words[runs[-1][-1].end : clause.start]) if runs else None
            between = between if clause.start < clause.end else None
            if between == "" or (between in word_set("both") and not clause.allergy):
                runs[-1].append(clause)
            else:
                runs.append([clause])
        return runs

    @property
    def is_sentence(self) -> bool:
        """Whether it has words like "need" or "my". If so, an unknown word may be just chat."""
        return any(
            not filler.venue and clause.text not in word_set("bare_filler")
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
        clauses = (replace(c, meaning=meanings[c]) if c in meanings else c for c in self.clauses)
        return replace(self, clauses=tuple(clauses))

    def waives(self, kind: str) -> bool:
        return any(waiver.kind in (kind, "all") for _, waiver in self.each(Waiver))

    def plus(self, clauses: Iterable[Clause]) -> "Query":
        return replace(self, clauses=(*self.clauses, *clauses))

    def without(self, clauses: Collection[Clause]) -> "Query":
        return replace(self, clauses=tuple(c for c in self.clauses if c not in clauses))

    def overridden(self) -> list[Clause]:
        """The clauses of the text whose place an option takes."""
        options = [clause for clause in self.clauses if clause.field]
        return [c for c in self.clauses if not c.field and any(_overrides(o, c) for o in options)]


def field_of(meaning: Meaning) -> str:
    """The name of the option that can say the same kind of thing."""
    match meaning:
        case Inside() | Near() | NearMe() | Downtown() | Elsewhere() | Waiver("area"):
            return "where"
        case When() | AlwaysOpen() | Unreadable(time=True):
            return "open"
        case Within():
            return "within"
        case Feature(name) if name in DIETS:
            return "diet"
        case Ingredient():
            return "diet"
        case Price():
            return "price"
        case Sort():
            return "order"
    return ""


def _overrides(option: Clause, clause: Clause) -> bool:
    """Diets add up, and a metro area keeps the locations inside it."""
    if option.field != "metro" or not isinstance(option.meaning, Inside):
        return option.field == field_of(clause.meaning) != "diet"
    metro = option.meaning.regions[0].area.metro
    match clause.meaning:
        case Inside(regions):
            return not any(r.area.metro == metro and r.kind != "metro" for r in regions)
        case Near(area):
            return area.metro not in ("", metro)
    return False
