"""`!import`: ratings and places to try from a file, previewed and then confirmed."""

import asyncio
import secrets
from collections.abc import Sequence
from dataclasses import replace

import msgspec

from bot.core.context import Context
from bot.core.replies import Action, Menu, Reply, Section
from bot.core.spec import Command, Option, Step
from bot.views import wording
from engine.core.errors import ForkcastError
from engine.core.members import Additions, Draft
from engine.recommender.member_files.additions import additions
from engine.recommender.member_files.uploads import Matched, match_file, on_scale
from engine.sources.cells.scales import Scale
from engine.sources.personal_file import MAX_BYTES

SHOWN = 5
_DETAILS = 8


async def import_file(context: Context) -> Reply:
    upload = context.request.upload
    if upload is None:
        return Reply(
            "Attach a file to import your ratings",
            notes=(
                "I read Google Takeout's reviews, saved places and lists, Yelp's user_review.html, "
                "a spreadsheet or CSV with name and stars columns, and the file from "
                f"{context.spell('export')}.",
                "Send it to me in a direct message, so that the channel does not see it.",
            ),
        )
    if upload.size > MAX_BYTES:
        raise ForkcastError(f"{upload.name} is larger than the limit of 10 MB. Split it up.")
    found = await asyncio.to_thread(match_file, upload.name, await upload.read(), context.profile)
    draft, token = found.draft, secrets.token_hex(4)
    if found.scales and await _is_new_on_every_scale(context, found):
        question = "Nothing is saved yet. Which scale are your scores on? Pick one to import them."
        notes, buttons = [question], [_scale_button(context, s, token) for s in found.scales]
    elif (new := await _additions(context, draft)) != Additions() or draft.doubtful:
        effect = f"add or update {_describe(new)}" if new != Additions() else "ask about each place"
        notes = [f"Nothing is saved yet. This would {effect}."]
        buttons = [
            context.action("Import", "import-confirm", token, in_place=True, style="primary")
        ]
    else:
        notes, buttons = ["There is nothing new to import."], []
    await context.store.profiles.set_draft(context.member.id, token, draft, context.seconds)
    if found.kept and buttons:
        notes.append(
            f"{found.kept:,} from your export are of places that I lack now, and are kept."
        )
    notes += [wording.clip(line, 250) for line in found.details[:_DETAILS]]
    leave = context.action("Cancel", "import-cancel", token, in_place=True)
    counts = [wording.count(found.ratings, "rating")] if found.ratings or not found.saved else []
    counts += [wording.count(found.saved, "place") + " without a score"] if found.saved else []
    return Reply(
        f"{' and '.join(counts)} in {upload.name}",
        notes=tuple(notes),
        sections=_sections(found),
        controls=((*buttons, leave),) if buttons else (),
    )


async def _is_new_on_every_scale(context: Context, found: Matched) -> bool:
    """A file that adds nothing on one of its scales was imported on that one before."""
    for scale in found.scales:
        draft, left_out = await asyncio.to_thread(on_scale, found.draft, scale)
        if not (left_out or draft.doubtful) and await _additions(context, draft) == Additions():
            return False
    return True


def _scale_button(context: Context, scale: Scale, token: str) -> Action:
    label = f"Out of {scale.top}" if scale.top % 5 == 0 else f"From {scale.low} to {scale.top}"
    return context.action(label, "import-scale", scale.low, scale.top, token, in_place=True)


def _sections(found: Matched) -> tuple[Section, ...]:
    draft = found.draft
    groups = {
        "matched": [
            f"{row.place.name} {wording.stars(row.stars) if row.stars else row.score}".strip()
            for row in draft.matched
            if row.stars or row.score or row.day
        ],
        "for your to-try list": [place.name for place in draft.wants],
        "doubtful, to check after": [row.place.name for row in draft.doubtful],
        "unmatched": found.unmatched,
        "unreadable": [f"line {line}: {cause}" for line, cause in found.skipped],
    }
    return tuple(
        Section(f"{len(names):,} {label}", (wording.some(_clipped(names), SHOWN),))
        for label, names in groups.items()
        if names
    )


def _clipped(names: Sequence[str]) -> list[str]:
    return [wording.clip(name, 80) for name in names[:SHOWN]] + list(names[SHOWN:])


