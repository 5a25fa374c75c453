"""When two texts spell one name or value."""

from __future__ import annotations

import re
import unicodedata

# The curly quotes and the dashes that editors and phones put in place of what was typed.
_AS_TYPED = str.maketrans("\u2018\u2019\u201a\u201c\u201d\u201e\u2010\u2013\u2014\u2212", "'''\"\"\"----")
_CODE = re.compile(r"0\d+|\d{16,}")
_PADDED_FRACTION = re.compile(r"\d+[.,]\d*[1-9]0+")


def tidy(cell: str) -> str:
    """Without stray spaces, visible or not, and with accents composed."""
    cell = cell.strip()
    return cell if cell.isascii() else unicodedata.normalize("NFC", cell.strip("\ufeff\u200b").strip())


def folded(cell: str) -> str:
    """Alike for spellings that differ only in letter case, spacing, letter width, typography or a final stop."""
    cell = tidy(cell)
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).translate(_AS_TYPED)
    return " ".join(cell.casefold().split()).removesuffix(".")


def is_code(word: str) -> bool:
    """Digits that would not survive as a float: 007, or an ID of 16 digits."""
    return _CODE.fullmatch(word) is not None


def is_version(word: str) -> bool:
    """1.10, which as a category need not be 1.1."""
    return _PADDED_FRACTION.fullmatch(word) is not None
