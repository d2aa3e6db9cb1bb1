"""Running a conversation: from arguments, from a pipe or at a prompt."""

import asyncio
import sys
from collections.abc import Sequence
from contextlib import AsyncExitStack

from bot.app import App
from bot.core.replies import Reply
from bot.settings import Settings
from bot.terminal.conversation import Conversation, Session
from bot.terminal.render import as_json, inert, show


def chat(settings: Settings, session: Session, messages: Sequence[str], json: bool) -> None:
    """Answer `messages` or, if there are none, each line of standard input."""
    # The loop runs only while a message is answered, so that waiting for a line of input needs no
    # thread and Ctrl-C ends it at once.
    with asyncio.Runner() as runner:
        stack = AsyncExitStack()
        app = runner.run(stack.enter_async_context(App.open(settings)))
        try:
            conversation = Conversation(app, settings.prefix, session, _show_progress)
            if session.reviewer is not None:
                runner.run(conversation.check_session())
            if not messages and not json and sys.stdin.isatty() and sys.stdout.isatty():
                from bot.terminal.prompt import converse

                runner.run(converse(conversation))
                return
            for count, message in enumerate(messages or sys.stdin):
                answer = runner.run(conversation.say(message))
                if json:
                    print(as_json(answer), flush=True)
                    continue
                if count:
                    print()
                show(answer)
        finally:
            runner.run(stack.aclose())


async def _show_progress(reply: Reply) -> None:
    print(inert(" · ".join((reply.title, *reply.notes))), file=sys.stderr, flush=True)
