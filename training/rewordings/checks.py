"""Tell whether a rewording has lost something that a script can see."""

import re
from collections import Counter

from paralsw.text.words import TOKEN

_PLACEHOLDER = re.compile(r"\{+[^{}]*\}+|%\(\w+\)\w|\[+[^\[\]]*\]+")
_DIGITS = re.compile(r"\d+(?:[.,:]\d+)*")
# "one" is left out, as it is a pronoun too.
_NUMBER_WORDS = re.compile(
    r"\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty|thirty|forty|fifty|sixty|seventy"
    r"|eighty|ninety|hundred|thousand|million|billion)\b"
)
_NEGATION = re.compile(r"\b(?:no|not|never|none|nothing|nobody|nowhere|neither|cannot|unable|without)\b|n['’]t\b")


def _names(sentence: str) -> set[str]:
    """Capitalised words that no sentence, quotation or label begins with."""
    words = (word for word in TOKEN.finditer(sentence) if re.search(r"[\w,] $", sentence[: word.start()]))
    stems = (re.split("['’]", word[0])[0] for word in words)
    return {stem.lower() for stem in stems if stem[0].isupper() and stem != "I"}


def fault(source: str, rewording: str) -> str | None:
    """Why the rewording cannot be used, or None."""
    old, new = source.lower(), rewording.lower()
    if TOKEN.findall(old) == TOKEN.findall(new):
        return "unchanged"
    if not 0.5 <= len(new) / len(old) <= 2.2:
        return "length"
    if Counter(_PLACEHOLDER.findall(source)) != Counter(_PLACEHOLDER.findall(rewording)):
        return "placeholder"
    if any(set(pattern.findall(old)) != set(pattern.findall(new)) for pattern in (_DIGITS, _NUMBER_WORDS)):
        return "number"
    if any(name not in new for name in _names(source)):
        return "name"
    if bool(_NEGATION.search(old)) != bool(_NEGATION.search(new)):
        return "negation"
    return "question" if "?" in old and "?" not in new else None
