"""The word lists and patterns in the language's TOML files.

A value is a list of entries, separated by a comma and a space. Each list under `[words]` is also a
pattern: its entries are regular expressions, and a word in capitals stands for any entry of the
list or table of that name. A repeat whose entries can overlap needs a bound, as `{1,6}`, or else a
long line takes exponential time.
"""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from engine.language.derived import derived

_FILES = (
    "lexicon",
    "landmarks",
    "refusals",
    "idioms",
    "search",
    "times",
    "conversation",
    "requests",
    "statements",
    "tables",
    "own_questions",
    "review_topics",
)


def read_tables(name: str) -> dict[str, dict[str, Any]]:
    file = files("engine.language") / "en" / f"{name}.toml"
    return derived(f"tables-{name}", dict[str, Any], lambda: tomllib.loads(file.read_text("utf-8")))


def split_list(entries: str) -> list[str]:
    parts = filter(None, re.split(r",\s+", entries.strip()))
    return [re.sub(r"\n *", "", entry) if "\n" in entry else entry for entry in parts]


def _all_tables() -> dict[str, dict[str, Any]]:
    tables: dict[str, dict[str, Any]] = {}
    for file in _FILES:
        for name, entries in read_tables(file).items():
            if repeated := tables.setdefault(name, {}).keys() & entries.keys():
                raise ValueError(f"{file}.toml repeats {', '.join(repeated)} in [{name}].")
            tables[name] |= entries
    return tables


_TABLES = _all_tables()


@cache
def table(name: str) -> dict[str, list[str]]:
    return {key: split_list(entries) for key, entries in _TABLES[name].items()}


@cache
def meanings(name: str) -> dict[str, str]:
    """For each entry of a table, the key that it stands under."""
    return {entry: key for key, entries in table(name).items() for entry in entries}


@cache
def word_set(name: str) -> frozenset[str]:
    return frozenset(table("words")[name])


def expanded(entries: list[str]) -> str:
    """One regular expression for these entries, with the lists that they name written out."""

    def written_out(found: re.Match[str]) -> str:
        if (name := found[0].lower()) in _TABLES["words"]:
            return expanded(table("words")[name])
        return expanded(sorted(meanings(name), key=len)[::-1]) if name in _TABLES else found[0]

    return f"(?:{re.sub('[A-Z][A-Z_]+', written_out, '|'.join(entries))})"


@cache
def pattern(name: str, key: str = "") -> re.Pattern[str]:
    """A list under `[words]`, or one `key` of a table, as a pattern that matches whole words."""
    entries = table(name)[key] if key else table("words")[name]
    return re.compile(f"(?<![^ ]){expanded(entries)}(?![^ ])")


REGIMENS = _TABLES["regimens"]
CATEGORIES = {kind: tuple(names) for kind, names in table("categories").items()}
GENERIC_WORDS = word_set("generic")
"""Words that say what kind of place it is, and not which."""
EMPTY_WORDS = word_set("filler") | word_set("venues") | word_set("joining")
"""Words that say nothing about a place."""
