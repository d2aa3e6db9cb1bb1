import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from bot.cli import cli
from tests.operating import raters

DOCS = Path(__file__).parents[3] / "docs"


def test_help_imports_nothing_heavy():
    code = "import sys, bot.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout

    assert "typer" in loaded.split()
    assert not {"numpy", "discord", "pydantic", "rich", "asyncio"} & set(loaded.split())


@pytest.mark.parametrize("name", get_command(cli).commands)
def test_every_subcommand_and_option_is_documented(name):
    page = (DOCS / "command-line.md").read_text("utf-8")
    options = [spelling for p in get_command(cli).commands[name].params for spelling in p.opts]

    assert f"`forkcast {name}" in page
    assert "--data" in options
    assert [option for option in options if option.startswith("--") and option not in page] == []


def test_an_import_is_summarised_and_served(forkcast, demo_folder, tmp_path):
    folder = tmp_path / "mine"

    result = forkcast("import", demo_folder / ".city", "--city", "Alder Falls", "--data", folder)
    (found,) = forkcast("--data", folder, "chat", "--json", "!find babcia wanda").replies

    assert result.status == 0
    assert "Trained on" in result.out
    assert found["places"][0]["id"] == "babcia-wanda"


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        (["--data", "empty", "chat", "hello"], "forkcast import PATH"),
        (["--data", "empty", "train"], "forkcast import PATH"),
        (["--data", "empty", "backup"], "nothing to back up"),
        (["chat", "--reviewer", "nobody", "hello"], "user_id"),
        (["restore"], "There is no backup"),
        (["run"], "DISCORD_TOKEN"),
        (["import", "absent.zip"], "absent.zip"),
        (["import", "--radius", "5km"], "--near"),
        (["import", "--near", "Wrenfield", "--radius", "far"], "40km"),
        (["import", "--city", "Wrenfield"], "--replace"),
    ],
)
def test_a_mistake_ends_with_its_remedy(forkcast, arguments, remedy):
    result = forkcast(*arguments)

    assert (result.status, result.out) == (1, "")
    assert remedy in result.err.splitlines()[-1]


def test_backup_and_restore(forkcast, data_folder):
    forkcast("chat", "--as", "ann", "!rate yayoi 5")
    backup = forkcast("backup").out.strip()
    forkcast("chat", "--as", "ben", "!rate yayoi 5")

    assert forkcast("restore", backup).status == 0
    assert raters(data_folder / "members.db") == ["terminal:ann"]


def test_doctor_goes_on_after_a_failure_and_changes_nothing(forkcast, data_folder):
    model, members = data_folder / "generations" / "model-1.db", data_folder / "members.db"
    for path in (model, members):
        path.write_bytes(b"?" * 5000)

    result = forkcast("doctor")

    verdicts = {line.split()[1]: line.split()[0] for line in result.out.splitlines()}
    assert result.status == 1
    assert [verdicts[name] for name in ("Catalogue", "Model", "Members")] == ["ok", "FAIL", "FAIL"]
    assert "DISCORD_TOKEN" in result.out
    assert model.read_bytes() == members.read_bytes() == b"?" * 5000


def test_answering_waits_for_nothing_that_only_draws_imports_or_trains():
    # In older releases of scipy, sparse arrays bring scipy.linalg with them.
    code = "import sys, scipy.sparse; had = {*sys.modules}; import bot.terminal.chat"
    code += "; print(*sys.modules.keys() - had)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout

    assert "bot.app" in loaded.split()
    unused = {"PIL", "matplotlib", "scipy.linalg", "wordfreq", "engine.importing.build"}
    assert not unused & set(loaded.split())
