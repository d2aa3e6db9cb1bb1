"""A handler's typed arguments, from slash options, from a typed line or from a button.

A handler takes either one struct, whose fields the options fill, or a parameter for each option. A
button carries its positional parameters in order, separated by spaces. The picks from a menu of
several go to a keyword-only parameter named `picks`.
"""

import inspect
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, TypeAlias
from urllib.parse import unquote

import msgspec

from bot.core.codes import EXPIRED
from bot.core.spec import Command, Handler, Values
from engine.core.errors import ForkcastError
from engine.core.text import fold
from engine.language.translation import tr

if TYPE_CHECKING:
    from bot.core.context import Context

Arguments: TypeAlias = dict[str, object]

_EMPTY_WORDS = frozenset(
    {"me", "my", "mine", "all", "everything", "data", "this", "it", "here", "now", "please", "pls"}
    | {"policy", "file", "csv"}
)
"""Words that add nothing to a command which takes no argument, as in `forget me`."""


def from_options(command: Command, given: Mapping[str, str]) -> Arguments:
    """From a slash command's text options, by their names."""
    values: Arguments = {}
    for option in command.options:
        if text := given.get(option.name, "").strip():
            values[option.key or option.name] = option.choices.get(text, text)
    return _bind(command.handler, values)


def from_line(command: Command, context: "Context", text: str) -> Arguments:
    """From what was typed after the command's name. None of it is passed over."""
    if text and command.read:
        return _bind(command.handler, command.read(context, text))
    first = next(
        (option for option in command.options if option.kind not in ("member", "file")), None
    )
    if first:
        return from_options(command, {first.name: text})
    captions_file = command.takes("file") and context.request.upload
    if text and not captions_file and not _EMPTY_WORDS.issuperset(fold(text).split() or [text]):
        name = context.spell(command.name)
        sentences = [
            tr("{command} cannot use “{text}”, so I did nothing.", command=name, text=text[:60]),
            tr("Send it alone or as {usage}.", usage=f"{name} {tr(command.usage)}")
            if command.takes("member")
            else tr("Send it alone."),
            tr("To search, use {command}.", command=context.spell("find")),
        ]
        raise ForkcastError(" ".join(sentences))
    return {}


def from_code(handler: Handler, text: str, picks: Sequence[str]) -> Arguments:
    """From what `to_code` wrote, less the name."""
    parameters = _parameters(handler)
    positional = [p for p in parameters.values() if p.kind is not p.KEYWORD_ONLY]
    tokens = text.split(" ", max(len(positional) - 1, 0)) if text else []
    arguments: Arguments = {"picks": tuple(picks)} if "picks" in parameters else {}
    try:
        for index, parameter in enumerate(positional):
            if index < len(tokens):
                token = tokens[index] if parameter is positional[-1] else unquote(tokens[index])
                arguments[parameter.name] = _decode(token, parameter.annotation)
            elif _is_struct(parameter.annotation):
                arguments[parameter.name] = parameter.annotation()
            elif parameter.default is parameter.empty:
                raise ForkcastError(tr(EXPIRED))
    except msgspec.DecodeError:
        raise ForkcastError(tr(EXPIRED)) from None
    return arguments


def to_code(name: str, *values: object) -> str:
    """What a button carries to run a command or step with its first positional arguments."""
    tokens = [name]
    for value in values[:-1]:
        tokens.append(_encode(value).replace("%", "%25").replace(" ", "%20"))
    if values and (last := _encode(values[-1])):
        tokens.append(last)
    return " ".join(tokens)


def _encode(value: object) -> str:
    """A struct is JSON unless only its first field is set, as a button has little room."""
    if isinstance(value, str):
        return value
    if isinstance(value, msgspec.Struct):
        first = getattr(value, value.__struct_fields__[0])
        if isinstance(first, str) and not first.startswith("{") and value == type(value)(first):
            return first
    return msgspec.json.encode(value).decode()


def _decode(token: str, kind: Any) -> object:
    if not _is_struct(kind):
        return msgspec.convert(token, kind, strict=False)
    if token.startswith("{"):
        return msgspec.json.decode(token, type=kind)
    return msgspec.convert({kind.__struct_fields__[0]: token}, kind)


def _bind(handler: Handler, values: Values) -> Arguments:
    parameters = _parameters(handler)
    try:
        for name, parameter in parameters.items():
            if _is_struct(parameter.annotation):
                return {name: msgspec.convert(values, parameter.annotation)}
        return {name: msgspec.convert(v, parameters[name].annotation) for name, v in values.items()}
    except msgspec.ValidationError:
        raise ForkcastError(tr("That is not one of the choices. Pick one from the list.")) from None


@cache
def _parameters(handler: Handler) -> dict[str, inspect.Parameter]:
    """A handler's parameters, apart from the context."""
    return dict(list(inspect.signature(handler).parameters.items())[1:])


def _is_struct(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, msgspec.Struct)
