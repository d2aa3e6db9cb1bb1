"""Settles what a question asks, and of which places."""

from dataclasses import replace

from engine.core.places import DIETS
from engine.core.text import fold
from engine.language.frequency import is_everyday
from engine.language.lexicon import table
from engine.reading import details
from engine.reading.acts.guesses import QUESTIONS
from engine.reading.acts.tags import masked
from engine.reading.asks import CANNOT, Ask
from engine.reading.dialogue import Message, Reading
from engine.reading.follow_ups.searching import changed, searched
from engine.reading.references import pointed
from engine.reading.tokens import Line
from engine.search import query as q
from engine.search.query import Clause, Query
from engine.search.results import Named

_NARROWING = (q.Food, q.Inside, q.Near, q.NearMe, q.Downtown, q.Price, q.Mood, q.Like, q.Sort)
_ORDERS: dict[str, q.Order] = {"price": "price", "distance": "distance"}
"""After a search, asking which is the cheapest or the closest sorts it."""


def asking(message: Message, *asks: Ask) -> Message:
    act = asks[0].topic if asks[0].topic in QUESTIONS | {"safety"} else "request"
    return replace(message, act=act, detail=asks[0].detail, asks=tuple(dict.fromkeys(asks)))


def unnamed(reading: Reading) -> tuple[Named, ...]:
    """The places of a message that names none: "it", or each of those that were compared."""
    shown = reading.dialogue.shown
    each = shown.compared and not shown.has_subject and not reading.rest.says("singular")
    each |= len(shown.page) > 1 and reading.rest.says("any_of_these")
    return _each(reading) if each else (shown.it(),)


def _each(reading: Reading) -> tuple[Named, ...]:
    shown = reading.dialogue.shown
    listed = not shown.pair or (reading.old and reading.rest.says("of_all"))
    return tuple(pointed((row,)) for row in (shown.page if listed else shown.pair))


def question(reading: Reading, message: Message, topic: str) -> Message:
    named, rest, scope = message.places[0], reading.rest, reading.scope
    if (
        topic == "order"
        and reading.dialogue.shown.correctable
        and not reading.guess.names
        and not rest.says("of_ordering")
    ):
        return searched(reading)  # After ratings, "what should I try?" asks for places.
    unasked = not (reading.guess.names or rest.asks or topic == "errand")
    if (unasked and _is_narrowed(reading)) or (not reading.guess.names and rest.says("where_else")):
        return searched(reading)  # "It should be in the north."
    known = details.features(scope, rest) or rest.says("any_review_topic")
    if unasked and topic == "feature" and not known:
        return searched(reading)
    if topic in table("topic_words") and not any(rest.find("topic_words", topic)):
        if topic == "cuisine":
            return searched(reading)
        things = details.features(scope, rest) or details.asked_for(rest)
        topic = "feature" if things else topic
    elif topic in ("price", "order") and rest.says("of_reviews") and rest.match("how_much_of"):
        topic = "feature"
    elif topic == "opinions" and rest.says("how_many_reviews"):
        return asking(message, Ask("about"))
    of_the_list = not (named.name or named.certain or reading.dialogue.shown.has_subject)
    of_one = rest.says("of_one_place") or (rest.says("of_reviews") and not rest.says("of_these"))
    if of_the_list and topic in ("feature", "hours") and not of_one:
        return searched(reading)
    if topic in ("feature", "opinions", "about", "would_like"):
        things = details.features(scope, rest) if topic != "would_like" or named.name else []
        own = fold(named.name).split()
        unnamed_rest = rest.respelt(["NAME" if word in own else word for word in rest.words])
        said = ",".join(things) or details.asked_for(unnamed_rest, reviewed=topic != "feature")
        topic = "feature" if said else "about" if topic == "feature" else topic
        said = said or "complaints" * (topic == "opinions" and rest.says("complaining"))
        opening = rest.says("opening") and _asked_time(reading)
        return asking(message, *[Ask("hours", opening or "")] * bool(opening), Ask(topic, said))
    if topic == "hours":
        things = details.features(scope, rest)
        more = [Ask("feature", ",".join(things))] * bool(things)
        return asking(message, Ask(topic, _asked_time(reading)), *more)
    return asking(message, Ask(topic))


