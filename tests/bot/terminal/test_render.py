import json
import sys
import unicodedata
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from bot.core.replies import Action, Listing, Menu, Recorded, Reply, Section
from bot.terminal.choices import number_choices
from bot.terminal.render import Answer, as_json, as_text, show

YAYOI = Listing("y", "Yayoi", 4.37, None, "you 4.4 ★ · no average", 1, ("Japanese",))


def answer(reply):
    return Answer(reply, number_choices(reply))


def everywhere(text):
    action = Action(text, "code", detail=text)
    return Reply(
        text,
        (text,),
        (Listing("id", text, 4, 4, text, None, (text,), text),),
        (Section(text, (text,)),),
        text,
        (Menu(text, (action,)), (action,)),
    )


def test_a_list_reads_from_title_to_choices():
    reply = Reply(
        "Japanese",
        ("Not yet personal.",),
        (YAYOI,),
        footer="Data from June 2025",
        controls=((Action("Next", "next"), Action("Start", "start")),),
    )

    assert as_text(answer(reply)).splitlines() == [
        "Japanese",
        "Not yet personal.",
        "  1. Yayoi  you 4.4 ★ · no average",
        "     Japanese",
        "Data from June 2025",
        "",
        "[1] Next  [2] Start",
    ]


def test_a_place_that_can_be_picked_shows_only_the_number_to_type():
    menu = Menu("Open a place", (Action("Yayoi", "open"),))
    stars = tuple(Action(f"{score} ★", "rate") for score in range(1, 6))
    second_page = Reply("", places=(replace(YAYOI, number=7),), controls=(menu,))
    related = Reply("", places=(YAYOI,), controls=(stars, menu))

    assert "[7] Yayoi" in as_text(answer(second_page))
    assert as_text(answer(related)).count("Yayoi") == 1
    assert "[6] Yayoi" in as_text(answer(related))


def test_json_is_one_line_with_the_places_and_the_rating():
    line = as_json(answer(Reply("Saved\n", places=(YAYOI,), recorded=Recorded("y", 4.0))))

    assert len(line.splitlines()) == 1
    assert '"recorded": {"id": "y", "stars": 4}' in line
    assert json.loads(line)["places"] == [
        {"id": "y", "name": "Yayoi", "predicted": 4.37, "average": None}
    ]


@given(st.text(st.sampled_from("a\x1b\x07\r\n\x9b\u202e\ud800[]") | st.characters()))
def test_no_text_can_control_a_terminal(text):
    shown = as_text(answer(everywhere(text))).replace("\n", "")

    assert not {unicodedata.category(character) for character in shown} & {"Cc", "Cs"}
    assert "\u202e" not in shown


def test_thousands_of_characters_are_cut():
    assert max(map(len, as_text(answer(everywhere("x" * 9000))).splitlines())) < 1200


def test_markup_is_shown_as_typed(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)

    show(answer(everywhere("[blink]Joe's[/nothing] :pizza:")))

    assert "[blink]Joe's[/nothing] :pizza:" in capsys.readouterr().out
