import random
import subprocess
import sys
from datetime import datetime

import pytest

from engine.sources.cells.hours import typed_hours
from engine.sources.cells.map_hours import parse_hours
from engine.sources.cuisines import category_for, is_unfamiliar
from engine.sources.languages.cells import column_in_english, hours_in_english
from engine.sources.languages.words import all_languages, unaccented
from engine.sources.personal_file import read_personal
from engine.sources.tables import fields
from engine.sources.tables.header import fields_named
from tests.source_files import Imported

LANGUAGES = {language.code: language for language in all_languages()}
PLACES = {
    "en": """Name;Street;Town;Cuisine;Price;Rating;Reviews;Opening hours;Terrace;Features;Status
Luna;Elm 3;Alder;Greek, Seafood;cheap;4.5;1204;Tue-Sat 12:00-14:30;yes;vegan, no wifi;open
Sol;Elm 5;Alder;Mexican;€10-20;4;87;Sun 08:00-12:00;no;gluten free;closed
""",
    "de": """Lokal;Straße;Ort;Küche;Preisklasse;Bewertung;Anzahl Bewertungen;Öffnungszeiten;\
Terrasse;Ausstattung;Status
Luna;Elm 3;Alder;Griechische Küche, Fischrestaurant;günstig;4,5;1.204;Di–Sa 12–14.30 Uhr;ja;\
vegane Optionen, kein WLAN;geöffnet
Sol;Elm 5;Alder;Mexiko;10–20 €;4 von 5 Sternen;87 Bewertungen;sonntags 8-12;nein;glutenfrei;\
dauerhaft geschlossen
Summe;;;;;;;;;;
""",
    "es": """Nombre;Dirección;Ciudad;Tipo de cocina;Precio;Nota;Nº de reseñas;Horario;Terraza;\
Servicios;Estado
Luna;Elm 3;Alder;Griega y mariscos;económico;4,5;1.204;de martes a sábado de 12 a 14:30 h;sí;\
opciones veganas, sin wi-fi gratis;abierto
Sol;Elm 5;Alder;Restaurante mexicano;de 10 a 20 €;8 sobre 10;87 reseñas;Do 8-12 h;no;sin gluten;\
cerrado
""",
    "fr": """Nom;Adresse;Ville;Type de cuisine;Gamme de prix;Note;Nombre d'avis;Horaires;Terrasse;\
Équipements;Statut
Luna;Elm 3;Alder;Grecque / Fruits de mer;bon marché;4,5;1 204;du mardi au samedi de 12h à 14h30;\
oui;options véganes, pas de wifi;ouvert
Sol;Elm 5;Alder;Cuisine mexicaine;entre 10 et 20 €;16/20;87 avis;Di 8h à midi;non;sans gluten;fermé
""",
    "it": """Nome;Via;Città;Cucina;Fascia di prezzo;Voto;Recensioni;Orari;Dehors;Servizi;Stato
Luna;Elm 3;Alder;Greca, Pesce;economico;4,5;1.204;mar-sab dalle 12 alle 14,30;sì;\
piatti vegani, niente wifi;aperto
Sol;Elm 5;Alder;Messicana;da 10 a 20 €;4 stelle su 5;87 recensioni;domenica 8-12;no;senza glutine;\
chiuso
""",
}


def imported(folder, table):
    return Imported(folder, {"list.csv": table})


def english(code, field, cell):
    return column_in_english(field, [LANGUAGES[code]] if code else [], [cell])(cell)


@pytest.mark.parametrize("spell", [str, unaccented, str.upper])
@pytest.mark.parametrize("code", ["de", "es", "fr", "it"])
def test_a_table_of_places_reads_as_the_english_one_does(tmp_path, code, spell):
    def facts(place):
        kinds = set(place.categories), place.features, place.lacks, place.closed
        where = place.address.lower(), place.city.lower()
        return *kinds, *where, place.price, place.average, place.review_count, place.hours

    ours, theirs = imported(tmp_path / "en", PLACES["en"]), imported(tmp_path, spell(PLACES[code]))
    assert {name.title(): facts(place) for name, place in theirs.named.items()} == {
        name: facts(place) for name, place in ours.named.items()
    }
    assert "Not used" not in theirs.report
    assert "Could not" not in theirs.report


