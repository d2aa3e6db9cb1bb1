"""A catalogue that shows which language each text was asked for in, whatever is translated."""

import gettext


class Tagged(gettext.NullTranslations):
    def __init__(self, code):
        super().__init__()
        self.code = code

    def gettext(self, message):
        return message if self.code == "en" else f"{self.code}» {message}"


def tag_replies(monkeypatch):
    monkeypatch.setattr("engine.language.translation.translations", Tagged)
