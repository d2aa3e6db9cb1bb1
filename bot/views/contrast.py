"""Which of several places comes first by one criterion, and what each has to show for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import hypot, inf
from typing import NamedTuple

from bot.core.context import Context
from bot.views import facts, reviews, wording
from engine.core.display import listed
from engine.core.geo import Area, format_distance
from engine.core.places import FEATURES, MINUTES_PER_DAY
from engine.language.formats import weekday
from engine.language.translation import mark, number, term, tr, trn
from engine.reading.times import read_time
from engine.reading.tokens import tokenise
from engine.recommender.entries import Entry
from engine.reviews.themes import Hearsay
from engine.search import hours
from engine.search.location.gazetteer import area_name


class _Wording(NamedTuple):
    first_of_two: str
    first_of_more: str
    tie: str
    untold: str
    needed: str
    """The data that it takes to tell."""


_WORDS = {
    "taste": _Wording(
        # Translators: {figure} is a value, such as "4.2 ★", or "4.2 ★ against 3.9 ★".
        mark("{name} suits you better: {figure}"),
        mark("{name} suits you best: {figure}"),
        mark("{names} suit you equally well, at {figure}"),
        # Translators: {reason} is a main clause: "I have no prices for these".
        mark("I cannot tell which suits you best: {reason}"),
        # Translators: As {data} in "I have no {data} for these".
        mark("ratings"),
    ),
    "price": _Wording(
        mark("{name} is cheaper: {figure}"),
        mark("{name} is the cheapest: {figure}"),
        mark("{names} cost about the same, at {figure}"),
        mark("I cannot tell which is the cheapest: {reason}"),
        mark("prices"),
    ),
    "dearest": _Wording(
        mark("{name} costs more: {figure}"),
        mark("{name} costs the most: {figure}"),
        mark("{names} cost about the same, at {figure}"),
        mark("I cannot tell which costs the most: {reason}"),
        mark("prices"),
    ),
    "distance": _Wording(
        mark("{name} is closer: {figure}"),
        mark("{name} is the closest: {figure}"),
        mark("{names} are equally close, at {figure}"),
        mark("I cannot tell which is the closest: {reason}"),
        mark("positions"),
    ),
    "latest": _Wording(
        mark("{name} is open later: {figure}"),
        mark("{name} is open latest: {figure}"),
        mark("{names} close at the same time, at {figure}"),
        mark("I cannot tell which is open latest: {reason}"),
        mark("hours"),
    ),
    "earliest": _Wording(
        mark("{name} opens earlier: {figure}"),
        mark("{name} opens earliest: {figure}"),
        mark("{names} open at the same time, at {figure}"),
        mark("I cannot tell which opens earliest: {reason}"),
        mark("hours"),
    ),
    "average": _Wording(
        mark("{name} is better rated: {figure}"),
        mark("{name} is the best rated: {figure}"),
        mark("{names} have the same average, at {figure}"),
        mark("I cannot tell which is the best rated: {reason}"),
        mark("averages"),
    ),
    "popular": _Wording(
        mark("{name} has more reviews: {figure}"),
        mark("{name} has the most reviews: {figure}"),
        mark("{names} have as many reviews, at {figure}"),
        mark("I cannot tell which has the most reviews: {reason}"),
        mark("reviews"),
    ),
}
_NIGHT = hours.When("", 23 * 60, 60 + hours.NIGHT_ENDS)
_MORNING = hours.When("", hours.NIGHT_ENDS, 8 * 60)
_SUPPORT = {"yes": 2, "likely": 1, "unknown": 0, "no": -1}


@dataclass(frozen=True, slots=True)
class Measure:
    entry: Entry
    score: float | None = None
    """The highest comes first. None if the data does not tell."""
    figure: str = ""
    """The value, as a title gives it."""
    line: str = ""
    """The value, as it stands under the place."""
    margin: float = 0.0
    """How far chance could have moved the score."""
    said: Hearsay | None = None

    def ties(self, other: "Measure") -> bool:
        gap = abs((self.score or 0) - (other.score or 0))
        return self.score == other.score or gap < hypot(self.margin, other.margin)


@dataclass(frozen=True, slots=True)
class Contrast:
    title: str
    measures: list[Measure]
    """The winner first."""
    winners: list[Measure]
    """Several if they tie, and none if the data cannot tell."""


def contrast(
    context: Context, by: str, shown: Sequence[Entry], origin: Area | None = None, time: str = ""
) -> Contrast:
    """A place that has closed for good never wins. Equals stand in the order of their taste."""
    timing = read_time(tokenise(time), 0, context.local_now, expected=True) if time else None
    when = timing.when if timing else None
    origin = origin if origin and origin.latitude is not None else None
    start = origin or facts.home(context)
    measures = sorted(
        (Measure(e) if e.closed else _measure(context, by, e, start, when) for e in shown),
        key=lambda m: (m.entry.closed, m.score is None, -(m.score or 0), -m.entry.predicted),
    )
    running = [each for each in measures if not each.entry.closed]
    known = [each for each in running if each.score is not None]
    best = [each for each in known if each.ties(known[0])]
    if not running:
        title = (
            tr("Both have closed for good") if len(shown) == 2 else tr("All have closed for good")
        )
    elif len(running) == 1 and len(shown) == 2:
        title, best = (
            tr(
                "Pick {name}: {other} has closed for good",
                name=_names(running),
                other=measures[1].entry.place.name,
            ),
            running,
        )
    elif len(running) == 1:
        title, best = (
            tr("Pick {name}: the others have closed for good", name=_names(running)),
            running,
        )
    elif said := running[0].said:
        best = best if len(known) > 1 and any(each.margin for each in known) else []
        best = [each for each in best if each.margin]
        title = _by_reviews(said, best, known)
    elif by in FEATURES:
        best = [each for each in best if (each.score or 0) > 0]
        title = _by_feature(by, best, len(running))
    elif by == "distance" and start is None:
        title = tr(
            "Only in private, and with a {command}, can I tell which is closer",
            command=context.spell("home"),
        )
    elif by in ("latest", "earliest") and timing and when is None:
        title, best = (
            tr("When is “{words}”? These are the next usual hours", words=wording.clip(time, 40)),
            [],
        )
    elif len(known) < 2:
        title, best = _untold(by, known), []
    elif known[0].score == -inf:
        title, best = tr("None of these is known to be open then: {hours}", hours=known[0].line), []
    else:
        title = _by_figure(by, best, known)
        if by == "distance" and origin:
            # Translators: Such as "Alder is closer: 1 km against 2 km" and "the park".
            title = tr("{comparison} from {area}", comparison=title, area=area_name(origin))
    return Contrast(title, measures, best)


def _measure(
    context: Context, by: str, entry: Entry, start: Area | None, when: hours.When | None
) -> Measure:
    place = entry.place
    match by:
        case "taste":
            rated = entry.rated if context.candid else None
            if rated is None and wording.is_guess(context, entry.row):
                return Measure(entry)
            stars = round(rated or entry.predicted, 1)
            return Measure(entry, stars, f"{wording.tenths(stars)} ★")
        case "price" | "dearest" if place.price:
            score = place.price if by == "dearest" else -place.price
            return Measure(entry, score, "$" * place.price, facts.price_level(place.price))
        case "distance" if (km := facts.km_from(start, place)) is not None:
            away = format_distance(km, context.units)
            return Measure(entry, -round(km, 2), away, tr("{distance} away", distance=away))
        case "distance" if start is None:
            return Measure(entry)
        case "latest" | "earliest" if place.hours:
            return _by_hours(context, by == "latest", entry, when)
        case "average" if place.average is not None:
            average = round(place.average, 1)
            return Measure(
                entry,
                average,
                f"{wording.tenths(average)} ★",
                tr("Averages {stars} ★", stars=wording.tenths(average)),
            )
        case "popular" if place.review_count:
            line = trn("{count} review", "{count} reviews", place.review_count)
            return Measure(entry, place.review_count, number(place.review_count), line)
    if by in _WORDS:
        # Translators: {data} is a bare plural, such as "prices" or "hours".
        return Measure(entry, line=tr("No {data} in my data", data=tr(_WORDS[by].needed)))
    line = facts.offering(context, entry.row, by)
    said = context.recommender.loaded.reviews.said_of(entry.row, by)
    if by in FEATURES:
        verdict = context.finder.feature(entry.row, by, context.asker).verdict
        if said.is_two_sided and verdict in ("likely", "unknown"):
            verdict = "likely" if said.leaning == next(iter(said.sides)) else "unknown"
        return Measure(entry, _SUPPORT[verdict], line=line)
    share, margin = said.standing
    if not said.texts or (said.is_two_sided and not margin):
        return Measure(entry, line=line, said=said)
    return Measure(entry, share, reviews.share(said), line, margin, said)


def _by_hours(context: Context, late: bool, entry: Entry, when: hours.When | None) -> Measure:
    """With no day asked for, closing is tonight's and opening is the next morning's."""
    place = entry.place
    if when is None or when.start is None:
        when = _NIGHT if late else _MORNING
    day = hours.weekday_of(place, when, context.now)
    midnight, name = day * MINUTES_PER_DAY, weekday(day)
    line = f"{name}: {hours.hours_on(place, day)}"
    spans = [(opens - midnight, closes - midnight) for opens, closes in place.hours]
    if any(opens <= 0 and closes >= MINUTES_PER_DAY for opens, closes in spans):
        return Measure(entry, inf, tr("24 hours on {weekday}", weekday=name), line)
    if not (spans := [span for span in spans if 0 <= span[0] < MINUTES_PER_DAY]):
        return Measure(entry, -inf, "", line)
    minute = spans[-1][1] if late else spans[0][0]
    return Measure(
        entry,
        minute if late else -minute,
        # Translators: Such as "11 pm on Sunday".
        tr("{time} on {weekday}", time=hours.clock(minute), weekday=name),
        line,
    )


def _by_figure(by: str, best: list[Measure], known: list[Measure]) -> str:
    words, figure = _WORDS[by], best[0].figure
    if len(best) > 1:
        return _tie(tr(words.tie, names=_names(best), figure=figure), len(best) == len(known))
    if len(known) > 2:
        return tr(words.first_of_more, name=_names(best), figure=figure)
    if by not in ("latest", "earliest"):
        figure = tr("{figure} against {other}", figure=figure, other=known[1].figure)
    return tr(words.first_of_two, name=_names(best), figure=figure)


def _tie(sentence: str, of_all: bool) -> str:
    return (
        tr("A tie: {sentence}", sentence=sentence)
        if of_all
        else tr("A tie for first: {sentence}", sentence=sentence)
    )


def _by_feature(by: str, best: list[Measure], among: int) -> str:
    feature = term(by)
    if not best and among == 2:
        return tr("Neither of these is listed for “{feature}”", feature=feature)
    if not best:
        return tr("None of these is listed for “{feature}”", feature=feature)
    # Translators: Places, as {names} in "{feature}: yes for {names}".
    everyone = tr("both") if among == 2 else tr("all of them")
    names, feature = everyone if len(best) == among else _names(best), wording.sentence(feature)
    if best[0].score == _SUPPORT["yes"]:
        return tr("{feature}: yes for {names}", feature=feature, names=names)
    return tr(
        "{feature}: likely, though not known for sure, for {names}", feature=feature, names=names
    )


def _by_reviews(said: Hearsay, best: list[Measure], known: list[Measure]) -> str:
    """`said` is of the first place."""
    topic, name = said.theme.shown, _names(best)
    if not best:
        # Translators: {topic} is such as "the service", or a dish in quotation marks.
        return tr("I cannot tell: too few reviews of these speak of {topic}", topic=topic)
    if len(best) > 1:
        alike = tr("reviews of {names} say much the same of {topic}", names=name, topic=topic)
        return _tie(alike, len(best) == len(known))
    if not said.is_two_sided:
        return tr(
            "Reviews of {name} speak most of {topic}: {share}",
            name=name,
            topic=topic,
            share=best[0].figure,
        )
    hoped, feared = said.sides
    if said.leaning == hoped:
        # Translators: {say} is a plural verb phrase, such as "praise the service".
        return tr("Reviews of {name} most often {say}", name=name, say=said.theme.show(hoped))
    return tr("Reviews of {name} least often {say}", name=name, say=said.theme.show(feared))


def _untold(by: str, known: list[Measure]) -> str:
    data = tr(_WORDS[by].needed)
    if known:
        reason = tr("I have {data} only for {name}", data=data, name=_names(known))
    elif by == "taste":
        reason = tr("I have no ratings for these, so my predictions are only guesses")
    else:
        reason = tr("I have no {data} for these", data=data)
    return tr(_WORDS[by].untold, reason=reason)


def _names(measures: Sequence[Measure]) -> str:
    names = [wording.clip(each.entry.place.name, 40) for each in measures]
    return listed(names) if len(names) <= 3 else wording.some(names, 2)
