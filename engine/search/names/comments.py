"""Tells a name from the chatter around it: "went to zorro", "zorro was great"."""

import re
from collections.abc import Sequence

from engine.language.lexicon import EMPTY_WORDS
from engine.search.spelling import fold_name


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


VERBS = _words(
    """was wasnt is isnt were werent are has had have it its i im ive we they theyre their seems
    seemed looks looked sounds tasted tastes gave made loved liked hated enjoyed"""
)
"""Words that start a remark, whatever follows them."""
REMARKS = VERBS | _words(
    """good great nice amazing awesome excellent delicious best decent solid ok okay so very really
    bad awful terrible horrible gross disgusting nasty worst worse better meh mid bland mediocre
    average alright fine disappointing overpriced overrated expensive pricey slow rude fantastic
    incredible wonderful perfect lovely superb outstanding brilliant phenomenal unreal sucks sucked
    rocks rocked rules slaps slapped love hate dislike recommended not never dont didnt wont cant
    quite highly think thought guess went ate tried visited last yesterday today tonight tomorrow
    earlier recently ago now once twice next sometime someday soon week weekend month morning
    monday tuesday wednesday thursday friday saturday sunday tbh imo omg haha lmao wow rn please pls
    thanks"""
)
"""Verdicts, times and asides, none of which asks for a food."""
_CHATTER = REMARKS | EMPTY_WORDS
_LINKS = _words("the and n of a an or w to in on at by")
"""These join the words of a name as often as they start a comment."""
_LEAD_INS = VERBS | _words("went ate tried visited to try would should why about like love")
_PAUSE = re.compile(r"[,;:!?(]|\.\s|\s[-–—]")


def is_chatter(word: str) -> bool:
    return word in _CHATTER


def may_be_comment(words: Sequence[str]) -> bool:
    """Whether the words start as a comment does, and not as the rest of a name: "of india"."""
    return next((is_chatter(word) for word in words if word not in _LINKS), False)


def is_comment(words: Sequence[str]) -> bool:
    """Whether the words are plainly a comment: "was too salty", "for lunch today"."""
    return (
        words[0] in REMARKS
        or _CHATTER.issuperset(words)
        or (may_be_comment(words) and words[0] in ("for", "with", "but"))
    )


def lead_in(words: Sequence[str]) -> int:
    """How many words of chatter come before a name, as in "went to zorro"."""
    if not words or words[0] not in _LEAD_INS:
        return 0
    return next((at for at, word in enumerate(words) if not is_chatter(word)), 0)


def pauses(text: str) -> set[int]:
    """The positions of the folded words that follow punctuation."""
    return {len(fold_name(text[: found.start()]).split()) for found in _PAUSE.finditer(text)}
