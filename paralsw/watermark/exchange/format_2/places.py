"""Which words are tested, and what surrounds each.

Every rule here gives the same answer whichever listed word stands at a tested place, so no edit can move a place.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, takewhile

from ..chunks import CHUNK, barred_words, follows_article, runs
from .locks import BLANK, blank_locked
from .words import may_replace, word_list

_LONGEST_SENTENCE, _RIGHT_CHUNKS, _CHUNK_CHARACTERS = 60, 3, 30
# No apostrophe may touch the word, since a possessive ending depends on its last letter.
_WORD = re.compile(r"[(*_]*([a-z]+)[*_]*((?:[,.;:!?)…][*_]*)*)")
_BROKEN_OFF = re.compile(r"[A-Za-z][-‐‑\xad¬=]\Z")
_SENTENCE_END = re.compile(r"""(?<!\bMr)(?<!\bMrs)(?<!\bDr)[.!?]["')]*\Z""", re.ASCII)
_TO = re.compile(" to(?![A-Za-z-])")
_LINE_END = re.compile(r"\r\n|[\r\n]")
_STRAIGHT = str.maketrans("“”„‘’", '"""\'\'')
_EMPHASIS = str.maketrans("", "", "*_")


@dataclass(frozen=True)
class Place:
    """A tested word. `right` is what follows it, and stops before the next tested word."""

    start: int
    word: str
    index: int  # of its chunk in the sentence
    right: str
    after_article: bool
    barred: frozenset[str]

    def admits(self, word: str, other: str) -> bool:
        before_to = bool(_TO.match(self.right))
        return other not in self.barred and may_replace(word, other, self.after_article, before_to)


@dataclass(frozen=True)
class Sentence:
    chunks: tuple[str, ...]  # as the model sees them
    places: tuple[Place, ...]


def find_sentences(text: str, protect: Sequence[str] = ()) -> Iterator[Sentence]:
    """The sentences that have a tested word."""
    spans = list(CHUNK.finditer(text))
    chunks = [unicodedata.normalize("NFC", span[0]).translate(_STRAIGHT) for span in spans]
    tested, phrases = _tested_words(chunks, CHUNK.split(text)[:-1]), [runs([phrase]) for phrase in protect]
    shown = [_shown(chunk, tested.get(index)) for index, chunk in enumerate(chunks)]
    for sentence in _sentence_ranges(shown):
        places = []
        for index in filter(tested.__contains__, sentence[1:]):
            match, barred = tested[index], barred_words(chunks, tested, index, phrases, word_list())
            following = takewhile(lambda other: other not in tested, range(index + 1, sentence.stop)[:_RIGHT_CHUNKS])
            right = " ".join([shown[index].partition(match[1])[2], *(shown[other] for other in following)])
            if match[1] not in barred:
                start, after_article = spans[index].start() + match.start(1), follows_article(chunks, index)
                places.append(Place(start, match[1], index - sentence.start, right, after_article, barred))
        if places:
            yield Sentence(tuple(shown[sentence.start : sentence.stop]), tuple(places))


def _shown(chunk: str, tested: re.Match[str] | None) -> str:
    if tested:  # the word is not counted, since its length may change
        return tested[1] + tested[2].translate(_EMPHASIS)[:_CHUNK_CHARACTERS]
    return chunk.translate(_EMPHASIS)[-_CHUNK_CHARACTERS:]


def _sentence_ranges(chunks: list[str]) -> Iterator[range]:
    first = 0
    for stop, chunk in enumerate(chunks, 1):
        if _SENTENCE_END.search(chunk) or stop - first == _LONGEST_SENTENCE or stop == len(chunks):
            yield range(first, stop)
            first = stop


def _tested_words(chunks: list[str], gaps: list[str]) -> dict[int, re.Match[str]]:
    listed = word_list()
    matches = {i: match for i, chunk in enumerate(chunks) if (match := _WORD.fullmatch(chunk)) and match[1] in listed}
    # Locks are looked for with listed words cut to one letter, so that a longer word cannot push one past a limit.
    pieces = [
        _layout(gap, i == 0) + (chunk.replace(matches[i][1], "x", 1) if i in matches else chunk)
        for i, (gap, chunk) in enumerate(zip(gaps, chunks, strict=True))
    ]
    outline, bounds = blank_locked("".join(pieces)), [0, *accumulate(map(len, pieces))]
    return {
        i: match
        for i, match in matches.items()
        if BLANK not in outline[bounds[i] : bounds[i + 1]] and not (i and _BROKEN_OFF.search(chunks[i - 1][-2:]))
    }


def _layout(gap: str, is_first: bool) -> str:
    """All that the locks may know of white space: a space, a line end or a blank line, and a tab for an indent."""
    *lines, indent = _LINE_END.split(gap)
    if not lines and not is_first:
        return " "
    return "\n" * (0 if is_first else min(2, len(lines))) + "\t" * ("\t" in indent or "    " in indent)
