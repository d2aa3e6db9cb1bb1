"""Finding a table's header row, and which column holds which field."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from engine.core.errors import ForkcastError
from engine.core.text import romanised
from engine.language.translation import mark, tr
from engine.sources.cells.values import is_missing, one_line
from engine.sources.files import Stream, text_encoding
from engine.sources.languages.cells import column_in_english, plain_text
from engine.sources.languages.headings import in_english, languages_of
from engine.sources.languages.words import Language

MAX_COLUMNS = 1000
_SEPARATORS = ",;\t|"
_TITLE_ROWS = 30
SAMPLE_ROWS = 100
_MOST_WORDS = 8
_REMARK = re.compile(r"\(.*?\)|\[.*?\]|(/|out[ _]?of)[ _]*\d+$|\b[01] ?(-|to) ?\d+$", re.IGNORECASE)
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z\d])")
_CONTAINER = re.compile(
    "(location|coordinates?|coords?|geometry|geo|gps|position|properties|tags|fields|result|data"
    "|address|addr|contact|restaurant|business|place|venue|store|facility|establishment) "
)
"""What a flattened heading starts with, as in "location.lat"."""
_SPELLED, _FLATTENED, _WORDED, _UNHEADED = range(4)
_TRANSLATED = 100
"""Added to a preference, so that a table with a heading in each language is read by the English."""


@dataclass(frozen=True, eq=False)
class Column:
    """A field, and how its column is recognised."""

    field: str
    spellings: str = ""
    """Its other headings, the most specific first, between commas.

    Case, spaces, punctuation and a remark in brackets do not count: "Stars (1-5)" is "stars".
    """
    patterns: tuple[str, ...] = ()
    """Looser headings, as regular expressions for their folded words. The values must fit."""
    fits: Callable[[list[str]], bool] | None = None
    """Whether a sample of a column's values could be this field's."""
    proves: Callable[[list[str]], bool] | None = None
    """Whether the values could be nothing else, whatever their heading."""
    unless: str = ""
    """Words, between bars, that show a heading to be about something else."""
    beside: tuple[str, ...] = ()
    """It counts only in a table that has one of these fields, which must be listed before it."""
    not_among: tuple[str, str] | None = None
    """Bare headings, and the words that give them another sense if any other heading has one."""

    @cached_property
    def keys(self) -> list[str]:
        names = [self.field, *filter(None, self.spellings.split(","))]
        return [heading_words(name).replace(" ", "") for name in names]

    def rules_out(self, heading: str) -> bool:
        return bool(self.unless and re.search(rf"\b({self.unless})s?\b", heading_words(heading)))

    def has_other_sense(self, heading: str, headings: Sequence[str]) -> bool:
        if not self.not_among or not re.fullmatch(self.not_among[0], heading_words(heading)):
            return False
        return any(re.search(self.not_among[1], heading_words(other)) for other in headings)


@dataclass(frozen=True, slots=True)
class Header:
    """Where a table starts and how it is laid out."""

    separator: str
    line: int
    """The last line that the header takes up."""
    cells: list[str]
    positions: dict[str, int]
    """For each of our fields that the table has."""
    languages: tuple[Language, ...] = ()
    """Those that its headings could be in, if they are not English."""

    def heading(self, field: str) -> str:
        return one_line(self.cells[self.positions[field]])[:60] or tr("(no heading)")

    def meaning(self, field: str) -> str:
        """The English headings that a field's own stands for, between spaces."""
        words = heading_words(self.heading(field))
        return " ".join(english for english, _ in in_english(words, self.languages)) or words

    def worded(self, field: str, table: str) -> str:
        """A heading with the words of one table of sheets.toml in English: "note out of 20"."""
        heading = self.heading(field)
        for language in self.languages:
            heading = language.phrases(table).replace(plain_text(heading))[0]
        return heading

    def unused(self) -> list[str]:
        used = set(self.positions.values())
        return [
            one_line(cell)[:60] for at, cell in enumerate(self.cells) if cell and at not in used
        ]


class _Claim(NamedTuple):
    """One reason to think that a column holds a field. Sorts strongest first."""

    strength: int
    column: int
    preference: int
    position: int


