"""Several places side by side."""

from collections.abc import Sequence
from dataclasses import replace

from bot.core.context import Context
from bot.core.replies import Reply
from bot.views import reviews, wording
from bot.views.contrast import contrast
from bot.views.listings import entries_for, kind_and_place, listings, open_menu
from engine.core.geo import Area
from engine.language.translation import tr
from engine.recommender.worker import compute
from engine.search import hours

MOST_COMPARED = 10


async def comparison(
    context: Context,
    by: str,
    references: Sequence[str],
    *,
    origin: Area | None = None,
    time: str = "",
) -> Reply:
    """The places in the order of `by`, with the answer as the title.

    `by` is "taste", "price", "dearest", "distance", "latest", "earliest", "average", "popular", one
    of FEATURES, or words that reviews may speak of. Distances are from `origin`, which is public,
    or else from home. `time` is words for the day whose hours are compared.
    """
    if context.needs != context.held.needs:
        unseen = await comparison(context.in_private(), by, references, origin=origin, time=time)
        return replace(unseen, private=True)
    by, rows = by or "taste", list(dict.fromkeys(map(context.row, references)))
    shown = await entries_for(context, rows[:MOST_COMPARED])
    found = await compute(contrast, context, by, shown, origin, time)

    def lines() -> dict[int, list[str]]:
        said = {m.entry.row: [m.line, kind_and_place(m.entry)] for m in found.measures}
        for entry in shown if by == "taste" else ():
            status = "" if entry.closed else hours.status(entry.place, context.now)
            said[entry.row] += [wording.sentence(status), reviews.known_for(context, entry.row)]
        return said

    described, shown = await compute(lines), [each.entry for each in found.measures]
    notes = [wording.basis(context)] * (by == "taste")
    if len(rows) > MOST_COMPARED:
        notes.append(tr("I compared only the first {limit}.", limit=MOST_COMPARED))
    return Reply(
        found.title,
        notes=tuple(notes),
        places=await listings(context, shown, lambda entry: described[entry.row]),
        topic=("compare", by),
        footer=wording.footer(context),
        controls=open_menu(context, (entry.row for entry in shown)),
    )
