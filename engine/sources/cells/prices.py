"""Prices as levels of 1 to 4: from signs, digits, words, ranges and amounts of money."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable
from contextlib import suppress
from statistics import median

from engine.sources.cells.values import is_missing, plain, unreadable

_WORDS = (
    "free|(very )?cheap( eats)?|inexpensive|budget|low|affordable|economical",
    "moderate(ly priced)?|mid( ?range)?|medium|middle|average|reasonable",
    "expensive|high|price?y|upscale|premium",
    "very (expensive|high|price?y)|(ultra )?high end|luxury|fine dining|splurge",
)
_LEVEL_WORDS = [re.compile(words) for words in _WORDS]
_AMOUNT = re.compile(r"\d+(?:[., ]\d{2,3}(?=[., ]\d{3}))*(?:[., ]\d{3}(?!\d))*(?:[.,]\d\d?)?")
_AROUND_AMOUNTS = re.compile(
    r"\b(under|below|less than|up to|over|above|more than|from|about|around|approx|to|and|or|up"
    r"|more|less|per|a|person|head|pp|each|for|two|people|dollars?|euros?|pounds?"
    r"|usd|eur|gbp|cad|aud|nzd|chf|jpy|cny|inr|krw|mxn|brl|sek|nok|dkk|pln|czk|thb|rs|kr|zł|r|us)\b"
    r"|[^\w]"
)
_DOLLAR_SIZED = re.compile(r"(?<!r)\$|[€£]|usd|eur|gbp|cad|aud|nzd|chf|dollar|pound")
_FOR_TWO = re.compile(r"for[ _]?(two|2)")
_DOLLARS_A_HEAD = (10, 30, 60)
"""The most that Yelp's $, $$ and $$$ stand for."""
_TIMES_THE_MEDIAN = (0.6, 1.6, 3.0)
_DEAREST_MEDIAN = 300
"""A column of "$" with a higher median is in pesos, or some other small dollar."""


def parse_level(cell: str) -> int | None:
    """1 to 4, from a digit, signs or a word. Of a range such as "$$ - $$$", the lower middle."""
    text = plain(cell).removeprefix("u'").strip("'\"")
    text = " ".join(re.sub(r"^price.?level|_|(?<=mid)-|(?<=high)-(?=end)", " ", text).split())
    if is_missing(text) or re.fullmatch(r"(0|-1)([.,]0+)?", text):
        return None
    ends = [_level(end) for end in re.split(r" ?(?:-|/|\bto\b) ?", text)]
    if len(ends) > 2 or not all(ends):
        raise unreadable(cell, '"{cell}" is not a price')
    return sum(ends) // len(ends)


class PriceColumn:
    """Reads the cells of one column, whose bare numbers are either all levels or all amounts.

    Dollars, euros and pounds go by Yelp's bands. Other amounts go by the column's median.
    """

    def __init__(self, heading: str, cells: Iterable[str]) -> None:
        self._people = 2 if _FOR_TWO.search(heading.lower()) else 1
        texts = [plain(cell) for cell in cells]
        priced = [(text, amount) for text in texts if (amount := self._amount(text))]
        small = sum(text[0].isdigit() and amount * self._people <= 5 for text, amount in priced)
        self._has_levels = 2 * small > len(priced)
        self._median = median(amount for _, amount in priced) if priced else 0
        in_dollars = any(map(_DOLLAR_SIZED.search, [heading.lower(), *(t for t, _ in priced)]))
        self.is_relative = bool(priced) and not self._has_levels
        """Its amounts are compared with each other, for want of a known currency."""
        self.is_relative &= not in_dollars or self._median > _DEAREST_MEDIAN

    def level(self, cell: str) -> int | None:
        text = plain(cell)
        amount = self._amount(text)
        if not amount or (self._has_levels and not _DOLLAR_SIZED.search(text)):
            return parse_level(cell)
        if self.is_relative:
            return 1 + bisect_left(_TIMES_THE_MEDIAN, amount / self._median)
        return 1 + bisect_left(_DOLLARS_A_HEAD, amount)

    def _amount(self, text: str) -> float | None:
        """What one person pays: the middle of a range, and just past the end of "over $60"."""
        numbers = _AMOUNT.findall(text)
        if not 1 <= len(numbers) <= 2 or text.startswith("-"):
            return None
        if _AROUND_AMOUNTS.sub("", _AMOUNT.sub(" ", text)):
            return None
        people = 2 if _FOR_TWO.search(text) else self._people
        numbers = _AMOUNT.findall(_FOR_TWO.sub("", text))
        with suppress(ZeroDivisionError):
            amount = sum(map(_number, numbers)) / len(numbers) / people
            return amount + 0.01 if re.search(r"over|above|more|\+|>|up$", text) else amount
        return None


def _number(text: str) -> float:
    whole, cents = re.subn(r"[.,]\d\d?$", "", text)
    return float(re.sub(r"\D", "", whole) + ("." + text[len(whole) + 1 :] if cents else ""))


def _level(text: str) -> int:
    """0 if the text is no level."""
    if re.fullmatch(r"[1-5]([.,]0+)?", text):
        return min(int(text[0]), 4)
    signs = text.replace(" ", "").replace("r$", "$")
    if len(set(signs)) == 1 and len(signs) <= 5 and _is_money(signs[0]):
        return min(len(signs), 4)
    return next((level for level, words in enumerate(_LEVEL_WORDS, 1) if words.fullmatch(text)), 0)


def _is_money(sign: str) -> bool:
    return unicodedata.category(sign) == "Sc" or sign in "💰💵💲元円"
