"""Fit a substitute into a text: its case, and the article before it."""

import re

from .edits import Edit, apply_edits

_MARKUP = r"(?:[*_]|</?\w+>)*"
_ARTICLE = re.compile(
    rf"(?:(?<![^\s\"“‘'(\[*_—–>])|(?<=--))(an?){_MARKUP}\s[\s>]*{_MARKUP}[\"“‘'(\[]*[*_]*\Z", re.IGNORECASE
)
_ARTICLE_REACH = 80
_SILENT_H = re.compile(r"heir|honest|hono|hour|x-")
_VOWEL_LETTER_WITH_CONSONANT_SOUND = re.compile(
    r"eu|ewe|onc?e\b|ouija|unanim|uni(?![dmn]|r[or]|ss)|unidir|u[bfgkrstv][aeiou]"
)


def match_case(word: str, model: str) -> str:
    """Write `word` in the case of `model`."""
    if len(model) > 1 and model.isupper():
        return word.upper()
    if " " in model and model.istitle():
        return " ".join(part.capitalize() for part in word.split(" "))
    return word[:1].upper() + word[1:] if model[:1].isupper() else word


def indefinite_article(word: str) -> str:
    word = word.lower()
    if _SILENT_H.match(word):
        return "an"
    return "an" if word[:1] in "aeiouéè" and not _VOWEL_LETTER_WITH_CONSONANT_SOUND.match(word) else "a"


def article_edit(text: str, start: int, old: str, new: str) -> Edit | None:
    """The change that the a/an before offset `start` needs when `old` becomes `new`, if any."""
    found = _ARTICLE.search(text, max(0, start - _ARTICLE_REACH), start)
    article = indefinite_article(new)
    if not found or found[1].lower() == article:
        return None
    before = text[max(0, found.start() - 2) : found.start()]
    if found[1] == "A" and old.islower() and re.fullmatch(r"[\w,] ", before):
        return None  # a label, as in "plan A works"
    shouted = found[1].isupper() and old.isupper()
    article = article.upper() if shouted else match_case(article, found[1][0])
    return Edit(start=found.start(1), end=found.end(1), old=found[1], new=article)


def replace_word(text: str, start: int, end: int, new: str) -> str:
    """`text` with one span replaced and the article before it mended."""
    old = text[start:end]
    article = article_edit(text, start, old, new)
    return apply_edits(text, [*([article] if article else []), Edit(start=start, end=end, old=old, new=new)])
