import sqlite3
from contextlib import closing

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from engine.core.catalogue import Catalogue, View
from engine.core.members import Snapshot
from engine.core.places import Place
from engine.core.selection import Selection
from engine.core.text import fold
from engine.importing.build import build_catalogue
from engine.importing.chains import assign_chains
from engine.importing.conversion import up_to_date
from engine.importing.countries import with_local_address
from engine.importing.merger import merge_files
from engine.reading.names.in_argument import completions
from engine.reading.searches import area_names, locate
from engine.reading.tokens import tokenise
from engine.recommender.linker import Linker
from engine.recommender.loaded import LoadedCatalogue
from engine.store.text_terms import plain_word
from tests.engine.conftest import NoText, searcher_of
from tests.source_files import feature, geojson

NAMES = [
    "青葉軒",
    "清葉軒",
    "山川屋",
    "らくざ亭",
    "カモメ食堂",
    "蓮 はなれ",
    "은하수국밥 본점",
    "مطعم الياسمين الأبيض",
    "הַגִּנָּה של רות",
    "ครัวบ้านสวน",
    "Тёплое Море",
    "Το Λιμανάκι",
    "Quán Mưa Hạ",
    "Işıklı Köşk",
    "Zur Goldenen Möwe",
    "Sankt Veit Stuben",
    "St. Anna Eck",
    "Baecker Kruse",
    "Kiku 菊",
]
SOUNDALIKES = [
    ("青葉軒", "清葉軒"),
    ("青葉軒東口駅前本店", "清葉軒東口駅前本店"),
    ("Quán Mưa", "Quán Múa"),
]


@pytest.fixture(scope="module")
def world(town):
    return town.among(*(Place(str(n), name) for n, name in enumerate(NAMES)))


def imported(folder, *places, **options):
    features = (
        feature(n, lat + n / 1000, lon, **{key.replace("_", ":"): v for key, v in tags.items()})
        for n, ((lat, lon), tags) in enumerate(places, 1)
    )
    (folder / "map.geojson").write_bytes(geojson(*features))
    build_catalogue([folder / "map.geojson"], folder / "catalogue.db", **options)
    return loaded(folder)


def loaded(folder):
    with closing(LoadedCatalogue(folder / "catalogue.db")) as opened:
        return searcher_of(opened.catalogue, NoText())


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("清葉軒", "清葉軒"),
        ("かもめ食堂", "カモメ食堂"),
        ("ｶﾓﾒ 食堂", "カモメ食堂"),
        ("蓮はなれ", "蓮 はなれ"),
        ("은하수 국밥 본점", "은하수국밥 본점"),
        ("مطعم الياسمين الابيض", "مطعم الياسمين الأبيض"),
        ("הגנה של רות", "הַגִּנָּה של רות"),
        ("теплое море", "Тёплое Море"),
        ("teploe more", "Тёплое Море"),
        ("ΤΟ ΛΙΜΑΝΑΚΙ", "Το Λιμανάκι"),
        ("quan mua ha", "Quán Mưa Hạ"),
        ("IŞIKLI KÖŞK", "Işıklı Köşk"),
        ("zur goldenen moewe", "Zur Goldenen Möwe"),
        ("st. veit stuben", "Sankt Veit Stuben"),
        ("sankt anna eck", "St. Anna Eck"),
        ("Bäcker Kruse", "Baecker Kruse"),
    ],
)
def test_any_spelling_of_a_whole_name_is_certain_and_found(world, typed, name):
    named = world.rate(f"{typed} 4")
    assert (world.called(named.rows[:1]), named.certain) == ([name], True)
    assert world.first(typed) == {name}


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("蓮", "蓮 はなれ"),
        ("川", "山川屋"),
        ("菊", "Kiku 菊"),
        ("らくざ", "らくざ亭"),
        ("은하", "은하수국밥 본점"),
        ("ياسمين", "مطعم الياسمين الأبيض"),
        ("บ้านสวน", "ครัวบ้านสวน"),
        ("море", "Тёплое Море"),
        ("λιμανακι", "Το Λιμανάκι"),
    ],
)
def test_part_of_a_name_is_found_in_its_own_script(world, typed, name):
    assert world.names(typed) == {name}
    assert world.called(completions(world.finder, world.asker, typed)) == [name]
    assert not world.rate(f"{typed} 4").certain


@pytest.mark.parametrize("typed", ["晴葉軒", "川山屋", "qing ye xuan", "Quán Múa Hạ", "кику"])
def test_a_name_that_only_sounds_the_same_is_never_certain(world, typed):
    assert not world.rate(f"{typed} 4").certain


