"""A language's words for spreadsheets: its `sheets.toml`, and Babel's names of days and months."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from functools import cache, cached_property
from importlib.resources import files

from babel import Locale

from engine.language.lexicon import split_list
from engine.sources.attributes import feature_for
from engine.sources.cells.hours import DAYS

_FILE = "sheets.toml"
_ACCENT = re.compile("[\u0300-\u036f]")
_WIDTHS = ("wide", "abbreviated", "short")


def unaccented(text: str) -> str:
    """Unlike `fold`, this keeps signs and punctuation."""
    return _ACCENT.sub("", unicodedata.normalize("NFKD", text)).replace("ß", "ss")


class Glosses:
    """Regular expressions for whole words, each with the English that it means."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self._pairs = [(english, re.compile(entry)) for english, entry in pairs]
        either = "|".join(f"(?:{entry.pattern})" for _, entry in self._pairs) or "(?!)"
        self._any = re.compile(rf"(?<![^\W\d])(?:{either})(?![^\W\d])")

    @cached_property
    def _bounded(self) -> list[tuple[str, re.Pattern[str]]]:
        return [(e, re.compile(rf"(?:{entry.pattern})(?![^\W\d])")) for e, entry in self._pairs]

    def meanings(self, text: str) -> list[str]:
        """All that the whole text can mean."""
        if not self._any.fullmatch(text):
            return []
        return list(dict.fromkeys(e for e, entry in self._pairs if entry.fullmatch(text)))

    def replace(self, text: str) -> tuple[str, list[str]]:
        """The text with its phrases in English, the longest first, and those phrases."""
        parts, phrases, at = [], [], 0
        while start := self._any.search(text, at):
            matches = ((e, entry.match(text, start.start())) for e, entry in self._bounded)
            english, found = max(((e, m) for e, m in matches if m), key=lambda pair: pair[1].end())
            parts += [text[at : found.start()], english]
            phrases.append(found[0])
            at = found.end() + text.startswith(".", found.end())
        return " ".join(" ".join([*parts, text[at:]]).split()), phrases


class Language:
    """Each part is worked out when a file first needs it."""

    def __init__(self, code: str) -> None:
        self.code = code
        self._data = tomllib.loads((files("engine.language") / code / _FILE).read_text("utf-8"))
        self.house_number_last: bool = self._data.get("house_number_last", False)
        self.twelve_hour_clock: bool = self._data.get("twelve_hour_clock", False)
        self._phrases: dict[str, Glosses] = {}
        self._words: dict[str, re.Pattern[str]] = {}

    @cached_property
    def locale(self) -> Locale:
        return Locale.parse(self.code)

    @property
    def writes_day_first(self) -> bool:
        return bool(self.locale.date_formats["short"].pattern.startswith("d"))

    def spellings(self, entry: str) -> list[str]:
        """Without accents, and as typed where there are none: "kuche" and "kueche"."""
        respelt = entry.translate(str.maketrans(self._data.get("respellings", {})))
        return list(dict.fromkeys(map(unaccented, (entry, respelt))))

    def entries(self, table: str) -> list[tuple[str, str]]:
        """Each spelling of each entry in a table of the file, after the key that it is under."""
        return [
            (key, spelling)
            for key, entries in self._data.get(table, {}).items()
            for entry in split_list(entries)
            for spelling in self.spellings(entry)
        ]

    def words(self, name: str) -> re.Pattern[str]:
        """A list under `[words]`, as a pattern that matches whole words."""
        if name not in self._words:
            either = "|".join(entry for key, entry in self.entries("words") if key == name)
            self._words[name] = re.compile(rf"(?<!\w)(?:{either or '(?!)'})(?!\w)")
        return self._words[name]

    def phrases(self, table: str) -> Glosses:
        if table not in self._phrases:
            pairs = self.entries(table)
            if table == "headings":  # "Google-Bewertung" is also written as one word.
                pairs = [(english, entry.replace(" ", " ?")) for english, entry in pairs]
            elif table == "dates":
                months = Locale("en").months["format"]["wide"]
                for names in (self.locale.months["format"][width] for width in _WIDTHS[:2]):
                    pairs += self._named((months[n].lower(), names[n]) for n in months)
            elif table in ("days", "hours"):
                days = [self.locale.days["format"][width] for width in _WIDTHS]
                pairs += self._named((DAYS[n], names[n]) for names in days for n in names)
                pairs += self._named((DAYS[n], f"{name}s") for n, name in days[0].items())
            self._phrases[table] = Glosses(dict.fromkeys(pairs))
        return self._phrases[table]

    def _named(self, names: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
        return [
            (english, re.escape(spelling))
            for english, name in names
            for spelling in self.spellings(name.lower().rstrip("."))
        ]

    def is_shared(self, words: str) -> bool:
        """Whether words are no sign of this language, as "data" is none of Italian."""
        return bool(self.words("shared").fullmatch(words))

    def heading(self, words: str) -> list[str]:
        """The English headings that a folded one can stand for."""
        bare = self.words("remarks").sub("", words).strip()
        found = self.phrases("headings").meanings(bare) or self.phrases("days").meanings(bare)
        return found or ([] if feature_for(words) else self.features(words))

    def features(self, words: str) -> list[str]:
        """The feature that folded words name, if any."""
        known = self.phrases("features")
        return known.meanings(words) or known.meanings(self.words("options").sub("", words).strip())


@cache
def all_languages() -> tuple[Language, ...]:
    folders = files("engine.language").iterdir()
    return tuple(map(Language, sorted(each.name for each in folders if (each / _FILE).is_file())))
