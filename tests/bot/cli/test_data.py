from engine.store import generations
from engine.store.catalogue import read_catalogue


def test_a_repeated_import_remembers_its_columns_and_scale(forkcast, tmp_path):
    table, folder = tmp_path / "list.csv", tmp_path / "own"
    table.write_text("Joint,Verdict,Damage\nLuna,4,2\nEmber,6,3\n")
    options = ("--column", "name=Joint", "--column", "stars=Verdict", "--scale", "10")
    assert forkcast("import", table, *options, "--data", folder).status == 0
    table.write_text(table.read_text() + "Cart,5,1\n")

    again = forkcast("import", "--column", "price=Damage", "--data", folder)

    assert "Joint → name, Verdict → stars, Damage → price" in again.out
    places = read_catalogue(generations.current(folder).catalogue).places
    assert sorted((p.name, p.average, p.price) for p in places) == [
        ("Cart", 2.5, 1),
        ("Ember", 3, 3),
        ("Luna", 2, 2),
    ]
