import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from engine.importing import text_spool
from engine.store.catalogue import CatalogueReader
from tests.source_files import Imported, business, lines, review


@given(st.lists(st.integers(0, 200), min_size=1, max_size=8), st.integers(80, 900))
def test_the_cap_is_the_largest_within_the_budget(counts, budget):
    counts = np.array(counts)
    cap = text_spool.fair_cap(counts, budget)
    assert counts.clip(max=cap).sum() <= budget
    assert cap >= counts.max() or counts.clip(max=cap + 1).sum() > budget


def test_past_the_budget_only_the_busiest_places_lose_text_and_no_rating_is_lost(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(text_spool, "REVIEW_BUDGET", 25)
    monkeypatch.setattr(text_spool, "LEAST_CAP", 10)
    monkeypatch.setattr(text_spool, "_RECOUNT_EVERY", 1)
    reviews = [review(f"u{n}", "busy" if n < 60 else "quiet", text="Good soup") for n in range(65)]
    files = {"b.json": lines(business("busy"), business("quiet")), "r.json": lines(*reviews)}
    imported = Imported(tmp_path, files)
    reader = CatalogueReader(imported.path)
    assert reader.mentions("soup")[1].tolist() == [20, 5]
    reader.close()
    assert len(imported.ratings) == 65
    assert "at most 20 reviews a place" in imported.report


def test_a_tables_scores_are_put_on_five_stars_before_a_review_counts_as_a_rant(tmp_path):
    rows = ["ann,Luna,9,Fine soup", "bob,Luna,10,Fine soup", "cy,Luna,3,Grim soup", "di,Luna,8,Hm"]
    ratings = "\n".join(["user,restaurant,score,review", *rows])
    imported = Imported(tmp_path, {"p.csv": "name,cuisine\nLuna,Thai\n", "r.csv": ratings})
    reader = CatalogueReader(imported.path)
    assert reader.mentions("soup")[1].tolist() == [2]
    reader.close()


def test_texts_without_a_word_leave_a_catalogue_without_text(tmp_path):
    files = {"b.json": lines(business("a")), "r.json": lines(review("u", "a", text="... the !"))}
    reader = CatalogueReader(Imported(tmp_path, files).path)
    assert not reader.has_text
    reader.close()
