import re
import shlex
from pathlib import Path

README = (Path(__file__).parents[3] / "README.md").read_text("utf-8")


def without_figures(text):
    """The last digit of a prediction may differ between platforms."""
    return re.sub(r"\d\.\d|\d+%", "#", text).strip()


def test_the_transcript_is_what_the_demo_prints(forkcast):
    (transcript,) = re.findall(r"```console\n(.*?)```", README, re.DOTALL)
    turns = re.findall(r"^\$ forkcast (.*)\n((?:(?!\$ ).*\n)*)", transcript, re.MULTILINE)
    assert turns
    for command, shown in turns:
        # A line of one ellipsis stands for lines that the README leaves out.
        parts = re.split(r"^…$\n?", without_figures(shown) + "\n", flags=re.MULTILINE)
        pattern = r"(?:.*\n)+".join(map(re.escape, parts))
        printed = without_figures(forkcast(*shlex.split(command)).out) + "\n"
        assert re.fullmatch(pattern, printed), printed


def test_the_suggested_messages_work(forkcast):
    messages = re.findall(r"`(![^`]+)`", README.partition("Then try")[2].partition("\n\n")[0])
    replies = forkcast("chat", "--json", *messages).replies
    assert len(replies) == len(messages) > 3
    assert all(not reply["problem"] and (reply["places"] or reply["choices"]) for reply in replies)
