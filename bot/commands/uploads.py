"""`!import`: ratings from a file, previewed and then confirmed."""

import asyncio
import secrets
from collections.abc import Sequence

import msgspec

from bot.commands.rate import MOST_RATINGS
from bot.core.codes import split_number
from bot.core.context import Context
from bot.core.replies import Menu, Reply, Section
from bot.core.spec import Command, Option, Step
from bot.views import wording
from engine.core.errors import ForkcastError
from engine.core.members import Draft, DraftRow
from engine.recommender.uploads import changes, match_rows
from engine.sources.personal import MAX_BYTES, read_personal

SHOWN = 5


async def import_file(context: Context, text: str) -> Reply:
    upload = context.request.upload
    if upload is None:
        return Reply(
            "Attach a file to import your ratings",
            notes=(
                "I read Google Takeout's Reviews.json, Yelp's user_review.html, a CSV with name "
                f"and stars columns, and the file from {context.spell('export')}.",
                "Send it to me in a direct message, so that the channel does not see it.",
            ),
        )
    if upload.size > MAX_BYTES:
        raise ForkcastError(f"{upload.name} is larger than the limit of 10 MB. Split it up.")
    file = await asyncio.to_thread(read_personal, upload.name, await upload.read())
    linker, profile, now = context.recommender.linker, context.profile, context.seconds
    found = await asyncio.to_thread(match_rows, file.rows, linker, profile, now)
    draft = found.draft
    new = (await asyncio.to_thread(changes, draft.matched, linker, profile, now)).ratings
    token = secrets.token_hex(4)
    await context.store.profiles.set_draft(context.member.id, token, draft, now)
    groups = {
        "matched": [f"{row.place.name} {wording.stars(row.stars)}" for row in draft.matched],
        "doubtful, to check after": [row.place.name for row in draft.doubtful],
        "unmatched": found.unmatched,
        "unreadable": [f"line {line}: {cause}" for line, cause in file.skipped],
    }
    notes = [f"Nothing is saved yet. This would add or update {wording.count(len(new), 'rating')}."]
    if found.kept:
        notes.append(
            f"{found.kept:,} from your export are of places that I lack now, and are kept."
        )
    buttons = (
        context.action("Import", f"import-confirm {token}", in_place=True, style="primary"),
        context.action("Cancel", f"import-cancel {token}", in_place=True),
    )
    useful = new or draft.doubtful
    return Reply(
        f"{wording.count(len(file.rows), 'rating')} in {upload.name}",
        notes=tuple(notes) if useful else ("There is nothing new to import.",),
        sections=tuple(
            Section(f"{len(names):,} {label}", (wording.some(_clipped(names), SHOWN),))
            for label, names in groups.items()
            if names
        ),
        controls=(buttons,) if useful else (),
    )


def _clipped(names: Sequence[str]) -> list[str]:
    return [wording.clip(name, 80) for name in names[:SHOWN]] + list(names[SHOWN:])


async def _draft(context: Context, token: str) -> Draft:
    pending = await context.store.profiles.draft(context.member.id)
    if pending is None or pending[0] != token:
        raise ForkcastError("That import is finished or has expired. Send the file again.")
    return pending[1]


async def _save(context: Context, rows: Sequence[DraftRow], doubtful: Sequence[DraftRow]) -> Reply:
    """Store `rows`, then ask about the next doubtful one."""
    profile, member = context.profile, context.member.id
    new = await asyncio.to_thread(
        changes, rows, context.recommender.linker, profile, context.seconds
    )
    if len(profile.holdings.ratings) + len(new.ratings) - len(new.replaces) > MOST_RATINGS:
        raise ForkcastError(f"That was not saved: one member can keep {MOST_RATINGS:,} ratings.")
    if new.ratings:
        await context.store.ratings.record_all(member, new.ratings, new.replaces)
    # A new token each time, so that a second tap cannot answer the next question.
    token = secrets.token_hex(4)
    await context.store.profiles.set_draft(
        member, token, Draft((), tuple(doubtful)), context.seconds
    )
    saved = f"Saved {wording.count(len(new.ratings), 'rating')}"
    if not doubtful:
        top = context.action("Show my best bets", "find", style="primary")
        return Reply(saved if rows else "Import finished", controls=((top,),))
    row = doubtful[0]
    choices = (
        context.action(
            place.name, f"import-pick {index} {token}", in_place=True, detail=wording.where(place)
        )
        for index, place in enumerate(row.candidates)
    )
    notes = [f"{saved}."] * bool(rows)
    notes.append(" · ".join(filter(None, [wording.stars(row.stars), wording.where(row.place)])))
    return Reply(
        f"Which place is “{wording.clip(row.place.name, 80)}”? ({len(doubtful):,} to check)",
        notes=tuple(notes),
        controls=(
            Menu("Pick the place", tuple(choices)),
            (
                context.action("None of these", f"import-pick -1 {token}", in_place=True),
                context.action("Leave out the rest", f"import-cancel {token}", in_place=True),
            ),
        ),
    )


async def confirm(context: Context, text: str) -> Reply:
    draft = await _draft(context, text)
    return await _save(context, draft.matched, draft.doubtful)


async def pick_place(context: Context, text: str) -> Reply:
    index, token = split_number(text)
    row, *rest = (await _draft(context, token)).doubtful
    picked = [msgspec.structs.replace(row, place=row.candidates[index])] if index >= 0 else []
    return await _save(context, picked, rest)


async def cancel(context: Context, text: str) -> Reply:
    await _draft(context, text)
    await context.store.profiles.set_draft(context.member.id, text, Draft(), context.seconds)
    return Reply("The rest of that file is left out")


COMMANDS = (
    Command(
        "import",
        "Bring your ratings from Google, Yelp or a spreadsheet",
        import_file,
        "with a file attached",
        (Option("file", "Reviews.json, user_review.html or a CSV", "file"),),
        personal=True,
        cost=5,
    ),
)
STEPS = (
    Step("import-confirm", confirm, personal=True),
    Step("import-pick", pick_place, personal=True),
    Step("import-cancel", cancel, personal=True),
)
