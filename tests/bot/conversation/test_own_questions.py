"""Questions about one's own diary. It is Tuesday 5 January 2027."""

import pytest

from tests.talking import ids, words


@pytest.fixture
async def regular(ana):
    await ana.do(
        "went yayoi 3 on 20 dec: sit at the counter",
        "went pho 88 2 last friday",
        "went yayoi 5 yesterday",
    )
    return ana


async def test_the_first_line_answers_and_only_the_asker_sees_it(regular):
    member = regular.in_server()
    for lines, answer in [
        (["when did i last go to pho 88"], "You last went to Pho 88 on 1 Jan, and gave it 2 ★"),
        (["yayoi", "when did i last go"], "You last went to Yayoi on 4 Jan, and gave it 5 ★"),
        (["when did we last have vietnamese?"], "You last went to Pho 88 on 1 Jan"),
        (["pho 88", "have i been there"], "Yes, you have been to Pho 88 once, on 1 Jan"),
        (["have i ever tried burrito barn"], "Your diary has no visit to Burrito Barn"),
        (["have i been to zorblax"], "I know no place called “zorblax”"),
        (["yayoi", "how many times have i been"], "You have been 2 times to Yayoi"),
        (["pho 88", "what did i give it"], "You gave Pho 88 2 ★"),
        (
            ["wat did i write about yayoi"],
            "On 20 Dec 2026 you wrote of Yayoi: “sit at the counter”",
        ),
        (["where did i eat last friday"], "On 1 Jan you went to Pho 88"),
        (["where did i eat this week"], "On 4 Jan you went to Yayoi"),
        (["where did we go in december"], "On 20 Dec 2026 you went to Yayoi"),
        (["where did i eat on sunday"], "Your diary has no visit for 3 Jan"),
        (["my top 10"], "Your highest rated is Yayoi, 5 ★"),
        (["my favourite vietnamese"], "Your highest rated is Pho 88, 2 ★"),
        (["whats my worst"], "Your lowest rated is Pho 88, 2 ★"),
        (["yayoi", "what have i rated"], "Your 2 ratings"),
    ]:
        reply = await member.chat(*lines)
        assert reply.title.startswith(answer) and reply.private, (lines, reply.title)


@pytest.mark.parametrize("line", ["my favourite is thai", "my best bets", "where should i eat"])
async def test_a_wish_is_no_question_about_the_diary(regular, line):
    assert (await regular.chat(line)).search is not None


async def test_places_that_were_rated_or_visited_are_left_out_of_the_search(ana):
    rated, visited, *rest = ids(await ana.chat("mexican"))
    await ana.do(f"rate id:{rated} 5", f"went id:{visited}")
    reply = await ana.chat("which of those have i not tried")
    assert reply.title.startswith("Mexican") and set(rest) & set(ids(reply))
    assert {rated, visited}.isdisjoint(ids(reply))


async def test_a_top_list_longer_than_a_page_names_the_rest(ana):
    places = [*ids(await ana.say("find mexican")), "yayoi"]
    await ana.do(*(f"rate id:{place} {1 if place == 'yayoi' else 4}" for place in places))
    reply = await ana.chat("my top 10")
    assert "6. Yayoi, 1 ★" in words(reply)
    assert ids(await ana.press(reply, "More")) == ["yayoi"]


@pytest.mark.parametrize(
    "line", ["when did i last go", "have i been to yayoi", "where havent we been"]
)
async def test_an_empty_diary_says_how_to_start_one(ana, line):
    said = words(await ana.chat(line))
    assert "Your diary is empty" in said and "logs a visit" in said
