"""A street of invented places, some with every detail and some with only a name."""

import shutil

import pytest

from bot.app import App
from bot.core.context import Context
from bot.settings import Settings
from engine.training.rebuild import import_data
from tests.source_files import business, lines, review
from tests.talking import Clock, Speaker

STREET = {
    # Name: its average, reviews, price, whether it suits kids, and hours on Tuesday and Sunday.
    "Alder": (4.5, 511, 2, True, "11:0-22:0", "9:0-23:0"),
    "Brook": (4.0, 900, 1, False, "17:0-1:0", "12:0-15:0"),
    "Cove": (3.0, 40, 3, True, "7:0-15:0", None),
    "Dune": (4.5, 511, 2, None, "11:0-22:0", None),
}
SAID = {
    "Alder": [
        *["There is always a long line at lunch. The gumbo was delicious and rich."] * 4,
        "We had a long wait for a table outside. The peanut noodles are really spicy.",
        "The curry is very spicy, so ask for rice. I cannot wait to come back here.",
        "Plenty of outlets along the back wall. Their wait staff is lovely to everyone.",
    ],
    "Brook": [
        *["There was no line on a Friday night. Sadly the gumbo was bland."] * 3,
        "We found free parking behind the building.",
    ],
    "Cove": ["I cannot wait to come back here.", "The wait staff is lovely to everyone."],
}


@pytest.fixture(scope="session")
def street_folder(tmp_path_factory):
    places = [
        business(
            name,
            name,
            stars=stars,
            review_count=count,
            latitude=40 + at / 100,
            longitude=-80,
            attributes={"RestaurantsPriceRange2": price, "GoodForKids": kids},
            hours={"Tuesday": tuesday, "Sunday": sunday},
        )
        for at, (name, (stars, count, price, kids, tuesday, sunday)) in enumerate(STREET.items())
    ]
    places += [business(name, name, categories="Restaurants, Halal") for name in ("Elm", "Fern")]
    places += [business("Gone", "Gone", stars=5, review_count=2000, is_open=0)]
    places += [business("Hops", "Hops", stars=3.5, review_count=9, categories="Restaurants, Pizza")]
    reviews = [
        review(f"u{at}", name, 4, text=text)
        for name, texts in SAID.items()
        for at, text in enumerate(texts)
    ]
    folder = tmp_path_factory.mktemp("street")
    paths = folder / "business.json", folder / "review.json"
    for path, records in zip(paths, (places, reviews), strict=True):
        path.write_bytes(lines(*records))
    import_data(folder / "data", paths)
    return folder / "data"


@pytest.fixture
async def ivy(street_folder, tmp_path):
    data = shutil.copytree(street_folder, tmp_path / "data")
    async with App.open(Settings(data=data), clock=Clock()) as app:
        yield Speaker.named(app, "Ivy")


@pytest.fixture
def context_of():
    async def load(speaker):
        with speaker.app.upkeep.serving() as recommender:
            return await Context.load(speaker.app._services, recommender, speaker.request)

    return load
