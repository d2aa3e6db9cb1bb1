"""Subcommands that answer members: on Discord, or in the terminal."""

import gc
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.options import DataOption
from bot.cli.output import progress_bars, show
from engine.core.errors import ForkcastError

if TYPE_CHECKING:
    from bot.settings import Settings

_SECONDS_TO_STOP = 3
# A full garbage collection walks every cache, and stops all replies for over 100 ms. Under load the
# default thresholds run one every ten seconds, to find almost nothing: replies make few cycles.
_COLLECTION_THRESHOLDS = (5000, 10, 200)

Messages = Annotated[
    list[str] | None,
    typer.Argument(metavar="[MESSAGE]...", help="With none, standard input: a message a line."),
]
Speaker = Annotated[str, typer.Option("--as", metavar="NAME", help="Speak as this member.")]
Server = Annotated[
    str | None, typer.Option(metavar="NAME", help="Speak in a pretend server, as its manager.")
]
Reviewer = Annotated[
    str | None, typer.Option(metavar="ID", help="Answer as this reviewer in the data set.")
]
Language = Annotated[
    str, typer.Option(metavar="CODE", help="The member's Discord locale, such as de or es-419.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one line of JSON for each message.")]


def demo(
    messages: Messages = None,
    name: Speaker = "you",
    server: Server = None,
    reviewer: Reviewer = None,
    language: Language = "",
    json: Json = False,
    data: DataOption = None,
) -> None:
    """Chat about a fictional city, with no set-up."""
    from bot.settings import load_settings

    chat(messages, name, server, reviewer, language, json, _demo_city(load_settings(data)).data)


def chat(
    messages: Messages = None,
    name: Speaker = "you",
    server: Server = None,
    reviewer: Reviewer = None,
    language: Language = "",
    json: Json = False,
    data: DataOption = None,
) -> None:
    """Talk to the bot in the terminal, as an admin's direct message."""
    with _starting(data) as settings:
        from bot.terminal import chat as terminal
        from bot.terminal.conversation import Session

    if language:
        _check_locale(language)
    session = Session(name, server, reviewer, language)
    terminal.chat(settings, session, messages or (), json)


def run(
    demo: Annotated[bool, typer.Option("--demo", help="Serve the fictional city.")] = False,
    data: DataOption = None,
) -> None:
    """Run the Discord bot. With no data, import FORKCAST_TOWN first."""
    # Until the bot has handlers of its own, SIGTERM is Ctrl-C, and either is a clean stop.
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            _run(demo, data)
    finally:
        signal.signal(signal.SIGTERM, previous)


def _run(demo: bool, data: Path | None) -> None:
    with _starting(data, demo) as settings:
        import asyncio

        from bot.checks import awaits_import
        from bot.discord import launch
        from engine.store import generations

    if awaits_import(settings):
        asyncio.run(launch.check(settings))  # A bad token must not cost a download.
        _import_town(settings)
    try:
        launch.run(settings)
    except ForkcastError as error:
        if not generations.is_empty(settings.data):
            raise
        token = "" if settings.token else f"{error}\n"
        raise ForkcastError(
            f"{token}{generations.no_data(settings.data)} Or set FORKCAST_TOWN in .env."
        ) from error


@contextmanager
def _starting(data: Path | None, demo: bool = False) -> Iterator["Settings"]:
    """For the imports. Modules last for good, so the garbage collector need never walk them."""
    from bot.settings import load_settings
    from engine.language.derived import keep_in
    from engine.store.generations import is_empty

    settings = _demo_city(load_settings(data)) if demo else load_settings(data)
    if settings.town or not is_empty(settings.data):
        keep_in(settings.data)  # Now, as importing reads the word lists.
    gc.disable()
    try:
        yield settings
        gc.freeze()
    finally:
        gc.set_threshold(*_COLLECTION_THRESHOLDS)
        gc.enable()


def _import_town(settings: "Settings") -> None:
    """`forkcast import` in a process of its own, which takes its memory with it when it ends."""
    import subprocess

    from engine.core.environment import without_token
    from engine.store import generations

    if not generations.is_empty(settings.data):
        return  # Another import finished while the token was checked.
    show(f"There is no data in {settings.data} yet. Importing {settings.town}.", file=sys.stderr)
    # Without -P, a folder named `bot` in the working folder could be taken for ours.
    command = [sys.executable, "-P", "-m", "bot.cli", "import"]
    command += [f"--town={settings.town}", f"--data={settings.data}"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, env=without_token()) as importer:
        try:
            importer.wait()
        except KeyboardInterrupt:
            importer.terminate()
            with suppress(subprocess.TimeoutExpired, KeyboardInterrupt):
                importer.wait(_SECONDS_TO_STOP)
            importer.kill()
            importer.wait()
            raise
        finally:
            generations.tidy(settings.data)
    if importer.returncode:
        killed = " It was killed, perhaps for lack of memory." * (importer.returncode < 0)
        raise ForkcastError(
            f'FORKCAST_TOWN, "{settings.town}", was not imported.{killed} '
            "The next `forkcast run` tries again."
        )


def _check_locale(locale: str) -> None:
    """A real locale in which we have no replies is passed over, as it is on Discord."""
    from babel import localedata

    from bot.core.language_choice import of_locale
    from engine.language.translation import languages

    if of_locale(locale):
        return
    ours, code = ", ".join(languages()), locale.replace("_", "-").partition("-")[0].lower()
    if code not in localedata.locale_identifiers():
        raise typer.BadParameter(
            f"{locale[:40]!r} is not a language code. Use one of {ours}.", param_hint="--language"
        )
    typer.echo(f"There are no replies in {locale[:40]!r}, only in {ours}.", err=True)


def _demo_city(settings: "Settings") -> "Settings":
    """The same settings on the demo's own data folder, which is built if need be."""
    from engine.store.disk import make_private_folder
    from engine.training.rebuild import build_demo

    folder = settings.data / "demo"
    make_private_folder(settings.data)
    with progress_bars() as progress:
        build_demo(folder, progress)
    return settings.model_copy(update={"data": folder, "town": None})
