"""The line under a place that tells it from the others."""

from bot.core.context import Context
from bot.views.wording import clip, stars
from engine.core.display import listed
from engine.recommender.entries import Entry
from engine.recommender.reasons.kinds import PERSONAL, Reason

FAVOURITE_FROM, POOR_TO = 0.9, 0.15
"""Shares of a source's places that have a lower average."""
_STANDINGS = {"best": "Best rated", "joint best": "Tied for best rated", "busiest": "Most reviewed"}
_AS_A_SHARE_FROM = 20
"""Ratings. Fewer are counted out."""


def reason(context: Context, entry: Entry) -> str:
    """What a listed place is known for, and why it may suit. Empty if nothing sets it apart."""
    if not entry.dishes:
        return personal(context, entry)
    known = f"Known for {listed(entry.dishes)}"
    worth_it = entry.reason is not None and entry.reason.merit >= PERSONAL
    return f"{known} · {personal(context, entry)}" if worth_it else known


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
        case "server":
            return f"{direction} {abs(why.effect):.1f} ★ for what members here gave it"
        case "fans" if named:
            return f"{why.count:,} fans of {named} gave it {why.stars:.1f}"
        case "fans":
            return f"{why.count:,} reviewers who like what you like gave it {why.stars:.1f}"
        case "average":
            return _by_average(context, entry)
        case "unrated":
            rated = context.recommender.has_crowd(context.view, entry.row)
            return "" if rated else "No crowd ratings to go on"
        case _:
            return _general(why, entry)


def _general(why: Reason, entry: Entry) -> str:
    area = f" around {clip(entry.place.metro, 30)}" if entry.place.metro else ""
    match why.kind:
        case "best" | "joint best" | "busiest":
            return f"{_STANDINGS[why.kind]} of {why.count:,} places for {why.words[0]}{area}"
        case "lately":
            change = "Better" if why.effect > 0 else "Worse"
            return f"{change} of late: its last {why.count} ratings average {why.stars:.1f}"
        case "loved":
            return f"{_portion(why)} are 5 ★"
        case "liked":
            return f"{_portion(why)} are 4 ★ or more"
        case "panned":
            return f"{_portion(why)} are 2 ★ or less"
        case "divisive":
            return f"Loved or loathed: {why.share:.0%} of ratings are 2 ★ or less"
        case _:
            return f"It {listed(why.words)}"


def _portion(why: Reason) -> str:
    if why.share == 1:
        return f"All {why.count:,} ratings"
    if why.count < _AS_A_SHARE_FROM:
        return f"{round(why.share * why.count)} of {why.count} ratings"
    return f"{min(why.share, 0.99):.0%} of ratings"


def _by_average(context: Context, entry: Entry) -> str:
    """A line on a place whose average is among its source's highest or lowest; else nothing."""
    rank = context.recommender.average_rank(entry.row)
    if rank is None or POOR_TO < rank < FAVOURITE_FROM:
        return ""
    if rank >= FAVOURITE_FROM:
        return f"A crowd favourite: in the top {int(100 * (1 - rank)) + 1}% of places"
    return f"Rated in the bottom {int(100 * rank) + 1}% of places"
