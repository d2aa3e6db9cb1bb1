from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.core.errors import ForkcastError
from engine.store.catalogue import CatalogueReader, read_catalogue, read_dataset, read_info
from tests.source_files import Imported, business, lines, review


def tip(business_id, text, likes=0):
    return {"user_id": "ann", "business_id": business_id, "text": text, "likes": likes}


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    files = {
        "business.json": lines(business("a"), business("b"), business("c")),
        "review.json": lines(
            review("bob", "b", 5, text="Soup dumplings!\nAnd crème brûlée.", date="1970-01-03"),
            review("bob", "a", 2, text="The soup was cold, the dumplings fine."),
            review("ann", "b", 4, text="Ed’s mac & cheese, and a soup dumpling"),
        ),
        "tip.json": lines(
            tip("a", "Yum", likes=9),
            tip("a", "Ask for the table by the window upstairs.", likes=2),
            tip("a", "They have a soup of the day, I believe."),
        ),
    }
    return Imported(tmp_path_factory.mktemp("catalogue"), files)


@pytest.fixture(scope="module")
def reader(imported):
    reader = CatalogueReader(imported.path)
    yield reader
    reader.close()


@pytest.mark.parametrize(
    ("phrase", "counts"),
    [
        ("soup", {0: 1, 1: 2}),
        ("SOUP-dumpling", {1: 2}),
        ("creme brulee", {1: 1}),
        ("ed's mac and cheese", {1: 1}),
        ("soup OR window", {}),
        ("", {}),
    ],
)
def test_mentions_count_the_texts_that_hold_a_phrase(reader, phrase, counts):
    assert dict(zip(*reader.mentions(phrase), strict=True)) == counts


@given(st.text(max_size=30) | st.text("\"'*^:(){}+- NEARsoup\0", max_size=30))
def test_any_text_is_a_safe_phrase(reader, text):
    assert set(reader.mentions(text)[0]) <= {0, 1}


def test_the_tip_shown_is_readable(reader):
    assert (reader.tip(0), reader.tip(2)) == ("Ask for the table by the window upstairs.", None)


def test_ratings_by_reviewer_and_by_place_from_any_thread(reader):
    assert reader.reviewer_rows(["bob", "nobody", "ann"]).tolist() == [1, -1, 0]
    with ThreadPoolExecutor(2) as pool:
        bobs = pool.submit(reader.ratings_by, np.array([1, -1])).result()
        of_b, of_c = pool.map(reader.ratings_of, (1, 2))
    assert (bobs.place.tolist(), bobs.stars.tolist(), bobs.day.tolist()) == ([0, 1], [2, 5], [0, 2])
    assert (of_b.reviewer.tolist(), len(of_c)) == ([0, 1], 0)


def test_words_hold_each_common_stem_once(imported):
    columns = read_dataset(imported.path, words=True).words.toarray().T.tolist()
    assert columns.count([2, 2, 0]) == 1
    assert read_dataset(imported.path).words is None


@pytest.mark.parametrize("read", [read_info, read_catalogue, read_dataset, CatalogueReader])
@pytest.mark.parametrize("keep", [0, 100, 20_000])
def test_a_damaged_catalogue_names_the_remedy(imported, tmp_path, read, keep):
    (tmp_path / "c.db").write_bytes(imported.path.read_bytes()[:keep])
    with pytest.raises(ForkcastError, match="forkcast import"):
        read(tmp_path / "c.db")
