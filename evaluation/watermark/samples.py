"""Test texts with the changes that the keyed scheme's gate lets through, from which runs of any length are cut."""

import bisect
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from paralsw.digests import file_digest
from paralsw.editing.changes import Change
from paralsw.editing.gate import Gate
from paralsw.editing.marking import MARKING_GATE_FILE, MARKING_SWAPS_FILE, marking_judge
from paralsw.editing.readings import Question
from paralsw.editing.review import Judge, question
from paralsw.editing.swaps import Swap
from paralsw.text.edits import Edit
from paralsw.watermark.keyed.draft import Draft, SiteChange

from ..cache import CachedReader, Store
from ..corpora import NOVELS, load_corpus, workplace_documents
from ..running import parallel_map

WORKPLACE = "workplace"
_SENTENCE_END = re.compile(r"[.!?][\"”’]?\Z")


def opening(corpus: str, words: int, data: Path) -> str:
    """The first words of the corpus's test part."""
    text = load_corpus(corpus, "test", data)
    return text[: [word.end() for word in re.finditer(r"\S+", text)][:words][-1]]


@cache
def cached_gate(cache_file: Path) -> Gate:
    return Gate(CachedReader(Store(cache_file)))


def _safe_changes(cache_file: Path, threshold: float, is_fiction: bool, text: str) -> list[Change]:
    store = Store(cache_file)
    name = [*map(file_digest, (MARKING_SWAPS_FILE, MARKING_GATE_FILE)), threshold, is_fiction, text]
    if store.get(name) is None:
        draft = Draft(text, edit_quotations=is_fiction)
        safe = draft.safe(draft.changes, marking_judge(cached_gate(cache_file), threshold), threshold)
        store.put(name, [(own.swap, own.start, own.end, own.edits, own.safety) for own in safe])
    return [
        Change(Swap(*swap), start, end, tuple(edits), safety) for swap, start, end, edits, safety in store.get(name)
    ]


def _moved(change: Change, by: int) -> Change:
    edits = tuple(Edit(start=e["start"] + by, end=e["end"] + by, old=e["old"], new=e["new"]) for e in change.edits)
    return replace(change, start=change.start + by, end=change.end + by, edits=edits)


class _LimitedDraft(Draft):
    """A draft that offers only these changes, to either coding."""

    def __init__(self, text: str, changes: Sequence[Change]):
        super().__init__(text)
        self.changes = list(changes)
        self._by_site = self.turning(changes)

    def options(self, number: int) -> list[SiteChange]:
        return self._by_site.get(number, [])


@dataclass(frozen=True)
class Run:
    """A text whose `safe` changes were each judged once, in the unedited sentence of its own document."""

    text: str
    safe: Sequence[Change]

    def prepared(self) -> tuple[Draft, Judge]:
        """A draft with only those changes, and a judge who has nothing against making them together."""
        draft = _LimitedDraft(self.text, self.safe)
        verdicts = {question(draft.rules, change): change.safety for change in self.safe}

        def judge(questions: Sequence[Question]) -> list[float]:
            return [verdicts.get(own, 1.0) for own in questions]

        return draft, judge


class Sample:
    """The `documents` of a corpus, joined end to end. Only the quotations of fiction are edited."""

    def __init__(self, corpus: str, texts: Sequence[str], cache_file: Path, threshold: float, jobs: int):
        Store(cache_file)  # before the processes race to create it
        judge: Callable[[str], list[Change]] = partial(_safe_changes, cache_file, threshold, corpus in NOVELS)
        self.corpus, self.text = corpus, "\n\n".join(texts)
        self.documents = list(map(Run, texts, parallel_map(judge, texts, min(jobs, len(texts)), corpus)))
        self.safe, offset = list[Change](), 0
        for document in self.documents:
            self.safe += [_moved(change, offset) for change in document.safe]
            offset += len(document.text) + 2
        self.words = [word.span() for word in re.finditer(r"\S+", self.text)]
        ends = (at for at, span in enumerate(self.words, 1) if _SENTENCE_END.search(self.text[slice(*span)]))
        self._starts = [0, *ends]

    def runs(self, length: int, count: int) -> list[Run]:
        """Of `length` words, each from the start of a sentence, and spread evenly."""
        found = []
        for number in range(count):
            near = number * max(0, len(self.words) - length) // max(1, count - 1)
            first = self._starts[bisect.bisect_right(self._starts, near) - 1]
            start, end = self.words[first][0], self.words[min(first + length, len(self.words)) - 1][1]
            inside = (change for change in self.safe if start <= change.start and change.end <= end)
            found.append(Run(self.text[start:end], [_moved(change, -start) for change in inside]))
        return found


def load_sample(
    corpus: str, part: str, words: int, data: Path, cache_file: Path, threshold: float, jobs: int
) -> Sample:
    """All the workplace documents of a part, or the first `words` of another corpus's test part."""
    texts = workplace_documents(part, data) if corpus == WORKPLACE else [opening(corpus, words, data)]
    return Sample(corpus, texts, cache_file, threshold, jobs)