def requested(reading: Reading, message: Message) -> Message:
    """A request is of the places named, else of the search that the message makes, else of "it"."""
    rest, asks = reading.rest, reading.sentence.asks
    beyond_us = any(ask.topic in CANNOT for ask in asks)
    clauses, new = reading.outside.clauses, _is_narrowed(reading)
    refuses = any(clause.negated and clause.meaning != q.Word() for clause in clauses)
    shown = reading.dialogue.shown
    wishes = any(not isinstance(clause.meaning, q.Word | q.Filler) for clause in clauses)
    lacking = wishes and not (shown.it().rows or shown.coming)
    aside = all(ask.topic in ("remind", "ride", "plan") for ask in asks)
    aside |= beyond_us and shown.subject is not None and not rest.says("of_other_places")
    if not reading.guess.names and not aside and (new or refuses or (lacking and not beyond_us)):
        search = searched(reading)
        if search.act == "search":
            return replace(search, asks=asks)
    if not beyond_us:
        things = details.features(reading.scope, rest)
        asks = (*[Ask("feature", ",".join(things))] * bool(things), *asks)
        asks = (*[Ask("hours", _asked_time(reading))] * rest.says("opening"), *asks)
    return asking(replace(message, places=reading.guess.places or unnamed(reading)), *asks)


def _is_narrowed(reading: Reading) -> bool:
    """Whether a message has a food, an area or a price that the last search did not."""
    old = {clause.meaning for clause in (reading.old or Query()).clauses}
    clauses = reading.outside.clauses
    return any(isinstance(c.meaning, _NARROWING) and c.meaning not in old for c in clauses)


def about_anything(reading: Reading, message: Message) -> Message | None:
    """A question on a place that no act fits is one for its reviews: "does it cater?"."""
    rest, shown = reading.rest, reading.dialogue.shown
    if not (rest.match("yes_or_no") and (shown.it().rows or shown.coming)) or reading.guess.names:
        return None
    own = (shown.has_subject or shown.compared) and rest.says("of_its_own")
    if not (own or rest.says("of_one_place") or rest.says("any_of_these")):
        return None
    said = ",".join(details.features(reading.scope, rest)) or details.asked_for(rest)
    places = unnamed(reading)
    return (
        asking(replace(message, places=places), Ask("feature", said)) if said and places else None
    )


def again(reading: Reading, message: Message, topic: tuple[str, str]) -> Message:
    """The last question, of other places. They join those that were compared."""
    if topic[0] != "compare":
        return asking(message, Ask(*topic))
    places = (*_each(reading), *reading.guess.places)
    return replace(message, act="compare", places=places, detail=topic[1])


def comparison(reading: Reading, message: Message) -> Message | None:
    """A question of which place is the best, or the first by some criterion."""
    rest, guess = reading.rest, reading.guess
    which = rest.says("which_of") and len(guess.places) != 1
    places = message.places if message.act == "compare" else guess.places or _each(reading)
    if not (which or message.act in ("compare", "best")) or len(places) < 2:
        return None
    message = replace(message, places=places)
    chosen, by = bool(guess.places) or reading.dialogue.shown.compared, details.aspect(rest)
    located = any(q.field_of(clause.meaning) == "where" for clause in reading.outside.clauses)
    if not chosen and by in _ORDERS and reading.old and (located or len(places) > 2):
        order = Clause(q.Sort(_ORDERS[by]))
        return None if located else changed(reading, Message("search", message.needs), [order])
    if not by and (chosen or rest.says("judging")):
        if each := _of_each(reading):
            return asking(message, each)
        by = _criterion(reading)
    if not (by or chosen or message.act == "best"):
        return None
    near = [*reading.outside.each(q.Near), *(reading.old or Query()).each(q.Near)]
    return replace(
        message,
        act="compare" if by or chosen or len(places) == 2 or rest.says("comparing") else "best",
        detail=by or "taste",
        asks=(Ask("hours", _asked_time(reading, _without(rest, "aspects", by))),),
        area=near[0][1].area if near else None,
    )


def _criterion(reading: Reading) -> str:
    """The feature, dish or topic of reviews that places are compared by, if any."""
    rest = reading.rest
    foods = [clause.text for clause in reading.outside.wishes if isinstance(clause.meaning, q.Food)]
    topics = details.asked_for(rest, reviewed=True).split(",")
    for at, _ in rest.find("review_opposites"):
        return f"{rest.words[at]} {topics[0]}".strip()
    topics += (" ".join(rest.words[first:end]) for first, end in rest.find("any_review_topic"))
    return next(filter(None, [*details.features(reading.scope, rest), *foods, *topics]), "")


def _of_each(reading: Reading) -> Ask | None:
    """The question for each place, if a message that looks like a comparison wants no winner."""
    rest, topics = reading.rest, details.asked_for(reading.rest, reviewed=True)
    if topics and rest.says("reversing"):
        return Ask("feature", topics)
    if rest.says("judging"):
        return None
    if rest.says("opening"):
        return Ask("hours", _asked_time(reading))
    said = _criterion(reading) or details.asked_for(rest)
    asks = said and rest.match("yes_or_no") and not rest.says("choosing")
    return Ask("feature", said) if asks else None