@pytest.mark.parametrize(
    ("code", "cell", "meant"),
    [
        ("", "Mo, Di, Mi, Do, Fr 11-22 Uhr; Sa 12-20 Uhr", "Mon-Fri 11-22; Sat 12-20"),
        ("", "L-V 13-16 y 20-23:30", "Mon-Fri 13-16, 20-23:30"),
        ("", "Mo-Do 11-22", "Mon-Thu 11-22"),
        ("de", "Mo–Fr 11–14 Uhr, Ruhetag", "Mon-Fri 11-14"),
        ("de", "Montag Ruhetag, 11-22 Uhr", "Tue-Sun 11-22"),
        ("de", "taeglich ab 17 Uhr, Mi. geschlossen", "Thu-Tue 17-24"),
        ("de", "Di.-Sa. ab 17:30, So 12-15", "Tue-Sat 17:30-24; Sun 12-15"),
        ("de", "Sonn- und Feiertage 11-14,17-22Uhr", "Sun 11-14, 17-22"),
        ("de", "Mo-Fr 11-22, an Feiertagen geschlossen", "Mon-Fri 11-22"),
        ("de", "Mo-Su 11:00-14:00,17:00-22:00; We 17:00-22:00", "Thu-Tue 11-14, 17-22; We 17-22"),
        ("de", "Mon-Fri 11am-2pm", "Mon-Fri 11-14"),
        ("es", "Lun a Vie de 9 a 5", "Mon-Fri 9-17"),
        ("es", "sábados y domingos de 9 a.m. a 5 p.m.", "Sat-Sun 9-17"),
        ("es", "Todos los días 13-16 h. Cerrado los lunes", "Tue-Sun 13-16"),
        ("es", "Abierto 24 horas", "24/7"),
        ("", "de 12h à 14h30", "12:00-14:30"),
        ("fr", "7j/7 de midi à minuit", "12:00-24:00"),
        (
            "fr",
            "Tous les jours sauf le lundi, midi 12 h-14 h 30, soir 19h-22h",
            "Tu-Su 12-14:30, 19-22",
        ),
        ("fr", "24h/24", "24/7"),
        ("it", "Dal lunedì al venerdì 12.30-15 / 19-23, sabato chiuso", "Mon-Fri 12:30-15, 19-23"),
    ],
)
def test_hours(code, cell, meant):
    assert parse_hours(english(code, "hours", cell)) == typed_hours(meant)


@pytest.mark.parametrize(
    ("code", "cell"),
    [
        ("fr", "12h-22h, fermé dimanche soir"),
        ("de", "Mo-Fr 11-22, Feiertage 12-20"),
        ("es", "L-V 12-16 en verano"),
        ("", "M-S 11-9"),
    ],
)
def test_hours_that_are_partly_understood_stay_as_written(code, cell):
    assert english(code, "hours", cell) == cell