def test_latin_letters_ask_which_though_one_has_closed(town):
    named = town.among(Place("a", "青葉軒"), Place("b", "清葉軒", closed=True)).rate(
        "qing ye xuan 4"
    )
    assert (named.rows, named.certain) == ((0, 1), False)


def test_vietnamese_marks_pick_between_names(town):
    named = town.among(Place("a", "Quán Mưa"), Place("b", "Quán Múa")).rate("quán múa 4")
    assert (named.rows[0], named.certain) == (1, True)


@pytest.mark.parametrize(
    "typed", ["ざるうどんや", "ヤキトリ", "щи", "焼鳥", "χταπόδι", "곱창전골", "ส้มตำ"]
)
def test_unknown_words_are_quoted_as_typed(town, typed):
    assert f"“{typed}”" in " ".join(town.find(typed).notes)


def test_a_word_is_not_looked_for_in_reviews_as_english():
    assert plain_word("море") != plain_word("more")


@pytest.mark.parametrize(("one", "other"), SOUNDALIKES)
def test_soundalikes_are_not_chained_merged_or_linked(one, other):
    a, b = (Place(name, name, latitude=35.0, longitude=135.0) for name in (one, other))
    assert [place.chain for place in assign_chains([a, b])] == ["", ""]
    assert all(place.chain for place in assign_chains([a, a]))
    assert len(merge_files([[a], [b]])[0]) == 2
    catalogue = Catalogue([b])
    assert Linker(catalogue).row(Snapshot.of(a), View(catalogue)) is None


def test_foods_are_read_in_names_categories_and_searches(tmp_path):
    here = (34.69, 135.5)
    places = {"青葉寿司": "japanese", "清葉軒": "すし", "Luna": "sushi", "やすしの店": "pizza"}
    found = imported(tmp_path, *((here, {"name": n, "cuisine": c}) for n, c in places.items()))
    assert found.names("sushi") == found.names("寿司") == {"青葉寿司", "清葉軒", "Luna"}
    assert found.names("пицца") == {"やすしの店"}
    assert "Pizza" not in found.find("только не пицца").heading


def test_a_street_is_no_soup(tmp_path):
    found = imported(tmp_path, *(((21.0, 105.8), {"name": n}) for n in ("Phở Sáng", "Bếp Phố Cổ")))
    assert found.names("phở") == found.names("pho") == {"Phở Sáng"}


@pytest.mark.parametrize(
    ("spot", "written", "typed"),
    [
        ((48.14, 11.58), ["München", "Muenchen", "Munich"], ["Monaco di Baviera", "ミュンヘン"]),
        ((31.2, 29.92), ["الإسكندرية", "Alexandria"], ["الاسكندرية"]),
        ((16.06, 108.21), ["Đà Nẵng", "Da Nang"], ["Danang"]),
        ((35.11, 129.04), ["부산광역시", "부산"], ["Busan"]),
        ((13.75, 100.51), ["กรุงเทพมหานคร"], ["Bangkok"]),
        ((32.81, 35.0), ["חיפה", "Haifa"], []),
        ((40.64, 22.94), ["Θεσσαλονίκη"], ["Thessaloniki", "ΘΕΣΣΑΛΟΝΙΚΗ"]),
    ],
)
def test_a_town_is_one_town_in_any_spelling(tmp_path, spot, written, typed):
    places = [(spot, {"name": f"Luna {n}", "addr_city": city}) for n, city in enumerate(written)]
    found = imported(tmp_path, *places)
    assert len({place.city for place in found.asker.view.catalogue.places}) == 1
    for name in (*written, *typed):
        result = found.strict.find(f"in {name}")
        assert (len(result.rows), result.notes) == (len(written), ()), name
        assert locate(found.scope, name)


@pytest.mark.parametrize(
    ("spot", "cities"),
    [((35.0, 135.0), ["青葉里", "清葉里"]), ((48.14, 2.0), ["München", "Munich"])],
)
def test_towns_that_sound_alike_or_have_a_far_namesake_stay_apart(tmp_path, spot, cities):
    places = [(spot, {"name": f"Luna {n}", "addr_city": city}) for n, city in enumerate(cities)]
    assert [p.city for p in imported(tmp_path, *places).asker.view.catalogue.places] == cities


def test_a_district_with_its_towns_name_does_not_hide_the_town(tmp_path):
    here, city = (16.06, 108.21), {"addr_city": "Đà Nẵng"}
    places = (here, {"name": "Luna", **city}), (here, {"name": "Sol", "addr_district": "ダナン"})
    found = imported(tmp_path, *places)
    assert found.names("in ダナン") == found.names("in the ダナン area") == {"Luna", "Sol"}
    assert area_names(found.scope, "ダ")[0] == "Đà Nẵng"


