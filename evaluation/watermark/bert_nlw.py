"""BERT-NLW (Yang et al., 2022, "Tracing Text Provenance via Context-Aware Lexical Substitution"), as a baseline.

Two things differ from its description, for the sake of a CPU: a small entailment model stands in for roberta-large,
and a word's context is cut to the words just before it.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from nltk.stem import PorterStemmer
from transformers import pipeline
from wordfreq import top_n_list

from paralsw.batching import batches
from paralsw.text.edits import Edit

from .entailment import entailment

_CANDIDATES, _LEAST_ENTAILMENT, _WORDS_BEFORE = 32, 0.95, 10
_STOP_WORDS = frozenset(top_n_list("en", 100))
_RIVALS_AT_ONCE = 4
_stem = cache(PorterStemmer().stem)


def _scored(before: str, word: str, after: str, proposals: Sequence[str]) -> list[tuple[float, str]]:
    pairs = [(f"{before} {word} {after}", f"{before} {new} {after}") for new in proposals]
    return list(zip(entailment(pairs), proposals, strict=True))


class BertNlw:
    def __init__(self) -> None:
        self.fill = pipeline("fill-mask", model="google-bert/bert-base-cased", top_k=_CANDIDATES)
        self.proposals, self.final_pair = cache(self._proposals), cache(self._final_pair)

    def _proposals(self, before: str, word: str, after: str) -> list[str]:
        """What BERT proposes while it sees the original."""
        proposed = [
            found["token_str"] for found in self.fill(f"{before} {word} {after} [SEP] {before} [MASK] {after}")
        ]
        return [new for new in proposed if new.isalpha() and (new == word or _stem(new) != _stem(word))]

    def _final_pair(self, before: str, word: str, after: str) -> frozenset[str]:
        """The two proposals that best keep the meaning."""
        if word not in (kept := self.proposals(before, word, after)):
            return frozenset()
        ranked = sorted(_scored(before, word, after, kept), reverse=True)
        return frozenset(new for score, new in ranked[:2] if score > _LEAST_ENTAILMENT)

    def gives(self, pair: frozenset[str], before: str, word: str, after: str) -> bool:
        """Whether `final_pair` would be `pair`. Most tests fail, so it stops at the first better proposal."""
        if not pair <= set(kept := self.proposals(before, word, after)):
            return False
        worst = min(_scored(before, word, after, sorted(pair)))
        rivals = batches((new for new in kept if new not in pair), _RIVALS_AT_ONCE)
        return worst[0] > _LEAST_ENTAILMENT and all(max(_scored(before, word, after, own)) < worst for own in rivals)

    def synchronous(self, words: Sequence[str], at: int) -> list[str]:
        """The word's pair, if each of the two gives that same pair."""
        word = words[at]
        if not word.isalpha() or word.lower() in _STOP_WORDS or word not in self.fill.tokenizer.vocab:
            return []
        before, after = " ".join(words[max(0, at - _WORDS_BEFORE) : at]), words[at + 1]
        pair = self.final_pair(before, word, after)
        is_usable = len(pair) == 2 and word in pair and _STOP_WORDS.isdisjoint(pair)
        return sorted(pair) if is_usable and self.gives(pair, before, min(pair - {word}), after) else []

    def sites(self, sentence: str) -> Iterator[Edit]:
        """The edit that each site of the sentence would get, were its bit the wrong one."""
        spans = list(re.finditer(r"\w+|\S", sentence))
        words, at = [span[0] for span in spans], 1
        while at < len(words) - 1:
            others = [new for new in self.synchronous(words, at) if new != words[at]]
            # The substitutability test: the swap must not turn the word before it into a site.
            if others and not self.synchronous([*words[:at], others[0], *words[at + 1 :]], at - 1):
                yield Edit(start=spans[at].start(), end=spans[at].end(), old=words[at], new=others[0])
                at += 1
            at += 1
