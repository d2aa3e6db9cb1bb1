"""Words that point at a place just shown: "it", "the second one", "#3"."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from engine.language.lexicon import meanings, pattern, word_set
from engine.reading.tokens import Line, number, tokenise
from engine.search.results import Named


@dataclass(frozen=True, slots=True)
class Shown:
    """The rows that a member has just seen."""

    page: tuple[int, ...] = ()
    numbered: Mapping[int, int] = field(default_factory=dict)
    """By the number beside each, earlier pages included."""
    subject: int | None = None
    """The one place that the last reply was about."""
    rivals: tuple[int, ...] = ()
    """Other places that the subject's name could have meant."""
    awaits_score: bool = False
    """The last reply has buttons that give the subject stars."""

    def it(self) -> Named:
        """What "it" means: the subject, or else perhaps any place on the page."""
        rows = self.page if self.subject is None else (self.subject, *self.rivals)
        return Named("", rows, len(rows) == 1, grade="exact", tied=len(rows))

    def first(self, named: Named) -> Named:
        """The places that a name may mean, with those just seen as the likeliest."""
        seen = [row for row in named.rows if row == self.subject or row in self.page]
        if named.certain or not seen:
            return named
        return replace(named, rows=tuple(dict.fromkeys([*seen, *named.rows])), tied=len(seen))


@dataclass(frozen=True, slots=True)
class Pointer:
    first: int
    last: int
    row: int | None
    """None if the list has no such place."""
    plain: bool = True
    """It can mean nothing else, unlike a bare number."""


def pointers(line: Line, shown: Shown) -> Iterator[Pointer]:
    """The runs of words that pick a place from the last list."""
    for found in pattern("pointer").finditer(line.text):
        first, last = line.offsets.index(found.start()), line.end_of(found)
        if found["position"]:
            row = _by_position(found["position"], shown)
            yield Pointer(first, last, row, bool(found["the"] or found["thing"]))
            continue
        row = shown.numbered.get(int(number(found["number"])))
        amount = first and line.words[first - 1] in word_set("before_an_amount")
        if found["numbering"] or line.gap(first).rstrip().endswith("#"):
            yield Pointer(first, last, row)
        elif row is not None and (found["no"] or (found["number"].isdigit() and not amount)):
            yield Pointer(first, last, row, plain=False)


def _by_position(word: str, shown: Shown) -> int | None:
    if word not in meanings("positions"):  # "The other one"
        others = [row for row in shown.page if row != shown.subject]
        return others[0] if len(others) == 1 else None
    at = int(meanings("positions")[word])
    return shown.page[at] if -len(shown.page) <= at < len(shown.page) else None


def opens_with_a_pointer(text: str) -> bool:
    line = tokenise(text)
    return bool(line.words and (line.match("pronoun") or line.match("pointer")))


def pointed_at(line: Line, shown: Shown, first: int = 0, end: int | None = None) -> Named | None:
    """The place meant, if these words, or else all, point at one that was shown."""
    end = len(line) if end is None else end
    if first < end == line.past("pronoun", first):
        return shown.it() if shown.it().rows else None
    for pointer in pointers(line, shown):
        if (
            pointer.plain
            and pointer.row is not None
            and (pointer.first, pointer.last) == (first, end)
        ):
            return Named("", (pointer.row,), True, grade="exact", tied=1)
    return None
