import pytest

from engine.core.errors import ForkcastError
from engine.store import generations
from engine.store.generations import Generation
from tests.operating import generation_files


def publish(folder):
    with generations.drafting(folder) as draft:
        draft.catalogue.write_text("places")
        draft.model.write_text("factors")
        generations.switch(folder, draft)
    return draft


def test_an_empty_folder_says_how_to_get_data(tmp_path):
    with pytest.raises(ForkcastError, match="forkcast import PATH"):
        generations.current(tmp_path / "absent")


def test_a_switch_serves_the_new_pair_and_removes_the_old(tmp_path):
    first = publish(tmp_path)
    first.model.with_name("model-1-mf.db").touch()

    second = publish(tmp_path)

    assert generations.current(tmp_path) == second
    assert generation_files(tmp_path) == ["catalogue-2.db", "model-2.db"]


def test_a_new_model_keeps_its_catalogue(tmp_path):
    first = publish(tmp_path)
    with generations.drafting(tmp_path) as draft:
        draft.model.touch()
        generations.switch(tmp_path, Generation(first.catalogue, draft.model))

    assert generation_files(tmp_path) == ["catalogue-1.db", "model-2.db"]


def test_a_failed_draft_leaves_nothing(tmp_path):
    first = publish(tmp_path)
    with pytest.raises(ZeroDivisionError), generations.drafting(tmp_path) as draft:
        draft.catalogue.touch()
        raise ZeroDivisionError

    assert generations.current(tmp_path) == first
    assert generation_files(tmp_path) == ["catalogue-1.db", "model-1.db"]


def test_a_second_rebuild_is_refused(tmp_path):
    with generations.drafting(tmp_path), pytest.raises(ForkcastError, match="Another import"):
        publish(tmp_path)


def test_tidying_removes_what_a_killed_rebuild_left_but_not_a_running_ones_files(tmp_path):
    first = publish(tmp_path)
    first.model.with_name("model-1-mf.db").touch()
    with generations.drafting(tmp_path) as draft:
        draft.model.touch()
        generations.tidy(tmp_path)
        assert draft.model.exists()

    draft.model.with_name("model-2.db-journal").touch()
    generations.tidy(tmp_path)

    assert generation_files(tmp_path) == ["catalogue-1.db", "model-1-mf.db", "model-1.db"]


def test_a_name_is_not_used_again_after_its_file_was_deleted(tmp_path):
    first = publish(tmp_path)
    first.catalogue.unlink()
    first.model.unlink()

    assert publish(tmp_path) != first


def test_a_reader_that_is_overtaken_starts_again(tmp_path):
    first = publish(tmp_path)

    def read(generation):
        if generation == first:
            publish(tmp_path)
            raise ForkcastError("It has gone.")
        return generation.model.name

    assert generations.load(tmp_path, read) == "model-2.db"


def test_a_damaged_pointer_cannot_name_other_files(tmp_path):
    publish(tmp_path)
    (tmp_path / "generations" / "CURRENT").write_text("../members.db\n../members.db\n")

    with pytest.raises(ForkcastError, match="damaged"):
        generations.current(tmp_path)
