"""Words such as "cheaper" and "too far", which mean something only beside an earlier search."""

import re
from collections.abc import Sequence
from statistics import median_low

from engine.conversation.tagging import mended
from engine.core.places import MINUTES_PER_DAY
from engine.search import query as q
from engine.search.hours import DAYS, When, clock
from engine.search.index import Scope
from engine.search.query import Query

_DEAR = (
    "(?:expensive|pricey|pricy|spendy|dear|spenny|costly|steep|fancy|posh|bougie|boujee|upscale)"
)
_TOO = (
    "(?:too|less|not (?:so|as|that|too|quite so)|bit|kinda|pretty|little|all|look|are"
    "|nothing(?: too| that| so)?)"
)
_COMPARISONS = {
    name: re.compile(rf"\b(?:{'|'.join(patterns)})\b")
    for name, patterns in {
        "cheaper": (
            f"cheaper|{_TOO} {_DEAR}|lower price[sd]?|less money|too much money|too rich",
            "(?:not|dont) (?:\\w+ ){1,2}(?:spend|pay) (?:that|so|too) much",
            "made of money|(?:im|were) (?:broke|skint|poor)",
            "more (?:cheap|affordable|reasonable|economic(?:al)?|budget(?: friendly)?)",
            "(?:cant|cannot) afford|beyond (?:my|our) \\w+",
            "costs? (?:too much|less)|(?:the|my) wallet",
            "(?:out of|over|above|beyond) (?:my |our )?(?:budget|price range)",
        ),
        "dearer": (
            "fancier|nicer|pricier|classier|posher|swankier|higher end|step up|less casual",
            f"more (?:{_DEAR}|special|classy|formal|high end|upmarket|elegant)",
            "too (?:cheap|casual|basic|divey)",
        ),
        "closer": (
            "(?:closer|nearer|more (?:close|near))(?! to (?!me|us|home|here|my|the house))"
            "(?: to (?:me|us|home|here|my \\w+|the house))?|all that way",
            f"{_TOO} far(?: away| out)?|(?:less of a|shorter) (?:trek|drive|walk|hike|trip)",
            "(?:dont (?:want to|wanna)|cant|not) (?:driv|go|walk|travel)\\w* (?:\\w+ )?far",
        ),
        "further": ("(?:further|farther)(?: out| away| afield|\\W*$)|wider(?: area)?",),
        "later": ("(?:open )?later|closes? too early",),
        "earlier": ("(?:opens? )?earlier|opens? too late",),
        "better": (
            "(?:better|higher) (?:rated|ratings?|reviews|reviewed)",
            "(?<=thing )better|(?<=where )better|^better",
        ),
    }.items()
}
_REWORDINGS = [
    (re.compile(rf"\b(?:{pattern})\b"), words)
    for pattern, words in {
        "(?:closer|nearer) to": "near",
        "(?:take|leave|cut|filter) out (?:the|all|any)(?: the)?|get rid of": "no",
        "quieter|calmer|(?:too|less) (?:loud|noisy)": "quiet",
        "healthier": "healthy",
        "spicier|hotter": "spicy",
        "lighter|(?:too|less) heavy": "light",
        "co[sz]ier": "cozy",
        "livelier": "lively",
        "quicker|faster": "quick",
        "less(?! than)|too(?= (?!please|pls|lol|tho|thanks)[a-z])": "not",
    }.items()
]
_LATER_MINUTES = 120


def is_comparative(line: str) -> bool:
    """Whether a line asks for something cheaper, closer, later or the like."""
    plain = plain_text(line)
    return any(pattern.search(plain) for pattern in _COMPARISONS.values())


def plain_text(line: str) -> str:
    """Lower case and without apostrophes, with a slip in a comparative mended."""

    def mend(word: re.Match[str]) -> str:
        meant = mended(word[0])
        matters = meant.endswith("er") or meant in ("about", "what", "with", "instead")
        return meant if matters else word[0]

    return re.sub("[a-z]+", mend, re.sub("['’`]", "", " ".join(line.lower().split())))


def reworded(scope: Scope, text: str, old: Query, seen: Sequence[int]) -> str:
    """Plain text with each comparison put as a search would: "cheaper" may become "$"."""
    for name, pattern in _COMPARISONS.items():
        if pattern.search(text):
            text = f"{pattern.sub(' ', text)}, {_in_absolute_terms(scope, name, old, seen)}"
    for pattern, words in _REWORDINGS:
        text = pattern.sub(words, text)
    return text


def _in_absolute_terms(scope: Scope, comparison: str, old: Query, seen: Sequence[int]) -> str:
    meanings = [clause.meaning for clause in (*old.clauses, *old.fields) if not clause.negated]
    prices = [price for row in seen if (price := scope.asker.view.place(row).price)]
    usual = median_low(prices or [2])
    within = next((meaning for meaning in meanings if isinstance(meaning, q.Within)), None)
    when = next((meaning for meaning in meanings if isinstance(meaning, When)), None)
    match comparison:
        case "cheaper":
            return "$" if usual <= 2 else f"{'$' * (usual - 1)} or less"
        case "dearer":
            return f"{'$' * min(usual + 1, 4)} or more"
        case "closer":
            return "sorted by distance"
        case "further":
            return f"within {2 * within.km:.1f} km" if within else "anywhere"
        case "better":
            return "sorted by average"
    return _shifted(when, later=comparison == "later")


def _shifted(when: When | None, later: bool) -> str:
    day = "" if when is None else "tomorrow" if when.days_ahead else ""
    if when and when.weekday is not None:
        day = DAYS[when.weekday]
    if when is None or when.start is None or when.minutes > MINUTES_PER_DAY // 2:
        return f"open {day} {'late' if later else 'early'}"
    minute = round((when.start + (_LATER_MINUTES if later else -_LATER_MINUTES)) / 30) * 30
    return f"open {day} {'after' if later else 'at'} {clock(minute)}"
