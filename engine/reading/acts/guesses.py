"""Finds a message's act: the classifier proposes, and rules say what is possible.

Every weight is on the scale of the classifier's scores, which run from about 0 to 1.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from engine.core.scores import Score
from engine.core.text import fold
from engine.language.frequency import is_english
from engine.language.lexicon import meanings, pattern, table, word_set
from engine.reading.acts.tags import Sentence, classifier, masked
from engine.reading.names.in_sentence import NameCandidate, name_candidates, resolve
from engine.reading.references import Shown
from engine.search import query as q
from engine.search.hours import When
from engine.search.index import Scope
from engine.search.results import Named

QUESTIONS = frozenset(
    {"about", "would_like", "hours", "address", "price", "feature", "phone", "website"}
    | {"order", "opinions", "cuisine", "errand"}
)
VERDICTS = frozenset({"rating", "feeling", "visit", "note"})
ABOUT_A_PLACE = QUESTIONS | VERDICTS | {"why", "like", "reject", "save", "want", "closed", "unrate"}
_MAY_NAME_FOOD = VERDICTS | {"feature", "order", "address", "errand"}
_MUST_ASK = ("feature", "hours", "opinions", "order")
"""With only part of a name, these are unlikely unless the message is put as a question."""
_NEVER_UNSAID = frozenset({"closed", "want", "visit", "note", "unrate", "feeling"})
_USES = {
    "diet": {"DIET"},
    "taste": {"FOOD"},
    "home": {"AREA", "FILTER"},
    "off_topic": {"FOOD", "DAY"},
    "diary": {"DAY"},
}
_WISHES = word_set("wish_words")
_TALK = (q.Word, q.Filler, q.Mood, q.Negation, q.Listed, q.Like, q.MinAverage, q.Unrated, When)
"""A message with no clause of these kinds is nothing but wishes."""
_SHORT_WISH = 3
_MOST_LOOKUPS = 3
_HIGHEST_SCORE = 10

_LEAST = 0.22
"""A message that fits no act this well, with the evidence for its names, is a search."""
_LEAST_ALONE = {"search": 0, **dict.fromkeys(("save", "want", "closed", "note", "unrate"), 0.25)}
_USUAL_LEAST_ALONE = 0.1
"""However sure a name is, an act needs this much evidence of its own."""
_PLAIN_FIT = 0.65
_SURE_NAME = 0.6
_WHOLE_NAME = 0.55
_PART_OF_A_NAME = 0.35
_KEYWORD = 0.25
_REFUSAL = 0.6
_UNWORDED_REFUSAL = 0.2
"""The least fit for turning a place down with no word such as "not" or "skip"."""
_NOT_ASKED = 0.4
_ANY_PLACE_ASKED = 0.6
_UNUSED_WISH = 0.3
_UNUSED_WORD = 0.06
_NOTHING_SHOWN = 0.15
_NO_PRONOUN = 0.1
_SECOND_NAME = 0.3


@dataclass(frozen=True, slots=True)
class Guess:
    act: str
    value: float = 0
    names: tuple[NameCandidate, ...] = ()
    scores: Sequence[Score] = ()
    places: tuple[Named, ...] = ()
    """What the names stand for, once they have been looked up."""

    @property
    def fit(self) -> float:
        """The evidence for the act, without that for its names."""
        return self.value - sum(name.weight for name in self.names)


def best_guess(scope: Scope, sentence: Sentence, shown: Shown) -> Guess:
    """The likeliest act whose names bear it out."""
    if not any(isinstance(clause.meaning, _TALK) for clause in sentence.query.clauses):
        return Guess("search")
    found = name_candidates(scope, sentence, shown)
    if sentence.asks:
        return _asked_about(scope, sentence, found, shown)
    whole = {one for one in found if one.weight > _WHOLE_NAME and not one.members}
    guesses = [
        guess
        for option in [(), *((candidate,) for candidate in found), *_pairs(found)]
        for guess in _guesses(sentence, option, shown, bool(whole.difference(option)))
    ]
    resolved: dict[NameCandidate, Named] = {}
    unknown: Guess | None = None
    lookups, partial = 0, None
    plain = (guess.value for guess in guesses if guess.act == "search" and guess.fit > _PLAIN_FIT)
    searching = max(plain, default=0)
    for guess in sorted(guesses, key=lambda guess: -guess.value):
        if guess.names and guess.act != "search" and guess.value < searching:
            continue
        if guess.value <= _LEAST or (lookups > _MOST_LOOKUPS and len(resolved) > _MOST_LOOKUPS):
            break
        if guess.act == "search" and _is_only_a_list(sentence, guess.names):
            guess = replace(guess, act="compare")
        if guess.act == "search" and partial:
            continue
        if guess.act == "search" and not _is_name_with_chat(sentence, guess.names):
            if guess.names and guess.names[0].weight <= _SURE_NAME:
                continue
            return Guess("search") if guess.names else unknown or Guess("search")
        names = [one for name in guess.names for one in name.members or (name,)]
        for candidate in set(names).difference(resolved):
            resolved[candidate] = resolve(scope, sentence, candidate, shown)
        guess = replace(guess, places=tuple(resolved[candidate] for candidate in names))
        lookups += 1
        if _lacks_its_places(guess, names):
            doubted = shown.it().rows and not all(map(_sounds_like_a_name, guess.places))
            unknown = unknown or (
                guess if not doubted and _surely_names_a_place(sentence, guess) else None
            )
        elif any(map(_is_missing, guess.places)):
            partial = partial or guess
        elif partial and len(guess.places) < len(partial.places):
            continue
        elif guess.act != "search":
            return guess if guess.places or unknown is None else unknown
        elif _is_distinct(guess.places[0]):
            # A place may be refused in ways that only the search's clauses show.
            return Guess("search") if any(sentence.query.each(q.Negation)) else guess
        elif guess.names[0].weight > _SURE_NAME:
            return Guess("search")
    return partial or unknown or Guess("search")


def _asked_about(
    scope: Scope, sentence: Sentence, found: Sequence[NameCandidate], shown: Shown
) -> Guess:
    """The places whose details are asked for, if the message names any and searches for none."""
    tags, unknown = sentence.tags, None
    for name in sorted(found, key=lambda name: -name.weight)[:_MOST_LOOKUPS]:
        if name.weight < 0 or (name.first and tags[name.first - 1] in word_set("not_about")):
            continue
        places = tuple(resolve(scope, sentence, one, shown) for one in name.members or (name,))
        guess = Guess("about", name.weight, (name,), places=places)
        outside = {*tags[: name.first], *tags[name.last :]}
        if all(map(_is_missing, places)):
            namelike = all(map(_sounds_like_a_name, places)) and {"FOOD", "AREA"}.isdisjoint(tags)
            unknown = unknown or (guess if namelike else None)
        elif name.weight < _PART_OF_A_NAME and places[0].name and shown.it().rows:
            continue
        elif name.weight > _WHOLE_NAME or {"FOOD", "AREA"}.isdisjoint(outside):
            return guess
    return unknown or Guess("search")


def _is_only_a_list(sentence: Sentence, found: Sequence[NameCandidate]) -> bool:
    """Whether a search is several places, and refuses or locates nothing by them."""
    if not (len(found) == 1 and found[0].members) or any(sentence.query.each(q.Negation)):
        return False
    sure = any(name.weight > _PART_OF_A_NAME or name.pointed for name in found[0].members)
    return sure and word_set("not_about").isdisjoint(sentence.tags[: found[0].first])


def _pairs(found: Sequence[NameCandidate]) -> Iterator[tuple[NameCandidate, ...]]:
    for pair in combinations(found, 2):
        first, second = sorted(pair, key=lambda candidate: candidate.first)
        if first.last < second.first:
            yield first, second


def _guesses(
    sentence: Sentence, option: tuple[NameCandidate, ...], shown: Shown, names_one: bool
) -> Iterator[Guess]:
    """The two best acts that are possible if these are the names.

    `names_one` is whether the message holds a whole name that is not one of them.
    """
    line, spans = sentence.line, [(name.first, name.last) for name in option]
    scores = _scores(sentence, option)
    kept = masked(
        masked(sentence.tags, [(at, line.scores[at][0]) for at in scores], "SCORE"), spans, "NAME"
    )
    tags = [*filter(None, kept), *line.pictures, *"?" * line.questioned]
    text = " ".join(filter(None, masked(sentence.plain.words, spans, "NAME")))
    pronoun, weight = bool(pattern("pronoun").search(text)), sum(name.weight for name in option)
    fits = classifier().scores(tags)
    for act in {meanings("act_words")[tag] for tag in tags if tag in meanings("act_words")}:
        fits[act] += _KEYWORD
    of_a_place = option or pattern("which").search(text) or (sentence.plain.asks and pronoun)
    any_place = (sentence.compares and not of_a_place) or pattern("any_place").search(
        " ".join(tags)
    )
    if any_place and not names_one:
        fits["search"] += _ANY_PLACE_ASKED
    if option and pattern("of_reviews").search(text) and not pattern("judging").search(text):
        fits["feature"] += _KEYWORD
    if pattern("asking_why").search(text):
        fits["why"] = max(fits["why"], _PLAIN_FIT)
    elif option and not scores and _refuses(sentence, option[0], text):
        fits = {act: max(fits[act], _REFUSAL) for act in ("search", "reject")}
    if fits["reject"] < _UNWORDED_REFUSAL and not pattern("turns_down").search(text):
        del fits["reject"]
    if weight and weight < _WHOLE_NAME and not sentence.plain.asks:
        fits |= {act: fits[act] - _NOT_ASKED for act in _MUST_ASK if act in fits}
    said = {*tags, *["FILTER"] * sentence.narrows}
    count = max(len(option), 2 * any(name.members for name in option))
    values = [
        (fit + weight - cost, act)
        for act, fit in fits.items()
        if fit > _LEAST_ALONE.get(act, _USUAL_LEAST_ALONE)
        for names in [count if act == "compare" else len(option)]
        if (cost := _cost(act, said, tags.count("WORD"), names, pronoun, shown)) is not None
    ]
    for value, act in sorted(values, reverse=True)[:2]:
        yield Guess(act, value, option, [line.scores[at][1] for at in scores])


def _scores(sentence: Sentence, option: tuple[NameCandidate, ...]) -> list[int]:
    """Where the scores start: those with a scale or stars, or else numbers that stand as one."""
    line, named = sentence.line, {at for name in option for at in name.span}
    starts = [at for at in line.scores if at not in named]
    if (marked := [at for at in starts if sentence.tags[at] == "SCORE"]) or len(option) > 1:
        return marked

    def stands_as_a_score(at: int) -> bool:
        end, score = line.scores[at]
        opens = at in (0, *line.pauses, *(name.last for name in option))
        closes = end in (len(line), *line.pauses) or line.words[end] in word_set("after_bare_score")
        given = opens or line.words[at - 1] in word_set("before_bare_score")
        counts = score.amount <= _HIGHEST_SCORE and (score.amount > 1 or not score.text.isalpha())
        return given and closes and counts and not score.marked

    return [*filter(stands_as_a_score, starts)]


def _refuses(sentence: Sentence, name: NameCandidate, text: str) -> bool:
    """Whether a name is turned down, or only comes up after a wish: "coffee, sick of Zorro"."""
    start = max((pause for pause in sentence.line.pauses if pause <= name.first), default=0)
    earlier = set(filter(None, sentence.tags[:start]))
    after_wish = not word_set("meal_wish").isdisjoint(earlier) and len(earlier) <= _SHORT_WISH
    return bool(start < name.first and pattern("refusing").search(text)) or (
        after_wish and not sentence.plain.asks
    )


def _cost(
    act: str, said: set[str], unknown: int, names: int, pronoun: bool, shown: Shown
) -> float | None:
    """What counts against an act; None if it is impossible."""
    if act in table("act_needs") and said.isdisjoint(table("act_needs")[act]):
        return None
    if act == "search" or (act == "errand" and not names):
        return 0.0
    if act == "compare":
        return 0.0 if names == 2 or (names and pronoun and shown.it().rows) else None
    wishes = _WISHES & said
    if act not in ABOUT_A_PLACE:
        unknown *= act not in ("home", "off_topic")
        unused = len(wishes - _USES.get(act, set()))
        return None if names else _UNUSED_WISH * unused + _UNUSED_WORD * unknown
    unused = 0 if act in _MAY_NAME_FOOD else len({"FOOD", "AREA"} & said)
    unused += act == "reject" and bool(wishes)
    if names > 1 and act in QUESTIONS:
        return None  # Several places are asked about as a list.
    if names:
        return _SECOND_NAME * (names - 1) + _UNUSED_WISH * unused
    narrows, nothing_shown = act != "rating" and bool(wishes), not (shown.it().rows or shown.coming)
    if not pronoun and (
        (act in _NEVER_UNSAID and not shown.has_subject) or (narrows and nothing_shown)
    ):
        return None
    unsaid = _NO_PRONOUN * (not pronoun) + _UNUSED_WISH * narrows * (
        not pronoun or act not in QUESTIONS
    )
    return unsaid * (not shown.has_subject) + _UNUSED_WISH * unused + _NOTHING_SHOWN * nothing_shown


def _surely_names_a_place(sentence: Sentence, guess: Guess) -> bool:
    """Whether words that match no place are a name all the same: "is Zorblax open"."""
    if len(guess.names) != 1 or guess.act in ("search", "reject"):
        return False
    (name,) = guess.names
    others = sentence.narrows or sentence.line.says("pronoun")
    return name.weight > 0 and guess.fit > _PLAIN_FIT and not others


def _lacks_its_places(guess: Guess, names: Sequence[NameCandidate]) -> bool:
    """In a list, a name that we do not know may stand beside one that we surely do."""
    missing = [_is_missing(named) for named in guess.places]
    sure = any(
        n.weight > _PART_OF_A_NAME for n, lost in zip(names, missing, strict=True) if not lost
    )
    unknown = (named for named, lost in zip(guess.places, missing, strict=True) if lost)
    compared = guess.act == "compare" and all(map(_sounds_like_a_name, unknown))
    return any(missing) and not (sure and (compared or any(name.members for name in guess.names)))


def _sounds_like_a_name(named: Named) -> bool:
    return not named.name.islower() or not all(map(is_english, fold(named.name).split()))


def _is_missing(named: Named) -> bool:
    """Words that are all English are not taken for a name through slips: "riddle" for "Griddle"."""
    slipped = named.grade == "slips" and all(map(is_english, fold(named.name).split()))
    return bool(named.name) and (not named.rows or named.grade == "loose" or slipped)


def _is_distinct(named: Named) -> bool:
    """Whether words are surely meant as a name, though nothing around them says so."""
    rare = not all(map(is_english, fold(named.name).split()))
    return not named.ordinary and (named.grade == "exact" or rare)


def _is_name_with_chat(sentence: Sentence, found: Sequence[NameCandidate]) -> bool:
    """Whether a search is one name, and words around it that ask for nothing more."""
    if len(found) != 1 or found[0].pointed or found[0].members:
        return False
    (name,) = found
    before, after = sentence.tags[: name.first], sentence.tags[name.last :]
    closes_clause = bool(after) and name.last in sentence.line.pauses
    wishes = (sentence.narrows and not closes_clause) or not _WISHES.isdisjoint([*before, *after])
    related = not (word_set("relations").isdisjoint(before) and word_set("but").isdisjoint(after))
    vague = "WORD" in (*before, *after) and len(name.span) == 1 and name.weight <= _SURE_NAME
    wishes |= any(sentence.query.each(When))
    return bool(before or after) and not (wishes or related or vague)
