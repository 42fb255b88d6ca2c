"""Turn a rewording and the models' evidence into the features of the check of faithfulness, each scaled to about 1."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from rapidfuzz.distance import LCSseq

from ..editing.features import Features
from ..editing.swaps import shipped_swaps
from ..editing.word_index import is_noticed, stem
from ..text.words import plain_words
from .evidence import Evidence

# A token with a lower log-probability was not expected at all.
_SURPRISE = -4.0


def features(source: str, rewording: str, evidence: Evidence | None) -> Features:
    old, new = plain_words(source), plain_words(rewording)
    values = {"intercept": 1, **(_model_features(evidence) if evidence else {}), **_change_features(old, new)}
    if sorted(old) == sorted(new):  # the paraphraser seldom writes a mere move, however good it is
        values |= {f"move_{name}": value for name, value in values.items()}
        values |= {f"move_from {old[0]}": 1, f"move_to {new[0]}": 1} if old[0] != new[0] else {"move_within": 1}
    elif not _content(old) - _content(new) and len(new) > len(old):  # nor does it often only add an opening
        values |= {f"kept_{name}": value for name, value in values.items()}
    return values | _word_features(old, new)


def _model_features(evidence: Evidence) -> Features:
    values: Features = {}
    for name in ("back", "free", "close", "new", "old"):
        log_probs = getattr(evidence, name)
        values[f"{name}_total"] = -math.sqrt(max(0.0, -sum(log_probs))) / 2
        values[f"{name}_mean"] = sum(log_probs) / len(log_probs)
        values[f"{name}_least"] = min(log_probs) / 4
        values[f"{name}_surprise"] = sum(min(0.0, own - _SURPRISE) for own in log_probs) / 6
    gain = (sum(evidence.new) - sum(evidence.old)) / 8
    values |= {"fluency_gain": max(0.0, gain), "fluency_loss": min(0.0, gain)}
    if odds := evidence.entailment:
        values |= {"follows": odds[0] / 3, "leads_back": odds[1] / 3, "weaker_way": min(odds) / 3}
        values["not_entailed"] = 1 / (1 + math.exp(min(odds)))
    return values


def _content(words: Sequence[str]) -> Counter[str]:
    return Counter(stem(word) for word in words if is_noticed(word))


def _new_joints(old: Sequence[str], new: Sequence[str]) -> set[tuple[str, str]]:
    return {*pairwise(["^", *new, "$"])} - {*pairwise(["^", *old, "$"])}


def _change_features(old: Sequence[str], new: Sequence[str]) -> Features:
    gone, come = Counter(old) - Counter(new), Counter(new) - Counter(old)
    old_content, new_content = _content(old), _content(new)
    lost, added = old_content - new_content, new_content - old_content
    vetted = {
        (stem(before), stem(after))
        for phrase in {*old, *map(" ".join, pairwise(old))}
        for swap in shipped_swaps().get(phrase, ())
        for before in swap.source.split()
        for after in swap.target.split()
    }
    counts = {
        "words": len(old) / 4,
        "gone": gone.total(),
        "come": come.total(),
        "moved": len(old) - gone.total() - LCSseq.similarity(old, new),
        "joints": len(_new_joints(old, new)),
        "lost": lost.total(),
        "added": added.total(),
        "fewer": max(0, lost.total() - added.total()),
        "more": max(0, added.total() - lost.total()),
        "lost_unvetted": sum(vetted.isdisjoint((word, other) for other in added) for word in lost),
        "added_unvetted": sum(vetted.isdisjoint((other, word) for other in lost) for word in added),
        "repeated": sum(word in old_content for word in added),
        "new_forms": sum(stem(word) in old_content for word in come),
    }
    return {name: math.sqrt(count) for name, count in counts.items()}


def _word_features(old: Sequence[str], new: Sequence[str]) -> Features:
    """The paraphraser has its habits, good and bad, so the words that go and come have weights of their own."""
    joints = _new_joints(old, new)
    gone, come = set(old) - set(new), set(new) - set(old)
    names = [*(f"-{word}" for word in gone), *(f"+{word}" for word in come), *(f"+{a} {b}" for a, b in joints)]
    if len(gone) <= 3:
        names += [f"{before}>{after}" for before in gone for after in come]
    return dict.fromkeys(names, 0.6)
