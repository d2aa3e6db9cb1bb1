"""A language's `rules.toml`: rewrites for word order and idiom. docs/languages.md describes it."""

import re
from collections.abc import Sequence
from functools import cache

from engine.language.glossary import english_foods, glossary, plain, read_file
from engine.language.lexicon import expanded, split_list

FIRST_NAME, FIRST_UNKNOWN = 0xE000, 0xE400
"""In a line that is being rewritten, one private character stands for a name or an unknown word."""
_MARKS = ",.;:!?()\n"
_BUILT_IN = {
    "NAME": "[\ue000-\ue3ff]",
    "UNKNOWN": "[\ue400-\ue7ff]",
    "WORD": f"[^ {_MARKS}][^ ]*",
    "WORDS": f"[^ {_MARKS}][^ ]*(?: [^ {_MARKS}][^ ]*){{0,7}}?",
    "START": f"(?:^|(?<=[{_MARKS}] ))",
    "END": f"(?= [{_MARKS}]|$)",
}


@cache
def rules(code: str) -> "Rules":
    return Rules(code)


class Rules:
    def __init__(self, code: str) -> None:
        data = read_file(code, "rules")
        self._classes: dict[str, str] = data.get("classes", {})
        self._spellings = glossary(code).spellings
        self._before = [self._rule(rule) for rule in data["rules"].get("before", ())]
        self._after = [self._rule(rule) for rule in data["rules"].get("after", ())]
        self._doubts = [self._compiled(doubt) for doubt in data["rules"].get("doubts", ())]

    def before(self, text: str) -> str:
        """Rewrite the member's own words."""
        return _rewritten(self._before, text)

    def after(self, text: str) -> str:
        """Rewrite the word-for-word English."""
        return _rewritten(self._after, text)

    def doubts(self, text: str) -> bool:
        """Whether the finished English may say the opposite of what was meant."""
        return any(doubt.search(text) for doubt in self._doubts)

    def _rule(self, rule: str) -> tuple[re.Pattern[str], str]:
        pattern, replacement = rule.split(" =>")
        return self._compiled(pattern), replacement.strip()

    def _compiled(self, pattern: str) -> re.Pattern[str]:
        return re.compile(f"(?<![^ ])(?:{self._written_out(pattern)})(?![^ ])")

    def _written_out(self, pattern: str) -> str:
        return re.sub(r"[A-Z][A-Z_]+|[à-ÿßœ]", lambda found: self._meaning(found[0]), pattern)

    def _meaning(self, name: str) -> str:
        if len(name) == 1:
            return f"(?:{name}|{self._spellings.get(name, name)}|{plain(name)})"
        if name in self._classes:
            return f"(?:{self._written_out('|'.join(split_list(self._classes[name])))})"
        if name == "FOOD":
            return _any_of(sorted(english_foods()))
        if (meaning := _BUILT_IN.get(name) or expanded([name])) == f"(?:{name})":
            raise ValueError(f"rules.toml has no class {name}.")
        return meaning


def _any_of(phrases: Sequence[str]) -> str:
    """A pattern that tries only the phrases with the right first letter, the longest first."""
    rests: dict[str, list[str]] = {}
    for phrase in sorted(phrases, key=len, reverse=True):
        rests.setdefault(phrase[0], []).append(phrase[1:])
    return "(?:" + "|".join(f"{first}(?:{'|'.join(rest)})" for first, rest in rests.items()) + ")"


def _rewritten(rules: Sequence[tuple[re.Pattern[str], str]], text: str) -> str:
    for pattern, replacement in rules:
        text, changed = pattern.subn(replacement, text)
        text = re.sub(" +", " ", text).strip(" ") if changed else text
    return text
