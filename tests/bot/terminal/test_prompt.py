from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from bot.app import App
from bot.settings import Settings
from bot.terminal.conversation import Conversation, Session
from bot.terminal.prompt import _Completer


async def test_tab_completes_an_area_or_a_place_as_the_command_takes(data_folder):
    async with App.open(Settings(data=data_folder)) as app:
        completer = _Completer(Conversation(app, "!", Session(), None))

        async def completed(line):
            found = completer.get_completions_async(Document(line), CompleteEvent())
            return [completion.text async for completion in found]

        assert "Juniper Bay " in await completed("!home junip")
        assert "id:yayoi " in await completed("!rate yayo")
