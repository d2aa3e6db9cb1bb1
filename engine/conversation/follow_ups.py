"""The search that a message asks for, given the search before it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import median_low

from engine.conversation.tagging import mended
from engine.core.places import MINUTES_PER_DAY
from engine.search import query as q
from engine.search.english import is_english, is_everyday
from engine.search.hours import DAYS, When, clock
from engine.search.index import Scope
from engine.search.parsing.fields import field_of, parse_fields
from engine.search.parsing.parser import parse
from engine.search.parsing.tokens import is_too_long
from engine.search.query import Clause, Query
from engine.search.results import Search
from engine.search.rewriting import rewrite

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
            "costs? (?:too much|less)|easier on (?:the|my) wallet",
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
_DROPPING = re.compile(
    r"\b(?:forget(?: about)?|drop|scrap|scratch|ditch|lose|remove|never ?mind|nvm"
    r"|no need (?:for|to be)|(?:dont|doesnt|do not|does not) (?:actually |really )?(?:"
    r"need(?: to (?:be|have))?|have to (?:be|have)|care about)"
    r") (?P<after>[^,.;]+?)(?=$|[,.;]| and | but | just )"
    r"|(?P<before>[^,.;]+?) (?:doesnt matter|isnt (?:important|needed|an issue)|is no object)"
)
_SUBJECTS = {
    "price": "price cost budget money",
    "where": "location area distance neighborhood where",
    "open": "hours time when",
}
_SWAP = re.compile(
    r"\b(?:(?:what|how) ?(?:about|bout|abt)|instead|actually|rather|make (?:it|that)|switch|swap"
    r"|change (?:it|that|to)|same|changed? (?:my|our|their|her|his|of) \w+|i (?:said|meant?)"
    r"|on second thought|nvm|never ?mind|scratch that)\b"
    r"|^(?:(?:ok|okay|hmm+|no|oh|wait|um)\W+)*(?:or|maybe|try|now|nah|nope|lets (?:do|try))\b"
    r"|\bthen\W*$"
)
_ADD = re.compile(
    r"^(?:(?:ok|okay|hmm+|no|oh|wait|um|yeah)\W+)*(?:and|but|also|plus|add|with|only|just|that"
    r"|preferably|ideally|needs?(?: to)? (?:be|have)|(?:it )?(?:must|has to|needs to))\b"
    r"|\b(?:of (?:those|these|them)|ones|as well|too\W*$|one (?:with|that))"
)
_CUES = re.compile(
    r"\b(?:(?:any |which |one )?of (?:those|these|them)|ones|as well|same(?: thing| again)?"
    r"|changed? (?:my|our|their|her|his|of) \w+|i (?:said|meant?)"
    r"|switch|swap|change (?:it|that)|on second thoughts?|scratch that|nvm|never ?mind"
    r"|(?:aint|got|is there) (?:there )?nothing"
    r"|bout|abt|rather|add|plus|^no(?=,| wait| actually| i )|^nah|^nope)\b"
)
"""Words that only say how the search changes."""
_EITHER = re.compile(r"^or\b(?!.*\binstead)|^(?:and|also|plus|add)\b|\b(?:too|as well)\W*$")
_AFTERTHOUGHT = re.compile(r"\b(?:forgot|btw|by the way|keep it|gotta|has to|needs to|must)\b")
_MEAL = re.compile(r"\b(?:eat|food|restaurants?|dinner|lunch|meal|hungry|starving)\b")
_LATER_MINUTES = 120
_SAYS_NOTHING = (q.Filler, q.Negation)


def next_search(scope: Scope, last: Search | None, line: str, seen: Sequence[int]) -> Search:
    """`last` changed as the line says, or a new search. `seen` are the rows that it compares with.

    An allergy is carried into a new search too.
    """
    if last is None or is_too_long(line):
        return Search(line)
    old = replace(parse(last.text, scope), fields=parse_fields(last, scope))
    plain = _plain(line)
    text, old = _after_dropping(scope, plain, old)
    text = _reworded(text, lambda name: _in_absolute_terms(scope, name, old, seen))
    new = parse(_CUES.sub(" ", text), scope)
    new = _without_chat(scope, new, compares=is_comparative(line))
    if text != plain or _continues(old, new, plain):
        swaps = _SWAP.search(plain) is not None or not _ADD.search(plain)
        merged = _merged(old, new, swaps, either=_EITHER.search(plain) is not None)
        return rewrite(scope, last, merged)[1]
    allergies = tuple(clause for clause in old.clauses if clause.allergy)
    if not allergies or any(clause.allergy for clause in new.clauses):
        return Search(line)
    return Search(f"{line}, {rewrite(scope, Search(), Query(old.words, allergies))[1].text}")


def is_comparative(line: str) -> bool:
    """Whether a line asks for something cheaper, closer, later or the like."""
    plain = _plain(line)
    return any(pattern.search(plain) for pattern in _COMPARISONS.values())


def _plain(line: str) -> str:
    """Lower case and without apostrophes, with a slip in a comparative mended."""

    def mend(word: re.Match[str]) -> str:
        meant = mended(word[0])
        return (
            meant
            if meant.endswith("er") or meant in ("about", "what", "with", "instead")
            else word[0]
        )

    return re.sub("[a-z]+", mend, re.sub("['’`]", "", " ".join(line.lower().split())))


def _after_dropping(scope: Scope, text: str, old: Query) -> tuple[str, Query]:
    """The text less "forget the patio", and the old query less the patio."""
    for found in _DROPPING.finditer(text):
        unwanted = parse(found["after"] or found["before"], scope)
        kinds = {_kind(clause) for clause in unwanted.clauses}
        kinds |= {
            name for name, words in _SUBJECTS.items() if set(words.split()) & set(unwanted.words)
        }
        dropped = [c for c in (*old.clauses, *old.fields) if _kind(c) in kinds and not c.allergy]
        if dropped := [c for c in dropped if not isinstance(c.meaning, _SAYS_NOTHING)]:
            text, old = text.replace(found[0], " "), old.without(dropped)
    return text, old


def _reworded(text: str, absolute: Callable[[str], str]) -> str:
    for name, pattern in _COMPARISONS.items():
        if pattern.search(text):
            text = f"{pattern.sub(' ', text)}, {absolute(name)}"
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


def _without_chat(scope: Scope, query: Query, compares: bool) -> Query:
    """Beside a change that is understood, other words are taken to be the reason for it."""
    words = [c for c in query.clauses if c.meaning == q.Word() and not c.allergy]
    others = query.without(words).clauses
    if all(isinstance(clause.meaning, _SAYS_NOTHING) for clause in others):
        return query

    def is_chat(word: str) -> bool:
        known = word in scope.main.names.words or len(scope.mentions(word)[0]) > 0
        return compares or is_english(word) or not known

    return query.without([clause for clause in words if all(map(is_chat, clause.text.split()))])


def _is_subject(clause: Clause) -> bool:
    """Whether a clause says what to eat, or names a place."""
    unknown = clause.meaning == q.Word() and not is_everyday(clause.text)
    named = unknown or isinstance(clause.meaning, q.Food | q.Like)
    return named and not clause.negated and not clause.allergy


def _continues(old: Query, new: Query, text: str) -> bool:
    said = [clause for clause in new.clauses if not isinstance(clause.meaning, _SAYS_NOTHING)]
    if not said:
        return False
    if _AFTERTHOUGHT.search(text) and not any(isinstance(c.meaning, q.Food) for c in said):
        return True
    if _SWAP.search(text) or _ADD.search(text):
        return True
    if any(map(_is_subject, said)):
        only_food = all(isinstance(clause.meaning, q.Food) for clause in said)
        return only_food and not any(map(_is_subject, old.clauses))
    return not _MEAL.search(text) or any(clause.negated or clause.allergy for clause in said)


def _kind(clause: Clause) -> object:
    """Clauses of one kind cannot both hold, so the newer replaces the older."""
    match meaning := clause.meaning:
        case q.Feature(name):
            return "vegetarian" if name == "vegan" else name
        case q.Food() | q.Ingredient():
            return meaning
        case q.Word():
            return clause.text
        case q.Waiver(kind):
            return "where" if kind == "area" else kind
        case q.Chains() | q.MinAverage():
            return type(meaning)
    return field_of(meaning) or meaning


def _merged(old: Query, new: Query, swaps: bool, either: bool) -> Query:
    """With `swaps` a new food replaces the old. With `either` it is an alternative to it."""
    said = [clause for clause in new.clauses if not isinstance(clause.meaning, _SAYS_NOTHING)]
    foods = [c for c in said if _is_subject(c) and isinstance(c.meaning, q.Food)]
    either = either and bool(foods) and "with" not in new.words
    replaces_subject = swaps and not either and (bool(foods) or all(map(_is_subject, said)))

    def gives_way(clause: Clause) -> bool:
        if clause.is_dietary or not said:
            return False
        if (
            replaces_subject
            and not clause.negated
            and isinstance(clause.meaning, q.Food | q.Word | q.Like)
        ):
            return True
        rivals = [other for other in said if _kind(other) == _kind(clause)]
        if _kind(clause) == "where":
            return any(
                not (other.negated or clause.negated) or other.meaning == clause.meaning
                for other in rivals
            )
        return bool(rivals)

    kept = old.without([clause for clause in (*old.clauses, *old.fields) if gives_way(clause)])
    shift = len(old.words) + 1
    added = [replace(c, start=c.start + shift, end=c.end + shift) for c in new.clauses]
    clauses = [*kept.clauses, *added]
    if either:
        clauses.sort(key=lambda clause: not isinstance(clause.meaning, q.Food))
        clauses = [replace(c, either=True) if isinstance(c.meaning, q.Food) else c for c in clauses]
    diets = [clause for clause in kept.fields if clause.is_diet]
    moved = [
        replace(c, field="", start=-2, end=-1) for c in diets
    ]  # A field would override a new diet.
    return Query((*old.words, ",", *new.words), (*clauses, *moved), kept.without(diets).fields)
