"""A column's cells in English. One that would still be unreadable is left as it is written."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial

from engine.sources.cells.dates import parse_date
from engine.sources.cells.hours import DAYS, days_named, typed_hours
from engine.sources.cells.lists import split_list
from engine.sources.cells.map_hours import is_map_syntax, parse_hours
from engine.sources.cells.prices import PriceColumn
from engine.sources.cells.scales import read_score
from engine.sources.cells.values import parse_closed, parse_count
from engine.sources.cuisines import category_for
from engine.sources.languages.categories import english_categories, english_features, knows_category
from engine.sources.languages.hours import english_hours, english_time
from engine.sources.languages.words import Language, all_languages, unaccented

_LONGEST = 1000
_SHORT, _MOST_WORDS = 64, 7
"""In any cell but one of hours. It keeps a member's file quick to read."""
_WORD = re.compile(r"[^\W\d_]+")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_HAS_DAY = re.compile(r"\d\D{0,6}[^\W\d]{3}|\d[./-]\d+[./-]\d")
_KINDS: dict[str, tuple[str, str, Callable[[str], object]]] = {
    # Its fields, its table in sheets.toml, and the reader of its cells in English.
    "score": ("stars", "scores", read_score),
    "count": ("review_count", "scores", parse_count),
    "date": ("date|date_closed", "dates", partial(parse_date, day_first=True)),
    "price": ("price", "prices", lambda cell: PriceColumn("", [cell]).level(cell)),
    "answer": (r"is_open|closed|status|attributes\..+", "answers", parse_closed),
    "week": ("|".join(("hours", *DAYS)), "hours", parse_hours),
    "time": (r"opens|closes|hours\..+", "hours", lambda cell: typed_hours(f"{cell}-{cell}")),
    "days": ("days_off", "hours", days_named),
}
_UNREADABLE = object()


def plain_text(cell: str) -> str:
    return re.sub("[−–—‐]", "-", " ".join(unaccented(cell[:_LONGEST].lower()).split()))


def column_in_english(
    field: str,
    languages: Sequence[Language],
    sample: Sequence[str] = (),
    doubt: Callable[[str], None] | None = None,
) -> Callable[[str], str] | None:
    """What puts a field's cells into English, if they can have words of any language.

    `languages` are those of the table's headings. `doubt` is told of a cell with two readings.
    """
    if field == "cuisine" or field.startswith("categories"):
        if (language := _language_of_categories(sample, languages)) is None:
            return None
        return partial(_each_item, partial(english_categories, language))
    if field == "features":
        return partial(_each_item, partial(english_features, (*languages, *all_languages())))
    for kind, (fields, _, _) in _KINDS.items():
        if re.fullmatch(fields, field):
            return lru_cache(maxsize=1 << 10)(_Column(kind, languages, sample, doubt).english)
    return None


def hours_in_english(cell: str) -> str:
    """Opening hours in any language, with nothing around them to tell which."""
    return _Column("week", (), (), None).english(cell)


class _Column:
    """A cell is in the language that knows most of its words.

    The table's headings settle a tie, and then the column's other cells: "Do" is Thursday in German
    and Sunday in Spanish.
    """

    def __init__(
        self,
        kind: str,
        languages: Sequence[Language],
        sample: Sequence[str],
        doubt: Callable[[str], None] | None,
    ) -> None:
        self._kind, self._languages, self._sample, self._doubt = kind, languages, sample, doubt
        _, self._table, self._parse = _KINDS[kind]

    def english(self, cell: str) -> str:
        is_timed = self._table == "hours" and bool(self._languages)
        if len(cell) > _LONGEST or not (is_timed or _WORD.search(cell)) or _ISO_DATE.match(cell):
            return cell
        if self._table != "hours" and (
            len(cell) > _SHORT or len(_WORD.findall(cell)) > _MOST_WORDS
        ):
            return cell
        if self._kind == "week" and is_map_syntax(cell):
            return cell
        if not self._languages and self._read(cell) is not _UNREADABLE:
            return cell
        found = []
        for language in all_languages():
            text, phrases = self._translate(language, cell)
            is_own = language in self._languages
            signs = self._signs[language] or self._shows(language, cell, phrases)
            is_likely = (is_own and is_timed) or (phrases and (is_own or signs))
            if is_likely and (value := self._read(text)) is not _UNREADABLE:
                found.append(((len(phrases), is_own, self._signs[language]), text, value))
        best = max((merit for merit, _, _ in found), default=None)
        readings = {value: text for merit, text, value in found if merit == best}
        if len(readings) > 1 and self._doubt:
            self._doubt(cell)
        return readings.popitem()[1] if len(readings) == 1 else cell

    def _shows(self, language: Language, cell: str, phrases: list[str]) -> bool:
        """Words that English has too may join numbers, but may not be days, as in "M-S 11-9"."""
        if not all(map(language.is_shared, phrases)):
            return True
        has_day = self._table == "hours" and any(
            set(DAYS).intersection(language.phrases("hours").meanings(each)) for each in phrases
        )
        return any(map(str.isdigit, cell)) and not has_day

    @cached_property
    def _signs(self) -> Counter[Language]:
        """How many words of each language the column has, in cells that are not English."""
        cells = [cell for cell in set(self._sample) if self._read(cell) is _UNREADABLE]
        return Counter(
            language
            for language in all_languages()
            for cell in cells
            for phrase in self._translate(language, cell)[1]
            if not language.is_shared(phrase)
        )

    def _read(self, text: str) -> object:
        try:
            return self._parse(text) if text else _UNREADABLE
        except ValueError:
            return _UNREADABLE

    def _translate(self, language: Language, cell: str) -> tuple[str, list[str]]:
        text, days = plain_text(cell), list[str]()
        if self._kind == "date":
            # "mar" is both Tuesday and March, so a weekday counts only before a whole date.
            first, _, rest = re.sub(r"^(\w+)[.,]+ ?", r"\1 ", text).partition(" ")
            if _HAS_DAY.search(rest) and language.phrases("days").meanings(first):
                text, days = rest, [first]
            text = re.sub(r"(?<=\d)\.(?= ?[^\W\d])", " ", re.sub(r"(?<=\d)h(?=\d)", ":", text))
        text, phrases = language.phrases(self._table).replace(text)
        if self._kind == "week":
            text = english_hours(text, language.twelve_hour_clock)
        elif self._kind == "time":
            text = english_time(text)
        return text, days + phrases


def _language_of_categories(
    sample: Sequence[str], languages: Sequence[Language]
) -> Language | None:
    """Under English headings, a language must know more of the column than English does."""
    items = {item for cell in sample for item in _items(cell)}
    english = sum(bool(category_for(item)) for item in items)
    if not languages and english == len(items):
        return None
    known = {each: sum(knows_category(each, item) for item in items) for each in all_languages()}
    best = max(known, key=lambda each: (known[each], each in languages))
    if known[best] > english:
        return best
    return max(languages, key=known.__getitem__, default=None)


def _items(cell: str) -> tuple[str, ...]:
    try:
        return split_list(cell)
    except ValueError:
        return ()


def _each_item(translate: Callable[[str], Sequence[str]], cell: str) -> str:
    items = _items(cell)
    english = tuple(
        name for item in items for name in ([item] if " > " in item else translate(item))
    )
    return cell if english == items else "; ".join(english)
