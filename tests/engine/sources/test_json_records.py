import io
import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.core.errors import ForkcastError
from engine.sources.files import Stream, reading
from engine.sources.json_records import read_records
from engine.sources.records import MAX_LINE, ReadReport, Review
from tests.source_files import lines, review

GOOD = [review(f"u{number}", "a", text='say "}\n]"') for number in range(3)]


def read(content):
    report = ReadReport("r.json")
    with reading("r.json"), Stream.open("r.json", io.BytesIO(content)) as stream:
        batches = read_records(stream, Review, report)
        return [record.user_id for batch in batches for record in batch], report


@pytest.mark.parametrize(
    "content",
    [
        lines(*GOOD).rstrip(),
        lines(*GOOD).replace(b"}\n", b"}\r\n\r\n"),
        lines(*GOOD).decode().encode("utf-8-sig"),
        lines(*GOOD).decode().encode("utf-16"),
        json.dumps(GOOD).encode(),
        json.dumps(GOOD, indent=2).encode(),
        "\n".join(json.dumps(record, indent=1) for record in GOOD).encode(),
    ],
)
def test_every_layout_gives_the_same_records(content):
    users, report = read(content)
    assert (users, report.bad) == (["u0", "u1", "u2"], 0)


def test_bad_rows_keep_their_line_numbers_across_blocks():
    filler = lines(review("u", "a", text="x" * 1000)) * 5000
    users, report = read(filler + b"oops\n" + filler + lines(review("u", "a", 9), GOOD[0]))
    assert len(users) == 10_001
    assert report.examples[0] == "line 5001: not valid JSON"
    assert report.examples[1].startswith("line 10002: ")


def test_deep_nesting_is_a_bad_row_and_not_a_crash():
    deep = b'{"user_id":"u","business_id":"a","stars":4,"x":' + b"[" * 100_000 + b"\n"
    assert read(lines(*GOOD) + deep)[1].examples == ["line 4: nested too deeply"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lines(*GOOD)[:-20], "cut short.*middle of line 3"),
        (json.dumps(GOOD).encode()[:-1], "never closed"),
        (json.dumps(GOOD, indent=2).encode()[:-30], "record on line 14 is broken"),
        (lines(*GOOD) * 30 + b"oops\n" * 11, "11 of 101 rows cannot be read .line 91"),
        (lines(GOOD[0], review("u", "a", text="x" * MAX_LINE)), "line 2 is longer than the limit"),
        (b"[" * 100_000, "nested too deeply"),
    ],
    ids=range(6),
)
def test_a_damaged_file_stops_with_its_name_and_the_cause(content, cause):
    with pytest.raises(ForkcastError, match=f"r.json.*{cause}"):
        read(content)


@given(st.integers(0, 200), st.binary(max_size=4), st.booleans())
def test_damage_anywhere_gives_records_or_a_message(at, noise, as_array):
    content = json.dumps(GOOD).encode() if as_array else lines(*GOOD)
    with suppress(ForkcastError):
        users, report = read(content[:at] + noise + content[at:])
        assert len(users) == 3 or report.bad
