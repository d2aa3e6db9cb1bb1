import re
from pathlib import Path

import pytest

from bot.settings import Settings, load_settings, unknown_variables, variable_name
from engine.core.errors import ForkcastError

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def env_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / ".env"


@pytest.mark.parametrize(
    "content",
    [
        b"DISCORD_TOKEN=abc.def\nFORKCAST_ADMINS=12,34\n",
        b"\xef\xbb\xbfDISCORD_TOKEN=abc.def\r\nFORKCAST_ADMINS=12, 34\r\n",
        b'export DISCORD_TOKEN = "Bot abc.def" # mine\nforkcast_admins=[12; 34,]',
        "DISCORD_TOKEN=“abc.def”  \nFORKCAST_ADMINS='12 34'\nFORKCAST_PREFIX=\n".encode(),
    ],
)
def test_a_file_as_people_save_it(env_file, content):
    env_file.write_bytes(content)

    settings = load_settings()

    assert settings.token.get_secret_value() == "abc.def"
    assert (settings.admins, settings.prefix) == ({12, 34}, "!")


def test_the_option_overrides_the_environment_which_overrides_the_file(env_file, monkeypatch):
    env_file.write_text("FORKCAST_DATA=file")
    assert load_settings().data == Path("file")
    monkeypatch.setenv("FORKCAST_DATA", "environment")
    assert load_settings().data == Path("environment")
    assert load_settings(Path("option")).data == Path("option")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("FORKCAST_ADMINS=@sam", "FORKCAST_ADMINS must be numeric"),
        ("FORKCAST_MODEL=svd", "FORKCAST_MODEL must be one of default"),
        ("FORKCAST_RETRAIN_HOUR=25", "FORKCAST_RETRAIN_HOUR must be less than or equal to 23"),
        ("FORKCAST_LEARN_FROM_MESSAGES=maybe", "must be a valid boolean"),
        ("FORKCAST_DISCORD_API=localhost", "FORKCAST_DISCORD_API must be an address"),
        ("FORKCAST_DATA=.env", "must be a folder"),
        ('FORKCAST_DATA="C:\\new\\town"', "without double quotes"),
        ('FORKCAST_PREFIX="?', "line 1"),
    ],
)
def test_a_wrong_setting_is_named(env_file, line, message):
    env_file.write_text(line)

    with pytest.raises(ForkcastError, match=message):
        load_settings()


def test_a_wrong_token_is_not_repeated(env_file):
    env_file.write_text("DISCORD_TOKEN=hunter2 and more")

    with pytest.raises(ForkcastError, match="DISCORD_TOKEN") as error:
        load_settings()

    assert "hunter2" not in str(error.value)


def test_a_file_from_powershell_gets_the_remedy(env_file):
    env_file.write_text("DISCORD_TOKEN=abc", "utf-16")

    with pytest.raises(ForkcastError, match="Save it again as UTF-8"):
        load_settings()


def test_another_programs_variables_are_not_ours(env_file, monkeypatch):
    env_file.write_text("TOKEN=theirs\nDATA=theirs\nPREFIX=theirs\nMODEL=theirs")
    monkeypatch.setenv("TOKEN", "theirs")

    settings = load_settings()

    assert (settings.token, settings.data, settings.prefix) == (None, Path("data"), "!")


def test_a_misspelt_name_is_noticed(env_file):
    env_file.write_text("FORKCAST_ADMIN=12\nFORKCAST_PREFIX=?")

    assert unknown_variables() == ["FORKCAST_ADMIN"]


@pytest.mark.parametrize("page", [".env.example", "docs/operating.md"])
def test_every_setting_is_documented_and_no_other(page):
    named = set(re.findall(r"\b(?:FORKCAST|DISCORD)_[A-Z_]+", (ROOT / page).read_text("utf-8")))

    assert named == set(map(variable_name, Settings.model_fields))


def test_the_example_file_gives_the_defaults(env_file):
    defaults = load_settings()
    env_file.write_bytes((ROOT / ".env.example").read_bytes())

    assert load_settings() == defaults
