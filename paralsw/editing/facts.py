"""The words that no rewording may add, drop or exchange: numbers, negations and modal verbs."""

import re
from collections import Counter
from functools import lru_cache

_NUMBERS = frozenset(
    """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred hundreds thousand thousands
    million millions billion billions trillion dozen dozens half quarter twice percent first second third fourth fifth
    sixth seventh eighth ninth tenth
    """.split()
)
_NEGATIONS = frozenset("not no never none nor neither nobody nothing nowhere without hardly scarcely barely".split())
_MODALS = frozenset("can could may might must shall should will would ought have-to allowed-to".split())
# Other ways to write a negation or a modal verb. They are applied in this order.
_RESPELLINGS = {
    r"\b(?:cannot|can't)\b": "can not",
    r"\bwon't\b": "will not",
    r"\bshan't\b": "shall not",
    r"n't\b": " not",
    r"'ll\b": " will",
    r"\b(?:(?:is|are|am) able to|is it possible|is there (?:a|any) way)\b": "can",
    r"\bis it advisable\b|\bought to\b": "should",
    r"(?:\b(?:ha(?:ve|s|d|ving)(?: got)?|need(?:s|ed|ing)?|required|obliged)|'ve got) to\b": "have-to",
    r"\b(?:allowed|permitted) to\b": "allowed-to",
    # These only look like a number or a modal verb: "How can I" asks what "How do I" asks.
    r"\b(?:one another|at first)\b|^(?:(?:how|where) can|what can i do to|can you (?:name|tell me))\b": "",
    r"\bwould like\b": "want",
}


def is_number(word: str) -> bool:
    return not _NUMBERS.isdisjoint(word.split("-")) or any(map(str.isdigit, word))


def is_fact(word: str) -> bool:
    return word in _NEGATIONS or word in _MODALS or is_number(word)


@lru_cache(maxsize=65536)
def keeps_facts(old: str, new: str) -> bool:
    """Whether two lower-case wordings have the same numbers, negations and modal verbs, however each is written."""
    return any(_facts(old.replace("'d", verb)) == _facts(new.replace("'d", verb)) for verb in (" would", " had"))


def _facts(wording: str) -> Counter[str]:
    for pattern, plain in _RESPELLINGS.items():
        wording = re.sub(pattern, plain, wording)
    return Counter(filter(is_fact, re.findall(r"[\w-]+", wording)))
