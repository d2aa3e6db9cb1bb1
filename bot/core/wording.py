"""A member's own words, in any language that we read, as the English that commands take."""

import re
from collections.abc import Mapping
from dataclasses import replace

from bot.core.context import Context
from bot.core.language_choice import speaking_to
from bot.core.replies import Reply
from bot.core.spec import Command
from engine.core.errors import ForkcastError
from engine.language import formats
from engine.language.detection import UNSUPPORTED, detect, language_of
from engine.language.gloss import gloss, tokens_of, typed_as, typed_ending
from engine.language.glossary import readable
from engine.language.translation import ENGLISH, language, tr
from engine.reading.names.naming import naming_in
from engine.reading.references import opens_with_a_pointer
from engine.reading.searches import read_category
from engine.reading.statements.grammar import read_visit
from engine.reading.times import read_time
from engine.reading.tokens import tokenise
from engine.recommender.worker import compute

_KEPT_OPTIONS = ("note", "text", "name", "address", "command", "language")
"""What is given for these is stored, or looked up, as it was typed."""
_KEYWORDS = re.compile(r"\b(?:diet|budget|distance|like|dislike|units|language \w+)\b")
"""They are English in every language."""
_DISLIKE = re.compile(r"\b(?:i )?(?:dont like|hate)\b")
_QUOTED = re.compile(r"(?<=[“„«])(\s?)([^“”„«»]{1,40}?)(?=\s?[“”»])")
_LONGEST_NAME = 12
_BARE_NAME = re.compile(r"[^\s\d]+(?: [^\s\d]+){0,2}")
_BEFORE_A_NOTE = re.compile(r"(?<!\bid):(?!\d\d)")


async def language_of_words(context: Context, text: str) -> str | None:
    """A language's code, UNSUPPORTED, or None if the words cannot tell. Names do not count."""
    async with speaking_to(context):  # Words that two languages share keep to the current one.
        return await compute(language_of, text, naming_in(context.scope)) if text else None


async def in_own_words(reply: Reply, text: str) -> Reply:
    """A translated reply, quoting the member's own words in place of their English."""
    if not text or language() == ENGLISH:
        return reply

    def restored() -> Reply:
        if (code := detect(text).read_as) == ENGLISH:
            return reply
        english = gloss(text, code).english.lower()

        def own(quote: re.Match[str]) -> str:
            ours = quote[2].lower() in english and quote[2].lower() not in text.lower()
            return quote[1] + typed_as(text, quote[2], code) if ours else quote[0]

        title, *notes = (_QUOTED.sub(own, line) for line in (reply.title, *reply.notes))
        return replace(reply, title=title, notes=tuple(notes))

    quotes = (quote for line in (reply.title, *reply.notes) for quote in _QUOTED.finditer(line))
    changed = any(quote[2].lower() not in text.lower() for quote in quotes)
    return await compute(restored) if changed else reply


def only_reads() -> str:
    names = [formats.language_name(code) for code in (ENGLISH, *readable())]
    return tr("I read only these languages: {languages}", languages=formats.joined(names))


def may_misread() -> str:
    return tr("I am not sure what you want and what you do not. Please say it more simply")


def line_in_english(context: Context, command: Command, text: str) -> str:
    """What was typed after a command's name. This and the next are slow on first use."""
    if command.name in ("add", "edit"):
        name, *details = text.split(",")
        return ",".join([name, *(_cuisine(context, detail, text) for detail in details)])
    if command.options and command.options[0].kind == "place":
        return _about_a_place(context, command, text, text)
    english = _whole(context, text, _KEYWORDS.sub("", text)) if command.name != "help" else text
    return (
        _DISLIKE.sub("dislike", english) if command.name == "prefs" and english != text else english
    )


def options_in_english(
    context: Context, command: Command, given: Mapping[str, str]
) -> dict[str, str]:
    """A slash command's options."""
    free = [o for o in command.options if not o.choices and o.name not in _KEPT_OPTIONS]
    texts = [(option, text) for option in free if (text := given.get(option.name))]
    everything, english = ", ".join(text for _, text in texts), dict(given)
    for option, text in texts:
        if option.kind == "place":
            english[option.name] = _about_a_place(context, command, text, everything)
        elif option.name == "cuisine":
            english[option.name] = cuisines_in_english(context, text)
        else:
            english[option.name] = _whole(context, text, everything)
    return english


def cuisines_in_english(context: Context, text: str) -> str:
    return ",".join(_cuisine(context, each, each) for each in text.split(","))


def _read_as(context: Context, text: str) -> str:
    return detect(text, naming_in(context.scope)).read_as


def _whole(context: Context, text: str, everything: str) -> str:
    naming = naming_in(context.scope)
    code, read_as = detect(everything, naming)
    if code == UNSUPPORTED:
        raise ForkcastError(only_reads())
    if read_as == ENGLISH:
        return text
    if (glossed := gloss(text, read_as, naming)).doubtful:
        raise ForkcastError(may_misread())
    return glossed.english or text


def _cuisine(context: Context, text: str, everything: str) -> str:
    """A cuisine in English. Anything else, such as an address, stays."""
    index = context.finder.index
    for code in dict.fromkeys([_read_as(context, everything), _read_as(context, text)]):
        if code != ENGLISH and read_category(index, english := gloss(text, code).english):
            return f" {english}"
    return text


def _about_a_place(context: Context, command: Command, text: str, everything: str) -> str:
    """A name and a note stay as they were typed, even a name that we do not know."""
    if text.startswith(("#", "id:")) and " " not in text:
        return text
    # A misspelt name may look foreign, and must not load a language.
    expects_english = language() == ENGLISH and command.name != "went"
    if expects_english and _BARE_NAME.fullmatch(text):
        return text
    scope, naming = context.scope, naming_in(context.scope)
    code = detect(everything, naming).read_as
    if code == ENGLISH or (expects_english and naming(text.split(), slips=True)):
        return text
    said, *note = _BEFORE_A_NOTE.split(text, maxsplit=1)
    glossed = gloss(said, code, naming, names_first=True)
    english = glossed.english
    if command.name == "note" and (glossed.names or not note):
        return text
    if not (glossed.names or (opens_with_a_pointer(english) and not glossed.unknown)):
        english = _after_a_name(context, said, code)
    if command.name == "went" and (aside := read_visit(scope, english, context.shown).note):
        english = english[: english.rindex(aside)] + typed_ending(said, aside, code, naming)
    return ":".join([english, *note])


def _after_a_name(context: Context, text: str, code: str) -> str:
    """The text, in English from its first day or score on."""
    for token in tokens_of(text)[1 : _LONGEST_NAME + 1]:
        line = tokenise(gloss(token.string[token.start() :], code).english)
        timed = line.words and read_time(line, 0, context.local_now, expected=True, past=True)
        if token[0][0].isalnum() and (0 in line.scores or timed):
            return token.string[: token.start()] + line.typed
    return text
