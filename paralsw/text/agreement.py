"""Whether a noun can stand where another does, given the determiner before it and the verb after it."""

import re

from .inflection import PLURAL_NOUNS, frequency, inflect, lemmas_of, split_head
from .lexicon import uses

# Nouns that seldom or never follow "a" in the sense in which they are proposed.
_MASS_NOUNS = frozenset(
    """
    access accommodation advice advertising aid anger apparel applause assistance attire baggage bravery cash clothing
    commerce compensation conduct correspondence courage cutlery damage data documentation employment entertainment
    equipment evidence expertise fame feedback fiction footage fun funding furniture garbage gear gossip guidance harm
    hardware health help homework hospitality housing housework information input intelligence jewellery jewelry junk
    knowledge labor labour land laughter legislation leisure literature lodging luck luggage machinery mail manpower
    merchandise money music news paperwork pay permission personnel poetry pollution praise produce progress proof
    publicity rain research rubbish scenery software spending stationery stuff support tuition traffic training
    transport transportation trash travel trouble violence wealth weaponry weather wildlife wisdom work workmanship
    """.split()
)
_SAME_IN_PLURAL = frozenset(
    "aircraft crew data deer fish headquarters means offspring series sheep species staff spacecraft youth".split()
)
_COLLECTIVES = frozenset(
    "audience board committee council crew crowd faculty family government jury management public staff team".split()
)
_MODIFIERS = (
    r"(?: (?!(?:of|in|on|at|for|to|with|by|from|as|and|or|that|the|is|was|are|were|s?he|it|they)\b)[\w-]+){0,2}$"
)
_COUNTED_ONE = re.compile(rf"\b(?:an?|another|each|every|one){_MODIFIERS}", re.IGNORECASE)
_COUNTED_MANY = re.compile(
    rf"\b(?:these|those|many|several|few|fewer|both|various|numerous|two|three|four|five|six|ten|\d+){_MODIFIERS}",
    re.IGNORECASE,
)
_UNCOUNTED = re.compile(r"\b(?:much|little|less|some|enough|lots? of|need|needs|have|has|want|wants)$", re.IGNORECASE)
_PLURAL_VERB = re.compile(r"(?: (?:that|which|who))?(?: \w+ly)? (?:are|were|have|do|don|aren|weren|haven)\b")
_ENDS_PHRASE = re.compile(r"$|[^\w -]| (?:of|in|on|at|for|to|with|by|from|as|and|or|but|that|is|was|about)\b")
_BEFORE_AN_INFINITIVE = re.compile(
    r"\b(?:does|did|will|would|can|could|should|may|might|must|lets?|makes?|made|help(?:s|ed)?|of|for|to|with|in|on)"
    r"(?:n['’]t)?(?: [\w'’-]+){0,2}$",
    re.IGNORECASE,
)
_NEXT_WORD = re.compile(r" ([a-z]+)")
# In Zipf units: a noun whose plural is this near to its singular is mostly counted.
_COUNTED_GAP = 0.45


def is_plural(noun: str) -> bool:
    head = split_head(noun.lower(), "NOUN")[1]
    return head in PLURAL_NOUNS or lemmas_of(head, "NOUN")[:1] not in ((), (head,))


def is_plural_collective(noun: str, left: str, right: str) -> bool:
    """Whether a singular noun is used as a plural: "the staff are", but not "does the staff have"."""
    return noun in _COLLECTIVES and _takes_plural_verb(right) and not _BEFORE_AN_INFINITIVE.search(left)


def _takes_plural_verb(right: str) -> bool:
    following = _NEXT_WORD.match(right)
    word = following[1] if following else ""
    is_bare_verb = uses(word, "VERB") > 2 * uses(word, "NOUN") and not (
        word.endswith("ed") or _ENDS_PHRASE.match(right)
    )
    return bool(_PLURAL_VERB.match(right)) or is_bare_verb


def noun_agrees(form: str, target: str, plural_slot: bool, left: str, right: str) -> bool:
    """Whether `form` agrees with the words around `target`, which it would replace. Both are in lower case."""
    head = split_head(form, "NOUN")[1]
    if plural_slot:
        plural = is_plural(head) or head in _SAME_IN_PLURAL or (head.endswith("s") and head not in _MASS_NOUNS)
        return plural or not (_COUNTED_MANY.search(left) or _takes_plural_verb(right))
    following = _NEXT_WORD.match(right)
    word = following[1] if following and not _ENDS_PHRASE.match(right) else ""
    if word in lemmas_of(word, "NOUN")[:1] and not lemmas_of(word, "ADV"):
        return True  # the determiner may belong to the next noun: "a work permit"
    if _COUNTED_ONE.search(left):
        return target in _MASS_NOUNS or not (head in _MASS_NOUNS or head in PLURAL_NOUNS)
    if head in PLURAL_NOUNS and re.match(r" (?:is|was|has|does)\b", right):
        return False
    if target in _MASS_NOUNS and _UNCOUNTED.search(left) and head not in _MASS_NOUNS | PLURAL_NOUNS:
        return frequency(inflect(head, "NOUN", "NNS") or "") < frequency(head) - _COUNTED_GAP
    return True
