"""Juniper Bay, a fictional city, written as the files of a Yelp release."""

from collections.abc import Iterable
from pathlib import Path

import msgspec

from engine.demo.dice import Dice
from engine.demo.plan import load_plan
from engine.demo.review_text import Writer
from engine.demo.reviewers import Crowd
from engine.demo.venues import build_venues


def write_city(folder: Path, seed: int = 0) -> None:
    """Write business, review, tip and user files. One seed gives the same bytes everywhere."""
    plan, dice = load_plan(), Dice(seed)
    venues = build_venues(plan, dice)
    crowd = Crowd(plan, venues, dice, Writer(venues, Dice(seed + 1)))
    folder.mkdir(parents=True, exist_ok=True)
    _write(folder / "business.json", (venue.business() for venue in venues))
    _write(folder / "review.json", crowd.reviews)
    _write(folder / "tip.json", crowd.tips)
    _write(folder / "user.json", crowd.users())


def _write(path: Path, records: Iterable[object]) -> None:
    path.write_bytes(msgspec.json.Encoder().encode_lines(records))
