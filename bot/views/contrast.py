"""Which of several places comes first by one criterion, and what each has to show for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import hypot, inf

from bot.core.context import Context
from bot.views import facts, reviews, wording
from engine.core.display import listed
from engine.core.geo import Area, format_distance
from engine.core.places import FEATURES, MINUTES_PER_DAY
from engine.reading.times import read_time
from engine.reading.tokens import tokenise
from engine.recommender.entries import Entry
from engine.reviews.themes import Hearsay
from engine.search import hours

_WORDS = {
    "taste": ("suits you better", "suits you best", "suit you equally well", "ratings"),
    "price": ("is cheaper", "is the cheapest", "cost about the same", "prices"),
    "dearest": ("costs more", "costs the most", "cost about the same", "prices"),
    "distance": ("is closer", "is the closest", "are equally close", "positions"),
    "latest": ("is open later", "is open latest", "close at the same time", "hours"),
    "earliest": ("opens earlier", "opens earliest", "open at the same time", "hours"),
    "average": ("is better rated", "is the best rated", "have the same average", "averages"),
    "popular": ("has more reviews", "has the most reviews", "have as many reviews", "reviews"),
}
"""What is said of the first of two, of the first of more, and of a tie; and the data needed."""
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
        title, best = f"{'Both' if len(shown) == 2 else 'All'} have closed for good", []
    elif len(running) == 1:
        gone = f"{measures[1].entry.place.name} has" if len(shown) == 2 else "the others have"
        title, best = f"Pick {_names(running)}: {gone} closed for good", running
    elif said := running[0].said:
        best = best if len(known) > 1 and any(each.margin for each in known) else []
        best = [each for each in best if each.margin]
        title = _by_reviews(said, best, known)
    elif by in FEATURES:
        best = [each for each in best if (each.score or 0) > 0]
        title = _by_feature(by, best, len(running))
    elif by == "distance" and start is None:
        title = f"Only in private, and with a {context.spell('home')}, can I tell which is closer"
    elif by in ("latest", "earliest") and timing and when is None:
        title, best = f"When is “{wording.clip(time, 40)}”? These are the next usual hours", []
    elif len(known) < 2:
        title, best = _untold(by, known), []
    elif known[0].score == -inf:
        title, best = f"None of these is known to be open then: {known[0].line}", []
    else:
        title = _by_figure(by, best, known)
        title += f" from {origin.label}" if by == "distance" and origin else ""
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
            return Measure(entry, stars, f"{stars:.1f} ★")
        case "price" | "dearest" if place.price:
            score = place.price if by == "dearest" else -place.price
            return Measure(entry, score, "$" * place.price, facts.price_level(place.price))
        case "distance" if (km := facts.km_from(start, place)) is not None:
            away = format_distance(km, context.units)
            return Measure(entry, -round(km, 2), away, f"{away} away")
        case "distance" if start is None:
            return Measure(entry)
        case "latest" | "earliest" if place.hours:
            return _by_hours(context, by == "latest", entry, when)
        case "average" if place.average is not None:
            average = round(place.average, 1)
            return Measure(entry, average, f"{average:.1f} ★", f"Averages {average:.1f} ★")
        case "popular" if place.review_count:
            line = wording.count(place.review_count, "review")
            return Measure(entry, place.review_count, f"{place.review_count:,}", line)
    if by in _WORDS:
        return Measure(entry, line=f"No {_WORDS[by][3]} in my data")
    line = facts.offering(context, entry.row, by)
    said = context.recommender.loaded.reviews.said_of(entry.row, by)
    if by in FEATURES:
        verdict = context.finder.feature(entry.row, by, context.asker).verdict
        if said.is_two_sided and verdict in ("likely", "unknown"):
            verdict = "likely" if said.leaning == next(iter(said.sides)) else "unknown"
        return Measure(entry, _SUPPORT[verdict], verdict, line)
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
    midnight, name = day * MINUTES_PER_DAY, hours.DAYS[day]
    line = f"{name}: {hours.hours_on(place, day)}"
    spans = [(opens - midnight, closes - midnight) for opens, closes in place.hours]
    if any(opens <= 0 and closes >= MINUTES_PER_DAY for opens, closes in spans):
        return Measure(entry, inf, f"24 hours on {name}", line)
    if not (spans := [span for span in spans if 0 <= span[0] < MINUTES_PER_DAY]):
        return Measure(entry, -inf, "", line)
    minute = spans[-1][1] if late else spans[0][0]
    return Measure(entry, minute if late else -minute, f"{hours.clock(minute)} on {name}", line)


def _by_figure(by: str, best: list[Measure], known: list[Measure]) -> str:
    of_two, of_more, tie, _ = _WORDS[by]
    figure = best[0].figure
    if len(best) == len(known):
        return f"A tie: {_names(best)} {tie}, at {figure}"
    if len(best) > 1:
        return f"A tie for first: {_names(best)} {tie}, at {figure}"
    if len(known) > 2:
        return f"{_names(best)} {of_more}: {figure}"
    other = known[1].figure if by not in ("latest", "earliest") else ""
    return f"{_names(best)} {of_two}: {figure}" + f" against {other}" * bool(other)


def _by_feature(by: str, best: list[Measure], among: int) -> str:
    if not best:
        return f"{'Neither' if among == 2 else 'None'} of these is listed for “{by}”"
    sure = "yes" if best[0].figure == "yes" else "likely, though not known for sure,"
    who = ("both" if among == 2 else "all of them") if len(best) == among else _names(best)
    return f"{wording.sentence(by)}: {sure} for {who}"


def _by_reviews(said: Hearsay, best: list[Measure], known: list[Measure]) -> str:
    """`said` is of the first place."""
    subject = reviews.subject(said)
    if not best:
        return f"I cannot tell: too few reviews of these speak of {subject}"
    if len(best) > 1:
        first = "A tie" if len(best) == len(known) else "A tie for first"
        return f"{first}: reviews of {_names(best)} say much the same of {subject}"
    if not said.is_two_sided:
        return f"Reviews of {_names(best)} speak most of {subject}: {best[0].figure}"
    hoped, feared = said.sides
    if said.leaning == hoped:
        return f"Reviews of {_names(best)} most often {hoped}"
    return f"Reviews of {_names(best)} least often {feared}"


def _untold(by: str, known: list[Measure]) -> str:
    _, of_more, _, needed = _WORDS[by]
    if known:
        return f"I cannot tell which {of_more}: I have {needed} only for {_names(known)}"
    guesses = ", so my predictions are only guesses" * (by == "taste")
    return f"I cannot tell which {of_more}: I have no {needed} for these{guesses}"


def _names(measures: Sequence[Measure]) -> str:
    names = [wording.clip(each.entry.place.name, 40) for each in measures]
    return listed(names) if len(names) <= 3 else wording.some(names, 2)
