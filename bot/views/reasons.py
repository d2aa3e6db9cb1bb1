"""The line under a place that says why it is listed."""

from bot.core.context import Context
from bot.views.wording import clip, stars
from engine.recommender.entries import Entry

CROWD_VERDICTS = ((4.2, "A crowd favourite"), (3.8, "Well liked"), (0, "Mixed reviews"))
"""By what a stranger is predicted to give."""


def reason(context: Context, entry: Entry) -> str:
    """One line on why a place is predicted as it is. It names a rating only in private."""
    why, named = entry.reason, context.request.private
    if why is None:
        return ""
    if why.kind == "stated":
        return f"You {'like' if why.effect > 0 else 'are not keen on'} this kind of food"
    if why.place is not None and why.stars is not None:
        if why.kind == "company":
            liked = clip(why.place.name, 40) if named else "places you like"
            return f"Goes with {liked}"
        if named:
            direction = "Up" if why.effect > 0 else "Down"
            return f"{direction} because you gave {clip(why.place.name, 40)} {stars(why.stars)}"
        return f"Your taste moves it {'up' if why.effect > 0 else 'down'}"
    if not context.recommender.has_crowd(context.view, entry.row):
        return "No crowd ratings to go on"
    verdict = next(words for least, words in CROWD_VERDICTS if why.effect >= least)
    return f"{verdict}; {why.liking:.0%} chance you like it"
