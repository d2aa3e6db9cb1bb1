"""A list of the member's or the server's own places, narrowed by the words of a search."""

from collections.abc import Sequence

from bot.core.context import Context
from bot.core.replies import Reply
from bot.core.spec import Option
from bot.views.listings import Describe, paged
from engine.language.formats import labelled
from engine.language.translation import mark, number, tr
from engine.reading.searches import Search
from engine.recommender.entries import Entry
from engine.recommender.list_filter import narrowed
from engine.recommender.worker import compute
from engine.search.results import Found

ONLY = Option("only", mark("Any filters that a search takes: cheap thai open now"))


async def filtered(context: Context, rows: Sequence[int], only: str) -> tuple[list[int], Found]:
    return await compute(
        narrowed, rows, Search(only), context.finder, context.asker, context.profile
    )


async def filtered_page(
    context: Context,
    head: Reply,
    rows: Sequence[int],
    only: str,
    *,
    step: str,
    page: int,
    describe: Describe,
) -> Reply:
    """Like `paged`, of the rows that pass `only`. `step` is run with a page and `only`."""
    if not only:
        return await paged(context, head, rows, step=step, page=page, describe=describe)
    passing, found = await filtered(context, rows, only)
    counted = (
        tr("{count} of {total}.", count=number(len(passing)), total=number(len(rows)))
        if passing
        else tr("Nothing on the list matches.")
    )
    offers = (
        context.action(tr("Show them all"), step, in_place=True),
        context.action(tr("Search everywhere"), "find", Search(only)),
    )
    head = Reply(
        labelled(head.title, found.heading),
        notes=(counted, *(note.replace("!home", context.spell("home")) for note in found.notes)),
        controls=head.controls if passing else (offers,),
        private=found.private,
    )

    def with_evidence(entry: Entry) -> list[str]:
        return [*describe(entry), found.evidence(entry.row) if found.evidence else ""]

    context = context.in_private() if found.private else context
    return await paged(
        context, head, passing, step=step, page=page, arguments=[only], describe=with_evidence
    )
