"""Phrase and reordering rules, aligned from a few of the paraphraser's own rewrites of the sentence."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from ..models.checkpoints import Checkpoint
from ..substitution.rewording import reword
from ..text.inflection import all_lemmas
from ..text.words import Span, token_spans
from .rules import Rule
from .sentences import Sentence, Token
from .word_rules import are_synonyms

# Left alone, a general model copies. It may not repeat this many tokens of its input in a row.
_LONGEST_COPY = 5
# A difference that needs another one to make sense is at most this many matching words away from it.
_REACH = 6
_CONFIDENCE = 0.8
_DRAFTS = 4
_LINKING_WORDS = frozenset("a an the of that which to by 's , is are was were".split())
_ENDINGS = ".?! "
_ARTICLES = frozenset(["a", "an", "the"])


class DraftRules:
    def __init__(self, checkpoint: Checkpoint, prompt: str):
        self.checkpoint, self.prompt = checkpoint, prompt

    def __call__(self, sentence: Sentence) -> Iterator[list[Rule]]:
        prompt = self.prompt
        # A general model that is told to paraphrase a question answers it.
        if prompt.startswith("Paraphrase") and sentence.text.endswith("?"):
            prompt = "Write a different question with the same meaning as this one: "
        [drafts] = reword(
            self.checkpoint, prompt, [sentence.text], _DRAFTS, encoder_no_repeat_ngram_size=_LONGEST_COPY
        )
        yield [rule for draft in drafts for rule in align(sentence, draft)]


def align(sentence: Sentence, draft: str) -> Iterator[Rule]:
    """A rule for each smallest run of differences that neither loses nor adds content."""
    old = sentence.tokens_in(0, len(sentence.text.rstrip(_ENDINGS)))
    spans = list(token_spans(draft.rstrip(_ENDINGS)))
    new = [draft[start:end].lower().replace("’", "'") for start, end in spans]
    matcher = SequenceMatcher(None, [token.word for token in old], new, autojunk=False)
    changes = [change[1:] for change in matcher.get_opcodes() if change[0] != "equal"]
    for first, (old_start, _, new_start, _) in enumerate(changes):
        reached = old_start
        for next_start, old_end, _, new_end in changes[first:]:
            if next_start - reached > _REACH:
                break
            reached = old_end
            if _says_the_same([token.word for token in old[old_start:old_end]], new[new_start:new_end]):
                yield _rule(old[old_start:old_end], draft, spans[new_start:new_end])
                break


def _says_the_same(old: Sequence[str], new: Sequence[str]) -> bool:
    lost, added = ([word for word in side if word not in _LINKING_WORDS] for side in (old, new))
    # A bare change of article, tense or number is nearly always for the worse.
    if not lost or len(lost) != len(added) or (len(old) == len(new) == 1 and old[0] in all_lemmas(new[0])):
        return False
    if len(_ARTICLES & {*old}) > len(_ARTICLES & {*new}) or lost == added:
        return False
    for word in lost:
        match = word if word in added else next((other for other in added if are_synonyms(word, other)), None)
        if match is None:
            return False
        added.remove(match)
    return True


def _rule(old: list[Token], draft: str, spans: list[Span]) -> Rule:
    """Words that the draft keeps are carried from the source, so they keep their case and can change further."""
    unused = list(old)
    parts: list[str | Span] = []
    for index, (start, end) in enumerate(spans):
        word = draft[start:end].lower().replace("’", "'")
        if index and re.match(r"\s", draft[start - 1]):
            parts.append(" ")
        kept = next((token for token in unused if token.word == word), None)
        parts.append((kept.start, kept.end) if kept else word)
        unused = [token for token in unused if token is not kept]
    return Rule(old[0].start, old[-1].end, tuple(parts), _CONFIDENCE)
