"""Brings each language's messages.po up to date with the source: `make messages [LANGUAGE=xx]`."""

import sys
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel import UnknownLocaleError
from babel.messages import Catalog, Message, plurals, pofile

from engine.language.translation import CATALOGUE, ENGLISH, languages
from tools.calls import Call, calls_in, placeholders
from tools.terms import terms

ROOT = Path(__file__).parent.parent
# Babel's own header has dates, and placeholders for addresses.
_HEADER = """\
# Forkcast's replies.
msgid ""
msgstr ""
"Language: {code}\\n"
"Plural-Forms: {plural_forms}\\n"
"MIME-Version: 1.0\\n"
"Content-Type: text/plain; charset=utf-8\\n"
"Content-Transfer-Encoding: 8bit\\n"
"""


def calls() -> Iterator[tuple[str, Call]]:
    """Each call in the shipped packages, with its file."""
    for path in sorted([*ROOT.glob("bot/**/*.py"), *ROOT.glob("engine/**/*.py")]):
        if "engine.language.translation" in (source := path.read_text("utf-8")):
            yield from ((path.relative_to(ROOT).as_posix(), call) for call in calls_in(source))


def template() -> Catalog:
    """Every message, by source file, and then every term."""
    wanted = Catalog()
    for file, call in calls():
        if call.forms:
            text = call.forms if len(call.forms) > 1 else call.forms[0]
            comments = [call.comment] if call.comment else []
            wanted.add(text, None, [(file, 0)], auto_comments=comments, context=call.context)
    for comment, labels in terms():
        for label in labels:
            wanted.add(label, auto_comments=[comment], context="term")
    return wanted


def path_of(code: str) -> Path:
    return ROOT / "engine" / "language" / code / CATALOGUE


def read(path: Path) -> Catalog:
    with path.open("rb") as file:
        return pofile.read_po(file, abort_invalid=True)


def write(path: Path, catalogue: Catalog) -> None:
    """Replace a file's entries, and keep its header."""
    header, entries = path.read_bytes().partition(b"\n\n")[0].rstrip(), BytesIO()
    pofile.write_po(entries, catalogue, width=0, omit_header=True, include_lineno=False)
    path.write_bytes(header + b"\n\n" + entries.getvalue().rstrip() + b"\n")


def update(path: Path, wanted: Catalog) -> Catalog:
    """Give a file the wanted entries and no others. A translation lasts while its English does."""
    if not path.exists():
        code = path.parent.name
        header = _HEADER.format(code=code, plural_forms=plurals.get_plural(code).plural_forms)
        path.parent.mkdir(exist_ok=True)
        path.write_text(header, "utf-8")
    old = read(path)
    new = Catalog(old.locale)
    for message in entries(wanted):
        entry = new[message.id] = message.clone()
        entry.flags.clear()
        entry.string = ("",) * old.num_plurals if message.pluralizable else ""
        if (known := old.get(message.id, message.context)) and forms(known.id) == forms(message.id):
            entry.string, entry.user_comments = known.string, known.user_comments
    write(path, new)
    return new


def entries(catalogue: Catalog) -> list[Message]:
    """All but the header."""
    return [message for message in catalogue if message.id]


def forms(text: str | tuple[str, ...] | list[str] | None) -> tuple[str, ...]:
    return (text or "",) if isinstance(text, str | None) else tuple(text)


def fault(message: Message) -> str:
    """What is wrong with a translation, if anything. A plural's form may leave out its count."""
    if not all(forms(message.string)) or message.fuzzy:
        return "not translated"
    optional = {"count"} if message.pluralizable else set()
    allowed = [placeholders(form) - optional for form in forms(message.id)]
    try:
        if any(placeholders(form) - optional not in allowed for form in forms(message.string)):
            return f"its placeholders are not {sorted(allowed[-1])}"
    except ValueError:
        return "it has a stray brace"
    return ""


def main(codes: list[str]) -> None:
    wanted = template()
    for code in codes or languages()[1:]:
        if code == ENGLISH:
            sys.exit("English is written in the source, and has no catalogue.")
        try:
            catalogue = update(path_of(code), wanted)
        except (UnknownLocaleError, ValueError) as error:
            sys.exit(f"Cannot update {code}: {error}")
        left = sum(bool(fault(message)) for message in entries(catalogue))
        print(f"{path_of(code).relative_to(ROOT)}: {left:,} of {len(catalogue):,} to translate")


if __name__ == "__main__":
    main(sys.argv[1:])
