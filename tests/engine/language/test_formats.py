from engine.language.formats import joined, labelled
from engine.language.translation import speaking


def test_a_spanish_conjunction_changes_before_its_own_sound():
    with speaking("es"):
        assert joined(["francés", "Italiano"]) == "francés e Italiano"
        assert joined(["agua", "hielo"]) == "agua y hielo"
        assert joined(["almejas", "ostras"], "or") == "almejas u ostras"


def test_french_sets_a_colon_off_by_a_space():
    assert labelled("Sol", "midi") == "Sol: midi"
    with speaking("fr"):
        assert labelled("Sol", "midi") == "Sol\xa0: midi"
