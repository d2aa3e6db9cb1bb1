"""What a sentence says of a place: its score, whether that is the writer's own, and its feeling."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from engine.conversation.examples import FEELINGS, OPINIONS, word_list
from engine.conversation.words import TypedWord, joined

_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_AMOUNTS = {word: number for number, word in enumerate(_NUMBERS)}
_SCORE = re.compile(
    rf"""(?P<row>(?:[⭐★🌟]\ufe0f?\ ?)+)☆*
      | (?<![\w/.$#-])(?P<amount>\d{{1,3}}(?:[.,]\d{{1,2}})?|{"|".join(_AMOUNTS)})
        (?P<half>\ ?½|\ and\ a\ half)?
        (?:(?:\ stars?)?\ ?(?:/|(?:out\ ?)?of\b|outta)\ ?(?P<scale>5|10|five|ten)
            (?![\w/])(?:\ stars?)?
          | [\ -]?(?:stars?\b|[*⭐★🌟]\ufe0f?(?![*⭐★🌟])))""",
    re.VERBOSE | re.IGNORECASE,
)
_BARE = re.compile(rf"(?:10|[0-9])(?:[.,]\d)?|{'|'.join(_NUMBERS[2:])}")
_ASKING = re.compile(
    r"(?:(?:hey|hi|so|ok|and|but|um|hmm|wait|yo|btw) )*"
    r"(?:is(?! an? )|are|was(?! (?:at|an?|in) )|does|do|did(?= (?:i|you|we|they|it)\b)"
    r"|would(?! give| say| rate)|will|should|shall|can|could|has|have (?:i|you)"
    r"|what(?! a )|whats|which|who|why|how|when|where|isnt|wasnt)\b"
)
_NEGATION = re.compile(
    r"\b(?:not|no|never|nowhere|hardly|barely|cannot|aint|nah|nope|"
    r"(?:is|was|are|were|do|does|did|would|could|should|have|has|had|ca|wo)nt)\b"
)
_IDIOM = re.compile(
    r"\b(?:not gonna lie|not going to lie|cant lie|no cap|no lie|no joke|no doubt|no notes|not bad"
    r"|no question|no complaints|never again|never misses|cant complain|cant recommend it enough)\b"
)
_HEARSAY = re.compile(
    r"\b(?:heard|hear|says|said|told|tells|reckons|thinks|claims|swears|rates|gives|according"
    r"|apparently|supposed|supposedly|allegedly|hope|hoping|raves|loves|hates|looks|sounds|seems"
    r"|(?:(?:my|our|his|her) \w+|he|she) (?:\w+ly )?(?:loved|liked|hated|enjoyed|recommended)"
    r"|(?:never|havent|not) (?:even |actually |yet )?(?:been|tried|eaten|gone|went))\b"
)
_NOT_THEIRS = re.compile(
    r"\b(?:yelp|google|tripadvisor|online|reviews|reviewers"
    r"|people|everyone|average|if|unless|hopefully|expect|expecting|bet|might|may|wish"
    r"|wonder|wondering|whether|better be|should be|must be|will be|would be|gonna be|used to"
    r"|has|predicted|predict|prediction|almost|nearly|jk|kidding|yeah right|as if|my ass"
    r"|no one ever|dreams|lies|sarcasm|imagine|doubt it|tomorrow|thought"
    r"|(?:is|its) rated|(?:my|our|his|her|a) \w+ (?:gave|rated|would|went|ate)"
    r"|(?:he|she|they|you|u|someone|somebody|mom|mum|dad) (?:gave|rated|would|give|went|ate)"
    r"|didnt (?:go|eat|try)|dont (?:rate|give|save|record|log))\b"
)
_VISIT_VERBS = frozenset(
    {"went", "ate", "tried", "visited", "had", "took", "dined", "did", "hit", "back"}
)
_FEELING_WORDS = frozenset(" ".join(FEELINGS).split())
_SOFTENING = frozenset({"kinda", "pretty", "bit", "somewhat", "fairly", "slightly"})
_STRENGTHENING = frozenset({"so", "soo", "super", "insanely", "incredibly", "absolutely", "damn"})
_LONGEST_FEELING = 3
_NEGATION_REACH = 4


@dataclass(frozen=True, slots=True)
class StatedScore:
    first: int
    last: int
    """It is words `first` up to `last`."""
    stars: float
    valid: bool
    """`!rate` would take it. Otherwise `stars` is only the nearest guess."""


def marked_scores(line: str, words: Sequence[TypedWord]) -> list[StatedScore]:
    """Those with a scale or stars: 9/10, four stars."""
    scores = []
    for found in _SCORE.finditer(line):
        inside = [at for at, word in enumerate(words) if found.start() <= word.start < found.end()]
        if not inside or (found["scale"] and inside[0] and words[inside[0] - 1].text == "on"):
            continue  # "On 4/5" is a date.
        if found["row"]:
            amount = float(sum(sign in "⭐★🌟" for sign in found["row"]))
        else:
            amount = _amount(found["amount"]) + 0.5 * bool(found["half"])
        scale = _amount(found["scale"] or "5")
        scores.append(_scaled(inside[0], inside[-1] + 1, amount, scale))
    return scores


def bare_scores(
    words: Sequence[TypedWord], taken: Collection[int], after: int
) -> list[StatedScore]:
    """Numbers that stand as a score does: "a solid 4", or at `after`, where a name has ended."""
    scores = []
    for at, word in enumerate(words):
        if at in taken or not _BARE.fullmatch(word.text):
            continue
        following = words[at + 1] if at + 1 < len(words) else None
        ends = (
            not following
            or following.clause > word.clause
            or following.text in word_list("after_score")
        )
        begins = not at or at == after or words[at - 1].clause < word.clause
        if ends and (begins or words[at - 1].text in word_list("before_score")):
            scores.append(_scaled(at, at + 1, _amount(word.text), 5))
    return scores


def _amount(text: str) -> float:
    text = text.lower().replace(",", ".")
    return float(_AMOUNTS.get(text, 0) if text.isalpha() else text)


def _scaled(first: int, last: int, amount: float, scale: float) -> StatedScore:
    valid = 1 <= amount <= scale
    stars = amount * 5 / (scale if amount <= scale else 10)
    return StatedScore(first, last, min(5.0, max(1.0, stars)), valid)


def is_question(line: str, words: Sequence[TypedWord]) -> bool:
    return "?" in line or _ASKING.match(joined(words)) is not None


def is_negated(words: Sequence[TypedWord]) -> bool:
    return _NEGATION.search(_IDIOM.sub("", joined(words))) is not None


def is_hearsay(words: Sequence[TypedWord]) -> bool:
    """Whether the opinion is someone else's, or of a place where the writer has not been."""
    return _HEARSAY.search(joined(words)) is not None


def is_own_word(line: str, words: Sequence[TypedWord], clause: int) -> bool:
    """Whether a clause states the writer's own verdict: no question, negation, hope or hearsay."""
    text = _IDIOM.sub("", joined(words))
    own_clause = _IDIOM.sub("", joined([word for word in words if word.clause == clause]))
    return not (
        is_question(line, words)
        or _ASKING.match(own_clause)
        or _NEGATION.search(own_clause)
        or is_hearsay(words)
        or _NOT_THEIRS.search(text)
    )


def leads_plainly(words: Sequence[TypedWord], tokens: Sequence[str], score: StatedScore) -> bool:
    """Whether the words before a score only say that it is given. "Dave gave" and "imagine" do not.

    `tokens` has NAME for the place. After "went to NAME", anything may be said of the visit.
    """
    name = tokens.index("NAME") if "NAME" in tokens else score.first
    clauses = {words[name].clause, words[score.first].clause}
    visited = not _VISIT_VERBS.isdisjoint(word.text for word in words[:name])
    together = max((at for at in range(name) if joined(words[at : at + 2]) == "and i"), default=0)
    if visited and words[together].text in _VISIT_VERBS:
        return True
    leading = [*zip(words, tokens, strict=True)][together : name if visited else score.first]
    plain = word_list("rating_frame") | _FEELING_WORDS
    said = (token for word, token in leading if word.clause in clauses)
    return all(token in plain or (token != "WORD" and not token.islower()) for token in said)


def felt_stars(words: Sequence[TypedWord]) -> int | None:
    """The stars that the words of feeling suggest; None if there are none."""
    texts, felt, at = [word.text for word in words], [], 0
    while at < len(texts):
        for length in range(_LONGEST_FEELING, 0, -1):
            phrase = " ".join(texts[at : at + length])
            if stars := FEELINGS.get(phrase) or OPINIONS.get(phrase):
                reach = words[max(0, at - _NEGATION_REACH) : at]
                before = [word.text for word in reach if word.clause == words[at].clause]
                if at or phrase not in ("ok", "okay"):
                    felt.append(_modified(stars, before))
                break
        at += length
    return round(sum(felt) / len(felt) + 0.01 * (felt[-1] - 3)) if felt else None


def _modified(stars: int, before: Sequence[str]) -> int:
    if _NEGATION.search(_IDIOM.sub("", " ".join(before))):
        return 3 if stars in (1, 2, 5) else 2
    if before and before[-1] in _SOFTENING and stars in (1, 5):
        return stars + (1 if stars == 1 else -1)
    if before and before[-1] in _STRENGTHENING and stars in (2, 4):
        return stars + (-1 if stars == 2 else 1)
    return stars
