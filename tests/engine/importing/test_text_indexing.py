import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from engine.importing import text_indexing
from engine.store.catalogue import CatalogueReader
from tests.source_files import Imported, business, lines, review


@given(st.lists(st.integers(0, 200), min_size=1, max_size=8), st.integers(80, 900))
def test_the_cap_is_the_largest_within_the_budget(counts, budget):
    counts = np.array(counts)
    cap = text_indexing.fair_cap(counts, budget)
    assert counts.clip(max=cap).sum() <= budget
    assert cap >= counts.max() or counts.clip(max=cap + 1).sum() > budget


def test_past_the_budget_only_the_busiest_places_lose_text_and_no_rating_is_lost(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(text_indexing, "REVIEW_BUDGET", 25)
    monkeypatch.setattr(text_indexing, "LEAST_CAP", 10)
    monkeypatch.setattr(text_indexing, "_RECOUNT_EVERY", 1)
    reviews = [review(f"u{n}", "busy" if n < 60 else "quiet", text="Good soup") for n in range(65)]
    files = {"b.json": lines(business("busy"), business("quiet")), "r.json": lines(*reviews)}
    imported = Imported(tmp_path, files)
    reader = CatalogueReader(imported.path)
    assert reader.mentions("soup")[1].tolist() == [20, 5]
    reader.close()
    assert len(imported.ratings) == 65
    assert "at most 20 reviews a place" in imported.report
