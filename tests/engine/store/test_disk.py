import sqlite3
import sys
from contextlib import closing
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import pytest

from engine.store import disk


@pytest.mark.parametrize(
    ("path", "uri"),
    [(r"\\nas\share\a b.db", "file:////nas/share/a%20b.db"), (r"C:\d\m.db", "file:///C%3A/d/m.db")],
)
def test_a_windows_path_has_no_host_in_its_uri(path, uri):
    assert disk.sqlite_uri(PureWindowsPath(path), "mode=ro") == f"{uri}?mode=ro"


def test_sqlite_opens_the_file_that_is_named(tmp_path):
    path = tmp_path / "100% é#.db"
    with closing(sqlite3.connect(disk.sqlite_uri(Path(path), "mode=rwc"), uri=True)) as db:
        db.execute("CREATE TABLE t (c)")
    assert list(tmp_path.iterdir()) == [path]


def test_macos_is_asked_to_flush_the_drive_too(tmp_path, monkeypatch):
    asked = []
    fcntl = SimpleNamespace(F_FULLFSYNC=51, fcntl=lambda _, request: asked.append(request))
    monkeypatch.setitem(sys.modules, "fcntl", fcntl)
    monkeypatch.setattr(disk, "sys", SimpleNamespace(platform="darwin"))
    (tmp_path / "draft").touch()
    disk.publish(tmp_path / "draft", tmp_path / "file")
    assert asked == [51, 51]