def test_a_town_is_chosen_and_linked_by_any_spelling(tmp_path):
    place = ((48.14, 11.58), {"name": "Luna", "addr_city": "München"})
    view = imported(tmp_path, place, selection=Selection(cities=("Munich",))).asker.view
    assert Linker(view.catalogue).row(Snapshot("table", "x", "Luna", city="Munich"), view) == 0


@pytest.mark.parametrize(
    ("spot", "street", "address", "typed"),
    [
        ((51, 10), "Mühlenstraße", "Mühlenstraße 12", ["Muehlenstr.", "Mühlen Straße"]),
        ((51, 10), "Kölner Str.", "Kölner Str. 12", ["Koelner Strasse", "Kölnerstraße"]),
        ((51, 10), "Sankt-Veit-Weg", "Sankt-Veit-Weg 12", ["St. Veit Weg"]),
        ((55.7, 37.6), "улица Лесная", "улица Лесная, 12", ["ул. Лесная", "Лесная", "lesnaya"]),
        ((30.6, 104.0), "春风路", "春风路12号", ["春风路"]),
        ((37.5, 127.0), "달맞이길", "달맞이길 12", ["달맞이길"]),
        ((39.9, 32.8), "Çiçek Sokak", "Çiçek Sokak 12", ["cicek sokak"]),
        ((48.8, 2.3), "Rue Haute", "12 Rue Haute", ["rue haute"]),
    ],
)
def test_an_address_is_written_and_found_as_in_its_country(tmp_path, spot, street, address, typed):
    tags = {"name": "Luna", "addr_city": "Alder", "addr_street": street, "addr_housenumber": "12"}
    found = imported(tmp_path, (spot, tags), (spot, {"name": "Sol"}))
    assert found.asker.view.place(0).address == address
    for name in typed:
        assert found.names(f"on {name}") == {"Luna"}, name
    assert locate(found.scope, f"{address}, Alder")


@pytest.mark.parametrize(
    ("zone", "listed", "address"),
    [
        ("America/Argentina/Cordoba", "9 de Julio", "9 de Julio"),
        ("America/Argentina/Cordoba", "12 9 de Julio", "9 de Julio 12"),
        ("America/Argentina/Cordoba", "12 Julio Roca", "Julio Roca 12"),
        ("Europe/Warsaw", "3 Maja 12a", "3 Maja 12a"),
        ("Europe/Istanbul", "19 Mayıs Caddesi", "19 Mayıs Caddesi"),
        ("Asia/Hong_Kong", "8 Harbour Road", "8 Harbour Road"),
    ],
)
def test_only_a_house_number_is_moved(zone, listed, address):
    assert with_local_address(Place("a", "Luna", address=listed, timezone=zone)).address == address


def test_an_earlier_catalogue_is_mended_as_it_is_opened(tmp_path):
    here = (31.23, 121.47)
    imported(tmp_path, (here, {"name": "青葉軒"}), (here, {"name": "清葉軒"}))
    with closing(sqlite3.connect(tmp_path / "catalogue.db")) as db:
        db.executescript("""
            DROP TABLE towns;
            UPDATE places SET chain = 'qingyexuan', address = '8 春风路', city = '上海市';
            UPDATE places SET city = 'Shanghai', categories = '["寿司"]' WHERE row = 0;
        """)
    found = loaded(tmp_path)
    assert len(found.strict.names("no chains in shanghai")) == 2
    assert found.names("sushi") == {"青葉軒"}
    assert found.asker.view.place(0).address == "春风路8号"


def test_mending_keeps_the_numbers_by_which_the_model_knows_chains():
    chains = [("青葉軒", "qingyexuan"), ("清葉軒", "qingyexuan"), ("Sol", "sol"), ("Sol", "sol")]
    old = Catalogue([Place(str(n), name, chain=key) for n, (name, key) in enumerate(chains)])
    assert [*up_to_date(old).chain] == [-1, -1, *old.chain[2:]]


@seed(25)
@given(st.text(st.sampled_from("aÉß1 -'寿ｶﾞガ한ёЙΣάأًשָׁ้ำ\u0301\u200c")) | st.text())
def test_folding_is_settled_after_one_pass_and_any_text_can_be_searched(world, text):
    assert fold(fold(text)) == fold(text)
    assert all(tokenise(text).words)
    world.find(text)
    world.rate(text)
