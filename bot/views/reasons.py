"""The line under a place that tells it from the others, and the grounds of its prediction."""

from bot.core.context import Context
from bot.views.wording import clip, sentence, stars, tenths
from engine.core.dataset import LIKED_STARS
from engine.core.display import listed
from engine.core.places import DIETS
from engine.language.translation import mark, number, term, tr, trn
from engine.recommender.breakdown import Part, break_down
from engine.recommender.entries import Entry
from engine.recommender.reasons.kinds import PERSONAL, Reason

FAVOURITE_FROM, POOR_TO = 0.9, 0.15
"""Shares of a source's places that have a lower average."""
_STANDINGS = {
    # Translators: The best of {count} places that serve {cuisine}.
    "best": mark("Best rated of {count} for {cuisine}"),
    "joint best": mark("Tied for best rated of {count} for {cuisine}"),
    "busiest": mark("Most reviewed of {count} for {cuisine}"),
}
_MOVES = {
    "server": (mark("ratings by members here lift it"), mark("ratings by members here lower it")),
    "generosity": (
        mark("you rate more generously than most"),
        mark("you rate less generously than most"),
    ),
    "stated": (
        mark("you said that you like this kind of food"),
        mark("you said that you are not keen on this kind of food"),
    ),
}
"""What is said of a part that lifts a prediction, and of one that lowers it."""
_OTHER_RATINGS = (
    mark("your ratings of other places lift it"),
    mark("your ratings of other places lower it"),
)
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
    known = tr("Known for {things}", things=listed(entry.dishes))
    return " · ".join(filter(None, [known, personal(context, entry) if worth_it else ""]))


def personal(context: Context, entry: Entry) -> str:
    """The reason without the dishes. It names a place that they rated only in private."""
    why = entry.reason
    if why is None:
        return ""
    name = clip(why.place.name, 40) if why.place and context.request.private else ""
    up, change = why.effect > 0, tenths(abs(why.effect))
    match why.kind:
        case "rating" if name and up:
            # Translators: Up and down are said of the stars that are predicted.
            return tr("Up because you gave {name} {stars}", name=name, stars=stars(why.stars))
        case "rating" if name:
            return tr("Down because you gave {name} {stars}", name=name, stars=stars(why.stars))
        case "rating" if up:
            return tr("Up {change} ★ for your rating of a similar place", change=change)
        case "rating":
            return tr("Down {change} ★ for your rating of a similar place", change=change)
        case "stated" if up:
            return tr("You like this kind of food")
        case "stated":
            return tr("You are not keen on this kind of food")
        case "server" if up and entry.place.average is None:
            return ""  # Its row gives their stars and their names.
        case "server" if up:
            return tr("Up {change} ★ for what members here gave it", change=change)
        case "server":
            return tr("Down {change} ★ for what members here gave it", change=change)
        case "fans" if name:
            return tr(
                "{count} fans of {name} gave it {stars}",
                count=number(why.count),
                name=name,
                stars=tenths(why.stars),
            )
        case "fans":
            return tr(
                "{count} reviewers who like what you like gave it {stars}",
                count=number(why.count),
                stars=tenths(why.stars),
            )
        case "average":
            return _by_average(context, entry)
        case _:
            return _general(why)


def _general(why: Reason) -> str:
    match why.kind:
        case "best" | "joint best" | "busiest":
            return tr(_STANDINGS[why.kind], count=number(why.count), cuisine=term(why.words[0]))
        case "lately" if why.effect > 0:
            # Translators: Its last {count} ratings.
            return tr(
                "Better of late: {stars} from its last {count}",
                stars=tenths(why.stars),
                count=why.count,
            )
        case "lately":
            return tr(
                "Worse of late: {stars} from its last {count}",
                stars=tenths(why.stars),
                count=why.count,
            )
        case "loved":
            # Translators: {share} is of reviewers: "All 12", "9 of 12" or "75%".
            return tr("{share} gave 5 ★", share=_portion(why))
        case "liked":
            return tr("{share} gave 4+ ★", share=_portion(why))
        case "panned":
            return tr("{share} gave 2 ★ or less", share=_portion(why))
        case "divisive":
            return tr("Loved or loathed: {share} gave 2 ★ or less", share=_percent(why.share))
        case _:
            return sentence(", ".join(map(_feature, why.words)))


