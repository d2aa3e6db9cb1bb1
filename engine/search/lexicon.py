"""The word lists in lexicon.toml and refusals.toml."""

import tomllib
from importlib.resources import files

_TABLES = {
    name: entries
    for file in ("lexicon.toml", "refusals.toml")
    for name, entries in tomllib.loads((files("engine.search") / file).read_text("utf-8")).items()
}


def table(name: str) -> dict[str, list[str]]:
    """One table, with each comma-separated value as a list."""
    return {
        key: [entry.strip() for entry in entries.split(",") if entry.strip()]
        for key, entries in _TABLES[name].items()
    }


WORDS = table("words")
GENERIC_WORDS = frozenset(WORDS["generic"])
"""Words that say what kind of place it is, and not which."""
EMPTY_WORDS = frozenset({"n", *WORDS["filler"], *WORDS["venues"]})
"""Words that say nothing about a place."""
