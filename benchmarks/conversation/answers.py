"""Whether the first line of a reply states a true fact, in any reasonable wording."""

import re

from benchmarks.conversation.chat import Reply
from benchmarks.conversation.facts import DAY, DAYS, Place

_UNKNOWN = (
    r"not known|unknown|(not|n't) (know|say|list|record|sure|tell)|cannot (say|tell)|unlisted"
    r"|no (data|information|record|word)|(lists|have|gives) no|likely|probably"
)
_NO = r"\b(no|nope|not|closed|shut)\b|n't"
_SHUT = r"\b(closed|shut)\b"
_YES = r"\b(yes|yep|has|does|is|offers|takes|serves|delivers|allows|caters|open)\b|✓"


def first_line(reply: Reply, place: Place) -> str:
    """The first line in lower case, without the place's name or any quoted words."""
    line = reply.heading.replace(place.name, "").lower().replace("’", "'")
    return re.sub(r"“.*?”", "", line)


def verdict(reply: Reply, place: Place) -> str:
    """`yes`, `no` or `unknown`; or nothing if the first line is no answer."""
    line = first_line(reply, place)
    if outright := re.search(r"(?:^|[:·—–] ?)\W*(yes|no)(?:$|[,.:;!]| [·—–(])", line):
        return outright[1]
    patterns = {"unknown": _UNKNOWN, "no": _NO, "yes": _YES}
    return next((word for word, pattern in patterns.items() if re.search(pattern, line)), "")


def gives_hours(reply: Reply, place: Place, day: str, ends: tuple[int, ...]) -> bool:
    """Whether it gives a day's opening (end 0) or closing (end 1), or says that there is none."""
    line = first_line(reply, place)
    if not place.hours:
        return verdict(reply, place) in ("unknown", "no") and not re.search(_SHUT, line)
    if day in DAYS and not re.search(rf"{day}|today|tonight|tomorrow|daily|every day", line):
        return False
    spans = place.spans(day)
    if not spans:
        return bool(re.search(_NO, line))
    if spans[0][1] - spans[0][0] >= DAY:
        return bool(re.search(r"24|all day", line))
    minutes = (spans[0][0], spans[-1][1])
    return all(re.search(_clock(minutes[end]), line) for end in ends)


def _clock(minute: int) -> str:
    hour, past = divmod(minute % DAY, 60)
    minutes = f"[:.]{past:02}" if past else "(:00)?"
    other_half = "am" if hour >= 12 else "pm"
    word = {0: "|midnight|24:00", 720: "|noon"}.get(minute % DAY, "")
    twelve = rf"{hour % 12 or 12}{minutes}(?![\d:]|\.\d| ?{other_half})"
    return rf"(?<![\d:.])({twelve}|0?{hour}:{past:02}){word}"


def gives_open(reply: Reply, place: Place, when: str) -> bool:
    """Whether it says rightly if the place is open at a moment, or gives that day's hours."""
    if not place.hours:
        return gives_hours(reply, place, "today", ())
    said = verdict(reply, place)
    if said == ("yes" if place.is_open(when) else "no"):
        return True
    day = when.partition("@")[0]
    if when == "now" or re.search(r"\b(yes|no)\b", first_line(reply, place)):
        return False
    return any(gives_hours(reply, place, day, (end,)) for end in (0, 1))


def gives_price(reply: Reply, place: Place) -> bool:
    """Whether it has the right number of signs, or says that the price is not known."""
    if place.price is None:
        return verdict(reply, place) in ("unknown", "no")
    return "$" * place.price in re.findall(r"\$+(?![\d$]| or )", reply.heading)


def gives_prediction(reply: Reply, place: Place) -> bool:
    """Whether it has the predicted stars or the chance of liking the place."""
    predicted = next((shown.predicted for shown in reply.places if shown.id == place.id), None)
    return predicted is not None and any(
        figure in reply.heading for figure in (f"{predicted:.1f}", "%")
    )


def marked_stars(reply: Reply) -> list[int]:
    """The star buttons that are shown with a tick."""
    return [int(stars) for stars in re.findall(r"\[([1-5])\] \1 ★ ✓", reply.text)]
