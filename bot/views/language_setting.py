"""Reading and showing the language that a member, or a server, has chosen."""

import re
from collections.abc import Callable

from bot.core.context import Context
from bot.core.language_choice import named_language
from bot.core.replies import Menu
from bot.core.spec import Option
from bot.views import wording
from engine.core.errors import ForkcastError
from engine.language.formats import language_name, locale
from engine.language.translation import languages, mark, tr
from engine.recommender.worker import compute

AUTOMATIC = "auto"
_NO_LANGUAGE = ("automatic", "none", "any", "clear", "off", "reset", AUTOMATIC)
_LANGUAGE = re.compile(r"(?i)\blanguage\b[:=]?\s*([^\s,;]*)[,;]?")
# Translators: "auto" is a keyword, and stays as it is.
LANGUAGE = Option("language", mark("For my replies: a name or code, such as de; or: auto"))


def without_language(text: str) -> tuple[str, str | None]:
    """A line less its "language de", and the word that named the language."""
    said = _LANGUAGE.search(text)
    return _LANGUAGE.sub(" ", text).strip(" ,;"), said[1] if said else None


async def read_language(text: str) -> str:
    """The code of the language that a member named; empty for none."""
    if text.lower() in _NO_LANGUAGE:
        return ""
    if code := await compute(named_language, text):
        return code
    known = ", ".join(f"{name} ({code})" for code, name in (await _language_names()).items())
    raise ForkcastError(
        # Translators: "auto" is a keyword, and stays as it is.
        tr(
            "Nothing changed: “{text}” is not one of my languages. Choose from: {known}, auto",
            text=wording.clip(text, 60),
            known=known,
        )
    )


async def language_menu(context: Context, step: str, change: Callable[..., object]) -> Menu:
    """Each language under its own name. `change` makes the step's argument."""
    names = await _language_names() | {AUTOMATIC: tr("Automatic")}
    choices = (
        context.action(name, step, change(language=code), in_place=True)
        for code, name in names.items()
    )
    return Menu(tr("Language"), tuple(choices))


def language_line(code: str) -> str:
    if code in languages():
        return tr("Language: {language}", language=locale().languages[code])
    return tr("Language: automatic")


async def _language_names() -> dict[str, str]:
    return await compute(lambda: {c: wording.sentence(language_name(c)) for c in languages()})
