import shutil
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

import pytest

from engine.core.errors import ForkcastError
from engine.store import backups, members_file, members_schema
from engine.store.restore import restore
from tests.operating import add_rating, query, raters

VERSIONS = Path(__file__).with_name("members_versions")
ANN, BEN = "400000000000000001", "400000000000000002"
NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "data"
    members_file.prepare(folder)
    add_rating(folder, ANN)
    add_rating(folder, BEN)
    return folder


@pytest.fixture
def path(folder):
    return members_file.path_in(folder)


@pytest.fixture
def upgrade(tmp_path, monkeypatch):
    """Installs a version of Forkcast that has further migrations."""

    def install(*scripts):
        migrations = Path(shutil.copytree(members_schema.MIGRATIONS, tmp_path / "migrations"))
        for number, script in enumerate(scripts, 900):
            (migrations / f"{number}_next.sql").write_text(script)
        monkeypatch.setattr(members_schema, "MIGRATIONS", migrations)

    return install


def contents(path):
    tables = query(path, "SELECT name FROM sqlite_master WHERE type = 'table'")
    columns = "SELECT group_concat(name) FROM pragma_table_info(?)"
    selects = [f"SELECT {query(path, columns, name)[0][0]} FROM {name}" for (name,) in tables]
    return {select: query(path, select) for select in selects}


def holding(folder, text):
    return [p.name for p in folder.rglob("*") if p.is_file() and text.encode() in p.read_bytes()]


def garble(path):
    with path.open("r+b") as file:
        file.seek(4096)
        file.write(b"\xff" * 4096)


@pytest.mark.parametrize("version", range(1, len(members_schema.migrations()) + 1))
def test_every_earlier_version_opens_whole(tmp_path, version):
    path = members_file.path_in(tmp_path)
    with closing(sqlite3.connect(path)) as db:
        db.executescript((VERSIONS / f"{version:03}.sql").read_text("utf-8"))
    before = contents(path)
    assert all(before.values()), "the fixture must have a row in every table"

    members_file.prepare(tmp_path)

    # A table that is rebuilt has its counter at the end of sqlite_sequence.
    assert {s: set(query(path, s)) for s in before} == {s: set(r) for s, r in before.items()}
    assert contents(path).keys() == contents(members_file.prepare(tmp_path / "new")).keys()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (garble, "corrupt"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "corrupt"),
        (lambda path: path.write_text("not a database, but long enough " * 9), "corrupt"),
        (lambda path: query(path, "PRAGMA user_version = 999"), "newer version"),
        (lambda path: query(path, "PRAGMA user_version = 0"), "not a Forkcast"),
    ],
)
def test_an_unusable_database_is_refused_and_left_untouched(folder, path, damage, cause):
    damage(path)
    before = path.read_bytes()

    for job in (members_file.prepare, members_file.back_up, members_file.readable):
        with pytest.raises(ForkcastError, match=cause):
            job(folder)

    assert path.read_bytes() == before


def test_a_database_cut_to_nothing_is_not_taken_for_a_new_one(folder, path):
    members_file.back_up(folder)
    path.write_bytes(b"")

    with pytest.raises(ForkcastError, match="forkcast restore"):
        members_file.prepare(folder)


def test_a_migration_backs_up_first(folder, path, upgrade):
    before = contents(path)
    upgrade("ALTER TABLE ratings ADD COLUMN note TEXT;")

    members_file.prepare(folder)

    assert query(path, "SELECT note FROM ratings") == [(None,), (None,)]
    assert [contents(backup) for backup in backups.listed(folder)] == [before]


def test_migrations_apply_all_or_none(folder, path, upgrade):
    before = contents(path), members_file.version(folder)
    upgrade("DELETE FROM ratings;", "INSERT INTO absent VALUES (1);")

    with pytest.raises(sqlite3.OperationalError):
        members_file.prepare(folder)

    assert (contents(path), members_file.version(folder)) == before


