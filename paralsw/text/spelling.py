"""Convert between British and American spellings, and tell which of them a text has."""

import re
import unicodedata
from functools import lru_cache

from .inflection import all_lemmas, frequency

_STEMS_IN_OUR = (
    "arb|ard|arm|behavi|cand|clam|col|demean|endeav|fav|ferv|flav|harb|hon|hum|lab|neighb|od|parl|rig|rum|sav|splend"
    "|tum|val|vap|vig"
)
_STEMS_IN_RE = "cent|theat|lit|fib|calib|somb|meag|spect|lust|sab|(?:kilo|centi|milli)met"
_STEMS_IN_L = (
    "cancel|channel|counsel|dial|duel|equal|fuel|initial|jewel|label|level|marvel|model|panel|pedal|quarrel|ravel"
    "|rival|shovel|signal|swivel|total|travel|tunnel"
)
_WORDS = """
defence:defense offence:offense pretence:pretense programme:program grey:gray sceptic:skeptic sceptical:skeptical
scepticism:skepticism catalogue:catalog fulfil:fulfill enrol:enroll instil:instill skilful:skillful wilful:willful
fulfilment:fulfillment enrolment:enrollment instalment:installment judgement:judgment ageing:aging mould:mold
plough:plow cosy:cozy jewellery:jewelry manoeuvre:maneuver aluminium:aluminum pyjamas:pajamas artefact:artifact
moustache:mustache practised:practiced practising:practicing
"""
# Words that both spellings have, in a sense of their own on one side. They may be respelt but prove nothing.
_BRITISH_ONLY = {"licence": "license", "cheque": "check", "tyre": "tire", "metre": "meter", "kerb": "curb"}
_AMERICAN_OF = dict(pair.split(":") for pair in _WORDS.split())
_BRITISH_OF = {american: british for british, american in _AMERICAN_OF.items()}
_AFTER_OUR = "(?=(?:s|ed|ing|e?rs?|abl[ey]|ites?|ful|less|hoods?|ly|al|y|ies)?$)"
_AFTER_IS = "(?=(?:e|es|ed|ers?|ing|ations?|ational|able)$)"
_AFTER_L = "(?=(?:ed|ing|[eo]rs?|ous)$)"
_TO_AMERICAN = {
    rf"({_STEMS_IN_OUR})our{_AFTER_OUR}": r"\1or",
    rf"(?<=...)([iy])s{_AFTER_IS}": r"\1z",
    rf"^({_STEMS_IN_RE})re(s?)$": r"\1er\2",
    rf"^({_STEMS_IN_RE})red$": r"\1ered",
    rf"({_STEMS_IN_L})l{_AFTER_L}": r"\1",
}
_TO_BRITISH = {
    rf"^((?:un|dis|mis)?(?:{_STEMS_IN_OUR}))or{_AFTER_OUR}": r"\1our",
    rf"(?<=...)([iy])z{_AFTER_IS}": r"\1s",
    rf"^({_STEMS_IN_RE})er(s?)$": r"\1re\2",
    rf"^({_STEMS_IN_RE})ered$": r"\1red",
    rf"({_STEMS_IN_L}){_AFTER_L}": r"\1l",
}
# In Zipf units. "surprize" and "capsise" are far rarer than a real variant is.
_WIDEST_GAP = {"British": 1.6, "American": 0.35}
_WORD = re.compile(r"\b[a-z]{4,20}\b")


@lru_cache(maxsize=65536)
def respell(word: str, variety: str) -> str:
    """A lower-case word in "British" or "American" spelling."""
    listed = _BRITISH_OF if variety == "British" else _AMERICAN_OF | _BRITISH_ONLY
    for stem in (word, word.removesuffix("s")):
        if stem in listed:
            return listed[stem] + word[len(stem) :]
    for pattern, replacement in (_TO_BRITISH if variety == "British" else _TO_AMERICAN).items():
        other = re.sub(pattern, replacement, word)
        if other != word and frequency(other) >= max(1.0, frequency(word) - _WIDEST_GAP[variety]):
            return other
    return word


@lru_cache(maxsize=8)
def variety_of(text: str) -> str | None:
    """Which spelling most of a text's telling words have, if it has any. Names are no evidence."""
    words = set(_WORD.findall(text))
    british = sum(respell(word, "American") != word for word in words)
    # British writers use -ize, "program" and "judgment" too.
    telling = (word for word in words if "iz" not in word and all_lemmas(word).isdisjoint(["program", "judgment"]))
    american = sum(respell(word, "British") != word for word in telling)
    return None if british == american else "British" if british > american else "American"


_LOOSE_RULES = {
    r"[-' \u0300-\u036f]": "",
    r"(?<=..)our": "or",
    r"(?<=..[iy])s(?=[eai])": "z",
    r"(?<=[tb])re$": "er",
    r"(?<=..e)ll": "l",
    r"(?<=..)ence$": "ense",
    r"(?<=..)wards$": "ward",
    r"mme$": "m",
    r"dgement": "dgment",
    r"^scep": "skep",
    r"grey": "gray",
}
_ANY_LOOSE_RULE = re.compile("|".join(_LOOSE_RULES))


@lru_cache(maxsize=65536)
def spelling_key(word: str) -> str:
    """A key under which most spellings of one word are equal, with or without hyphens and accents."""
    word = unicodedata.normalize("NFD", word)
    if _ANY_LOOSE_RULE.search(word):
        for pattern, replacement in _LOOSE_RULES.items():
            word = re.sub(pattern, replacement, word)
    return word
