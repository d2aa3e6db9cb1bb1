"""The words of street addresses and their short forms, for search and for matching sources."""

_SPELLINGS = """
    st=street=str ave=avenue=av rd=road blvd=boulevard=bd dr=drive ln=lane pkwy=parkway=pky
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
