"""Whether a swap would spoil the possessive ending after it."""

import re

_CLOSING_MARKUP = r"(?:[*_]|</\w+>|\](?:\([^()\s]*\))?)*"
_APOSTROPHE = r"(?:['’ʼ]|&(?:apos|rsquo|#39|#8217|#x27|#x2019);)"
# Tokenised corpora write "the kids ' toys" and "the children 's toys".
_POSSESSIVE = re.compile(rf"{_CLOSING_MARKUP} ?{_APOSTROPHE}(?P<s>s)?(?!\w)", re.IGNORECASE)
_PLURAL = re.compile(r"(?<![siu])s\Z", re.IGNORECASE)


def spoils_possessive(text: str, end: int, old: str, new: str) -> bool:
    """Whether `new`, in place of the `old` that ends at `end`, would give "kids's" or "children'"."""
    ending = _POSSESSIVE.match(text, end)
    if ending and ending["s"]:
        return bool(_PLURAL.search(new)) and not _PLURAL.search(old)
    return bool(ending) and old[-1] in "sS" and new[-1] not in "sS"
