"""The language of the reply that is being written, and its sentences from the gettext catalogue.

A message is a whole English sentence with named `{placeholders}`. Values are put in once, so
braces in a member's text stay text.
"""

import gettext
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.resources import files
from io import BytesIO

ENGLISH = "en"
CATALOGUE = "messages.po"
_LANGUAGE = ContextVar("language", default=ENGLISH)


@cache
def languages() -> tuple[str, ...]:
    """The codes of English, and of each folder that has a catalogue."""
    folders = files("engine.language").iterdir()
    return ENGLISH, *sorted(each.name for each in folders if (each / CATALOGUE).is_file())


def language() -> str:
    return _LANGUAGE.get()


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """Write replies in this language, in the current task and in the jobs that it starts."""
    token = _LANGUAGE.set(code)
    try:
        yield
    finally:
        _LANGUAGE.reset(token)


@cache
def translations(code: str) -> gettext.NullTranslations:
    """A language's catalogue. The first call is slow, so it belongs off the event loop."""
    if code == ENGLISH:
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile

    compiled = BytesIO()
    with (files("engine.language") / code / CATALOGUE).open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


def tr(message: str, /, **values: object) -> str:
    return translations(language()).gettext(message).format_map(values)


def trn(singular: str, plural: str, count: int, /, **values: object) -> str:
    """The form that suits `count`, which fills `{count}`."""
    message = translations(language()).ngettext(singular, plural, count)
    return message.format_map({"count": number(count), **values})


def trc(context: str, message: str, /, **values: object) -> str:
    """A message whose English has several senses. `context` tells a translator which."""
    return translations(language()).pgettext(context, message).format_map(values)


def mark(message: str) -> str:
    """Put a constant in the catalogue. It stays English until it is passed to `tr`."""
    return message


def term(name: str) -> str:
    """A category, a feature or another label from data. One that we do not know stays as it is."""
    return translations(language()).pgettext("term", name) if name else name


def number(value: float, spec: str = ",") -> str:
    """A number by a format specification, with the language's decimal and grouping signs."""
    return format(value, spec).translate(_signs(language()))


@cache
def _signs(code: str) -> dict[int, str]:
    if code == ENGLISH:
        return {}
    from babel.numbers import get_decimal_symbol, get_group_symbol

    return {ord("."): get_decimal_symbol(code), ord(","): get_group_symbol(code)}
