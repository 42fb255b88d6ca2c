"""Rules from an index: PPDB, or the caller's own pairs."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from ..text.inflection import all_lemmas
from ..text.words import is_wording
from .rule_files import MAX_PHRASE_WORDS
from .rule_index import RuleIndex
from .rules import Rule, is_safe, replacement
from .sentences import Sentence

_PER_PHRASE = 8
# Files score on scales of their own, so only the order of a phrase's paraphrases is used.
_BEST_CONFIDENCE, _CONFIDENCE_STEP = 0.92, 0.01
# What PPDB's tokeniser leaves of can't, won't, shan't, ain't, gonna, wanna, gotta, lemme and gimme.
_HALF_WORDS = frozenset("ca wo sha ai n't gon wan na ta lem gim".split())


class IndexRules:
    def __init__(self, index: RuleIndex):
        self.index = index

    def __call__(self, sentence: Sentence) -> Iterator[list[Rule]]:
        for first, token in enumerate(sentence.tokens):
            for last in sentence.tokens[first : first + MAX_PHRASE_WORDS]:
                if last.fixed:
                    break
                phrase = " ".join(sentence.text[token.start : last.end].lower().replace("’", "'").split())
                usable = (new for new in self.index.paraphrases(phrase) if _can_stand_for(phrase, new))
                rules = (replacement(sentence, token.start, last.end, new, _BEST_CONFIDENCE) for new in usable)
                best = islice((rule for rule in rules if is_safe(rule, sentence)), _PER_PHRASE)
                yield [
                    replace(rule, confidence=rule.confidence - _CONFIDENCE_STEP * rank)
                    for rank, rule in enumerate(best)
                ]


def _has_half_a_word(side: str, other: str) -> bool:
    """Not where both sides have the word, or it abbreviates the other, as "ai" does "artificial intelligence"."""
    words = other.split()
    return bool(_HALF_WORDS.intersection(side.split()) - {*words, "".join(word[0] for word in words)})


def _can_stand_for(phrase: str, new: str) -> bool:
    """Tables learnt from translations also pair a word with its own forms."""
    if _has_half_a_word(new, phrase) or _has_half_a_word(phrase, new):
        return False
    return is_wording(new) and all_lemmas(phrase).isdisjoint(all_lemmas(new))
