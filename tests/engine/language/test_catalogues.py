"""Every language has every message, and each can be filled in."""

import pytest
from babel.messages import Catalog, Message

from engine.language.translation import languages
from tools import messages
from tools.calls import calls_in

each_language = pytest.mark.parametrize("code", languages()[1:])


@pytest.fixture(scope="module")
def wanted():
    return keys(messages.template())


def keys(catalogue):
    return {(each.context, messages.forms(each.id)) for each in messages.entries(catalogue)}


@each_language
def test_a_catalogue_has_the_messages_of_the_source_and_no_others(wanted, code):
    catalogue = messages.read(messages.path_of(code))
    assert [*wanted - keys(catalogue)] == [], "These are missing. Run `make messages`."
    assert [*keys(catalogue) - wanted, *catalogue.obsolete] == [], "Run `make messages`."


@each_language
def test_every_message_is_translated_with_its_placeholders(code):
    entries = messages.entries(messages.read(messages.path_of(code)))
    assert [(each.id, fault) for each in entries if (fault := messages.fault(each))] == []


def test_every_call_fills_its_placeholders():
    assert [f"{file}:{c.line}: {c.fault}" for file, c in messages.calls() if c.fault] == []


@pytest.mark.parametrize(
    ("source", "sound"),
    [
        ('tr("At {place}", place=x)', True),
        ('trn("One at {place}", "{count} at {place}", n, place=x)', True),
        ('trc("button", "At {place}", place=x)', True),
        ('mark("At {place}")', True),
        ('tr("At {place}", name=x)', False),
        ('tr("At home", place=x)', False),
        ('trn("One", "{count} at {place}", n)', False),
        ('tr(f"At {x}")', False),
        ('tr("In" if x else "Out")', False),
    ],
)
def test_a_call_that_cannot_be_filled_or_translated_is_found(source, sound):
    assert [not call.fault for call in calls_in(source)] == [sound]


@pytest.mark.parametrize(
    ("english", "translation", "sound"),
    [
        ("At {place}", "Bei {place}", True),
        (("{count} visit", "{count} visits"), ("Ein Besuch", "{count} Besuche"), True),
        (("{count} visit", "{count} visits"), ("Ein Besuch", ""), False),
        ("At {place}", "Bei {ort}", False),
        ("At {place}", "Dort", False),
        ("At {place}", "Bei {place", False),
    ],
)
def test_a_translation_that_cannot_be_filled_is_found(english, translation, sound):
    assert (not messages.fault(Message(english, translation))) == sound


def test_a_comment_goes_with_the_next_message_only():
    source = 'tr("A")\n# Translators: One\n# button.\nshow(\n    tr("B {c}", c=tr("C"))\n)'
    assert [call.comment for call in calls_in(source)] == ["", "One button.", ""]


def test_an_update_keeps_translations_and_drops_what_is_gone(tmp_path):
    path, before, after = tmp_path / "pl" / "messages.po", Catalog(), Catalog()
    for wanted, other in ((before, "Saved it"), (after, "Saved it.")):
        wanted.add("Back", context="button")
        wanted.add(other)
    before.add(("{count} visit", "{count} trips"))
    after.add(("{count} visit", "{count} visits"))
    catalogue = messages.update(path, before)
    catalogue.get("Back", "button").string, catalogue["Saved it"].string = "Wróć", "Zapisano"
    catalogue["{count} visit"].string = ("{count} wyjazd",) * 3
    messages.write(path, catalogue)

    messages.update(path, after)
    strings = [each.string for each in messages.entries(messages.read(path))]
    assert strings == ["Wróć", "", ("", "", "")]
    assert "@" not in path.read_text("utf-8")
