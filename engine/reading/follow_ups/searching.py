"""The search and the needs that a message leaves, given those before it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import filterfalse, pairwise

from engine.language.frequency import is_chat, is_english
from engine.language.lexicon import word_set
from engine.reading import allergies, needs
from engine.reading.acts.relevance import chat_in, is_unclear, strange_words
from engine.reading.dialogue import Message, Reading
from engine.reading.follow_ups.dropping import corrected, dropped, switched
from engine.reading.follow_ups.merging import lasting_subjects, merged
from engine.reading.names.in_search import with_name
from engine.reading.searches import Search, read_district
from engine.reading.wishes import meaningful, pack, unpack
from engine.reviews.word_kinds import FOOD, kinds_of
from engine.search import query as q
from engine.search.query import Clause, Query, field_of

_LONGEST_DISTRICTS = 5


def searched(reading: Reading, shrugs: bool = False) -> Message:
    """The message as a search: the last one changed, or a new one."""
    scope, plain, held = reading.scope, reading.sentence.plain, reading.dialogue.needs
    new, old, search = reading.sentence.query, reading.old, Search(plain.typed)
    if reading.guess.act == "search" and reading.guess.names:  # A name, and only chat around it.
        (name,) = reading.guess.names
        words = Clause(q.Word(), 0, 1, text=" ".join(new.words[name.first : name.last]))
        new = with_name(scope, unpack(scope, pack([words]), Query()))
        return Message("search", held, search=Search(reading.guess.places[0].name), query=new)
    if more := allergies.added(plain, new, held, _has_moved_on(reading)):
        return changed(reading, Message("search", needs.joined(held, more)), [])
    new = switched(plain, new, old or Query())
    said, gone = dropped(plain, new, [*(old.clauses if old else ()), *held])
    span, lifted = allergies.lifted(scope, plain, held)
    said += (clause for clause in new.clauses if clause.start in span and clause.end <= span.stop)
    theirs = plain.says("someone_else")
    if theirs:  # "My friend is not vegan."
        said += (c for c in new.clauses if c.negated and Clause(c.meaning).is_diet)
    elif plain.says("instead") and any(clause.is_diet for clause in new.clauses):
        lifted += [need for need in held if need.is_diet]
    new = with_name(scope, new.without([c for c in said if not isinstance(c.meaning, q.Waiver)]))
    held, told = tuple(need for need in held if need not in (*gone, *lifted)), needs.stated(new)
    if old and any(need.meaning == q.Ingredient() for need in told):  # "It's an allergy."
        refused = (c for c in (*old.clauses, *held) if c.negated and c.is_dietary)
        told += (replace(clause, start=0, end=0, allergy=True) for clause in refused)
    held = needs.joined(held, told) if theirs else needs.updated(held, new, told)
    message, altered = Message("search", held, search=search, query=new), bool(said)
    if not (altered or told or new.refused or reading.given_a_wish):
        shrugs = shrugs or plain.says("indifferent")
        if old and plain.says("both_foods"):
            return _with(reading, message, [replace(c, either=False) for c in old.clauses], [])
        unclear = is_unclear(scope, plain, new, old is not None, reading.guess.act == "off_topic")
        if unclear and not shrugs:
            unknown = strange_words(scope, reading.sentence.line, new)
            return Message("unclear", held, detail=" ".join(filterfalse(is_english, unknown)))
        if (
            old
            and (unclear or _is_empty(new))
            and (shrugs or not lasting_subjects(reading, old, ()))
        ):
            return replace(changed(reading, message, []), act="shrug")
    if passed := [*chat_in(scope, new), *corrected(plain, new)]:
        new = with_name(scope, new.without(passed))
        message = replace(message, query=new)
    old = None if plain.says("forgetting") else old
    clauses = merged(reading, old.without(gone), new, altered) if old and not new.refused else None
    if clauses is not None:
        return _with(reading, message, clauses, new.clauses)
    if altered or passed or reading.given:  # Its words alone would be read in another way.
        return replace(message, search=Search(wishes=pack(meaningful(new))))
    return message


def _has_moved_on(reading: Reading) -> bool:
    """Whether a food is being searched for, and the last change was not an allergy."""
    return bool(reading.old and reading.old.each(q.Food)) and not reading.dialogue.just_told


def moved(reading: Reading) -> Message | None:
    """The last search in the districts that a line names with no "in": "Tremont, I guess"."""
    plain, query = reading.sentence.plain, reading.sentence.query
    first = plain.past("before_a_district", 0)
    last = next((at for at, _ in plain.find("after_a_district") if at > first), len(plain))
    inside = [clause for clause in query.clauses if first <= clause.start < last]
    if not (
        reading.old
        and last - first <= _LONGEST_DISTRICTS
        and any(c.meaning == q.Word() for c in inside)
    ):
        return None
    if any(c.negated or kinds_of(c.text) & FOOD or isinstance(c.meaning, q.Food) for c in inside):
        return None
    if any(named.grade == "exact" for named in reading.guess.places):
        return None
    ors = [at for at in range(first, last) if plain.words[at] in word_set("either")]
    texts = (plain.as_typed(at + 1, end) for at, end in pairwise([first - 1, *ors, last]))
    areas = [read_district(reading.scope, text) for text in texts]
    if not (found := [replace(area, either=bool(at)) for at, area in enumerate(areas) if area]):
        return None
    message = Message("search", reading.dialogue.needs)
    return changed(reading, message, found) if len(found) == len(areas) else None


def _is_empty(query: Query) -> bool:
    """Whether a line has no wish, but only everyday words."""
    return not query.name and all(
        isinstance(c.meaning, q.Filler | q.Negation)
        or (c.meaning == q.Word() and not c.negated and _is_talk(c.text))
        for c in query.clauses
    )


def _is_talk(word: str) -> bool:
    return is_chat(word) or word in word_set("reactions")


def changes_the_search(reading: Reading) -> bool:
    """Whether a message lifts or adds a need or, naming no place, drops a wish."""
    held, plain, query = reading.dialogue.needs, reading.sentence.plain, reading.sentence.query
    old = reading.old or Query()
    said, gone = dropped(plain, query, [*old.clauses, *held])
    of_a_wish = reading.old and not (reading.guess.names or plain.says("own"))
    return bool(
        (of_a_wish and (said or gone))
        or any(need in gone for need in held)
        or allergies.lifted(reading.scope, plain, held)[1]
        or allergies.added(plain, query, held, _has_moved_on(reading))
    )


def changed(reading: Reading, message: Message, added: Sequence[Clause]) -> Message:
    """The message with the last search, and these clauses in place of any on their subject."""
    subjects = {field_of(clause.meaning) for clause in added}
    kept = [c for c in (reading.old or Query()).clauses if field_of(c.meaning) not in subjects]
    return _with(reading, message, [*kept, *added], added)


def _with(
    reading: Reading, message: Message, clauses: Sequence[Clause], new: Sequence[Clause]
) -> Message:
    """A metro area that was picked stays, unless the `new` clauses say where."""
    last, moves = reading.dialogue.search, any(field_of(c.meaning) == "where" for c in new)
    wishes = pack(clause for clause in clauses if not clause.is_need)
    search = Search(wishes=wishes, metro="" if moves or not last else last.metro)
    return replace(message, search=search, query=None, follows=True)
