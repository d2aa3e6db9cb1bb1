"""A file of messages, each with what a right answer satisfies and what the opposite would be."""

import tomllib
from pathlib import Path

import msgspec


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


def read_cases(path: Path) -> list[Case]:
    """The `[[case]]` tables of a TOML file."""
    return msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8"))["case"], list[Case])
