import io
import json
import subprocess
import sys
from pathlib import Path

from tests.operating import query, raters
from tests.tagging import tag_replies


def number_of(reply, label):
    return next(str(choice["number"]) for choice in reply["choices"] if label in choice["label"])


def test_each_message_gets_one_line_of_json(forkcast):
    result = forkcast("chat", "--json", "!find Mexican", "!rate YAYOI", "rate yayoi 4", "zzqqx", "")
    found, shown, rated, nothing, _ = result.replies

    assert result.status == 0
    assert set(found["places"][0]) == {"id", "name", "predicted", "average"}
    assert (shown["places"][0]["name"], shown["recorded"]) == ("Yayoi", None)
    assert rated["recorded"] == {"id": "yayoi", "stars": 4}
    assert ("“zzqqx”" in nothing["text"], nothing["places"]) == (True, [])


def test_a_number_presses_a_button_of_the_last_reply(forkcast):
    *_, wrong, rated = forkcast("chat", "--json", "!rate yayoi", "99", "2").replies

    assert wrong["problem"]
    assert rated["recorded"] == {"id": "yayoi", "stars": 2}


def test_a_number_never_reaches_back_past_the_last_reply(forkcast, data_folder):
    forkcast("chat", "!rate yayoi", "!rate zzqqx", "2")

    assert raters(data_folder / "members.db") == []


def test_picking_a_branch_keeps_the_score(forkcast):
    _, rated = forkcast("chat", "--json", "!rate burrito barn 4", "2").replies

    assert rated["recorded"]["id"].startswith("burrito-barn")
    assert rated["recorded"]["stars"] == 4


def test_standard_input_is_a_message_a_line(forkcast, monkeypatch, data_folder):
    typed = b"\xef\xbb\xbf!rate yayoi 5\r\n:as ben\r\n!rate Caf\xc3\xa9 Mar\xc3\xa9go 3\r\n\xff\r\n"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed)))

    assert len(forkcast("chat", "--json", "--as", "ann").replies) == 4
    assert raters(data_folder / "members.db") == ["terminal:ann", "terminal:ben"]


def test_a_program_can_wait_for_each_reply_before_its_next_message(data_folder):
    command = [sys.executable, "-m", "bot.cli", "chat", "--json", "--data", data_folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as chat:

        def say(message):
            chat.stdin.write(f"{message}\n".encode())
            chat.stdin.flush()
            return json.loads(chat.stdout.readline())

        rated = say("!rate yayoi 5")
        undone = say(number_of(rated, "Undo"))

    assert (chat.returncode, undone["problem"]) == (0, False)
    assert raters(data_folder / "members.db") == []


def test_an_export_is_saved_and_another_member_can_import_it(forkcast, data_folder, tmp_path):
    _, exported = forkcast("chat", "--json", "!rate yayoi 5", "!export").replies
    path = Path(exported["files"][0]).rename(tmp_path / "my ratings.csv")

    forkcast("chat", "--as", "ben", f"!import '{path}'", "1")

    assert exported["files"][0] in exported["text"]
    assert raters(data_folder / "members.db") == ["terminal:ben", "terminal:you"]


def test_importing_a_missing_file_is_a_reply(forkcast):
    (reply,) = forkcast("chat", "--json", "!import absent.csv").replies

    assert reply["problem"]
    assert "absent.csv" in reply["text"]


def test_a_second_speaker_joins_a_table(forkcast, data_folder):
    opening = ("chat", "--json", "--server", "friends", "--as", "ann", "!pick thai")
    join = number_of(forkcast(*opening).replies[0], "Join")

    forkcast(*opening, ":as ben", join)

    assert ("ben",) in query(data_folder / "members.db", "SELECT nickname FROM seats")


def test_a_private_replys_buttons_are_not_offered_to_the_next_speaker(forkcast, data_folder):
    forkcast("chat", "--as", "ben", "!rate yayoi 5")

    asked, *_ = forkcast("chat", "--json", "--server", "s", "!forget", ":as ben", "1").replies

    assert asked["text"].startswith("Only you see this.")
    assert raters(data_folder / "members.db") == ["terminal:ben"]


def test_the_demo_is_apart_from_real_data(forkcast, data_folder, demo_folder, tmp_path):
    result = forkcast("--data", tmp_path / "new", "demo", "--json", "!rate yayoi 5")

    assert result.replies[0]["recorded"]["id"] == "yayoi"
    assert [path.name for path in (tmp_path / "new").iterdir()] == ["demo"]


def test_a_map_is_a_file_and_leaves_the_lists_numbers(forkcast):
    (listed,) = forkcast("chat", "--json", "mexican").replies
    twice = [number_of(listed, "Map")] * 2
    *_, mapped, opened = forkcast("chat", "--json", "mexican", *twice, "2").replies

    assert Path(mapped["files"][0]).read_bytes().startswith(b"\x89PNG")
    assert opened["places"][0]["id"] == listed["places"][1]["id"]


def test_a_language_stands_in_for_the_discord_locale(forkcast, monkeypatch):
    tag_replies(monkeypatch)
    assert forkcast("chat", "--language", "de-AT", "!help").out.startswith("de» Three things")
    other, unknown = (forkcast("chat", "--language", code, "!help") for code in ("pt-BR", "xx"))

    assert other.out.startswith("Three things") and "only in en, de" in other.err
    assert (unknown.status, unknown.out) == (2, "") and "'xx' is not a language" in unknown.err
