"""Settles a message whose likeliest act is known, and finds the particulars of that act."""

from dataclasses import replace

from engine.core.geo import Area
from engine.core.places import DIETS
from engine.core.text import fold
from engine.language.frequency import is_english, is_everyday
from engine.language.lexicon import word_set
from engine.reading import details, needs
from engine.reading.acts import questions
from engine.reading.acts.guesses import ABOUT_A_PLACE, QUESTIONS, VERDICTS
from engine.reading.acts.relevance import strange_words
from engine.reading.dialogue import Message, Reading
from engine.reading.follow_ups.searching import changed, changes_the_search, moved, searched
from engine.reading.references import pointed
from engine.reading.searches import Search, category_of, locate
from engine.reading.statements.feelings import denies, felt_stars
from engine.reading.statements.grammar import whole_form
from engine.reading.wishes import meaningful, pack
from engine.search import query as q
from engine.search.query import Clause, Query

_ERASING = ("forget", "export", "undo", "unrate", "save", "want", "closed")
_KEEPING_THEIR_ACT = ABOUT_A_PLACE | {"diet", "compare"}
_GIVING_WAY = ("more", "yes", "no", "chatter", "greeting", "help", "complaint", "accept")
_FIRM_WISHES = (q.Food, q.Inside, q.Price)
_BRIEF = 4
_LONGEST_AFTER_HOME = 3


def settled(reading: Reading) -> Message:
    act, rest, dialogue = reading.guess.act, reading.rest, reading.dialogue
    places = reading.guess.places
    if act == "compare" and len(places) < 2:
        places = (dialogue.shown.it(), *places)
    elif act in ABOUT_A_PLACE:
        places = places or questions.unnamed(reading)
    told = _told(reading)
    message = Message(act, needs.joined(dialogue.needs, told), places)
    allergic = any(need.allergy for need in told)
    if safety := questions.about_safety(reading, message, allergic):
        return safety
    if not reading.sentence.asks and (distance := questions.about_distance(reading, message)):
        return distance
    if reading.sentence.asks:
        return questions.requested(reading, message)
    refuses = (allergic or any(need.negated for need in told)) and act not in _KEEPING_THEIR_ACT
    others = reading.given_a_wish and not reading.guess.names and rest.says("any_others")
    if not refuses and _outdoes_a_named_place(reading):
        return _like_with_wishes(reading, dialogue.shown.it().rows[0])
    if refuses or others or changes_the_search(reading):
        return searched(reading)
    if elsewhere := moved(reading):
        return elsewhere
    if rest.match("humming"):
        return replace(message, act="chatter", places=())
    if rest.match("whats_around") and any(reading.sentence.query.each(q.Near)):
        return _around(reading)
    if reading.guess.places and rest.match("undoing"):
        return replace(message, act="unrate", places=reading.guess.places)
    if reading.guess.places and dialogue.shown.has_subject and rest.match("versus"):
        places = (dialogue.shown.it(), *reading.guess.places)
        return replace(message, act="compare", places=places, detail="taste")
    if rest.says("forget_home"):
        return replace(message, act="home", places=(), affirms=False)
    if _is_an_afterword(reading):
        return replace(message, act="note", places=(dialogue.shown.it(),), detail=rest.typed)
    if rest.says("what_are_you"):
        return replace(message, act="identity", places=())
    if rest.says("weather"):
        return replace(message, act="off_topic", places=())
    brief = rest.respelt([*filter(None, reading.brief)])
    form = whole_form(brief, ("reject", "choose", "more"))
    if form == "more":
        message = replace(message, closed=act == "more")
    elif form and places and places[0].rows and not places[0].ordinary:
        return replace(message, act=form, closed=True)
    if (
        brief.match("taking")
        and not rest.asks
        and (taken := reading.guess.places or (dialogue.shown.it(),))[0].rows
    ):
        return replace(message, act="choose", places=taken)
    if dialogue.topic and places and brief.past("same_question", 0) == len(brief):
        return questions.again(reading, message, dialogue.topic)
    listed = (
        rest.says("of_the_list")
        or act in ("save", "want")
        or (act == "reject" and not reading.old and bool(reading.guess.names))
    )
    unwants = (
        places and listed and rest.says("taking_off") and (act != "reject" or rest.says("off"))
    )
    if rest.says("dont_change") if act in _ERASING or unwants else rest.says("dont_refuse"):
        return replace(message, act="keep")
    if unwants:
        return replace(message, act="unwant")
    if asked := questions.comparison(reading, message) or questions.why(reading, message):
        return asked
    if _is_a_closing(reading):
        return replace(message, act="bye" if act == "bye" else "thanks", places=())
    if _is_a_stray_name(reading):
        return replace(message, act="unclear", places=())
    if not reading.guess.names and act in _GIVING_WAY and _is_a_search(reading):
        return searched(reading)
    if dialogue.shown.subject is not None and rest.match("never_been"):
        return replace(message, act="want", places=(dialogue.shown.it(),))
    if act in QUESTIONS:
        return questions.question(reading, message, act)
    return _particulars(reading, message)


