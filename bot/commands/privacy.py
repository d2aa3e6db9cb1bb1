"""`!privacy`, `!export` and `!forget`: a member's data is theirs."""

from bot.core.context import Context
from bot.core.replies import Attachment, Reply, Section
from bot.core.spec import Command, Step
from engine.recommender.member_files.export import export

FORGET_STEP = "forget-confirm"


async def privacy(context: Context) -> Reply:
    typed = "count for you at once but are not used to train the model, unless you tap the stars"
    if context.services.settings.learn_from_messages:
        typed = "are also used to train the model"
    return Reply(
        "What I store about you",
        sections=(
            Section(
                "Stored, under your Discord id",
                (
                    "Your ratings, with when and how you gave them and what I had predicted.",
                    "Your visits, and the notes that you ask me to keep.",
                    "Your preferences, home, to-try list, and places you added or reported.",
                    "The server you last used, and the last ten places you looked at.",
                    "Your nickname where you share.",
                    "Your nickname and broad taste at a table, until five days after its meal.",
                ),
            ),
            Section("Never stored", ("The rest of your messages, and the files you send.",)),
            Section(
                "Who sees it",
                (
                    f"Others see your ratings only in a server where you {context.spell('share')}.",
                    "A reply in a channel shows your predictions. Your home stays private.",
                    "Your notes are shown to nobody else, and never trained on.",
                    "Whoever runs this bot can read its database.",
                    f"Ratings typed in a message {typed}.",
                ),
            ),
        ),
        controls=(
            (
                context.action("Export my data", "export"),
                context.action("Forget me…", "forget", style="danger"),
            ),
        ),
    )


async def export_data(context: Context) -> Reply:
    name, content = await export(context.store, context.member, context.profile.holdings)
    return Reply(
        "Everything I hold about you",
        notes=(
            f"{context.spell('import')} reads your ratings, diary, lists and preferences back.",
        ),
        attachments=(Attachment(name, content),),
    )


async def forget(context: Context) -> Reply:
    return Reply(
        "Erase everything I hold about you?",
        notes=(
            "Your ratings, diary, preferences, home and lists go, in every server and from the "
            "backups. This cannot be undone.",
        ),
        controls=(
            (
                context.action("Erase it all", FORGET_STEP, in_place=True, style="danger"),
                context.action("Export it first", "export"),
                context.action("Keep it", "forget-cancel", in_place=True),
            ),
        ),
    )


async def confirm(context: Context) -> Reply:
    await context.services.forget(context.member.id)
    return Reply(
        "You are forgotten",
        notes=("Your ratings' small trace in places' scores goes at the next retrain.",),
    )


async def cancel(context: Context) -> Reply:
    return Reply("Nothing was erased")


COMMANDS = (
    Command("privacy", privacy, "What is stored, and who sees it"),
    Command("export", export_data, "Get everything held about you", personal=True, cost=5),
    Command("forget", forget, "Erase everything held about you", personal=True, cost=5),
)
STEPS = (
    # Erasing rewrites the database, and every backup that holds the member.
    Step(FORGET_STEP, confirm, personal=True, cost=15),
    Step("forget-cancel", cancel, personal=True),
)
