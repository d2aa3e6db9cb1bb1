import json

import pytest

from tests.source_files import Imported, lines

LUNA = {
    "id": "a",
    "alias": "luna",
    "name": "Luna",
    "rating": 4.5,
    "review_count": 9,
    "price": "$$",
    "is_closed": False,
    "categories": [{"alias": "thai", "title": "Thai"}],
    "coordinates": {"latitude": 40.1, "longitude": -88.2},
    "location": {"address1": "12 Elm St", "address2": None, "city": "Alder", "zip_code": "00311"},
    "transactions": ["pickup"],
    "business_hours": [{"open": [{"day": 0, "start": "1800", "end": "0200"}]}],
}
PAGE = {"businesses": [LUNA], "total": 1}


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(PAGE, indent=1),
        json.dumps([PAGE, PAGE]),
        lines(PAGE, PAGE),
        json.dumps([LUNA]),
        lines(LUNA),
    ],
    ids=["answer", "pages", "a page a line", "businesses", "one business"],
)
def test_every_way_of_saving_an_answer_gives_the_same_place(tmp_path, content):
    (place,) = Imported(tmp_path, {"saved.json": content}).places.values()
    assert (place.id, place.source, place.average, place.price) == ("a", "yelp", 4.5, 2)
    assert (place.address, place.city, place.latitude) == ("12 Elm St", "Alder", 40.1)
    assert (place.categories, place.features) == (("Thai", "Restaurants"), ("takeout",))
    assert (place.hours, place.closed) == (((1080, 1560),), False)


def test_a_spoilt_business_is_skipped_and_counted(tmp_path):
    imported = Imported(tmp_path, {"s.json": json.dumps({"businesses": [LUNA, {"id": "b"}]})})
    assert "Skipped 1 bad row" in imported.report
    assert "business 2" in imported.report
