"""Several places side by side."""

from collections.abc import Sequence
from dataclasses import replace

from bot.core.context import Context
from bot.core.replies import Reply
from bot.views import facts, reviews, wording
from bot.views.listings import entries_for, kind_and_place, listings, open_menu
from engine.recommender.worker import compute
from engine.search import hours


async def comparison(context: Context, by: str, references: Sequence[str]) -> Reply:
    """`by` is "price", "distance" or "taste". The one that suits the member comes first."""
    if context.needs != context.held.needs:
        return replace(await comparison(context.in_private(), by, references), private=True)
    pair = await entries_for(context, [*map(context.row, references)])

    def stars(at: int) -> float:
        return (context.candid and pair[at].rated) or pair[at].predicted

    better, other = sorted((0, 1), key=lambda at: (pair[at].closed, -stars(at)))
    name, figures = pair[better].place.name, f"{stars(better):.1f} ★ against {stars(other):.1f}"
    if pair[other].closed:
        gone = "Both have" if pair[better].closed else f"Pick {name}: {pair[other].place.name} has"
        title = f"{gone} closed for good"
    elif round(stars(better), 1) == round(stars(other), 1):
        title = f"{name} suits you better by a hair: both are about {stars(better):.1f} ★"
    else:
        title = f"{name} suits you better: {figures}"
    lines = [facts.contrast(context, by, pair[better].row, pair[other].row), title]
    title, *notes = filter(None, lines)

    shown = [pair[better], pair[other]]
    known = await compute(
        lambda: {entry.row: reviews.known_for(context, entry.row) for entry in shown}
    )
    places = await listings(
        context,
        shown,
        lambda entry: [
            kind_and_place(entry),
            "" if entry.closed else wording.sentence(hours.status(entry.place, context.now)),
            known[entry.row],
        ],
    )
    return Reply(
        title,
        notes=(*notes, wording.basis(context)),
        places=places,
        topic=("compare", by),
        footer=wording.footer(context),
        controls=open_menu(context, (entry.row for entry in shown)),
    )