def _around(reading: Reading) -> Message:
    """Anything near a place, whatever was searched for before."""
    query = reading.sentence.query
    wishes = pack(meaningful(query.without([clause for clause, _ in query.each(q.Word)])))
    return Message("search", reading.dialogue.needs, search=Search(wishes=wishes), follows=True)


def _is_an_afterword(reading: Reading) -> bool:
    """Whether a message tells of a dish, just after its place was rated or logged."""
    rest, shown = reading.rest, reading.dialogue.shown
    told = rest.match("dish_was") and felt_stars(rest) is not None and not rest.asks
    return bool(
        told
        and shown.correctable
        and shown.has_subject
        and not (reading.guess.names or reading.guess.scores)
    )


def _is_a_search(reading: Reading) -> bool:
    """Whether a message that seems to be small talk has a wish in it, or says that any will do."""
    clauses = reading.sentence.query.clauses
    if all(c.meaning == q.Filler(venue=True) or _is_a_mood(c) for c in clauses):
        return True
    hungry = reading.rest.says("eating_out") and reading.guess.act != "help"
    hungry |= reading.given_a_wish or bool(reading.old and reading.rest.says("what_now"))
    return hungry or reading.rest.says("indifferent") or _has_a_wish(reading)


def _is_a_mood(clause: Clause) -> bool:
    return isinstance(clause.meaning, q.Mood) and clause.text not in word_set("praise")


def _has_a_wish(reading: Reading) -> bool:
    return any(
        isinstance(c.meaning, _FIRM_WISHES) for c in reading.outside.clauses if not c.guessed
    )


def _is_a_closing(reading: Reading) -> bool:
    """Thanks or a goodbye that asks for nothing more, whatever else it chats about."""
    rest, guess = reading.rest, reading.guess
    if guess.names or guess.act not in (
        "search",
        "would_like",
        "about",
        "no",
        "chatter",
        "bye",
        "off_topic",
    ):
        return False
    firm = (q.Feature, q.Price, q.Sort, q.NearMe, q.Like, q.Listed)
    wishes = _has_a_wish(reading) or reading.given_a_wish or rest.says("seeking")
    brief = len(rest) <= _BRIEF and any(
        isinstance(c.meaning, firm) for c in reading.outside.clauses
    )
    return rest.says("closing") and not (wishes or brief or rest.asks or rest.says("eating_out"))


def _is_a_stray_name(reading: Reading) -> bool:
    """Whether part of a name came up by chance in talk of other things: "my algebra homework"."""
    guess, shown = reading.guess, reading.dialogue.shown
    if len(guess.places) != 1 or not (named := guess.places[0]).name:
        return False
    if named.grade == "exact" and not is_everyday(fold(named.name)):
        return False
    seen = {shown.subject, *shown.page}.intersection(named.rows)
    if seen or not is_english(fold(named.name)):
        return False
    return bool(strange_words(reading.scope, reading.rest, reading.outside)) and not (
        guess.scores or reading.rest.says("any_review_topic")
    )


