"""The search and the needs that a message leaves, given those before it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import filterfalse, pairwise

from engine.language.frequency import is_chat, is_english, is_everyday
from engine.language.lexicon import CATEGORIES, meanings, word_set
from engine.reading import allergies, needs
from engine.reading.acts.relevance import chat_in, is_unclear, strange_words
from engine.reading.dialogue import Message, Reading
from engine.reading.names.in_search import with_name
from engine.reading.searches import Search, read_district
from engine.reading.times import combined
from engine.reading.tokens import Line
from engine.reading.wishes import meaningful, pack, unpack
from engine.reviews.word_kinds import FOOD, kinds_of
from engine.search import query as q
from engine.search.hours import When
from engine.search.index import Scope
from engine.search.query import Clause, Query, field_of

_FOR_ANY_FOOD = ("where", "within", "price", "open")
_LONGEST_DISTRICTS = 5
_BETWEEN_MEALS = {*CATEGORIES["treats"], *CATEGORIES["drinks"], *CATEGORIES["light_meals"]}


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
    said, gone = _dropped(plain, new, [*(old.clauses if old else ()), *held])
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
        if old and (unclear or _is_empty(new)) and (shrugs or not _lasting(reading, old, ())):
            return replace(changed(reading, message, []), act="shrug")
    if passed := [*chat_in(scope, new), *_corrected(plain, new)]:
        new = with_name(scope, new.without(passed))
        message = replace(message, query=new)
    old = None if plain.says("forgetting") else old
    clauses = _merged(reading, old.without(gone), new, altered) if old and not new.refused else None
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


def _corrected(plain: Line, query: Query) -> list[Clause]:
    """The clauses that a line takes back: "Greek, no wait, Lebanese"."""
    taken: list[Clause] = []
    for first, end in plain.find("second_thought"):
        wishes = [c for c in query.clauses if not isinstance(c.meaning, q.Filler | q.Word)]
        before = [clause for clause in wishes if clause.end <= first][-1:]
        after = [clause for clause in wishes if clause.start >= end][:1]
        alike = before and after and type(before[0].meaning) is type(after[0].meaning)
        if alike and not (before[0].is_need or before[0].negated or after[0].negated):
            taken += before
    return taken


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
    said, gone = _dropped(plain, query, [*old.clauses, *held])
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


def _dropped(plain: Line, new: Query, held: Sequence[Clause]) -> tuple[list[Clause], list[Clause]]:
    """The clauses of "forget the patio", and those of the `held` ones that it drops."""
    said: list[Clause] = []
    gone: list[Clause] = []
    for first, end in _dropping(plain):
        inside = [clause for clause in new.clauses if first <= clause.start < end]
        named = set(filter(None, map(meanings("wish_kinds").get, plain.words[first:end])))
        kinds = {*map(_kind, inside), *named}
        wishes = (c for c in held if not (c.allergy or isinstance(c.meaning, q.Filler)))
        hit = [
            clause
            for clause in wishes
            if _kind(clause) in kinds
            or (clause.is_need and "diet" in kinds)
            or (_is_subject(clause) and "food" in kinds)
        ]
        # "Forget sushi" refuses it, but "no need for a patio" only asks for less.
        needless = (first, end) in _needless(plain) and any(map(_is_subject, inside))
        if (
            hit
            or named
            or needless
            or any(isinstance(c.meaning, q.Feature | q.Price) for c in inside)
        ):
            said, gone = said + inside, gone + hit
    for first, _ in plain.find("is_fine"):  # "Italian is fine" lifts "not Italian".
        fine = [clause for clause in new.clauses if clause.end == first and not clause.negated]
        refused = (c for c in held if c.negated or c.meaning == q.Chains(wanted=False))
        if hit := [c for c in refused if fine and not c.is_need and _kind(c) == _kind(fine[0])]:
            said, gone = said + fine, gone + hit
    return said, gone


def _dropping(plain: Line) -> Iterator[tuple[int, int]]:
    for first, end in plain.find("dropping"):
        if plain.opens_a_clause(first):
            yield first, next(at for at in _breaks(plain) if at >= end)
    yield from _needless(plain)


def _needless(plain: Line) -> Iterator[tuple[int, int]]:
    """Where a line says that something does not matter."""
    for first, end in plain.find("dropped"):
        yield max(at for at in _breaks(plain) if at < first or not at), end


def _breaks(plain: Line) -> list[int]:
    return sorted({0, len(plain), *plain.pauses, *(at for at, _ in plain.find("ends_dropping"))})


def _merged(reading: Reading, old: Query, new: Query, altered: bool) -> list[Clause] | None:
    """The clauses of the old search as the new line changes it, or None if that starts afresh."""
    scope, plain = reading.scope, reading.sentence.plain
    changing = reading.given_a_wish
    named = new.name.clauses if new.name and new.name.matches[0].fit.whole else ()
    new = _without_chat(scope, new, named, compares=changing)
    said = [c for c in meaningful(new) if c.negated or not isinstance(c.meaning, q.Listed)]
    wishes = [clause for clause in said if not isinstance(clause.meaning, q.Filler)]
    is_name = bool(named) and new.name is not None and new.name.standing in ("only", "likely")
    swaps = plain.says("swapping") and not plain.says("afresh")
    if not (altered or changing or swaps or plain.says("adding")):
        if is_name or any(isinstance(clause.meaning, q.Like) for clause in wishes):
            return None
        lasting = _lasting(reading, old, wishes)
        old = old.without([c for c in old.clauses if lasting and not _lasts(c, lasting)])
        if lasting and not old.clauses:
            return None
    foods = [c for c in wishes if _is_subject(c) and isinstance(c.meaning, q.Food)]
    either = bool(foods) and plain.says("or_else")
    replaced: tuple[type, ...] = ()
    if wishes and (plain.says("swapping") or not plain.says("adding")):
        if not either and (foods or is_name or all(map(_is_subject, wishes))):
            replaced += (q.Food, q.Word, q.Like, q.Listed, q.Filler)
        replaced += (q.Mood,) * any(isinstance(c.meaning, q.Mood) and not c.negated for c in wishes)
    towns = [c for c in wishes if isinstance(c.meaning, q.Inside) and not c.negated]
    if towns and not foods and plain.says("another_choice") and any(old.each(q.Inside)):
        towns[0].either, wishes = True, [clause for clause in wishes if clause not in towns]
    kept = [c for c in old.clauses if not _gives_way(c, wishes, replaced)]
    features = {feature for clause, feature in old.each(q.Feature) if not clause.negated}
    said = [c for c in said if not (c.negated and (c.meaning in features or _kind(c) == "order"))]
    novel = [c for c in said if isinstance(c.meaning, q.Mood) and c.meaning.rule == "different"]
    if novel and (foods := [c for c in kept if _is_subject(c) and isinstance(c.meaning, q.Food)]):
        kept = [replace(c, negated=True, either=False) if c in foods else c for c in kept]
        said = [clause for clause in said if clause not in novel]
    for _, when in [*old.each(When)][:1]:
        said = [_on_the_day(clause, when, scope) for clause in said]
    shift = len(old.words) + 1
    clauses = [*kept, *(replace(c, start=c.start + shift, end=c.end + shift) for c in said)]
    if either:
        clauses.sort(key=lambda clause: not isinstance(clause.meaning, q.Food))
        clauses = [replace(c, either=isinstance(c.meaning, q.Food) or c.either) for c in clauses]
    return clauses


def _on_the_day(clause: Clause, old: When, scope: Scope) -> Clause:
    if not isinstance(clause.meaning, When):
        return clause
    return replace(clause, meaning=combined(old, clause.meaning, scope.asker.now.date()))


def _gives_way(clause: Clause, wishes: Sequence[Clause], replaced: tuple[type, ...]) -> bool:
    if not clause.negated and isinstance(clause.meaning, replaced):
        return True
    if isinstance(clause.meaning, q.Waiver) and any(wish.is_diet for wish in wishes):
        return clause.meaning.kind in ("diet", "all")
    rivals = [wish for wish in wishes if _kind(wish) == _kind(clause)]
    if _kind(clause) == "where":  # Refused towns add up.
        return any(not (c.negated or clause.negated) or c.meaning == clause.meaning for c in rivals)
    return bool(rivals)


def _is_subject(clause: Clause) -> bool:
    """Whether a clause says what to eat, or names a place."""
    unknown = clause.meaning == q.Word() and not is_everyday(clause.text)
    unknown = unknown and (not is_english(clause.text) or bool(kinds_of(clause.text) & FOOD))
    named = unknown or isinstance(clause.meaning, q.Food | q.Like | q.Listed)
    style = isinstance(clause.meaning, q.Food) and clause.meaning.label in CATEGORIES["styles"]
    return named and not style and not clause.negated and not clause.allergy


def _kind(clause: Clause) -> object:
    """Clauses of one kind cannot both hold, so the newer replaces the older."""
    match meaning := clause.meaning:
        case q.Feature() | q.Food() | q.Ingredient():
            return meaning
        case q.Word() | q.Filler():
            return clause.text
        case q.Waiver(kind):
            return "where" if kind == "area" else kind
        case q.Chains() | q.MinAverage():
            return type(meaning)
    return field_of(meaning) or meaning


def _without_chat(scope: Scope, query: Query, name: Sequence[Clause], compares: bool) -> Query:
    """Beside a change that is understood, other words are taken to be the reason for it."""
    asked = {at + 1 for at, word in enumerate(query.words) if word in word_set("asked_after")}
    words = [c for c in query.clauses if c.meaning == q.Word() and not c.allergy]
    words = [clause for clause in words if clause.start not in asked and clause not in name]
    if all(isinstance(c.meaning, q.Filler | q.Negation) for c in query.without(words).clauses):
        return query

    def is_aside(word: str) -> bool:
        if compares or is_english(word):
            return True
        return word not in scope.main.names.words and not len(scope.mentions(word)[0])

    chat = [clause for clause in words if all(map(is_aside, clause.text.split()))]
    return replace(query.without(chat), name=query.name if name else None)


def _lasting(reading: Reading, old: Query, wishes: Sequence[Clause]) -> tuple[str, ...]:
    """The subjects on which the last search holds, if a line begins another. Else none."""
    plain, shown = reading.sentence.plain, reading.dialogue.shown
    if any(map(_is_subject, wishes)):
        return _FOR_ANY_FOOD * any(map(_is_subject, old.clauses))
    if plain.says("afterthought") or any(c.negated or c.allergy for c in wishes):
        return ()
    if plain.says("anew") and any(isinstance(c.meaning, q.Mood) for c in wishes):
        return ("where", "within")
    # After a place that the search did not list, only "cheaper" or "what about" returns to it.
    moved_on = not shown.compared and shown.subject not in (None, *shown.numbered.values())
    between_meals = (food.label in _BETWEEN_MEALS for _, food in old.each(q.Food))
    a_meal = plain.says("any_meal") and any(between_meals)
    return _FOR_ANY_FOOD * (moved_on or a_meal or plain.says("afresh"))


def _lasts(clause: Clause, subjects: Sequence[str]) -> bool:
    refused = clause.negated and isinstance(clause.meaning, q.Food) and "price" in subjects
    return refused or field_of(clause.meaning) in subjects
