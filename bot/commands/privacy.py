"""`!privacy`, `!export` and `!forget`: a member's data is theirs."""

from bot.core.context import Context
from bot.core.replies import Attachment, Reply, Section
from bot.core.spec import Command, Step
from engine.language.translation import mark, tr
from engine.recommender.member_files.export import export

FORGET_STEP = "forget-confirm"


async def privacy(context: Context) -> Reply:
    typed = tr(
        "Ratings typed in a message count for you at once but are not used to train "
        "the model, unless you tap the stars."
    )
    if context.services.settings.learn_from_messages:
        typed = tr("Ratings typed in a message are also used to train the model.")
    return Reply(
        tr("What I store about you"),
        sections=(
            Section(
                tr("Stored, under your Discord id"),
                (
                    tr("Your ratings, with when and how you gave them and what I had predicted."),
                    tr("Your visits, and the notes that you ask me to keep."),
                    tr("Your preferences, home, to-try list, and places you added or reported."),
                    tr("The server you last used, and the last ten places you looked at."),
                    tr("Your nickname where you share."),
                    tr("Your nickname and broad taste at a table, until five days after its meal."),
                ),
            ),
            Section(
                tr("Never stored"), (tr("The rest of your messages, and the files you send."),)
            ),
            Section(
                tr("Who sees it"),
                (
                    # Translators: {share} is the command with which a member shares their
                    tr(
                        # ratings.
                        "Others see your ratings only in a server where you {share}.",
                        share=context.spell("share"),
                    ),
                    tr("A reply in a channel shows your predictions. Your home stays private."),
                    tr("Your notes are shown to nobody else, and never trained on."),
                    tr("Whoever runs this bot can read its database."),
                    typed,
                ),
            ),
        ),
        controls=(
            (
                context.action(tr("Export my data"), "export"),
                context.action(tr("Forget me…"), "forget", style="danger"),
            ),
        ),
    )


async def export_data(context: Context) -> Reply:
    name, content = await export(context.store, context.member, context.profile.holdings)
    return Reply(
        tr("Everything I hold about you"),
        notes=(
            tr(
                "{command} reads your ratings, diary, lists and preferences back.",
                command=context.spell("import"),
            ),
        ),
        attachments=(Attachment(name, content),),
    )


async def forget(context: Context) -> Reply:
    return Reply(
        tr("Erase everything I hold about you?"),
        notes=(
            tr(
                "Your ratings, diary, preferences, home and lists go, in every server and "
                "from the backups. This cannot be undone."
            ),
        ),
        controls=(
            (
                context.action(tr("Erase it all"), FORGET_STEP, in_place=True, style="danger"),
                context.action(tr("Export it first"), "export"),
                # Translators: a button. "It" is the member's data.
                context.action(tr("Keep it"), "forget-cancel", in_place=True),
            ),
        ),
    )


async def confirm(context: Context) -> Reply:
    await context.services.forget(context.member.id)
    return Reply(
        tr("You are forgotten"),
        notes=(tr("Your ratings' small trace in places' scores goes at the next retrain."),),
    )


async def cancel(context: Context) -> Reply:
    return Reply(tr("Nothing was erased"))


COMMANDS = (
    Command("privacy", privacy, mark("What is stored, and who sees it")),
    Command("export", export_data, mark("Get everything held about you"), personal=True, cost=5),
    Command("forget", forget, mark("Erase everything held about you"), personal=True, cost=5),
)
STEPS = (
    # Erasing rewrites the database, and every backup that holds the member.
    Step(FORGET_STEP, confirm, personal=True, cost=15),
    Step("forget-cancel", cancel, personal=True),
)