class TableStart:
    """The first rows of a table, under each usual separator."""

    def __init__(self, table: Stream | Iterable[list[str]]) -> None:
        """Rows that are given already split have their header first."""
        self._title_rows = _TITLE_ROWS if isinstance(table, Stream) else 1
        if not isinstance(table, Stream):
            self._rows = {"": list(enumerate(islice(table, 1 + SAMPLE_ROWS)))}
            return
        text = table.head.decode(text_encoding(table.head), "replace")
        separators = [mark for mark in _SEPARATORS if mark == "," or mark in text]
        is_text = "\0" not in text.partition("\n")[0]
        self._rows = {mark: list(_first_rows(text, mark)) for mark in separators if is_text}

    def find_header(
        self,
        columns: tuple[Column, ...],
        required: Collection[str],
        chosen: Mapping[str, str] | None = None,
    ) -> Header | None:
        """The early row that names the most of `columns`, if the table has the `required` ones.

        `chosen` gives fields their headings outright. An empty one leaves an optional field unread.
        """
        fields = {column.field for column in columns}
        chosen = {field: heading for field, heading in (chosen or {}).items() if field in fields}
        best, most = None, (0, 0, 0)
        for separator, rows in self._rows.items():
            for number, (_, cells) in enumerate(rows[: self._title_rows]):
                claims, given = _claims(columns, cells), _chosen_positions(chosen, cells)
                named = {columns[claim.column].field for claim in claims} | given.keys()
                spelled = {claim.column for claim in claims if claim.strength == _SPELLED}
                merit = (
                    len(given),
                    min(len(named), len({c.position for c in claims})),
                    len(spelled),
                )
                if named >= set(required) and merit > most:
                    best, most = (separator, number, claims, given), merit
        if best is None:
            return None
        separator, number, claims, given = best
        (line, cells), *below = self._rows[separator][number:]
        unread = {field for field, heading in chosen.items() if not heading} - set(required)
        positions = _assign(columns, claims, given, unread, cells, [row for _, row in below])
        header = Header(separator, line, cells, positions, _languages(cells))
        return header if positions.keys() >= set(required) else None


def fields_named(columns: tuple[Column, ...], headings: Iterable[str]) -> set[str]:
    """The fields that these headings could stand for, whatever their values."""
    return {columns[claim.column].field for claim in _claims(columns, list(headings))}


def refuse_table(stream: Stream, wanted: str, remedy: str = "") -> ForkcastError:
    """Why a file in which no header was found cannot be read."""
    if stream.is_zip:
        return ForkcastError(
            tr(
                "{file} is a zip, or another program's file. Unpack it, or save it as CSV.",
                file=stream.name,
            )
        )
    first = stream.opening.strip().partition("\n")[0].strip()[:80]
    if not first:
        return ForkcastError(tr("{file} is empty. Download or save it again.", file=stream.name))
    if first.replace("\t", " ").isprintable():
        message = mark('{file} needs a header row with {columns}, but it starts "{start}".')
    else:
        message = mark("{file} needs a header row with {columns}, but it is not text.")
    refusal = tr(message, file=stream.name, columns=wanted, start=first)
    return ForkcastError(f"{refusal} {remedy}".strip())


@lru_cache(maxsize=1 << 12)
def heading_words(heading: str) -> str:
    """Folded, and split where a capital starts a word: "priceLevel (1-4)" is "price level"."""
    heading = heading[:80].strip()
    words = romanised(_WORD_START.sub(" ", _REMARK.sub("", heading)))
    return words or ("score" if re.fullmatch(r"(?i)\(?(/|out of) ?\d+\)?|★+", heading) else "")


def same_heading(one: str, other: str) -> bool:
    return one_line(one).casefold() == one_line(other).casefold()


def _first_rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    for cells in islice(filter(any, reader), _TITLE_ROWS + SAMPLE_ROWS):
        yield reader.line_num, [cell.strip() for cell in cells]


def _chosen_positions(chosen: Mapping[str, str], cells: list[str]) -> dict[str, int]:
    return {
        field: at
        for field, heading in chosen.items()
        for at, cell in enumerate(cells[:MAX_COLUMNS])
        if heading and same_heading(cell, heading)
    }


def _languages(cells: list[str]) -> tuple[Language, ...]:
    return languages_of([heading_words(cell[:80]) for cell in cells[:MAX_COLUMNS]])


