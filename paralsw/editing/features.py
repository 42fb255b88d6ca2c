"""Turn a question and the models' readings of it into the gate's features, each scaled to about 1."""

import math
import re
from functools import lru_cache

import numpy as np

from ..text.connectives import PREPOSITIONS
from ..text.inflection import frequency
from .changes import Odds
from .readings import Question
from .swaps import Swap, shipped_swaps
from .word_index import is_noticed, stem, usual_pos

Features = dict[str, float]


def _clip(value: float, low: float, high: float) -> float:
    return max(low, min(high, value))


def _rarity_added(swap: Swap) -> float:
    removed, added = swap.difference
    return frequency(removed) - frequency(added) if removed and added else 0.0


@lru_cache(maxsize=4096)
def swap_features(swap: Swap) -> Features:
    """What is known of a swap anywhere. Each pair and each wording that was labelled has a weight of its own."""
    removed, added = swap.difference
    rivals, reverse = shipped_swaps().get(swap.source, ()), shipped_swaps().get(swap.target, ())
    back = next((other for other in reverse if other.target == swap.source), Swap("", ""))
    lost, brought = ([word for word in side.split() if is_noticed(word)] for side in (removed, added))
    return {
        "intercept": 1,
        f"{removed}>{added}": 1,
        f"{removed}>*": 1,
        f"*>{added}": 1,
        f"{' '.join(sorted(map(stem, f'{removed} {added}'.split())))}=": 1,
        f"grade_{swap.grade}": 1,
        f"workplace_grade_{swap.workplace_grade}": 1,
        f"reverse_grade_{max(back.grade, back.workplace_grade)}": 1,
        f"part_{usual_pos(removed)}": 1,
        "passed_over": not swap.workplace_grade and any(other.workplace_grade for other in rivals),
        "conditional": bool(swap.condition),
        "drops_words": not added,
        "adds_words": not removed,
        "old_phrase": " " in removed,
        "new_phrase": " " in added,
        "loses_content": len(lost) > len(brought),
        "gains_content": len(lost) < len(brought),
        "same_stem": bool({*map(stem, lost)} & {*map(stem, brought)}),
        "old_frequency": frequency(removed) - 5 if removed else 0,
        "rarer": max(0.0, _rarity_added(swap)),
        "commoner": max(0.0, -_rarity_added(swap)),
    }


def context_features(question: Question) -> Features:
    """What the sentence and the document show without a model."""
    following = "".join(re.findall(r"^ ([a-z]+)", question.right))
    is_old = question.in_old_prose
    return {
        **swap_features(question.swap),
        "old_prose": is_old,
        "old_prose_grade": is_old * (question.swap.grade - question.swap.workplace_grade),
        "uses_new": question.uses_new,
        "old_uses": math.log(_clip(question.old_uses, 1, 8)),
        "breaks_phrase": question.breaks_phrase,
        "before_preposition": following in PREPOSITIONS,
        "after_pause": not question.left[-1:].isalnum(),
        "before_pause": not following,
        "beside_name": bool(re.search(r" [A-Z]\w+$", question.left) or re.match(r" [A-Z]\w", question.right)),
    }


def masked_features(question: Question, reading: np.ndarray) -> Features:
    """From the masked model's `READINGS`."""
    old_fit, new_fit, old_tokens, new_tokens, low, middle, high = reading
    loss = old_fit - new_fit
    # A rarer word is less likely anywhere. What is left is the objection of this sentence.
    objection = loss - math.log(10) * _rarity_added(question.swap)
    return {
        "more_tokens": _clip(new_tokens - old_tokens, -2, 2),
        "predictable": math.exp(old_fit),
        "new_fit": max(new_fit / new_tokens**0.5, -14) / 4,
        "loss": _clip(loss, -2, 12) / 4,
        "great_loss": _clip(loss - 4, 0, 8) / 4,
        "objection": _clip(objection, 0, 10) / 4,
        "mismatch": _clip(-objection, 0, 8) / 4,
        "cosine_low": 5 * (low - 0.8),
        "cosine_middle": 10 * (middle - 0.9),
        "cosine_high": 20 * (high - 0.95),
    }


def odds_features(odds: Odds, way: str) -> Features:
    """From the paraphraser's odds of making the change (`way` is "forth") or of undoing it ("back")."""
    return {
        f"{way}_ratio": _clip(odds.log_ratio, -10, 2) / 3,
        f"{way}_poor_ratio": _clip(odds.log_ratio + 3, -8, 0) / 3,
        f"{way}_new": max(odds.new, -10) / 3,
        f"{way}_kept": math.exp(odds.old),
        f"{way}_after": _clip(odds.after_new - odds.after_old, -4, 1),
    }
