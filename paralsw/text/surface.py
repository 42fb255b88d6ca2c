"""Fit a substitute into a text: its case, the article before it and a possessive ending after it."""

import re

from .agreement import is_plural
from .connectives import CONNECTIVES
from .edits import Edit, apply_edits
from .inflection import lemmas_of

_MARKUP = r"(?:[*_]|</?\w+>)*"
_ARTICLE = re.compile(
    rf"(?:(?<![^\s\"“‘'(\[*_—–>])|(?<=--))(an?){_MARKUP}\s[\s>]*{_MARKUP}[\"“‘'(\[]*[*_]*\Z", re.IGNORECASE
)
_ARTICLE_REACH = 80
_LABELLED = re.compile(
    r"\b(?:option|item|point|column|clause|(?:sub)?section|paragraph|appendix|annex|exhibit|variant|variable|letter"
    r"|vitamin|figure|choice|case|part|plan|model|type|group|version|step|method|table|team|approach) \Z",
    re.IGNORECASE,
)
_POSSESSIVE = re.compile(r"['’][sS]?(?!\w)")
_CLOSING_MARKUP = r"(?:[*_]|</\w+>|\](?:\([^()\s]*\))?)*"
_APOSTROPHE = r"(?:['’ʼ]|&(?:apos|rsquo|#39|#8217|#x27|#x2019);)"
# Tokenised corpora write "the kids ' toys" and "the children 's toys".
_ANY_POSSESSIVE = re.compile(rf"{_CLOSING_MARKUP} ?{_APOSTROPHE}(?P<s>s)?(?!\w)", re.IGNORECASE)
_PLURAL = re.compile(r"(?<![siu])s\Z", re.IGNORECASE)
_OPEN_QUOTATION = re.compile(r"(?<!\w)['‘](?:[^'’]|['’]\w)*\Z")
_QUOTATION_REACH = 300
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


def _can_follow_article(wording: str) -> bool:
    word = wording.lower().split()[0]
    if any(word in lemmas_of(word, pos) for pos in ("NOUN", "ADJ", "ADV")) or word.endswith("ing"):
        return True
    return not (lemmas_of(word, "VERB") or word in CONNECTIVES)


def article_edit(text: str, start: int, old: str, new: str, spare_labels: bool = True) -> Edit | None:
    """The change that the a/an before offset `start` needs when `old` becomes `new`, if any."""
    found = _ARTICLE.search(text, max(0, start - _ARTICLE_REACH), start)
    article = indefinite_article(new)
    if not found or found[1].lower() == article:
        return None
    before = text[max(0, found.start() - 2) : found.start()]
    if found[1] == "A" and old.islower() and re.fullmatch(r"[\w,] ", before):
        return None  # a label, as in "plan A works"
    labelled = spare_labels and _LABELLED.search(text, max(0, found.start() - _ARTICLE_REACH), found.start())
    if labelled and not _can_follow_article(old):
        return None  # "option a seems fine", but "the option a user has"
    shouted = found[1].isupper() and old.isupper()
    article = article.upper() if shouted else match_case(article, found[1][0])
    return Edit(start=found.start(1), end=found.end(1), old=found[1], new=article)


def possessive_edit(text: str, end: int, old: str, new: str) -> Edit | None:
    """The change that a possessive ending at offset `end` needs: "children's" becomes "kids'", and the reverse."""
    found = _POSSESSIVE.match(text, end)
    if not found:
        return None
    mark, bare = found[0][0], new.lower().endswith("s") and is_plural(new)
    if len(found[0]) == 2:
        return Edit(start=end, end=end + 2, old=found[0], new=mark) if bare else None
    closes_quotation = _OPEN_QUOTATION.search(text, max(0, end - _QUOTATION_REACH), end)
    if bare or closes_quotation or not old.lower().endswith("s"):
        return None
    return Edit(start=end, end=end + 1, old=mark, new=mark + ("S" if new.isupper() else "s"))


def spoils_possessive(text: str, end: int, old: str, new: str) -> bool:
    """Whether `new`, in place of the `old` that ends at `end`, would give "kids's" or "children'"."""
    ending = _ANY_POSSESSIVE.match(text, end)
    if ending and ending["s"]:
        return bool(_PLURAL.search(new)) and not _PLURAL.search(old)
    return bool(ending) and old[-1] in "sS" and new[-1] not in "sS"


def word_edits(text: str, start: int, end: int, new: str) -> list[Edit]:
    """The edits that replace one span, and mend the article before it and a possessive ending after it."""
    old = text[start:end]
    own = Edit(start=start, end=end, old=old, new=new)
    return list(filter(None, [article_edit(text, start, old, new), own, possessive_edit(text, end, old, new)]))


def replace_word(text: str, start: int, end: int, new: str) -> str:
    return apply_edits(text, word_edits(text, start, end, new))
