"""The interactive prompt, with history and completion."""

from collections.abc import AsyncGenerator, Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from bot.commands.registry import COMMANDS
from bot.core.replies import Reply
from bot.terminal.conversation import Conversation
from bot.terminal.render import Answer, inert, show
from engine.language.translation import tr

_FAREWELLS = ("quit", "exit", ":q")
_TAKE_AN_AREA = ("home", "setup")


async def converse(conversation: Conversation) -> None:
    """Prompt until Ctrl-D. History stays in memory, as no message text is ever stored."""
    prefix = conversation.prefix
    async with conversation.app.speaking(conversation.request):
        hints = (
            # Translators: find, start and help are commands, and stay as they are.
            tr("Try {prefix}find mexican, {prefix}start or {prefix}help.", prefix=prefix),
            tr("Type a number in brackets to pick it. Tab completes. Ctrl-D leaves."),
        )
        show(Answer(Reply("Forkcast", hints)))
    session: PromptSession[str] = PromptSession(
        completer=_Completer(conversation), complete_while_typing=False, reserve_space_for_menu=4
    )
    while True:
        for answer in await conversation.due():
            print()
            show(answer)
        who = conversation.session
        speaker = inert(f"{who.name} in {who.server}" if who.server else who.name)
        print()
        try:
            line = (await session.prompt_async([("bold ansigreen", f"{speaker}> ")])).strip()
        except (EOFError, KeyboardInterrupt):
            return
        if line.removeprefix(prefix).lower() in _FAREWELLS:
            return
        if line:
            show(await conversation.say(line))


class _Completer(Completer):
    """Completes a command's name, and then a place's or an area's wherever Discord would."""

    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        typed, prefix = document.text_before_cursor, self._conversation.prefix
        for command in COMMANDS:
            if command.name.startswith(typed.removeprefix(prefix).lower()):
                word = f"{prefix}{command.name}"
                yield Completion(f"{word} ", -len(typed), word, tr(command.summary))

    async def get_completions_async(
        self, document: Document, event: CompleteEvent
    ) -> AsyncGenerator[Completion, None]:
        conversation = self._conversation
        async with conversation.app.speaking(conversation.request):
            commands = list(self.get_completions(document, event))
        for completion in commands:
            yield completion
        command, text = conversation.split(document.text_before_cursor)
        if command and text and (command.takes("place") or command.name in _TAKE_AN_AREA):
            kind = "place" if command.takes("place") else "area"
            for label, value in await conversation.app.suggest(conversation.request, text, kind):
                yield Completion(f"{inert(value)} ", -len(text), inert(label))