def test_the_other_cells_tell_whose_day_it_is_or_the_summary_says_that_nothing_does(tmp_path):
    def days(folder, other):
        found = imported(tmp_path / folder, f"name,hours\nA,Do 12-16\nB,{other} 12-16\n")
        return [opens // 1440 for opens, _ in found.named["A"].hours], found.report

    assert days("es", "Lunes")[0] == [6]
    assert days("de", "Montag")[0] == [3]
    unknown, report = days("en", "Monday")
    assert not unknown
    assert '"Do 12-16" means different things in different languages' in report


def test_days_off_a_house_number_and_a_column_for_each_day(tmp_path):
    table = "Name;Straße;Hausnr.;Geöffnet;Ruhetag;Lage\nA;Ring;8;11-22;Mo u. Di;50,77 6,08\n"
    place = imported(tmp_path / "a", table + "B;Ring;9;11-22;keiner;\n").named["A"]
    assert (place.address, place.latitude) == ("Ring 8", 50.77)
    assert place.hours == typed_hours("Wed-Sun 11-22")
    table = "Name;Lu;Ma;Mi;Ju;Vi;Sa;Do\nA;cerrado;;;;;;de 13 a 16\n"
    assert imported(tmp_path, table).named["A"].hours == typed_hours("Sun 13-16")


def test_words_of_other_languages_do_not_change_an_english_table(tmp_path):
    table = "Name,Data,Via,Media,Mar,Do,Cuisine\nA,2024-03-01,Ann,4,9-5,9-5,China\nB,,,,,,Thai\n"
    found = imported(tmp_path, table)
    assert "Not used: Data, Via, Media, Mar, Do." in found.report
    assert found.named["A"].cuisines == ("China",)


def test_a_category_is_left_out_only_if_it_is_known_to_be_another_trade(tmp_path):
    kinds = "restaurante,italiano,Cafetería,Comida de autor,Farmacia,Supermercado chino,Art museum"
    rows = zip("ABCDEFG", kinds.split(","), strict=True)
    found = imported(tmp_path / "es", "name,category\n" + "\n".join(map(",".join, rows)))
    assert {name: place.categories[0] for name, place in found.named.items()} == {
        "A": "Restaurants",
        "B": "Italian",
        "C": "Cafes",
        "D": "Comida de autor",
    }
    found = imported(tmp_path, "name,category\nA,Ravintola\nB,Kahvila\nC,Shoe store\n")
    assert sorted(found.named) == ["A", "B"]
    assert "Unfamiliar categories, taken for restaurants: Ravintola, Kahvila." in found.report


@pytest.mark.parametrize(
    "table",
    [
        "Lokal;Sterne;Besucht am;Notiz\nLuna;4,5;Di., 5. März 2024;Fine\n",
        "Restaurante;Puntuación (sobre 10);Fecha;Nota\nLuna;9;mar, 5 de mar de 2024;Fine\n",
        "Lieu;Note sur 20;Date;Avis\nLuna;18;mardi 5 mars 2024;Fine\n",
        "Locale;Voto;Data;Note\nLuna;9 su 10;05/03/2024;Fine\n",
        "Name;Stars;Date;Notes\nLuna;4,5 étoiles;5 marzo 2024;Fine\n",
    ],
)
def test_a_members_file(table):
    (row,) = read_personal("mine.csv", table.encode()).rows
    assert (row.name, row.stars, row.note) == ("Luna", 4.5, "Fine")
    assert row.rated_at == datetime(2024, 3, 5)


def test_a_member_is_told_what_was_assumed():
    file = read_personal("mine.csv", b"Lokal;Note;Besuch\nLuna;2;03/04/2024\n")
    assert file.lists_visits
    assert "Dates such as 03/04/2024 were read with the day first." in file.details
    assert any("If 1 is the best" in line for line in file.details)
    french = read_personal("mine.csv", b"Nom;Note;Note Google\nLuna;2;5\n")
    assert french.details == ["Columns: Nom → name, Note → stars.", "Not used: Note Google."]


def test_a_table_of_ratings(tmp_path):
    ratings = "Utente;Ristorante;Voto su 10;Data\nann;Luna;4;1° agosto 2024\nbo;Luna;6;3 set 2024\n"
    found = Imported(tmp_path, {"places.csv": "Nome;Città\nLuna;Alder\n", "ratings.csv": ratings})
    assert [(user, stars) for user, _, stars in found.ratings] == [("ann", 2), ("bo", 3)]
    assert "Could not" not in found.report


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_entry_stands_under_english_that_is_read(code):
    def keys(table):
        return {key for key, _ in LANGUAGES[code].entries(table)}

    columns = fields.PLACE_COLUMNS + fields.PERSONAL_COLUMNS + fields.RATING_COLUMNS
    columns += fields.FRIEND_COLUMNS
    assert not [k for k in keys("headings") | keys("features") if not fields_named(columns, [k])]
    assert not [key for key in keys("categories") if not category_for(key)]
    assert not [key for key in keys("trades") if is_unfamiliar([key])]


def test_any_mix_of_words_is_made_readable_or_left_alone():
    words = "Mo Do mar dim à bis de y - , ; 12h 14h30 9 25:99 Uhr cerrado midi ab sauf festivos ( ."
    dice, changed = random.Random(1), 0
    for _ in range(1500):
        cell = " ".join(dice.choices(words.split(), k=dice.randint(1, 7)))
        if (text := hours_in_english(cell)) != cell:
            changed += 1
            assert all(0 <= opens < closes for opens, closes in parse_hours(text))
        for field in ("date", "price", "stars", "cuisine", "features", "days_off", "opens"):
            assert english(dice.choice(list(LANGUAGES)), field, cell)
    assert changed > 20


def test_the_words_are_loaded_only_by_an_import():
    code = (
        "import bot.app; from engine.sources.languages.words import all_languages as each; "
        "assert not each.cache_info().currsize"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