def test_erasing_leaves_no_trace_in_the_file_its_log_or_the_backups(folder, path):
    with closing(sqlite3.connect(path)) as bot:
        bot.execute("PRAGMA secure_delete = OFF")
        with bot:
            bot.execute(
                "INSERT INTO members (member, preferences) VALUES (?, ?)",
                (ANN, "12 Secret Lane " * 2000),
            )
        with bot:
            bot.execute("UPDATE members SET preferences = '{}'")
        backup = members_file.back_up(folder)

        members_file.erase(folder, ANN)

        assert holding(folder, ANN) == holding(folder, "Secret Lane") == []
    assert raters(path) == raters(backup) == [BEN]


def test_erasing_deletes_a_damaged_backup_that_names_the_member(folder):
    backup = members_file.back_up(folder)
    backup.write_bytes(b"?" * 100 + backup.read_bytes()[100:])
    members_file.back_up(folder).write_bytes(b"")

    members_file.erase(folder, ANN)

    assert holding(folder, ANN) == []


def test_restore_saves_the_current_file_first(folder, path):
    backup = members_file.back_up(folder)
    add_rating(folder, "later")

    restored = restore(folder)

    assert restored.backup == backup
    assert raters(path) == [ANN, BEN]
    assert raters(restored.saved) == [ANN, BEN, "later"]
    assert restore(folder).backup == backup


def test_restore_over_a_corrupt_file_keeps_it_and_still_leaves_out_the_forgotten(
    folder, path, tmp_path
):
    elsewhere = members_file.back_up(folder, tmp_path / "off-site.db")
    members_file.erase(folder, ANN)
    garble(path)
    corrupt = path.read_bytes()

    saved = restore(folder, elsewhere).saved

    assert raters(path) == [BEN]
    assert holding(folder, ANN) == []
    assert saved.read_bytes() == corrupt
    assert raters(elsewhere) == [ANN, BEN]


def test_a_backup_copied_in_by_hand_loses_the_forgotten_too(folder, path, tmp_path):
    elsewhere = members_file.back_up(folder, tmp_path / "off-site.db")
    members_file.erase(folder, ANN)
    shutil.copy(elsewhere, path)

    assert raters(members_file.prepare(folder)) == [BEN]


def test_a_member_who_came_back_keeps_their_new_ratings(folder, path):
    members_file.erase(folder, ANN)
    add_rating(folder, ANN)
    members_file.back_up(folder)

    restore(folder)
    members_file.erase(folder, BEN)

    assert raters(members_file.prepare(folder)) == [ANN]


def test_restore_is_refused_beside_a_running_bot(folder, path):
    members_file.back_up(folder)
    add_rating(folder, "later")
    with closing(sqlite3.connect(path)) as bot:
        bot.execute("SELECT * FROM ratings").fetchall()
        with pytest.raises(ForkcastError, match="Stop the bot"):
            restore(folder)

    assert "later" in raters(path)


@pytest.mark.parametrize("content", [b"", b"user_id,stars\n" * 20])
def test_restore_refuses_a_file_that_is_not_a_backup(folder, path, tmp_path, content):
    (tmp_path / "wrong.db").write_bytes(content)

    with pytest.raises(ForkcastError, match="nothing was restored"):
        restore(folder, tmp_path / "wrong.db")

    assert raters(path) == [ANN, BEN]


def test_a_backup_holds_what_is_committed_while_a_write_is_under_way(folder, path):
    with closing(sqlite3.connect(path)) as bot:
        with bot:
            bot.execute("DELETE FROM ratings WHERE member = ?", (ANN,))
        bot.execute("DELETE FROM ratings")

        assert raters(members_file.back_up(folder)) == [BEN]


def test_a_backup_overwrites_nothing(folder, path):
    with pytest.raises(ForkcastError, match="already exists"):
        members_file.back_up(folder, path)


def test_a_week_of_daily_backups_is_kept(folder):
    manual = members_file.back_up(folder)
    for hours in range(0, 10 * 24, 8):
        members_file.back_up_daily(folder, NOON + timedelta(hours=hours))

    days = [backup.name[8:16] for backup in backups.listed(folder, "daily")]
    assert days == [f"202603{day:02}" for day in range(5, 12)]
    assert manual.exists()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no mode bits")
def test_only_the_owner_can_read_anything(folder):
    members_file.back_up(folder)
    members_file.erase(folder, ANN)
    restore(folder)

    assert [p.name for p in (folder, *folder.rglob("*")) if p.stat().st_mode & 0o077] == []


