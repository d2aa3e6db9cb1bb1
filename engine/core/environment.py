"""The environment that our child processes get."""

import os


def without_token() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name.upper() != "DISCORD_TOKEN"}
