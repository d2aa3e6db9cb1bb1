"""The words of street addresses, their short forms, and the parts of an address on one line."""

import re
from typing import NamedTuple

from engine.core.text import fold

_SPELLINGS = """
    st=street=str=strasse ave=avenue=av rd=road blvd=boulevard=bd dr=drive ln=lane pkwy=parkway=pky
    hwy=highway pl=place ct=court sq=square plz=plaza cir=circle trl=trail ter=terrace way pike
"""
STREET_TYPES = {
    word: group.partition("=")[0] for group in _SPELLINGS.split() for word in group.split("=")
}
"""Each spelling of a kind of street, folded, and its short form."""

COMPASS_POINTS = {
    **{side: side[0] for side in ("north", "south", "east", "west")},
    **{a + b: a[0] + b[0] for a in ("north", "south") for b in ("east", "west")},
}
COMPASS_POINTS |= {short: short for short in COMPASS_POINTS.values()}
COMPASS = frozenset(COMPASS_POINTS)

_POSTAL = r"\d{4,6}(?:-\d{3,4})?|[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z\d]{2}"
_STATE = re.compile(rf"(?!US|UK)(?P<state>[A-Z]{{2}})(?: +(?P<code>{_POSTAL}))?")
_TOWN = re.compile(
    rf"(?:(?P<before>{_POSTAL})(?: [A-Z]{{2}})? +)?(?P<town>\D+?)"
    r"(?:(?<=[^\W\dA-Z])(?: -)? (?!US|UK)(?P<state>[A-Z]{2,3}))?"  # "Firenze FI", "Sydney NSW".
    rf"(?: +(?P<after>{_POSTAL}))?"
)
_UNIT = re.compile(r"\b(suite|ste|unit|floor|level|upstairs|downstairs|rear|mall|terminal)\b", re.I)


class AddressParts(NamedTuple):
    street: str
    city: str = ""
    state: str = ""
    postal_code: str = ""


def split_town(text: str) -> tuple[str, str]:
    """The town, and the state if there is one, of "Alder, ZZ" or "Alder, France"."""
    town, _, rest = text.partition(",")
    state = _STATE.fullmatch(rest.partition(",")[0].strip())
    return town.strip(), state["state"] if state else ""


def split_address(address: str, city: str = "", guess: bool = False) -> AddressParts:
    """An address on one line, cut where it names `city`. Otherwise all of it is the street.

    With `guess`, the town is the part beside a state or postal code, or the second of two.
    """
    parts = [part.strip() for part in address[:300].split(",", 8)]
    for at, part in enumerate(parts[1:], 1):
        if not (found := _TOWN.fullmatch(part)):
            continue
        following = "".join(parts[at + 1 : at + 2])
        state = _STATE.fullmatch(following)
        code = found["before"] or found["after"] or (state and state["code"])
        code = code or (following if re.fullmatch(_POSTAL, following) else "")
        if city or not guess:
            names = (found["town"], f"{found['town']} {found['state'] or ''}")
            is_town = bool(city) and fold(city) in map(fold, names)
        else:
            words = set(fold(found["town"]).split()[-1:])
            is_last = len(parts) == 2 and " " in parts[0] and not _UNIT.search(part)
            is_town = bool(code or state or is_last) and words.isdisjoint(STREET_TYPES)
            is_town = is_town and not _STATE.fullmatch(part)
        if is_town:
            street = ", ".join(parts[:at])
            region = state["state"] if state else found["state"] or ""
            return AddressParts(street, found["town"], region, code)
    return AddressParts(address)