def _particulars(reading: Reading, message: Message) -> Message:
    scope, rest, shown = reading.scope, reading.rest, reading.dialogue.shown
    named = message.places[0] if message.places else shown.it()
    match message.act:
        case "search" if reading.guess.names and rest.says("of_reviews"):
            return questions.question(reading, message, "feature")
        case "search" | "off_topic":
            search = questions.about_the_subject(reading, message) or searched(reading)
            own = shown.subject is not None and not rest.says("of_other_places")
            doubted = search.act in ("unclear", "shrug") or (own and search.act == "search")
            if doubted and (question := questions.about_anything(reading, message)):
                return question
            other = search.act == "unclear" and len(rest) > _BRIEF and (rest.asks or not shown.page)
            return message if other and message.act == "off_topic" else search
        case "like" if named.rows and (_has_more_wishes(reading) or _has_an_area(reading)):
            return _like_with_wishes(reading, named.rows[0])
        case "back":
            return replace(message, detail="first" * rest.says("first_list"))
        case "reject" if not (reading.guess.names or rest.says("turns_down")):
            return replace(message, act="chatter", places=())
        case "reject" if not reading.guess.names and rest.says("one_place"):
            return replace(
                message, places=(pointed(named.rows[: len(named.rows) * shown.has_subject or 1]),)
            )
        case "best" if not shown.page or (_has_more_wishes(reading) and not rest.says("judging")):
            return searched(reading)
        case "feeling" | "visit" if rest.says("stayed_away"):
            return replace(message, act="keep")
        case "shrug":
            return searched(reading, shrugs=True)
        case "feeling" | "visit" | "rating" if rest.says("hearsay") or (
            rest.match("question") and not reading.guess.scores
        ):
            return questions.question(reading, message, "about")
        case "feeling" if (
            not reading.guess.names
            and (not shown.has_subject or strange_words(scope, rest, reading.outside))
            and not rest.says("past_meal")
        ):
            return replace(message, act="chatter", places=())  # "It's so humid, I hate it."
        case "feeling" if felt_stars(rest) is None and not rest.says("of_a_meal"):
            return (
                searched(reading) if named.name else questions.question(reading, message, "about")
            )
        case "visit" if _tires_of_the_list(reading, message):
            return replace(message, act="reject")
        case "feeling" | "visit":
            return replace(message, stars=felt_stars(rest), day=details.past_day(scope, rest))
        case "rating":
            score = reading.guess.scores[0]
            stars = score.amount * 5 / (score.scale if score.amount <= score.scale else 10)
            given = None if denies(rest.words) else min(5, max(1, stars))
            given = felt_stars(rest) if rest.says("second_thoughts") else given
            return replace(message, stars=given, day=details.past_day(scope, rest))
        case "note":
            after = [name.last for name in reading.guess.names] or [
                e for _, e in rest.find("pronoun")
            ]
            note = rest.typed.partition(":")[2] or rest.as_typed(
                min(after or [len(rest)]), len(rest)
            )
            return replace(message, detail=note.strip())
        case "closed" if rest.asks or any(map(scope.asker.view.is_closed, named.rows[:1])):
            return questions.question(reading, message, "hours")
        case "closed" if rest.says("not_closed"):
            return replace(message, act="keep")
        case "no" if any(map(_is_a_refusal, reading.outside.clauses)):
            return searched(reading)
        case "reject" if named.name and (named.ordinary or not named.rows):
            return searched(reading)
        case "restart":
            kept = (need for need in message.needs if need.own or need.is_dietary)
            return replace(message, needs=tuple(kept))
        case "no":
            return replace(message, affirms=not rest.says("bare_refusal"))
        case "diet" if named.rows and rest.match("yes_or_no") and rest.says("of_one_place"):
            return questions.question(reading, replace(message, places=(named,)), "feature")
        case "wants" if named.rows and rest.match("adding_it"):
            return replace(message, act="save", places=(named,))
        case "diet" | "home" if (
            rest.asks or rest.says("someone_else") or not rest.says("themselves")
        ):
            return searched(reading)
        case "diet":
            return _diet(reading, message)
        case "home":
            return _home(reading, message)
        case "taste":
            return _taste(reading)
    return message


def _tires_of_the_list(reading: Reading, message: Message) -> bool:
    """Whether "been to all of those" asks for others, and tells of no one meal."""
    rest, listed = reading.rest, not any(named.name for named in message.places)
    known = reading.sentence.plain.says("known_already") and felt_stars(rest) is None
    known &= len(message.places) > 1 or not reading.dialogue.shown.has_subject
    return bool(reading.old and listed and known) and not details.past_day(reading.scope, rest)


def _has_an_area(reading: Reading) -> bool:
    return any(q.field_of(c.meaning) == "where" for c in (reading.old or Query()).clauses)


def _has_more_wishes(reading: Reading) -> bool:
    plain = (q.Word, q.Filler, q.Negation, q.Like, q.Listed, q.Mood, q.Unrated)
    return any(not isinstance(clause.meaning, plain) for clause in reading.outside.clauses)


