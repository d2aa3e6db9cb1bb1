"""Folding text so that spellings of one name compare equal, each in its own script."""

import re
import unicodedata
from functools import lru_cache

from anyascii import anyascii

_APOSTROPHES = re.compile(r"['`]")
_WORD = re.compile(r"[a-z0-9]+|[^\x00-\x7f]+")
_NOT_A_SCRIPT = ("LATIN", "COMBINING", "MODIFIER", "VARIATION")
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Burmese and Khmer.
    "\u3005-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff]"
)
_OPTIONAL_MARKS = [*range(0x591, 0x5C8), *range(0x64B, 0x660), 0x640, 0x670]
"""Hebrew and Arabic vowel signs, and the stroke that stretches an Arabic word."""
_SAME_LETTER = {
    **dict.fromkeys(_OPTIONAL_MARKS, ""),
    **{katakana: chr(katakana - 0x60) for katakana in range(0x30A1, 0x30F7)},
    **{ord(a): b for a, b in zip("ёѐѝأإآٱىیةک", "ееиااااييهك", strict=True)},
}
_VIETNAMESE = re.compile("[\u1ea0-\u1ef9ơư]")
_TWO_LETTERS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})


def fold(text: str) -> str:
    """Lower-case words: "Joe's Café & Bar" becomes "joes cafe and bar".

    Latin letters become ASCII. Other scripts stay, with no difference of width, kana or accent.
    """
    if not text.isascii():
        text = "".join(map(_folded, unicodedata.normalize("NFKC", text)))
    plain = _APOSTROPHES.sub("", text.lower()).replace("&", " and ")
    return " ".join(_WORD.findall(plain))


def romanised(text: str) -> str:
    """Like `fold`, but all in ASCII. Different names can sound alike, so it never proves one."""
    return fold(anyascii(text))


def without_umlauts(text: str) -> str:
    """As it is typed on a keyboard that has none: "Grüner" becomes "gruener"."""
    return unicodedata.normalize("NFC", text).lower().translate(_TWO_LETTERS)


def is_vietnamese(text: str) -> bool:
    return not text.isascii() and _VIETNAMESE.search(without_umlauts(text)) is not None


def marked_words(text: str) -> dict[str, str]:
    """The words that have accents, under their folded spellings."""
    words = re.findall(r"\w+", unicodedata.normalize("NFC", text).lower())
    return {fold(word): word for word in words if not word.isascii()}


def differ_in_tone(one: str, other: str) -> bool:
    """Whether two Vietnamese names put different marks on a word: phở is a soup, phố a street."""
    if not (is_vietnamese(one) or is_vietnamese(other)):
        return False
    mine, theirs = marked_words(one), marked_words(other)
    # The tone may be written on either vowel: "hoà" is "hòa".
    return any(
        sorted(unicodedata.normalize("NFD", mine[word]))
        != sorted(unicodedata.normalize("NFD", theirs[word]))
        for word in mine.keys() & theirs.keys()
    )


def is_latin(text: str) -> bool:
    """Whether it has no letter of another script."""
    return text.isascii() or not any(map(in_another_script, text))


def is_unspaced(text: str) -> bool:
    """Whether it has a script that runs words together, so that any part may be a word."""
    return not text.isascii() and _UNSPACED.search(text) is not None


@lru_cache(1 << 14)
def in_another_script(character: str) -> bool:
    """Whether it is a letter, or a letter's mark, of any script but Latin."""
    plain = unicodedata.normalize("NFKC", character)[0]
    return (
        plain >= "\u0370"
        and unicodedata.category(character)[0] in "LM"
        and not unicodedata.name(plain, "").startswith(_NOT_A_SCRIPT)
        and not "\u2100" <= character <= "\u214f"  # Signs such as that for ohms.
    )


@lru_cache(1 << 14)
def _folded(character: str) -> str:
    if not in_another_script(character):
        return anyascii(character)
    if unicodedata.name(character, "").startswith("GREEK"):
        character = unicodedata.normalize("NFD", character)[0]
    return character.casefold().translate(_SAME_LETTER)
