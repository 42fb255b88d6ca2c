"""Pool the paraphraser's edits with the vetted swaps, and keep those that the rules allow."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..batching import batches
from ..text.edits import edited_span
from ..text.sentences import find_sentences
from ..text.words import Span
from .branches import Brancher, Rewrite
from .changes import Change, graded_change, vetted_wordings
from .rules import EditingRules

# The paraphraser learnt from sentences up to about this long, so a longer one is read in equal parts.
_MOST_WORDS = 48
_LEAST_WORDS = 3
# Prose stays below this. A run of addresses or symbols may take a token for each character, at a cubic cost in time.
_MOST_CHARACTERS = 480
_CHUNK = re.compile(r"\S{1,40}")
_EMPHASIS = re.compile(r"\*|(?<!\w)_|_(?!\w)|\ufeff")


@dataclass(frozen=True)
class Passage:
    """A sentence as the paraphraser reads it: single spaces, straight apostrophes and no marks of emphasis."""

    text: str
    offsets: list[int]  # of each character, in the document

    @classmethod
    def of(cls, document: str, chunks: Sequence[Span]) -> "Passage":
        marks = {mark.start() for mark in _EMPHASIS.finditer(document, chunks[0][0], chunks[-1][1])}
        words = filter(None, ([at for at in range(*chunk) if at not in marks] for chunk in chunks))
        letters = [pair for word in words for pair in [(" ", word[0] - 1), *((document[at], at) for at in word)]][1:]
        return cls("".join(letter for letter, _ in letters).replace("’", "'"), [at for _, at in letters])

    def span_of(self, rewrite: Rewrite) -> Span:
        return self.offsets[rewrite.start], self.offsets[rewrite.end - 1] + 1

    def rewrite_for(self, document: str, change: Change) -> Rewrite:
        start, end = change.span
        new = " ".join(edited_span(document, start, end, change.edits).replace("’", "'").split())
        return Rewrite(bisect_left(self.offsets, start), bisect_left(self.offsets, end), new)


def passages(rules: EditingRules, sentences: Sequence[Span] | None = None) -> Iterator[Passage]:
    """Those of the sentences, or of all the text's, in which something may change."""
    for start, end in find_sentences(rules.text) if sentences is None else sentences:
        chunks = [chunk.span() for chunk in _CHUNK.finditer(rules.text, start, end)]
        for part in _parts(chunks):
            words = rules.numbers(part[0][0], part[-1][1])
            if len(words) >= _LEAST_WORDS and any(rules.may_change(rules.starts[n], rules.ends[n]) for n in words):
                yield Passage.of(rules.text, part)


def _parts(chunks: Sequence[Span]) -> Iterator[Sequence[Span]]:
    count = -(-len(chunks) // _MOST_WORDS)
    if count == 1 and sum(end - start for start, end in chunks) <= _MOST_CHARACTERS:
        yield chunks
    else:
        for part in batches(chunks, -(-len(chunks) // max(count, 2))):
            yield from _parts(part)


def propose(rules: EditingRules, brancher: Brancher, sentences: Sequence[Passage]) -> list[list[Change]]:
    """For each sentence, the changes that the rules allow, with the paraphraser's odds for each."""

    def allowed(start: int, end: int, new: str) -> Iterator[Change]:
        if edits := rules.edits_for(start, end, new):
            yield from filter(None, [graded_change(rules, edits)])

    vetted = [
        {
            sentence.rewrite_for(rules.text, change)
            for wording in vetted_wordings(rules, sentence.offsets[0], sentence.offsets[-1] + 1)
            for change in allowed(*wording)
        }
        for sentence in sentences
    ]
    found = []
    readings = brancher.read([sentence.text for sentence in sentences], vetted, propose=True)
    for sentence, reading in zip(sentences, readings, strict=True):
        # The same change may come with and without its article, and the better odds are for the right article.
        ranked = sorted(reading.items(), key=lambda pair: pair[1].log_ratio)
        changes = {
            sentence.rewrite_for(rules.text, change): replace(change, odds=odds)
            for rewrite, odds in ranked
            for change in allowed(*sentence.span_of(rewrite), rewrite.new)
        }
        found.append([changes[rewrite] for rewrite in sorted(changes)])
    return found