def _claims(columns: tuple[Column, ...], cells: list[str]) -> list[_Claim]:
    claims, languages = [], _languages(cells)
    for at, cell in enumerate(cells[:MAX_COLUMNS]):
        words = heading_words(cell[:80])
        claims += [_Claim(*claim, at) for claim in _heading_claims(columns, words)]
        claims += [
            _Claim(strength if is_sure else _WORDED, column, _TRANSLATED + preference, at)
            for english, is_sure in in_english(words, languages)
            for strength, column, preference in _heading_claims(columns, english)
        ]
    return sorted(claims)


@lru_cache(maxsize=1 << 12)
def _heading_claims(columns: tuple[Column, ...], words: str) -> list[tuple[int, int, int]]:
    if not words or words.count(" ") >= _MOST_WORDS:
        return []
    spelled, patterns = _index(columns)
    claims = [(_SPELLED, *found) for found in spelled.get(words.replace(" ", ""), ())]
    inner = words
    while container := _CONTAINER.match(inner):
        inner = inner[container.end() :]
        claims += [(_FLATTENED, *found) for found in spelled.get(inner.replace(" ", ""), ())]
    return claims + [(_WORDED, *found) for pattern, found in patterns if pattern.fullmatch(words)]


@lru_cache(maxsize=32)
def _index(
    columns: tuple[Column, ...],
) -> tuple[dict[str, list[tuple[int, int]]], list[tuple[re.Pattern[str], tuple[int, int]]]]:
    """The (column, preference) of each spelling and each pattern."""
    spelled: dict[str, list[tuple[int, int]]] = {}
    patterns = []
    for number, column in enumerate(columns):
        for preference, key in enumerate(column.keys):
            spelled.setdefault(key, []).append((number, preference))
        patterns += [(re.compile(text), (number, n)) for n, text in enumerate(column.patterns)]
    return spelled, patterns


def _assign(
    columns: tuple[Column, ...],
    claims: list[_Claim],
    given: dict[str, int],
    unread: Collection[str],
    headings: list[str],
    rows: Sequence[list[str]],
) -> dict[str, int]:
    """Each field gets the free column with the strongest claim whose values fit.

    One of a field's usual `spellings` counts in the end even over values that do not fit, so that
    they are reported as unreadable.
    """
    width = min(len(headings), MAX_COLUMNS)
    samples = [
        [row[at] for row in rows if at < len(row) and not is_missing(row[at])]
        for at in range(width)
    ]
    positions, languages = dict(given), _languages(headings)
    taken = {at for field, at in given.items() if field != "business_id"}  # A name may be the id.

    def fits_in_english(claim: _Claim, fits: Callable[[Column, list[str]], bool]) -> bool:
        column, values = columns[claim.column], samples[claim.position]
        if claim.strength == _UNHEADED and (not languages or column.field == "cuisine"):
            return False  # A column of countries or languages would pass for cuisines.
        english = column_in_english(column.field, languages, values)
        return english is not None and fits(column, list(map(english, values)))

    def offer(claims: list[_Claim], fits: Callable[[Column, list[str]], bool]) -> None:
        for claim in claims:
            column, at = columns[claim.column], claim.position
            if at in taken or column.field in {*positions, *unread}:
                continue
            if column.beside and positions.keys().isdisjoint(column.beside):
                continue
            if claim.strength != _SPELLED and column.rules_out(headings[at][:80]):
                continue
            if column.has_other_sense(headings[at], headings[:width]):
                continue
            if fits(column, samples[at]) or fits_in_english(claim, fits):
                positions[column.field] = at
                taken.add(at)

    offer(claims, lambda column, values: not column.fits or (bool(values) and column.fits(values)))
    spelled = [claim for claim in claims if claim.strength == _SPELLED]
    offer(spelled, lambda column, _: bool(column.spellings))
    offer([claim for claim in claims if claim.strength == _FLATTENED], lambda _, values: not values)
    provable = [number for number, column in enumerate(columns) if column.proves]
    offer(
        [_Claim(_UNHEADED, number, 0, at) for number in provable for at in range(width)],
        lambda column, values: bool(values and column.proves and column.proves(values)),
    )
    return dict(sorted(positions.items(), key=lambda item: item[1]))