async def _draft(context: Context, token: str) -> Draft:
    pending = await context.store.profiles.draft(context.member.id)
    if pending is None or pending[0] != token:
        raise ForkcastError("That import is finished or has expired. Send the file again.")
    return pending[1]


async def _additions(context: Context, draft: Draft) -> Additions:
    own = await context.store.servers.corrections(None, context.member.id)
    diary = await context.store.diary.entries(context.member.id)
    return await asyncio.to_thread(additions, draft, context.profile, own, diary, context.local_now)


def _describe(new: Additions) -> str:
    parts = [wording.count(len(new.ratings), "rating")] if new.ratings else []
    visits, notes = sum(e.went for e in new.diary), sum(bool(e.note) for e in new.diary)
    parts += [wording.count(n, what) for n, what in ((visits, "visit"), (notes, "note")) if n]
    if new.wants:
        parts.append(f"{wording.count(len(new.wants), 'place')} to try")
    if new.corrections:
        parts.append(wording.count(len(new.corrections), "added or closed place"))
    if new.preferences:
        parts.append("your preferences")
    return ", ".join(parts)


async def _save(context: Context, draft: Draft) -> Reply:
    """Store what is beyond doubt, then ask about the next doubtful row."""
    member, doubtful = context.member.id, draft.doubtful
    new = await _additions(context, draft)
    if changed := new != Additions():
        await context.store.add_all(member, new)
    # A new token each time, so that a second tap cannot answer the next question.
    token = secrets.token_hex(4)
    await context.store.profiles.set_draft(member, token, Draft(doubtful=doubtful), context.seconds)
    saved = f"Saved {_describe(new)}"
    if not doubtful:
        top = context.action("Show my best bets", "find", style="primary")
        return Reply(saved if changed else "Import finished", controls=((top,),))
    row = doubtful[0]
    choices = (
        context.action(
            place.name, "import-pick", index, token, in_place=True, detail=wording.where(place)
        )
        for index, place in enumerate(row.candidates)
    )
    notes = [f"{saved}."] * changed
    given = wording.stars(row.stars) if row.stars else "A visit" if row.day else "To try"
    notes.append(" · ".join(filter(None, [given, wording.where(row.place)])))
    return Reply(
        f"Which place is “{wording.clip(row.place.name, 80)}”? ({len(doubtful):,} to check)",
        notes=tuple(notes),
        controls=(
            Menu("Pick the place", tuple(choices)),
            (
                context.action("None of these", "import-pick", -1, token, in_place=True),
                context.action("Leave out the rest", "import-cancel", token, in_place=True),
            ),
        ),
    )


async def confirm(context: Context, token: str) -> Reply:
    return await _save(context, await _draft(context, token))


async def confirm_scale(context: Context, low: int, top: int, token: str) -> Reply:
    draft, left_out = await asyncio.to_thread(
        on_scale, await _draft(context, token), Scale(low, top)
    )
    reply = await _save(context, draft)
    if not left_out:
        return reply
    note = f"Left out {wording.count(left_out, 'row')} with no score from {low} to {top}."
    return replace(reply, notes=(note, *reply.notes))


async def pick_place(context: Context, index: int, token: str) -> Reply:
    row, *rest = (await _draft(context, token)).doubtful
    picked = (row.candidates[index],) if index >= 0 else ()
    matched = tuple(msgspec.structs.replace(row, place=place) for place in picked)
    return await _save(context, Draft(matched, tuple(rest), () if row.stars or row.day else picked))


async def cancel(context: Context, token: str) -> Reply:
    await _draft(context, token)
    await context.store.profiles.set_draft(context.member.id, token, Draft(), context.seconds)
    return Reply("The rest of that file is left out")


COMMANDS = (
    Command(
        "import",
        import_file,
        "Bring your ratings from Google, Yelp or a spreadsheet",
        "with a file attached",
        (Option("file", "From Google Takeout or Yelp, or a spreadsheet", "file"),),
        personal=True,
        cost=5,
    ),
)
STEPS = (
    Step("import-confirm", confirm, personal=True),
    Step("import-scale", confirm_scale, personal=True),
    Step("import-pick", pick_place, personal=True),
    Step("import-cancel", cancel, personal=True),
)
