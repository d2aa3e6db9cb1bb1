import csv
import gzip
import io
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.core.errors import ForkcastError
from engine.sources.records import MAX_LINE
from engine.sources.tables import read_table
from tests.source_files import xlsx_of, zip_of

COLUMNS = {"name": ("restaurant",), "stars": ("rating",), "city": ()}
CLEAN = "name,stars\nCafé Lumen,4\nPho Real,5\n"


def read(content, **options):
    content = content.encode() if isinstance(content, str) else content
    return list(read_table(content, "mine.csv", COLUMNS, ("name", "stars"), **options))


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", " | "),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.encode("utf-16-le"),
        pytest.param(("name,stars\n" + "\n" * 70_000 + CLEAN).encode("cp1252"), id="late accent"),
        pytest.param(
            xlsx_of({"a": [["name", "stars"], ["Café Lumen", 4], ["Pho Real", 5]]}), id="xlsx"
        ),
        f"```csv\n{CLEAN}```",
        "| name | stars |\n|---|:---:|\n| Café Lumen | 4 |\n| Pho Real | 5 |",
        pytest.param(gzip.compress(CLEAN.encode()), id="gzip"),
        "sep=;\r\n" + CLEAN.replace(",", ";"),
        "Places I tried, by name\n,\n" + CLEAN + ",\n\n",
        "Notes,RATING (1-5),Restaurant,\nx,4,Cafe\u0301 Lumen ,\ny,5,Pho Real\n",
        "name,stars\nCafé Lumen,4\n# last year\nname,stars\nPho Real,5",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(content):
    assert [row for _, row in read(content)] == [
        {"name": "Café Lumen", "stars": "4"},
        {"name": "Pho Real", "stars": "5"},
    ]


def test_line_numbers_are_those_of_an_editor():
    assert [line for line, _ in read('Title\n\nname,stars\n"two\nlines",4\n\nlast,5\n')] == [4, 7]


def test_an_unquoted_decimal_comma_is_not_read_as_a_whole_number():
    skipped = []
    rows = read("name,stars\nA,4,5\nB,3\n", skip=lambda line, why: skipped.append(line))
    assert (skipped, [row["name"] for _, row in rows]) == ([2], ["B"])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("dish,price\nsoup,4\n", 'columns name, stars, but it starts "dish,price"'),
        ("name,stars,stars\nA,4,2\n", 'two columns headed "stars"'),
        ('name,stars\n"A,4\nB,5\nC,3\n', "line 2: a quotation mark"),
        ("name,stars\nЗолотой Гусь,4\nПушкин,5\n".encode("cp1251"), "CSV UTF-8"),
        (zip_of({"xl/workbook.xml": ""}), "workbook"),
        ("name,stars\n" + "x" * (MAX_LINE + 1), "line 2 is longer than the limit"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_what_cannot_be_read_is_refused_with_its_cause(content, cause):
    with pytest.raises(ForkcastError, match=f"mine.csv.*{cause}"):
        read(content)


@given(
    st.lists(st.text("ab é,;\t|\"'\n", min_size=1).map(lambda text: f"x{text}x"), max_size=5),
    st.sampled_from(",;\t|"),
)
def test_whatever_a_spreadsheet_writes_comes_back(names, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("name", "stars"), *((n, 4) for n in names)])
    assert [row["name"] for _, row in read(text.getvalue())] == names


@given(st.binary(max_size=60))
def test_any_bytes_give_rows_or_a_message(noise):
    for content in (noise, b"name,stars\n" + noise):
        with suppress(ForkcastError):
            assert all(row.keys() >= {"name", "stars"} for _, row in read(content))
