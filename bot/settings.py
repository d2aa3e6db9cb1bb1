"""Settings, from the environment and `.env`."""

import os
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from dotenv import dotenv_values
from dotenv.parser import parse_stream
from pydantic import BaseModel, Field, SecretStr, ValidationError, field_validator

from engine.core.errors import ForkcastError

ENV_FILE = Path(".env")
_LONGEST_PREFIX = 10


class Settings(BaseModel, frozen=True):
    token: SecretStr | None = None
    town: str | None = None
    data: Path = Path("data")
    admins: frozenset[int] = frozenset()
    prefix: str = "!"
    model: str = "default"
    discord_api: str | None = None
    overpass_api: str = "https://overpass-api.de/api/interpreter"
    google_local_url: str = "https://mcauleylab.ucsd.edu/public_datasets/gdrive/googlelocal/"
    learn_from_messages: bool = False
    user_install: bool = False
    retrain_hour: int = Field(default=4, ge=0, le=23)

    @field_validator("token")
    @classmethod
    def _bare_token(cls, token: SecretStr | None) -> SecretStr | None:
        """Tokens get pasted with quotes, spaces and the `Bot ` of an HTTP header."""
        text = token.get_secret_value() if token else ""
        text = text.strip().strip("\"'“”‘’").removeprefix("Bot ").strip()
        if not re.fullmatch(r"[!-~]*", text):
            raise ValueError("must be the bot's token alone; copy it from the portal's Bot page")
        return SecretStr(text) if text else None

    @field_validator("town")
    @classmethod
    def _one_line(cls, town: str | None) -> str | None:
        return " ".join((town or "").split()) or None

    @field_validator("data")
    @classmethod
    def _folder(cls, data: Path) -> Path:
        if not str(data).replace("\\", "/").isprintable():
            raise ValueError("holds a backslash escape; write the path without double quotes")
        data = data.expanduser()
        if data.exists() and not data.is_dir():
            raise ValueError(f"(or --data) must be a folder, and {data} is a file")
        return data

    @field_validator("admins", mode="before")
    @classmethod
    def _user_ids(cls, admins: object) -> object:
        if not isinstance(admins, str):
            return admins
        ids = re.findall(r"[^\s,;\[\]\"']+", admins)
        if not all(text.isascii() and text.isdecimal() for text in ids):
            raise ValueError(
                "must be numeric Discord user ids, separated by commas; with Developer Mode on, "
                "right-click a user and choose Copy User ID"
            )
        return ids

    @field_validator("prefix")
    @classmethod
    def _short_prefix(cls, prefix: str) -> str:
        prefix = prefix.strip()
        if not 0 < len(prefix) <= _LONGEST_PREFIX or not prefix.isprintable():
            raise ValueError(f"must be 1 to {_LONGEST_PREFIX} characters, such as !")
        return prefix

    @field_validator("model")
    @classmethod
    def _known_model(cls, model: str) -> str:
        from engine.models.registry import MODEL_NAMES

        model = model.strip().lower()
        if model not in MODEL_NAMES:
            raise ValueError(f"must be one of {', '.join(MODEL_NAMES)}")
        return model

    @field_validator("discord_api")
    @classmethod
    def _web_address(cls, address: str | None) -> str | None:
        if address is None:
            return None
        return _checked_address(address, "http://localhost:8080/api/v10").rstrip("/")

    @field_validator("overpass_api")
    @classmethod
    def _interpreter(cls, address: str) -> str:
        return _checked_address(address, "https://overpass-api.de/api/interpreter")

    @field_validator("google_local_url")
    @classmethod
    def _web_folder(cls, address: str) -> str:
        return _checked_address(address, "https://example.org/googlelocal/").rstrip("/") + "/"


def _checked_address(address: str, example: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(address.strip())
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return address.strip()
    raise ValueError(f"must be an address such as {example}")


def variable_name(field: str) -> str:
    """What a field of Settings is called in the environment."""
    return "DISCORD_TOKEN" if field == "token" else f"FORKCAST_{field.upper()}"


def unknown_variables() -> list[str]:
    """Names that look like our settings and are not: most likely slips."""
    known = {*map(variable_name, Settings.model_fields), "FORKCAST_TEST_DATA"}
    names = {name.upper() for name in (*os.environ, *_read_file())}
    return sorted(name for name in names - known if name.startswith("FORKCAST_"))


def load_settings(data: Path | None = None) -> Settings:
    """`data` overrides the environment, which overrides `.env` in the working folder."""
    variables = (*_read_file().items(), *os.environ.items())
    values = {name.upper(): value for name, value in variables if value}
    given = {f: values[name] for f in Settings.model_fields if (name := variable_name(f)) in values}
    try:
        return Settings.model_validate(given if data is None else {**given, "data": data})
    except ValidationError as error:
        # Never the value itself: it may be the token.
        problem = error.errors()[0]
        fault = problem["msg"].removeprefix("Value error, ").replace("Input should", "must")
        name = variable_name(str(problem["loc"][0]))
        raise ForkcastError(f"{name} {fault}. Set it in {ENV_FILE} or the environment.") from None


def _read_file() -> dict[str, str | None]:
    """The variables that `.env` sets. ForkcastError unless all of it can be read."""
    if not ENV_FILE.is_file():
        if Path(f"{ENV_FILE}.txt").is_file():
            raise ForkcastError("An editor saved the settings as .env.txt. Rename it to .env.")
        return {}
    try:
        with ENV_FILE.open(encoding="utf-8-sig") as file:
            lines = list(parse_stream(file))
    except UnicodeDecodeError:
        raise ForkcastError(f"{ENV_FILE} is not UTF-8 text. Save it again as UTF-8.") from None
    for line in lines:
        if line.error or (line.key and line.value is None):
            raise ForkcastError(
                f"{ENV_FILE}, line {line.original.line}: write it as NAME=value, "
                "and close any quotes."
            )
    return dotenv_values(ENV_FILE, encoding="utf-8-sig")
