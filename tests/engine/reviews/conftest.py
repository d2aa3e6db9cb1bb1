from contextlib import ExitStack, closing

import pytest

from engine.reviews.index import ReviewIndex
from engine.store.catalogue import CatalogueReader
from tests.source_files import Imported, business, lines, review


@pytest.fixture
def reviewed(tmp_path):
    """Imports {name: [text, or (stars, text)]}. Rows are in that order, and texts have 5 stars."""

    def imported(places, averages=()):
        averages = dict(averages)
        businesses, reviews = [], []
        for row, (name, texts) in enumerate(places.items()):
            businesses.append(business(f"p{row:03}", name, stars=averages.get(name)))
            for number, given in enumerate(texts):
                stars, text = given if isinstance(given, tuple) else (5, given)
                reviews.append(review(f"u{number}", f"p{row:03}", stars, text=text))
        made = Imported(tmp_path, {"b.json": lines(*businesses), "r.json": lines(*reviews)})
        assert [place.name for place in made.data.catalogue.places] == list(places)
        reader = stack.enter_context(closing(CatalogueReader(made.path)))
        return ReviewIndex(reader, made.data.catalogue)

    with ExitStack() as stack:
        yield imported