def _outdoes_a_named_place(reading: Reading) -> bool:
    """Whether "something cheaper" follows one place that was asked for by name."""
    subject, old = reading.dialogue.shown.subject, reading.old or Query()
    if subject is None or reading.guess.names or any(reading.outside.each(q.Food)):
        return False
    name = fold(reading.scope.asker.view.place(subject).name)
    named = all(isinstance(clause.meaning, q.Word) and clause.text in name for clause in old.wishes)
    outdoing = (
        isinstance(c.meaning, q.Price) or c.meaning == q.Sort("average") for c in reading.given
    )
    return named and any(outdoing) and reading.guess.act not in QUESTIONS


def _like_with_wishes(reading: Reading, row: int) -> Message:
    """In "something similar nearby", it is near that place."""
    place = reading.scope.asker.view.place(row)
    area = Area(place.name, place.metro, place.latitude, place.longitude)
    nearby = place.latitude is not None and not reading.rest.says("themselves")
    wishes = reading.outside.without(
        [c for c in reading.outside.clauses if isinstance(c.meaning, q.Word | q.Like | q.Listed)]
    )
    wishes = wishes.changed({c: q.Near(area) for c, _ in wishes.each(q.NearMe) if nearby})
    clauses = [Clause(q.Like(place.id)), *meaningful(wishes)]
    if reading.old and not any(q.field_of(clause.meaning) == "where" for clause in clauses):
        clauses += [c for c in reading.old.clauses if q.field_of(c.meaning) in ("where", "within")]
    held = needs.joined(reading.dialogue.needs, needs.stated(wishes))
    return Message("search", held, search=Search(wishes=pack(clauses)), follows=True)


def _is_a_refusal(clause: Clause) -> bool:
    """As "no chains" and "not crowded" are, unlike "not now"."""
    talk = isinstance(clause.meaning, q.Word) and all(map(is_everyday, clause.text.split()))
    wish = not (talk or isinstance(clause.meaning, q.Filler | q.Negation))
    return wish and (clause.negated or denies(clause.text.split()[:-1]))


def _told(reading: Reading) -> list[Clause]:
    """The needs that a message tells of, whatever else it does. A question may only ask of one."""
    rest = reading.rest
    if reading.guess.act in VERDICTS and not rest.says("illness"):
        return []  # "The shrimp made me sick."
    clauses = [c for c in reading.outside.clauses if not c.is_diet or c.allergy or c.own]
    return needs.stated(Query(clauses=tuple(clauses)))


def _diet(reading: Reading, message: Message) -> Message:
    diets = [name for name in details.features(reading.scope, reading.rest) if name in DIETS]
    if not diets:
        return searched(reading)
    affirms = not reading.rest.says("no_longer")
    said = [Clause(q.Feature(diet), text=diet, negated=not affirms) for diet in diets]
    new = [replace(need, own=True) for need in needs.stated(reading.outside) or said] * affirms
    held = needs.updated(reading.dialogue.needs, Query(clauses=tuple(said)), new)
    return changed(
        reading, replace(message, needs=held, detail=",".join(diets), affirms=affirms), []
    )


def _home(reading: Reading, message: Message) -> Message:
    """The home is the longest run of words that is a location, after one such as "in"."""
    rest = reading.rest
    last = next((first for first, _ in rest.find("after_home") if first), len(rest))
    starts = [end for _, end in rest.find("before_home") if end < last] or [0]
    ends = range(last, last - _LONGEST_AFTER_HOME - 1, -1)
    texts = [rest.as_typed(start, end) for start in starts for end in ends if start < end]
    found = ((text, locate(reading.scope, text)) for text in texts)
    text, area = next(((text, area) for text, area in found if area), (texts[0], None))
    passing = rest.says("whereabouts") and not (rest.says("lives") or reading.old)
    if passing or not rest.says("at_home" if area else "lives"):
        return searched(reading)
    affirms = not (denies(rest.words) or rest.says("no_longer"))
    where = [c for c in reading.sentence.query.clauses if q.field_of(c.meaning) == "where"]
    message = replace(message, area=area, detail=text, affirms=affirms)
    return changed(reading, message, [replace(clause, end=clause.start) for clause in where])


def _taste(reading: Reading) -> Message:
    """The search is run as it was put. It is also a taste if it plainly likes or dislikes."""
    message, stars = searched(reading), felt_stars(reading.rest)
    foods = reading.sentence.query.each(q.Food)
    names = dict.fromkeys(filter(None, (category_of(reading.scope.main, f) for _, f in foods)))
    likes = stars in (4, 5)
    unclear = stars in (None, 3) or any(clause.negated == likes for clause, _ in foods)
    if not names or unclear or reading.rest.says("someone_else"):
        return message
    return replace(message, act="taste", detail=",".join(names), affirms=likes)
