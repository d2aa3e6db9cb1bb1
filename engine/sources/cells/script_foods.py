"""The foods that words and names in other scripts stand for."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from engine.core.text import fold, is_latin, is_unspaced, is_vietnamese, marked_words

_SHORTEST_KANA = 3
"""Shorter runs of kana are often part of another word: すし in やすし."""
_KANA = re.compile("[ぁ-ゖー]")
_ARTICLES = ("ال", "ה")


def in_english(text: str) -> str:
    """The English for a food or a kind of place in another script, or else the text as it is."""
    if is_latin(text):
        return text
    word = fold(text)
    return _words("foods").get(word) or _words("kinds").get(word, text)


def foods_named(name: str) -> list[str]:
    """In English, the foods that a name has in another script."""
    if is_latin(name):
        return []
    found = (match[1] or match[2] for match in _in_a_name().finditer(fold(name)))
    return list(dict.fromkeys(_words("foods")[word] for word in found))


def false_foods(name: str) -> set[str]:
    """A Vietnamese name's words that only fold to a food's."""
    if not is_vietnamese(name):
        return set()
    foods = _table()["vietnamese"]["foods"]
    others = {word for word, marked in marked_words(name).items() if marked not in foods.split()}
    return others.intersection(fold(foods).split())


@cache
def _table() -> dict[str, dict[str, str]]:
    return tomllib.loads((files("engine.language") / "other_scripts.toml").read_text("utf-8"))


@cache
def _words(table: str) -> dict[str, str]:
    return {fold(w): key for key, words in _table()[table].items() for w in words.split(",")}


@cache
def _in_a_name() -> re.Pattern[str]:
    anywhere, whole = [], []
    for word in sorted(_words("foods"), key=len, reverse=True):
        if not is_unspaced(word):
            whole.append(word)
        elif len(word) < _SHORTEST_KANA and _KANA.match(word):
            anywhere.append(f"(?<!{_KANA.pattern}){word}(?!{_KANA.pattern})")
        else:
            anywhere.append(word)
    articles = "|".join(_ARTICLES)
    return re.compile(f"({'|'.join(anywhere)})|(?<![^ ])(?:{articles})?({'|'.join(whole)})(?![^ ])")
