"""The versions that a text may hold: a marked passage after its original, beside another copy, or in a thread.

Read whole, a text counts only the first site with each context, which hides every later copy, and other messages drown
a short one. Versions are chosen without the key, so each is simply one more hypothesis to allow for.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from .sites import KeyedSite

# Fewer sites hold no mark.
LEAST_SITES = 32
# A repeated passage is worth reading apart if this share of its sites is in wordings that differ between the repeats.
_LEAST_CONTESTED = 0.04
# Versions this close are read as one. A site on the other side costs about as much evidence as four that are missing.
_LEAST_DIFFERENCE, _CONFLICT_COST = 0.05, 4
# These keep the time linear: the versions that a new one is compared with, and the sites looked back over at a cut.
_MOST_COMPARED, _MOST_LOOKED_BACK = 24, 16
_LINE_START = re.compile(
    r"[\r\n]([> \t]*)(From: |-{2,20} ?(?:Original|Forwarded) message|On [^\r\n]{1,200} wrote:)?", re.IGNORECASE
)


def versions_in(text: str, sites: Sequence[KeyedSite]) -> list[np.ndarray]:
    """The site numbers of each version that differs from the text read whole. No context is in a version twice."""
    if len(sites) <= LEAST_SITES:
        return []
    whole = _sides(sites, _first_of_each_context(sites, range(len(sites))))
    versions, read = [], list[dict[str, int]]()
    for part in (*_messages(text, sites), *_repeats(sites)):
        rows = _first_of_each_context(sites, part)
        sides = _sides(sites, rows)
        if len(rows) >= LEAST_SITES and all(_differs(sides, other) for other in (whole, *read[-_MOST_COMPARED:])):
            versions.append(np.sort(rows))
            read.append(sides)
    return versions


def _messages(text: str, sites: Sequence[KeyedSite]) -> Iterable[list[int]]:
    """The sites of each message of a thread, which headers and the depth of quoting tell apart."""
    starts, labels, headers = [], [], 0
    for line in _LINE_START.finditer("\n" + text):
        headers += bool(line[2])
        starts.append(line.start())
        labels.append((headers, line[1].count(">")))
    lines = np.searchsorted(starts, [site.start for site in sites], "right") - 1
    return _grouped(range(len(sites)), (labels[line] for line in lines.tolist()))


def _repeats(sites: Sequence[KeyedSite]) -> Iterator[list[int]]:
    """The copies of passages that are worded in more than one way, as seen from the text's start and from its end.

    A swap changes no context, so two contexts in a row identify a passage in any copy.
    """
    passages = list(pairwise(site.context for site in sites))
    wordings = list(pairwise(site.form.side for site in sites))
    ways = Counter(passage for passage, _ in set(zip(passages, wordings, strict=True)))
    contested = {row for at, passage in enumerate(passages) if ways[passage] > 1 for row in (at, at + 1)}
    if not contested:
        return
    rows = range(len(sites))
    for parts in (
        _grouped(rows, _rounds(passages, wordings)),
        _grouped(rows[::-1], _rounds(passages[::-1], wordings[::-1])),
        _grouped(rows, _layers(passages)),
        _grouped(rows[::-1], _layers(passages[::-1])),
    ):
        yield from (part for part in parts if len(contested.intersection(part)) >= _LEAST_CONTESTED * len(part))


def _rounds(passages: Sequence[Hashable], wordings: Sequence[Hashable]) -> list[int]:
    """For each site, how often the text has started again by then. It does where a passage returns reworded."""
    cuts, fresh = np.zeros(len(passages) + 1, int), 0
    seen: dict[Hashable, Hashable] = {}
    for at, (passage, wording) in enumerate(zip(passages, wordings, strict=True)):
        if passage not in seen:
            seen[passage], fresh = wording, at
        elif seen[passage] != wording:
            start = max(fresh + 1, at - _MOST_LOOKED_BACK)
            seen, fresh = dict(zip(passages[start : at + 1], wordings[start : at + 1], strict=True)), at
            cuts[start] = 1
    return cuts.cumsum().tolist()


def _layers(passages: Sequence[Hashable]) -> list[int]:
    """For each site, how often its passage came before. That parts copies which alternate paragraph by paragraph."""
    seen: Counter[Hashable] = Counter()
    counts = []
    for passage in passages:
        counts.append(seen[passage])
        seen[passage] += 1
    return [max(pair) for pair in pairwise([0, *counts, 0])]


def _grouped(rows: Iterable[int], labels: Iterable[Hashable]) -> Iterable[list[int]]:
    groups = defaultdict(list)
    for row, label in zip(rows, labels, strict=True):
        groups[label].append(row)
    return groups.values()


def _first_of_each_context(sites: Sequence[KeyedSite], rows: Sequence[int]) -> list[int]:
    return list({sites[row].context: row for row in reversed(rows)}.values())


def _sides(sites: Sequence[KeyedSite], rows: Iterable[int]) -> dict[str, int]:
    return {sites[row].context: sites[row].form.side for row in rows}


def _differs(sides: dict[str, int], other: dict[str, int]) -> bool:
    shared = [context for context in sides if context in other]
    conflicts = sum(sides[context] != other[context] for context in shared)
    return len(sides) + len(other) - 2 * len(shared) + _CONFLICT_COST * conflicts > _LEAST_DIFFERENCE * len(sides)
