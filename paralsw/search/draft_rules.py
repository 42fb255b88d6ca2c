"""Rules from the paraphraser's drafts. The words that a draft keeps are carried, so other rules can work on them."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..text.words import Span, piece_spans
from .drafts import Drafter
from .rules import Rule
from .sentences import Sentence

# That of a draft which nothing has judged.
_CONFIDENCE = 0.8
_ENDINGS = ".?! "
_PAIRED_MARKS = [re.compile(marks) for marks in (r"[()]", r"[\[\]]", r'["“”]', r"\*+", r"(?<!\w)_+|_+(?!\w)")]
_DIVIDER = re.compile(r"[:;|](?!\S)")


class DraftRules:
    def __init__(self, drafter: Drafter):
        self.drafter = drafter
        self._drafts: dict[Sentence, list[str]] = {}

    def read_ahead(self, sentences: Sequence[Sentence]) -> None:
        """Write the drafts of the sentences that come next, which is faster together."""
        due = [sentence for sentence in dict.fromkeys(sentences) if sentence not in self._drafts]
        known = self._drafts | dict(zip(due, self.drafter(due), strict=True))
        self._drafts = {sentence: known[sentence] for sentence in sentences}

    def __call__(self, sentence: Sentence) -> Iterator[list[Rule]]:
        if sentence not in self._drafts:
            self.read_ahead([sentence])
        yield [rule for draft in self._drafts[sentence] if (rule := align(sentence, draft))]


def align(sentence: Sentence, draft: str) -> Rule | None:
    """The rule that writes the draft with the source's own ending. None if the draft disturbs brackets or markup."""
    text, draft = sentence.text, draft.rstrip(_ENDINGS)
    old, new = list(piece_spans(text.rstrip(_ENDINGS))), list(piece_spans(draft))
    origins = _origins(_words(text, old), _words(draft, new))
    if not old or not origins:
        return None
    parts: list[str | Span] = []
    for at, (start, end) in enumerate(new):
        origin, gap = origins.get(at), " " * (at > 0 and new[at - 1][1] < start)
        if origin is None:
            if not re.fullmatch(r"[^\W\d_]+(?:['-][^\W\d_]+)*|,", draft[start:end]):
                return None
            parts += [gap, _as_written(sentence, draft[start:end], opens=not at)]
        elif _enclosure(text[: old[origin][0]]) != _enclosure(draft[:start]):
            return None
        elif origin - 1 == origins.get(at - 1):
            parts[-1] = (parts[-1][0], old[origin][1])  # type: ignore[assignment]
        else:
            parts += [gap, old[origin]]
    return _narrowed(old, list(filter(None, _with_odd_gaps(text, old, parts))))


def _narrowed(old: Sequence[Span], parts: list[str | Span]) -> Rule:
    """The rule from the word before its first change to the word after its last, so that it can join others."""
    start, end = old[0][0], old[-1][1]
    if not isinstance(first := parts[0], str) and first[0] == start and len(parts) > 1:
        start = max(own for own, _ in old if own < first[1])
        parts[0] = (start, first[1])
    if not isinstance(last := parts[-1], str) and last[1] == end and len(parts) > 1:
        end = min(own for _, own in old if own > last[0])
        parts[-1] = (last[0], end)
    return Rule(start, end, tuple(parts), _CONFIDENCE)


def _enclosure(before: str) -> list[int]:
    """Which brackets, quotations and emphases are open after this text, and how many colons and the like it has."""
    return [*(len(marks.findall(before)) % 2 for marks in _PAIRED_MARKS), len(_DIVIDER.findall(before))]


def _words(text: str, spans: Sequence[Span]) -> list[str]:
    return [text[start:end].lower().replace("’", "'") for start, end in spans]


def _origins(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """For each new word that is kept, its place among the old ones. The longest shared runs are matched first."""
    lengths: dict[tuple[int, int], int] = {}
    for at in reversed(range(len(new))):
        for origin in (origin for origin, word in enumerate(old) if word == new[at]):
            lengths[at, origin] = 1 + lengths.get((at + 1, origin + 1), 0)
    origins: dict[int, int] = {}
    for at, origin in sorted(lengths, key=lambda pair: (-lengths[pair], abs(pair[0] - pair[1]))):
        for step in range(lengths[at, origin]):
            if at + step in origins or origin + step in origins.values():
                break
            origins[at + step] = origin + step
    return origins


def _as_written(sentence: Sentence, word: str, opens: bool) -> str:
    """A new word in the text's case and spelling. Any other capital stays, and marks the word as a new name."""
    if re.fullmatch(r"i(?:'\w+)?", word.lower()):
        word = sentence.first_person + word[1:]
    elif opens:
        word = word[0].lower() + word[1:]
    word = sentence.rules.register.respell(word)
    return word.upper() if sentence.text.isupper() else word


def _with_odd_gaps(text: str, old: Sequence[Span], parts: list[str | Span]) -> list[str | Span]:
    """The parts with each line break or wide space that they left out, in place of the space nearest to its place."""
    carried = [part for part in parts if not isinstance(part, str)]
    for (_, start), (end, _) in pairwise(old):
        if text[start:end] not in ("", " ") and not any(first <= start < last for first, last in carried):
            offset, spaces = 0, {}
            for at, part in enumerate(parts):
                if part == " ":
                    spaces[at] = abs(offset - start)
                offset += len(part) if isinstance(part, str) else part[1] - part[0]
            if spaces:
                parts[min(spaces, key=spaces.__getitem__)] = (start, end)
    return parts