@pytest.mark.parametrize("trace", ["has-members", "backups"])
def test_a_missing_database_is_refused_until_its_traces_are_moved(folder, path, tmp_path, trace):
    if trace == "backups":
        members_file.back_up(folder)
        (folder / "has-members").unlink()
    for file in folder.glob("members.db*"):
        file.unlink()

    daily = partial(members_file.back_up_daily, now=NOON)
    for job in (members_file.prepare, members_file.version, members_file.back_up, daily):
        with pytest.raises(ForkcastError, match=f"missing.*forkcast restore.*{trace} elsewhere"):
            job(folder)

    (folder / trace).rename(tmp_path / "aside")
    assert raters(members_file.prepare(folder)) == []


def test_rotation_keeps_the_last_good_backup_and_restore_finds_it(folder, path):
    members_file.back_up_daily(folder, NOON)
    query(path, "DELETE FROM ratings")
    for day in range(1, 20):
        members_file.back_up_daily(folder, NOON + timedelta(days=day))

    assert len(backups.listed(folder, "daily")) == backups.DAILY_KEPT + 1
    restored = restore(folder)
    assert (raters(path), restored.contents.ratings) == ([ANN, BEN], 2)
    assert "holds no ratings" in restored.notes[0]


def test_backups_from_the_future_neither_push_out_nor_outrank_the_others(folder, path):
    for day in range(8):
        members_file.back_up_daily(folder, NOON.replace(year=2999) + timedelta(days=day))
    add_rating(folder, "later")
    members_file.back_up_daily(folder, NOON)
    query(path, "DELETE FROM ratings WHERE member = ?", ANN)
    members_file.back_up_daily(folder, NOON + timedelta(days=1))

    restored = restore(folder)

    assert raters(path) == [BEN, "later"]
    assert "dated in the future" in restored.notes[0]
    assert "holds more" in restored.notes[-1]


def test_erasing_reaches_backups_of_any_name_and_leaves_other_files(folder):
    home = backups.folder_in(folder)
    (home / "old").mkdir(parents=True)
    named = [members_file.back_up(folder, home / name) for name in ("mine.db", "old/may.bak")]
    query(home / "other.db", "CREATE TABLE notes (text)")
    (home / "README").write_text("Ours")
    made = backups.made_at(named[0])

    members_file.erase(folder, ANN)

    assert holding(folder, ANN) == []
    assert [raters(path) for path in named] == [[BEN], [BEN]]
    assert backups.made_at(named[0]) == made
    assert {"other.db", "README"} <= {path.name for path in home.iterdir()}


def test_erasing_a_stranger_writes_to_no_backup(folder):
    backup = members_file.back_up(folder)
    before = backup.read_bytes()

    members_file.erase(folder, "stranger")
    members_file.prepare(folder)

    assert backup.read_bytes() == before


@pytest.mark.parametrize("lost", ["members.db", "forgotten"])
def test_a_restore_never_turns_sharing_back_on(folder, path, lost):
    for member in (ANN, BEN):
        query(path, "INSERT INTO sharing VALUES ('club', ?, 'name')", member)
        query(path, """INSERT INTO members VALUES (?, 1, '{"at_tables":true}', '{}')""", member)
    members_file.back_up(folder)
    members_file.stop_sharing(folder, [(ANN, "club")])
    (folder / lost).unlink()

    restore(folder)

    assert query(path, "SELECT member FROM sharing") == [(BEN,)]
    assert query(path, "SELECT DISTINCT preferences FROM members") == [("{}",)]


def test_sharing_again_outlasts_a_restart_and_a_restore(folder, path):
    members_file.stop_sharing(folder, [(ANN, "club")])
    query(path, "INSERT INTO sharing VALUES ('club', ?, 'name')", ANN)
    members_file.back_up(folder)
    restore(folder)

    assert query(members_file.prepare(folder), "SELECT member FROM sharing") == [(ANN,)]


def test_an_erasure_waits_for_a_write_under_way(folder, path):
    with ThreadPoolExecutor(1) as thread, members_schema.write_lock(folder):
        erasing = thread.submit(members_file.erase, folder, ANN)
        assert not wait([erasing], timeout=0.2).done
    erasing.result()
    assert raters(path) == [BEN]
