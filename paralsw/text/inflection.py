"""Find the lemma of a word and the inflected forms of a lemma, which are named by Penn Treebank tags.

Only lemminflect's tables are used. Its models for unknown words invent forms ("beautifuler"), so regular forms
are made here and kept only if people write them.

lemminflect and wordfreq are imported on first use, since they would double the start-up time of every command.
"""

import math
import re
from functools import cache, lru_cache

from .lexicon import PARTS_OF_SPEECH, has_lemma

BASE_TAG = {"NOUN": "NN", "VERB": "VB", "ADJ": "JJ", "ADV": "RB"}
INFLECTED_TAGS = {
    "NOUN": ("NNS",),
    "VERB": ("VBD", "VBN", "VBG", "VBZ"),
    "ADJ": ("JJR", "JJS"),
    "ADV": ("RBR", "RBS"),
}
_DEGREE_WORD = {"JJR": "more", "RBR": "more", "JJS": "most", "RBS": "most"}
_REGULAR_ENDING = {"NNS": "s", "VBZ": "s", "VBD": "ed", "VBN": "ed", "VBG": "ing"}
PLURAL_NOUNS = frozenset(
    """
    arms belongings cattle clergy clothes earnings goods media odds outskirts people personnel police premises
    proceeds remains riches surroundings thanks wares
    """.split()
)
# Where the table's first form belongs to another sense, or is dated.
_USUAL_FORMS = {
    ("bear", "VBN"): "borne",
    ("lie", "VBN"): "lain",
    ("wake", "VBN"): "woken",
    ("quit", "VBD"): "quit",
    ("quit", "VBN"): "quit",
}
_PHRASE_LINKS = ("of", "in", "for", "to", "on")


@cache
def _tables() -> dict[str, list[dict[str, dict[str, tuple[str, ...]]]]]:
    """Each table, after its corrections. lemminflect's own look-ups copy so much that they are slow."""
    from lemminflect import config
    from lemminflect.codecs.InflectionLUCodec import InflectionLUCodec
    from lemminflect.codecs.LemmaLUCodec import LemmaLUCodec
    from lemminflect.codecs.OverridesCodec import OverridesCodec

    return {
        "lemmas": [OverridesCodec.load(config.lemma_overrides_fn), LemmaLUCodec.load(config.lemma_lu_fn)],
        "forms": [OverridesCodec.load(config.infl_overrides_fn), InflectionLUCodec.load(config.inflection_lu_fn)],
    }


def _listed(kind: str, word: str, tag: str) -> list[str]:
    for table in _tables()[kind]:
        if found := table.get(word.lower(), {}).get(tag):
            return [other.lower() for other in found]
    return []


@lru_cache(maxsize=131072)
def frequency(word: str) -> float:
    """How common a word is, on the Zipf scale: 3 is once in a million words, 0 is unknown."""
    from wordfreq import get_frequency_dict, zipf_frequency

    if word.isascii() and word.isalpha():  # the same value, without the cost of tokenising
        return round(9 + math.log10(get_frequency_dict("en").get(word.lower(), 1e-9)), 2)
    return zipf_frequency(word, "en")


@lru_cache(maxsize=262144)
def lemmas_of(form: str, pos: str) -> tuple[str, ...]:
    """The lemmas in the lexicon that the lower-case `form` can belong to, likeliest first."""
    if pos not in PARTS_OF_SPEECH:
        return ()
    if pos == "NOUN" and form in PLURAL_NOUNS and has_lemma(form, pos):
        return (form,)
    if " " in form:
        before, head, after = split_head(form, pos)
        guesses = [form, *(before + lemma + after for lemma in lemmas_of(head, pos))]
    else:
        guesses = [*_listed("lemmas", form, pos), form]
        if len(guesses) == 1:
            guesses += regular_stems(form, pos)
    return tuple(lemma for lemma in dict.fromkeys(guesses) if has_lemma(lemma, pos))