def why(reading: Reading, message: Message) -> Message | None:
    """Why a place was listed, or was not, or where a number comes from."""
    rest = reading.rest
    if message.act != "why" and not rest.says("asking_why"):
        return None
    if message.act != "why" and not reading.guess.names and any(reading.outside.each(q.Food)):
        return None  # "Why not pizza?"
    places = reading.guess.places or (reading.dialogue.shown.it(),)
    return replace(message, act="why", places=places, affirms=not rest.says("why_not"))


def about_distance(reading: Reading, message: Message) -> Message | None:
    """How far a place is from a spot, or from another place, or whether it is the nearer."""
    rest, shown, named = reading.rest, reading.dialogue.shown, reading.guess.places
    it = (pointed(shown.it().rows[:1]),) if shown.it().rows else ()
    if it and all(n.name and n.grade != "exact" and is_everyday(fold(n.name)) for n in named):
        rest, named = reading.sentence.plain, ()  # "The station" is no part of a restaurant's name.
    if named and it and rest.match("is_it_nearer"):
        near = (reading.old or Query()).each(q.Near)
        area = near[0][1].area if near else None
        return replace(message, act="compare", places=(*named, *it), detail="distance", area=area)
    if not (rest.match("how_far") and (named or it)):
        return None
    if len(named) == 1 and it and rest.says("singular"):
        named = (*it, *named)
    places = named or (_each(reading) if shown.compared or rest.says("of_these") else (shown.it(),))
    origin = next(
        (rest.as_typed(end, rest.next_pause(first)) for first, end in rest.find("from_there")), ""
    )
    apart = len(places) == 2 and not origin and rest.says("of_each_other")
    return asking(
        replace(message, places=places), Ask("apart") if apart else Ask("distance", origin)
    )


def about_safety(reading: Reading, message: Message, names_an_allergy: bool) -> Message | None:
    rest, guess = reading.rest, reading.guess
    if not (rest.says("safety" if message.needs else "safe") or names_an_allergy):
        return None
    if not set(DIETS).issuperset(things := details.features(reading.scope, rest)):
        return None  # "Is it ok for kids?"
    unsaid = reading.dialogue.shown.subject is not None and not rest.says("of_other_places")
    if not (guess.names or rest.says("pronoun") or (unsaid and rest.says("safety"))):
        return None
    if rest.says("safety"):
        asks = guess.act in QUESTIONS or (rest.asks and bool(guess.names or unsaid))
    else:
        asks = guess.act in ("about", "would_like", "feature")
    about = replace(message, places=message.places or unnamed(reading))
    return asking(about, Ask("safety", ",".join(things)), *reading.sentence.asks) if asks else None


def about_the_subject(reading: Reading, message: Message) -> Message | None:
    """After one place was shown, "and Sunday?" or "parking?" asks about it and is no search."""
    rest, scope, dialogue = reading.rest, reading.scope, reading.dialogue
    shown, asks = dialogue.shown, rest.asks or rest.match("and_that") or dialogue.topic
    reviewed = rest.says("of_reviews") and rest.match("question") and shown.it().rows
    if not (shown.has_subject or shown.compared or reviewed) or not asks or reading.guess.names:
        return None
    of_these = shown.compared and rest.says("of_these")
    if rest.questioned and rest.match("is_it_dear"):
        return asking(replace(message, places=unnamed(reading)), Ask("price"))
    if (
        (reading.old and reading.sentence.compares)
        or any(reading.sentence.query.each(q.Listed))
        or (rest.says("of_other_places") and not (of_these or reviewed))
        or details.names_more(scope, rest)
    ):
        return None
    message = replace(message, places=_each(reading) if of_these else unnamed(reading))
    if things := ",".join(details.features(scope, rest)) or details.asked_for(rest, reviewed=True):
        return asking(message, Ask("feature", things))
    time = _asked_time(reading)
    return asking(message, Ask("hours", time)) if time or rest.says("opening") else None


def _asked_time(reading: Reading, rest: Line | None = None) -> str:
    topic, detail = reading.dialogue.topic or ("", "")
    return details.time_words(reading.scope, rest or reading.rest, detail * (topic == "hours"))


def _without(line: Line, name: str, key: str) -> Line:
    spans = line.find(name, key) if key in table(name) else ()
    return line.respelt([word or "NAME" for word in masked(line.words, spans, "NAME")])
