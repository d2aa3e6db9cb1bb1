"""A reply as one Discord message, within Discord's limits and the channel's permissions."""

from dataclasses import dataclass, replace
from datetime import timedelta
from io import BytesIO
from typing import Any

import discord

from bot.core.replies import Attachment, Poll, Reply, Section
from bot.discord import layout
from bot.discord.components import view_of
from bot.discord.markup import inert, plain
from bot.discord.panel import panel_of, side_menu
from engine.language.translation import speaking, tr

_COLOUR = 0xF28C28
_PROBLEM_COLOUR = 0xD83C3E
_MAX_FILES = 10
_MAX_FILE_BYTES = 10 * 1024 * 1024
_MAX_POLL_HOURS = 32 * 24


@dataclass(frozen=True, slots=True)
class Rendered:
    """Good for one attempt at sending, which uses up its files."""

    content: str | None
    embeds: list[discord.Embed]
    view: discord.ui.View | discord.ui.LayoutView
    files: list[discord.File]
    poll: discord.Poll | None

    @property
    def is_panel(self) -> bool:
        return isinstance(self.view, discord.ui.LayoutView)

    def to_send(self) -> dict[str, Any]:
        """Arguments for any of discord.py's ways to send a message."""
        parts = {
            "content": self.content,
            "embeds": self.embeds,
            "view": self.view if self.view.children else None,
            "files": self.files,
            "poll": self.poll,
        }
        return {name: part for name, part in parts.items() if part is not None and part != []}

    def to_edit(self) -> dict[str, Any]:
        """Arguments for any of its ways to edit one, leaving nothing of the old message."""
        return {
            "content": self.content,
            "embeds": self.embeds,
            "view": self.view,
            "attachments": self.files,
        }


def render(
    reply: Reply, asker: int, allowed: discord.Permissions, in_panel: bool = False
) -> Rendered:
    """`in_panel` is for an edit of a message in components V2, which must stay so."""
    with speaking(reply.language):
        return _render(reply, asker, allowed, in_panel)


def _render(reply: Reply, asker: int, allowed: discord.Permissions, in_panel: bool) -> Rendered:
    reply = _without_forbidden_files(_without_forbidden_poll(reply, allowed), allowed)
    if len(reply.title) > layout.HEADING_WIDTH:
        # A refusal's whole text is its title, and clipping would lose the remedy at its end.
        reply = replace(reply, title="", notes=(reply.title, *reply.notes))
    files = [discord.File(BytesIO(file.content), file.name) for file in reply.attachments]
    if not reply.poll and (in_panel or (allowed.embed_links and side_menu(reply))):
        return Rendered(None, [], panel_of(reply, asker, _colour(reply)), files, None)
    return Rendered(
        content=None if allowed.embed_links else layout.whole(reply, 2000),
        embeds=[_embed(reply)] if allowed.embed_links else [],
        view=view_of(reply, asker),
        files=files,
        poll=_poll(reply.poll) if reply.poll else None,
    )


def _colour(reply: Reply) -> int:
    return _PROBLEM_COLOUR if reply.problem else _COLOUR


def _embed(reply: Reply) -> discord.Embed:
    # 256 + 4,096 + 1,000 stays under the 6,000 that a whole embed may hold.
    embed = discord.Embed(
        title=inert(reply.title, 256),
        description=layout.body(reply, 4096),
        colour=_colour(reply),
    )
    if footer := plain(reply.footer, 1000):
        embed.set_footer(text=footer)
    if chart := next((file for file in reply.attachments if file.name.endswith(".png")), None):
        embed.set_image(url=f"attachment://{chart.name}")
    return embed


def _poll(poll: Poll) -> discord.Poll:
    hours = min(max(poll.hours, 1), _MAX_POLL_HOURS)
    built = discord.Poll(plain(poll.question, 300), timedelta(hours=hours))
    for answer in poll.answers[:10]:
        built.add_answer(text=plain(answer, 55) or "…")
    return built


def _without_forbidden_poll(reply: Reply, allowed: discord.Permissions) -> Reply:
    if reply.poll is None or allowed.send_polls:
        return reply
    return replace(
        reply,
        poll=None,
        notes=(tr("I may not start a poll here, so vote in the chat, then pick the winner."),),
        sections=(*reply.sections, Section(reply.poll.question, reply.poll.answers)),
    )


def _without_forbidden_files(reply: Reply, allowed: discord.Permissions) -> Reply:
    if not reply.attachments:
        return reply
    kept: list[Attachment] = []
    notes = list(reply.notes)
    for file in reply.attachments[:_MAX_FILES]:
        if not allowed.attach_files:
            notes.append(
                tr(
                    "I may not attach {file} here. Ask me in a direct message for it.",
                    file=file.name,
                )
            )
        elif len(file.content) > _MAX_FILE_BYTES:
            notes.append(
                tr(
                    "{file} is over Discord's 10 MiB. The bot's operator can get it.",
                    file=file.name,
                )
            )
        else:
            kept.append(file)
    return replace(reply, attachments=tuple(kept), notes=tuple(notes))
