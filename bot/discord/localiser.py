"""Slash commands' descriptions and choices in each member's Discord language."""

import asyncio
import gettext
import hashlib
from importlib.resources import files

import discord
from discord import app_commands
from discord.app_commands import TranslationContextLocation as Location

from bot.core.language_choice import of_locale
from bot.discord.markup import plain
from engine.language.translation import CATALOGUE, ENGLISH, languages, translations

WIDTH = 100
_LOCALISED = (Location.command_description, Location.parameter_description, Location.choice_name)


def fingerprint() -> str:
    """A checksum of the catalogues, which tells that they have changed without parsing them."""
    digest = hashlib.sha256()
    for code in languages():
        if code != ENGLISH:
            digest.update((files("engine.language") / code / CATALOGUE).read_bytes())
    return digest.hexdigest()


def read_catalogues() -> dict[str, gettext.NullTranslations]:
    """Copies of our own, as the cache would keep those that no member uses."""
    return {code: translations.__wrapped__(code) for code in languages() if code != ENGLISH}


class Localiser(app_commands.Translator):
    async def load(self) -> None:
        self._catalogues = await asyncio.to_thread(read_catalogues)

    async def translate(
        self,
        string: app_commands.locale_str,
        locale: discord.Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        catalogue, english = self._catalogues.get(of_locale(locale.value)), string.message
        if catalogue is None or context.location not in _LOCALISED:
            return None
        texts = (catalogue.gettext(english), catalogue.pgettext("term", english))
        return next((plain(text, WIDTH) for text in texts if text != english), None)