def regular_stems(form: str, pos: str) -> list[str]:
    """What `form` could be a regular inflection of, whether or not that is a word."""
    if pos not in ("NOUN", "VERB") or not form.endswith(("s", "ed", "ing")):
        return []
    stem = re.sub(r"(?:e?s|ed|ing)$", "", form)
    stems = [stem + "e", stem, stem[:-1] + "y"]
    return [stem for stem in stems if form in (_regular(stem, tag) for tag in INFLECTED_TAGS[pos])]


@lru_cache(maxsize=65536)
def all_lemmas(form: str) -> frozenset[str]:
    """`form` and its lemmas under every part of speech."""
    return frozenset([form, *(lemma for pos in PARTS_OF_SPEECH for lemma in lemmas_of(form, pos))])


def split_head(phrase: str, pos: str) -> tuple[str, str, str]:
    """The word of a phrase that inflects, with what stands before and after it."""
    words = phrase.split(" ")
    links = [index for index, word in enumerate(words) if index and word in _PHRASE_LINKS]
    head = 0 if pos == "VERB" else links[0] - 1 if links else len(words) - 1
    return "".join(word + " " for word in words[:head]), words[head], "".join(" " + w for w in words[head + 1 :])


@lru_cache(maxsize=65536)
def listed_forms(lemma: str, pos: str, tag: str) -> tuple[str, ...]:
    """Every spelling of one form of a single word, common or not."""
    if (lemma, tag) in _USUAL_FORMS:
        return (_USUAL_FORMS[lemma, tag],)
    forms = _listed("forms", lemma, tag) or (_listed("forms", lemma, "VBD") if tag == "VBN" else None)
    return tuple(forms or ([_regular(lemma, tag)] if tag in _REGULAR_ENDING else []))


def _regular(lemma: str, tag: str) -> str:
    ending = _REGULAR_ENDING[tag]
    if ending != "ing" and re.search(r"[^aeiou]y$", lemma):
        return lemma[:-1] + ("ies" if ending == "s" else "ied")
    if ending == "s":
        return lemma + ("es" if re.search(r"(?:[sxz]|[cs]h)$", lemma) else "s")
    return re.sub(r"e$" if ending == "ed" else r"(?<![eoy])e$", "", lemma) + ending


@lru_cache(maxsize=131072)
def inflect(lemma: str, pos: str, tag: str) -> str | None:
    """The form of `lemma` for `tag`, or None where there is none that people use."""
    before, head, after = split_head(lemma, pos)
    if head == "be" and tag in ("VB", "VBD"):
        return None  # be/am/are and was/were depend on the subject
    if tag not in INFLECTED_TAGS.get(pos, ()) or (pos == "NOUN" and head in PLURAL_NOUNS):
        return lemma
    if tag == "NNS" and re.search("-(?:in|of|by)\\b", head):
        return None  # the plural goes inside: "mothers-in-law"
    forms = listed_forms(head, pos, tag)
    if tag in _DEGREE_WORD:
        if lemma in ("more", "most", "less", "least") or lemma not in lemmas_of(lemma, pos)[:1]:
            return None
        short = len(head) <= 4 or head.endswith("y")
        floor = 2.0 if short else max(2.0, frequency(head) - 2.2)
        usual = [form for form in forms if frequency(form) >= floor and form != head]
        return usual[0] if usual and head == lemma else f"{_DEGREE_WORD[tag]} {lemma}"
    # A plural that is far rarer than its singular belongs to a mass noun ("informations").
    floor = max(1.0, frequency(head) - (1.6 if head in forms else 2.3)) if tag == "NNS" else 1.0
    usual = [form for form in forms if frequency(form) >= floor]
    if tag == "NNS" and head.endswith("s") and lemmas_of(head, pos)[:1] != (head,):
        usual = [head]  # plural already: "earnings"
    return before + usual[0] + after if usual else None
