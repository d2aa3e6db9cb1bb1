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
    choices: tuple[int, ...] = ()
    """The places that the last reply asked them to choose between."""
    correctable: bool = False
    """The last reply stored, or offered to store, something about a place."""
    compared: bool = False
    """The page holds places that the member chose, and is no search's."""
    coming: bool = False
    """An earlier part of the message asks for a list, whose first place "it" will be."""
    pair: tuple[int, ...] = ()
    """The subject and the one before it, which are what "both" means."""

    @property
    def has_subject(self) -> bool:
        return self.coming or self.subject is not None

    def it(self) -> Named:
        """What "it" means: the subject, or else perhaps any place on the page."""
        rows = self.page if self.subject is None else (self.subject, *self.rivals)
        return pointed(() if self.coming else rows)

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
    rows: tuple[int, ...]
    """Several for "the first two", and none if the list has no such place."""
    plain: bool = True
    """It can mean nothing else, unlike a bare number."""


def pointed(rows: tuple[int, ...]) -> Named:
    """A place with no name that may be any of these."""
    return Named("", rows, len(rows) == 1, grade="exact", tied=len(rows))


def pointers(line: Line, shown: Shown) -> Iterator[Pointer]:
    """The runs of words that pick places from the last list."""
    for found in pattern("pointer").finditer(line.text):
        first, last = line.offsets.index(found.start()), line.end_of(found)
        if found["several"]:
            end = found["end"] or (found["others"] if shown.subject in shown.page else None)
            if found["others"] and not end:
                continue
            both = not word_set("of_two").isdisjoint(line.words[first:last])
            if len(rows := _several(end, found["count"], both, shown)) > 1:
                yield Pointer(first, last, rows)
        elif found["position"]:
            rows = _by_position(found["position"], shown)
            yield Pointer(first, last, rows, bool(found["the"] or found["thing"]))
        else:
            row = shown.numbered.get(int(number(found["number"])))
            rows = () if row is None else (row,)
            amount = first and line.words[first - 1] in word_set("before_an_amount")
            refused = found["refused"] is not None and rows and last == line.next_pause(first)
            amount = amount or any(end == first for _, end in line.find("before_a_party"))
            if found["numbering"] or refused or line.gap(first).rstrip().endswith("#"):
                yield Pointer(first, last, rows)
            elif rows and (found["no"] or (found["number"].isdigit() and not amount)):
                yield Pointer(first, last, rows, plain=False)


def _several(end: str | None, count: str | None, both: bool, shown: Shown) -> tuple[int, ...]:
    """The rows of "the last two", "the other three" or "all of them"."""
    if shown.pair and not end and (both or (count and number(count) == len(shown.pair))):
        return shown.pair
    many = int(number(count)) if count else len(shown.page)
    if end in meanings("positions"):
        return shown.page[:many] if meanings("positions")[end] == "0" else shown.page[-many:]
    rows = tuple(row for row in shown.page if not (end and row == shown.subject))
    return rows if count is None or many == len(rows) else ()


def _by_position(word: str, shown: Shown) -> tuple[int, ...]:
    if word not in meanings("positions"):  # "The other one"
        others = tuple(row for row in shown.page if row != shown.subject)
        return others if len(others) == 1 else ()
    at = int(meanings("positions")[word])
    return (shown.page[at],) if -len(shown.page) <= at < len(shown.page) else ()


def opens_with_a_pointer(text: str) -> bool:
    line = tokenise(text)
    return bool(line.words and (line.match("pronoun") or line.match("pointer")))


def pointed_at(line: Line, shown: Shown, first: int = 0, end: int | None = None) -> Named | None:
    """The place meant, if these words, or else all, point at one that was shown."""
    end = len(line) if end is None else end
    if first < end == line.past("pronoun", first):
        return shown.it() if shown.it().rows else None
    for pointer in pointers(line, shown):
        whole = (pointer.first, pointer.last) == (first, end)
        if whole and pointer.plain and len(pointer.rows) == 1:
            return pointed(pointer.rows)
    return None