def _feature(name: str) -> str:
    return tr("{diet} food", diet=term(name)) if name in DIETS else term(name)


def _portion(why: Reason) -> str:
    if why.share == 1:
        # Translators: Reviewers, as {share} in "{share} gave 5 ★".
        return tr("All {count}", count=number(why.count))
    if why.count < _AS_A_SHARE_FROM:
        return tr("{count} of {total}", count=round(why.share * why.count), total=why.count)
    return _percent(min(why.share, 0.99))


def _percent(share: float) -> str:
    return tr("{percent}%", percent=round(100 * share))


def _by_average(context: Context, entry: Entry) -> str:
    """A line on a place whose average is among its source's highest or lowest; else nothing."""
    rank = context.recommender.average_rank(entry.row)
    if rank is None or POOR_TO < rank < FAVOURITE_FROM:
        return ""
    if rank >= FAVOURITE_FROM:
        return tr("Rated in the top {percent}%", percent=int(100 * (1 - rank)) + 1)
    return tr("Rated in the bottom {percent}%", percent=int(100 * rank) + 1)


def because(context: Context, row: int, ranked: bool = False) -> tuple[str, bool]:
    """The main grounds of a prediction, to follow a colon, and whether they are the member's own.

    If it is `ranked` among others, their generosity is no ground.
    """
    breakdown = break_down(context.profile, row)
    crowd = _crowd(context, row, breakdown.crowd)
    if (part := breakdown.main) is None or (ranked and part.kind == "generosity"):
        return crowd, False
    change, own = _moved_by(context, part, row), part.kind != "server"
    if part.stars > 0 or context.recommender.trained.is_guess(row):
        # Translators: Two main clauses: "it averages 4.2" and "you gave X 5 ★".
        return tr("{crowd}, and {change}", crowd=crowd, change=change), own
    return tr("{crowd}, but {change}", crowd=crowd, change=change), own


def expectation(context: Context, row: int) -> tuple[str, bool]:
    """A prediction and its grounds in one sentence, and whether those are the member's own."""
    grounds, own = because(context, row)
    name, predicted = clip(context.view.place(row).name, 50), context.profile.predict(row)
    return tr(
        "I expect you to give {name} {stars} ★: {grounds}",
        name=name,
        stars=tenths(predicted),
        grounds=grounds,
    ), own


def _crowd(context: Context, row: int, start: float) -> str:
    """`start` is what a stranger is predicted to give."""
    place = context.view.place(row)
    if context.recommender.trained.is_guess(row):
        return tr("it has no ratings, so I start from a guess for its kind")
    if place.average is None:
        return tr("its reviewers' ratings point to {stars}", stars=tenths(start))
    if not place.review_count:
        return tr("it averages {stars}", stars=tenths(place.average))
    people, average = place.review_count, tenths(place.average)
    given = trn(
        "{count} person gives it {stars}", "{count} people give it {stars}", people, stars=average
    )
    if abs(place.average - start) < _DISCOUNTED:
        return given
    if people < _FEW_REVIEWS:
        return trn(
            "only {count} person gives it {stars} (too few to take at their word)",
            "only {count} people give it {stars} (too few to take at their word)",
            people,
            stars=average,
        )
    return tr(
        "{crowd} (I make that {stars}, going by its ratings and places like it)",
        crowd=given,
        stars=tenths(start),
    )


def _moved_by(context: Context, part: Part, row: int) -> str:
    up = part.stars > 0
    if part.kind != "rating":
        lifts, lowers = _MOVES.get(part.kind, _OTHER_RATINGS)
        return tr(lifts if up else lowers)
    given = context.profile.ratings[part.row].stars
    name, plain = clip(context.view.place(part.row).name, 40), up == (given >= LIKED_STARS)
    if plain:
        return (
            tr("you gave it {stars}", stars=stars(given))
            if part.row == row
            else tr("you gave {name} {stars}", name=name, stars=stars(given))
        )
    if up:
        return tr("your {stars} for {name} lifts it", stars=stars(given), name=name)
    return tr("your {stars} for {name} lowers it", stars=stars(given), name=name)
