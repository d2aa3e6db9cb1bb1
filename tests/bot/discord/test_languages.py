"""Languages through the real client."""

import pytest
from simcord import interactions

from bot.discord import localiser, slash
from bot.discord.client import Client
from bot.discord.localiser import read_catalogues
from bot.settings import Settings
from engine.language.translation import translations
from tests.simulated import words
from tests.tagging import Tagged, tag_replies


class Wordy(Tagged):
    def gettext(self, message):
        return super().gettext(message) + "!" * 100


@pytest.fixture
def in_french(monkeypatch):
    """Every member's application is in French."""
    usual = interactions.base_payload

    def base_payload(*arguments, **named):
        record, payload = usual(*arguments, **named)
        return record, payload | {"locale": "fr"}

    tag_replies(monkeypatch)
    monkeypatch.setattr(interactions, "base_payload", base_payload)


async def restart(town, data_folder):
    """What the bot registers as it starts again."""
    before = len(town.env.http_requests)
    await town.env.restart_bot(Client(town.app, Settings(data=data_folder), reads_messages=True))
    return [call.json for call in town.env.http_requests[before:] if call.method == "PUT"]


async def test_a_message_and_what_discord_adds_follow_the_last_interaction(town, in_french):
    assert "fr» " not in words(await town.say(town.ana, "!help"))
    assert "fr» Three things" in words(await town.slash(town.ana, "help"))
    assert "[fr» Map](" in words(await town.say(town.ana, "!rate yayoi"))
    await town.say(town.ana, "!home")
    assert "fr» I sent you a direct message" in words(town.public()[-1])
    assert "fr» " not in words(await town.say(town.ben, "!help"))


async def test_being_too_busy_is_said_in_the_language(town, in_french, monkeypatch):
    monkeypatch.setattr("bot.discord.client._MOST_WAITING", 0)
    assert "fr» I am too busy" in words(await town.slash(town.ana, "help"))


async def test_a_changed_catalogue_registers_descriptions_and_choices_but_no_names(
    town, data_folder, monkeypatch
):
    monkeypatch.setattr(slash, "fingerprint", lambda: "changed")
    monkeypatch.setattr(localiser, "read_catalogues", lambda: {"es": Wordy("es")})
    (commands,) = await restart(town, data_folder)
    prefs = next(command for command in commands if command["name"] == "prefs")
    choice = next(option for option in prefs["options"] if option["name"] == "price")["choices"][1]
    for part, key in (
        (prefs, "description"),
        (prefs["options"][1], "description"),
        (choice, "name"),
    ):
        localised = part.pop(f"{key}_localizations")
        assert set(localised) == {"es-ES", "es-419"} and not part.get("name_localizations")
        assert localised["es-ES"].startswith(f"es» {part[key]}") and len(localised["es-ES"]) <= 100
    assert choice["value"] == "a little" and town.env.bot.tree.translator is None


async def test_a_start_with_nothing_to_register_reads_no_catalogue(town, data_folder, monkeypatch):
    monkeypatch.delattr(localiser, "read_catalogues")
    assert await restart(town, data_folder) == []


def test_registering_leaves_no_catalogue_in_memory():
    translations.cache_clear()
    assert "de" in read_catalogues() and not translations.cache_info().currsize


def test_an_edit_of_a_catalogue_changes_the_fingerprint(tmp_path, monkeypatch):
    monkeypatch.setattr(localiser, "files", lambda package: tmp_path)
    monkeypatch.setattr(localiser, "languages", lambda: ("en", "de"))
    (tmp_path / "de").mkdir()
    (tmp_path / "de" / "messages.po").write_text("one")
    before = localiser.fingerprint()
    (tmp_path / "de" / "messages.po").write_text("two")
    assert localiser.fingerprint() != before
