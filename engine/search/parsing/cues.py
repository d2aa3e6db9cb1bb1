"""Recognises the phrases that refuse something, and those that only look as if they do."""

import re

from engine.language.lexicon import table
from engine.search import query as q
from engine.search.parsing.patterns import PatternMatch

CONVERSATION = {name: frozenset(words) for name, words in table("conversation").items()}

_LISTS = table("cues")
_MEANINGS: dict[str, q.Meaning] = {
    "wishes": q.Filler(),
    "allergy_before": q.Negation(allergy=True, spoken=True),
    "allergy": q.Negation(backward=True, allergy=True, spoken=True),
    "allergy_after": q.Negation(forward=False, backward=True, allergy=True, spoken=True),
    "allergy_aware": q.Negation(
        forward=False, backward=True, allergy=True, spoken=True, needs_ingredient=True
    ),
    "dislike_before": q.Negation(spoken=True),
    "dislike_after": q.Negation(forward=False, backward=True, spoken=True),
}


def _expand(name: str) -> str:
    """One list as a regular expression, with the lists that it names written out."""
    entries = (re.sub(r"\n *", "", entry) for entry in _LISTS[name])
    return f"(?:{re.sub('[A-Z]+', lambda found: _expand(found[0]), '|'.join(entries))})"


_PATTERNS = [(re.compile(f"{_expand(name)} "), meaning) for name, meaning in _MEANINGS.items()]
_ANY = re.compile("|".join(pattern.pattern for pattern, _ in _PATTERNS))


def read_cue(rest: str) -> PatternMatch | None:
    """The longest cue that `rest` starts with. `rest` is words, each followed by one space."""
    if not _ANY.match(rest):
        return None
    found = ((pattern.match(rest), meaning) for pattern, meaning in _PATTERNS)
    cues = [PatternMatch(cue[0], meaning) for cue, meaning in found if cue]
    return max(cues, key=lambda cue: len(cue.text))
