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
from engine.language.formats import joined
from engine.language.translation import mark, number, tr, trn
from engine.recommender.member_files.additions import additions
from engine.recommender.member_files.uploads import Matched, match_file, on_scale
from engine.sources.attachments import MAX_BYTES
from engine.sources.cells.scales import Scale

SHOWN = 5
_DETAILS = 8


async def import_file(context: Context) -> Reply:
    upload = context.request.upload
    if upload is None:
        return Reply(
            tr("Attach a file to import your ratings"),
            notes=(
                tr(
                    "I read Google Takeout's reviews, saved places and lists, Yelp's "
                    "user_review.html, a spreadsheet or CSV with name and stars columns, and the "
                    "file from {export}.",
                    export=context.spell("export"),
                ),
                tr("Send it to me in a direct message, so that the channel does not see it."),
            ),
        )
    if upload.size > MAX_BYTES:
        raise ForkcastError(
            tr("{file} is larger than the limit of 10 MB. Split it up.", file=upload.name)
        )
    found = await asyncio.to_thread(match_file, upload.name, await upload.read(), context.profile)
    draft, token = found.draft, secrets.token_hex(4)
    if found.scales and await _is_new_on_every_scale(context, found):
        question = tr(
            "Nothing is saved yet. Which scale are your scores on? Pick one to import them."
        )
        notes, buttons = [question], [_scale_button(context, s, token) for s in found.scales]
    elif (new := await _additions(context, draft)) != Additions() or draft.doubtful:
        notes = [
            tr("Nothing is saved yet. This would add or update {things}.", things=_describe(new))
            if new != Additions()
            else tr("Nothing is saved yet. This would ask about each place.")
        ]
        buttons = [
            # Translators: a button, and a verb.
            context.action(tr("Import"), "import-confirm", token, in_place=True, style="primary")
        ]
    else:
        notes, buttons = [tr("There is nothing new to import.")], []
    await context.store.profiles.set_draft(context.member.id, token, draft, context.seconds)
    if found.kept and buttons:
        notes.append(
            trn(
                "{count} from your export is of a place that I lack now, and is kept.",
                "{count} from your export are of places that I lack now, and are kept.",
                found.kept,
            )
        )
    notes += [wording.clip(line, 250) for line in found.details[:_DETAILS]]
    leave = context.action(tr("Cancel"), "import-cancel", token, in_place=True)
    counts = (
        [trn("{count} rating", "{count} ratings", found.ratings)]
        if found.ratings or not found.saved
        else []
    )
    counts += (
        [trn("{count} place without a score", "{count} places without a score", found.saved)]
        if found.saved
        else []
    )
    return Reply(
        # Translators: {things} is "12 ratings and 3 places without a score".
        tr("{things} in {file}", things=joined(counts), file=upload.name),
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
    label = (
        # Translators: a button for a scale of scores, as in "7 out of 10".
        tr("Out of {top}", top=scale.top)
        if scale.top % 5 == 0
        else tr("From {low} to {top}", low=scale.low, top=scale.top)
    )
    return context.action(label, "import-scale", scale.low, scale.top, token, in_place=True)


def _sections(found: Matched) -> tuple[Section, ...]:
    draft = found.draft
    matched = [
        f"{row.place.name} {wording.stars(row.stars) if row.stars else row.score}".strip()
        for row in draft.matched
        if row.stars or row.score or row.day
    ]
    wants = [place.name for place in draft.wants]
    doubtful, unmatched = [row.place.name for row in draft.doubtful], found.unmatched
    skipped = [tr("line {line}: {cause}", line=line, cause=cause) for line, cause in found.skipped]
    groups = (
        # Translators: these five count the rows of an imported file.
        (trn("{count} matched", "{count} matched", len(matched)), matched),
        (trn("{count} for your to-try list", "{count} for your to-try list", len(wants)), wants),
        (
            trn(
                "{count} doubtful, to check after",
                "{count} doubtful, to check after",
                len(doubtful),
            ),
            doubtful,
        ),
        (trn("{count} unmatched", "{count} unmatched", len(unmatched)), unmatched),
        (trn("{count} unreadable", "{count} unreadable", len(skipped)), skipped),
    )
    return tuple(
        Section(heading, (wording.some(_clipped(names), SHOWN),))
        for heading, names in groups
        if names
    )


def _clipped(names: Sequence[str]) -> list[str]:
    return [wording.clip(name, 80) for name in names[:SHOWN]] + list(names[SHOWN:])


async def _draft(context: Context, token: str) -> Draft:
    pending = await context.store.profiles.draft(context.member.id)
    if pending is None or pending[0] != token:
        raise ForkcastError(tr("That import is finished or has expired. Send the file again."))
    return pending[1]


async def _additions(context: Context, draft: Draft) -> Additions:
    own = await context.store.servers.corrections(None, context.member.id)
    diary = await context.store.diary.entries(context.member.id)
    return await asyncio.to_thread(additions, draft, context.profile, own, diary, context.local_now)


def _describe(new: Additions) -> str:
    parts = [trn("{count} rating", "{count} ratings", len(new.ratings))] if new.ratings else []
    visits, notes = sum(e.went for e in new.diary), sum(bool(e.note) for e in new.diary)
    parts += [trn("{count} visit", "{count} visits", visits)] if visits else []
    parts += [trn("{count} note", "{count} notes", notes)] if notes else []
    if new.wants:
        parts.append(trn("{count} place to try", "{count} places to try", len(new.wants)))
    if new.corrections:
        parts.append(
            trn(
                "{count} added or closed place",
                "{count} added or closed places",
                len(new.corrections),
            )
        )
    if new.preferences:
        parts.append(tr("your preferences"))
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
    # Translators: {things} is "12 ratings, 3 visits, your preferences".
    saved = tr("Saved {things}", things=_describe(new))
    if not doubtful:
        top = context.action(tr("Show my best bets"), "find", style="primary")
        return Reply(saved if changed else tr("Import finished"), controls=((top,),))
    row = doubtful[0]
    choices = (
        context.action(
            place.name, "import-pick", index, token, in_place=True, detail=wording.where(place)
        )
        for index, place in enumerate(row.candidates)
    )
    notes = [f"{saved}."] * changed
    given = wording.stars(row.stars) if row.stars else tr("A visit") if row.day else tr("To try")
    notes.append(" · ".join(filter(None, [given, wording.where(row.place)])))
    return Reply(
        tr(
            "Which place is “{place}”? ({count} to check)",
            place=wording.clip(row.place.name, 80),
            count=number(len(doubtful)),
        ),
        notes=tuple(notes),
        controls=(
            Menu(tr("Pick the place"), tuple(choices)),
            (
                context.action(tr("None of these"), "import-pick", -1, token, in_place=True),
                context.action(tr("Leave out the rest"), "import-cancel", token, in_place=True),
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
    note = trn(
        "Left out {count} row with no score from {low} to {top}.",
        "Left out {count} rows with no score from {low} to {top}.",
        left_out,
        low=low,
        top=top,
    )
    return replace(reply, notes=(note, *reply.notes))


async def pick_place(context: Context, index: int, token: str) -> Reply:
    row, *rest = (await _draft(context, token)).doubtful
    picked = (row.candidates[index],) if index >= 0 else ()
    matched = tuple(msgspec.structs.replace(row, place=place) for place in picked)
    return await _save(context, Draft(matched, tuple(rest), () if row.stars or row.day else picked))


async def cancel(context: Context, token: str) -> Reply:
    await _draft(context, token)
    await context.store.profiles.set_draft(context.member.id, token, Draft(), context.seconds)
    return Reply(tr("The rest of that file is left out"))


COMMANDS = (
    Command(
        "import",
        import_file,
        mark("Bring your ratings from Google, Yelp or a spreadsheet"),
        # Translators: follows the name of the import command, in help.
        mark("with a file attached"),
        (Option("file", mark("From Google Takeout or Yelp, or a spreadsheet"), "file"),),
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
