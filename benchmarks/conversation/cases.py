"""A file of messages, each with what a right answer satisfies and what the opposite would be."""

import re
import tomllib
from pathlib import Path

import msgspec

from engine.language.translation import ENGLISH


class Case(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One message. `place` and `other` are conditions on the places that fill its placeholders."""

    kind: str
    say: str
    right: tuple[str, ...]
    opposite: tuple[str, ...] = ()
    before: tuple[str, ...] = ()
    data: str = "cleveland-2019"
    place: str = ""
    other: str = ""

    @property
    def lines(self) -> tuple[str, ...]:
        """All that the member says."""
        return (*self.before, self.say)


class Translation(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The cases' lines in a language, each under its English.

    `echoes` has a pattern for each word of a message that a check looks for in the reply.
    """

    language: str = ENGLISH
    lines: dict[str, str] = {}
    echoes: dict[str, str] = {}

    def of(self, case: Case) -> tuple[str, ...]:
        """The case's lines in this language."""
        if self.language == ENGLISH:
            return case.lines
        return tuple(self.lines[line] for line in case.lines)

    def with_english_echoes(self, text: str, case: Case) -> str:
        """A reply, with the words that it repeats from the message as the checks spell them."""
        for english, pattern in self.echoes.items():
            if english in case.say:
                text = re.sub(rf"(?i)\b(?:{pattern})\b", english, text)
        return text


def read_cases(path: Path) -> list[Case]:
    """The `[[case]]` tables of a TOML file."""
    return msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8"))["case"], list[Case])


def read_translation(path: Path, language: str) -> Translation:
    """The translation of a file of cases: that of `cases.toml` into Spanish is `cases.es.toml`."""
    if language == ENGLISH:
        return Translation()
    source = path.with_suffix(f".{language}.toml")
    tables = tomllib.loads(source.read_text(encoding="utf-8"))
    translation = msgspec.convert(tables | {"language": language}, Translation)
    # The lines are counted and not shown, as they may be held out.
    if lacking := {line for case in read_cases(path) for line in case.lines} - {*translation.lines}:
        raise ValueError(f"{source} lacks {len(lacking)} of the cases' lines")
    return translation
