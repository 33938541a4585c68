"""When two spellings are one name: to the letter (`exact`), or to a forgiving reader (`normalized`)."""

import re
import unicodedata
from functools import lru_cache

import regex

_QUOTES = dict.fromkeys('"`´‘’‚‛“”„‟‹›«»′″ʼ', "'")
# Alef maqsura and teh marbuta are left alone: they tell names apart.
_ALEFS = dict.fromkeys("أإآٱ", "ا")
_VOWEL_MARKS_AND_TATWEEL = dict.fromkeys(map(chr, [*range(0x064B, 0x0660), 0x0670, 0x0640]), "")
# Persian keyboards have their own yeh and kaf, which look the same inside a word.
_PERSIAN = {"ی": "ي", "ک": "ك"}
_FOLDS = str.maketrans(_QUOTES | _ALEFS | _PERSIAN | _VOWEL_MARKS_AND_TATWEEL)
_INVISIBLE, _DASH = regex.compile(r"\p{Cf}"), regex.compile(r"[\p{Pd}\N{MINUS SIGN}]")

_ARTICLE = re.compile(r"^(?:the|an?)\s+")
_POSSESSIVE = re.compile(r"(?<=\S)\s?'\s?s$|(?<=s)\s?'$")
# A conjunction, a preposition, or one of each. The article is part of the name, so it is not among them.
_CLITICS = ("و", "ف", "ب", "ل", "ك", "وب", "ول", "وك", "فب", "فل", "فك")
_SHORTEST_STEM = 2


def exact(name: str) -> str:
    """Without outer whitespace, and composed."""
    return unicodedata.normalize("NFC", name.strip())


def fold(text: str) -> str:
    """Also without letter case, the style of quotes, dashes, spaces and letters, invisible marks, and Arabic vowels."""
    if not text.isascii():
        text = _DASH.sub(
            "-", _INVISIBLE.sub("", unicodedata.normalize("NFKC", text.replace("´", "'").replace("″", "'")))
        )
    return " ".join(exact(text.casefold()).translate(_FOLDS).split())


@lru_cache(maxsize=1 << 16)
def normalized(name: str) -> str:
    """Also without a leading English article and a possessive."""
    return _POSSESSIVE.sub("", _ARTICLE.sub("", fold(name)))


def without_clitics(name: str) -> list[str]:
    """What a folded Arabic name may be once a leading clitic is left off."""
    if not name.startswith(_CLITICS):
        return []
    stems = []
    for clitic in _CLITICS:
        stem = name.removeprefix(clitic)
        if stem != name and len(stem) >= _SHORTEST_STEM:
            stems.append(stem)
            if clitic.endswith("ل") and stem.startswith("ل"):
                # After this preposition the article loses its alef and, before another lam, its lam too.
                stems += ["ا" + stem, "ال" + stem]
    return stems
