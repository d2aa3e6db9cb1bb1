"""Opening hours whose words are already English, in the order and on the clock of English ones."""

import re

from engine.sources.cells.hours import DAYS

_DAY = f"(?:{'|'.join(DAYS)}|weekdays|weekends)"
_DAYS = rf"{_DAY}(?:(?:\W|and)+{_DAY}){{0,6}}"
# A comma also stands between spans, as in "11-14,17-22", so it marks only the usual minutes.
_TIME = r"(?<![\d:.])(\d\d?)(?:(?:[:.]| ?h ?|,(?=00|30|45))(\d\d)(?!\d))?(?!\d)( ?h\b)?( ?[ap]m\b)?"
_SPAN = re.compile(f"{_TIME} ?- ?{_TIME}")
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\bmeal\b(?=\W*(?:from )?\d)", ""),  # Closed on "Sunday meal" must stay unreadable.
        (r"between ([^a]{1,12}) and", r"\1 -"),
        (rf"({_DAY})(?:\W|and)+holidays|holidays(?:\W|and)+(?={_DAY})", r"\1"),
        (r"(?:closed|except)\W+holidays|holidays\W+closed", ""),
        (r"from (\d[\d:.h ]{0,8})(?=$|[,;]|(?<= )[a-gi-z])(?![ap]m)", r"\1-24:00 "),
        # Times with no days hold on every day, so the days off must come after them.
        (rf"^(closed\W+{_DAYS}|{_DAYS}\W+closed)\W+((?:(?!{_DAY}).)+)$", r"\2; \1"),
        (rf"^({_DAY}.*[\dh] ?)[,;] ?closed$", r"\1"),
    )
]


def english_hours(text: str, twelve_hour_clock: bool) -> str:
    """Spans are written out, as "08:00-12:00", unless they may be on a 12-hour clock."""
    for pattern, replacement in _REWRITES:
        text = " ".join(pattern.sub(replacement, text).split())
    spans = list(_SPAN.finditer(text))
    is_plain = any(max(int(s[1]), int(s[5])) > 12 or s[3] or s[7] for s in spans)

    def written_out(span: re.Match[str]) -> str:
        if span[4] or span[8] or (twelve_hour_clock and not is_plain):
            return span[0]
        return f"{_clock(span[1], span[2])}-{_clock(span[5], span[6])}"

    return _SPAN.sub(written_out, text)


def english_time(text: str) -> str:
    """One time of day, such as "9 h 30"."""
    found = re.fullmatch(_TIME, text)
    return _clock(found[1], found[2]) if found and not found[4] else text


def _clock(hour: str, minute: str | None) -> str:
    return f"{hour:0>2}:{minute or '00'}"
