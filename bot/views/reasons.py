"""The line under a place that tells it from the others, and the grounds of its prediction."""

from bot.core.context import Context
from bot.views.wording import clip, count, sentence, stars
from engine.core.dataset import LIKED_STARS
from engine.core.display import listed
from engine.recommender.breakdown import Part, break_down
from engine.recommender.entries import Entry
from engine.recommender.reasons.kinds import PERSONAL, Reason

FAVOURITE_FROM, POOR_TO = 0.9, 0.15
"""Shares of a source's places that have a lower average."""
_STANDINGS = {"best": "Best rated", "joint best": "Tied for best rated", "busiest": "Most reviewed"}
_AS_A_SHARE_FROM = 20
"""Ratings. Fewer are counted out."""
_DISCOUNTED, _FEW_REVIEWS = 0.4, 30
"""A gap of these stars between an average and what I start from needs a word."""


def reason(context: Context, entry: Entry, evidenced: bool = False) -> str:
    """What a listed place is known for, and why it may suit. Empty if nothing sets it apart.

    A row that is `evidenced` already says why it is there, so it has no room for a general reason.
    """
    worth_it = entry.reason is not None and entry.reason.merit >= PERSONAL
    if not entry.dishes:
        return personal(context, entry) if worth_it or not evidenced else ""
    known = f"Known for {listed(entry.dishes)}"
    return " · ".join(filter(None, [known, personal(context, entry) if worth_it else ""]))


def personal(context: Context, entry: Entry) -> str:
    """The reason without the dishes. It names a place that they rated only in private."""
    why = entry.reason
    if why is None:
        return ""
    named = clip(why.place.name, 40) if why.place and context.request.private else ""
    direction = "Up" if why.effect > 0 else "Down"
    match why.kind:
        case "rating" if named:
            return f"{direction} because you gave {named} {stars(why.stars)}"
        case "rating":
            return f"{direction} {abs(why.effect):.1f} ★ for your rating of a similar place"
        case "stated":
            return f"You {'like' if why.effect > 0 else 'are not keen on'} this kind of food"
        case "server" if entry.place.average is None and why.effect > 0:
            return ""  # Its row gives their stars and their names.
        case "server":
            return f"{direction} {abs(why.effect):.1f} ★ for what members here gave it"
        case "fans" if named:
            return f"{why.count:,} fans of {named} gave it {why.stars:.1f}"
        case "fans":
            return f"{why.count:,} reviewers who like what you like gave it {why.stars:.1f}"
        case "average":
            return _by_average(context, entry)
        case _:
            return _general(why)


def _general(why: Reason) -> str:
    match why.kind:
        case "best" | "joint best" | "busiest":
            return f"{_STANDINGS[why.kind]} of {why.count:,} for {why.words[0]}"
        case "lately":
            change = "Better" if why.effect > 0 else "Worse"
            return f"{change} of late: {why.stars:.1f} from its last {why.count}"
        case "loved":
            return f"{_portion(why)} gave 5 ★"
        case "liked":
            return f"{_portion(why)} gave 4+ ★"
        case "panned":
            return f"{_portion(why)} gave 2 ★ or less"
        case "divisive":
            return f"Loved or loathed: {why.share:.0%} gave 2 ★ or less"
        case _:
            return sentence(", ".join(why.words))


def _portion(why: Reason) -> str:
    if why.share == 1:
        return f"All {why.count:,}"
    if why.count < _AS_A_SHARE_FROM:
        return f"{round(why.share * why.count)} of {why.count}"
    return f"{min(why.share, 0.99):.0%}"


def _by_average(context: Context, entry: Entry) -> str:
    """A line on a place whose average is among its source's highest or lowest; else nothing."""
    rank = context.recommender.average_rank(entry.row)
    if rank is None or POOR_TO < rank < FAVOURITE_FROM:
        return ""
    if rank >= FAVOURITE_FROM:
        return f"Rated in the top {int(100 * (1 - rank)) + 1}%"
    return f"Rated in the bottom {int(100 * rank) + 1}%"


def because(context: Context, row: int, ranked: bool = False) -> tuple[str, bool]:
    """The main grounds of a prediction, to follow a colon, and whether they are the member's own.

    If it is `ranked` among others, their generosity is no ground.
    """
    breakdown = break_down(context.profile, row)
    crowd = _crowd(context, row, breakdown.crowd)
    if (part := breakdown.main) is None or (ranked and part.kind == "generosity"):
        return crowd, False
    link = "and" if part.stars > 0 or context.recommender.trained.is_guess(row) else "but"
    return f"{crowd}, {link} {_moved_by(context, part, row)}", part.kind != "server"


def expectation(context: Context, row: int) -> tuple[str, bool]:
    """A prediction and its grounds in one sentence, and whether those are the member's own."""
    grounds, own = because(context, row)
    name, predicted = clip(context.view.place(row).name, 50), context.profile.predict(row)
    return f"I expect you to give {name} {predicted:.1f} ★: {grounds}", own


def _crowd(context: Context, row: int, start: float) -> str:
    """`start` is what a stranger is predicted to give."""
    place = context.view.place(row)
    if context.recommender.trained.is_guess(row):
        return "it has no ratings, so I start from a guess for its kind"
    if place.average is None:
        return f"its reviewers' ratings point to {start:.1f}"
    if not place.review_count:
        return f"it averages {place.average:.1f}"
    given = f"{count(place.review_count, 'person gives', 'people give')} it {place.average:.1f}"
    if abs(place.average - start) < _DISCOUNTED:
        return given
    if place.review_count < _FEW_REVIEWS:
        return f"only {given} (too few to take at their word)"
    return f"{given} (I make that {start:.1f}, going by its ratings and places like it)"


def _moved_by(context: Context, part: Part, row: int) -> str:
    up = part.stars > 0
    if part.kind == "rating":
        given = context.profile.ratings[part.row].stars
        name = "it" if part.row == row else clip(context.view.place(part.row).name, 40)
        if up == (given >= LIKED_STARS):
            return f"you gave {name} {stars(given)}"
        return f"your {stars(given)} for {name} {'lifts' if up else 'lowers'} it"
    match part.kind:
        case "server":
            return f"ratings by members here {'lift' if up else 'lower'} it"
        case "generosity":
            return f"you rate {'more' if up else 'less'} generously than most"
        case "stated":
            return f"you said that you {'like' if up else 'are not keen on'} this kind of food"
    return f"your ratings of other places {'lift' if up else 'lower'} it"
