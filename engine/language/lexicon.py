"""The word lists in the TOML files of the language."""

import tomllib
from importlib.resources import files
from typing import Any


def read_tables(name: str) -> dict[str, dict[str, Any]]:
    return tomllib.loads((files("engine.language") / "en" / f"{name}.toml").read_text("utf-8"))


def split_list(entries: str) -> list[str]:
    return [entry.strip() for entry in entries.split(",") if entry.strip()]


_TABLES = {
    name: entries
    for file in ("lexicon", "refusals", "idioms", "landmarks")
    for name, entries in read_tables(file).items()
}


def table(name: str) -> dict[str, list[str]]:
    """One table, with each comma-separated value as a list."""
    return {key: split_list(entries) for key, entries in _TABLES[name].items()}


WORDS = table("words")
CATEGORIES = {kind: tuple(names) for kind, names in table("categories").items()}
GENERIC_WORDS = frozenset(WORDS["generic"])
"""Words that say what kind of place it is, and not which."""
EMPTY_WORDS = frozenset({"n", *WORDS["filler"], *WORDS["venues"]})
"""Words that say nothing about a place."""
