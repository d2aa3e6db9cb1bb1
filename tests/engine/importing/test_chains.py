from engine.core.places import Place
from engine.importing.chains import assign_chains


def chains(*places):
    made = [Place("", name, metro=metro, categories=(cuisine,)) for name, metro, cuisine in places]
    return [place.chain for place in assign_chains(made)]


def test_a_wide_chain_gathers_its_spellings_everywhere():
    names = ["Zorro Mexican Grill"] * 5 + ["Zorro", "ZORRO Mexican Grill - Airport", "Zorro #12"]
    found = chains(*((name, f"metro {n}", "Mexican") for n, name in enumerate(names)))
    assert set(found) == {"zorro"}


def test_two_branches_in_one_metro_area_are_a_chain():
    assert chains(("Luna", "A", "Pizza"), ("The Luna", "A", "Pizza")) == ["luna", "luna"]


def test_a_shared_name_alone_is_not_enough():
    assert chains(("Luna", "A", "Pizza"), ("Luna", "B", "Pizza"), ("Luna", "A", "Thai")) == [""] * 3
    assert chains(("Thai Kitchen", "A", "Thai"), ("Thai Kitchen", "A", "Thai")) == [""] * 2
