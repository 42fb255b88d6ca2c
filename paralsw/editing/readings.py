"""What the models make of a change in its sentence."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from ..batching import batches
from ..models.checkpoints import Checkpoint, prediction_head
from ..models.gaps import Gap, read_gaps
from .branches import Brancher, Rewrite
from .changes import Odds
from .swaps import Swap

_GAPS_PER_CALL = 64
_COMPARED_LAYERS = (1 / 3, 2 / 3, 1)
READINGS = ("old_fit", "new_fit", "old_tokens", "new_tokens", "cosine_low", "cosine_middle", "cosine_high")
# Each change is read back by itself, so the paraphraser gets only a few words around it.
_WORDS_BEFORE, _WORDS_AFTER = 3, 4


@dataclass(frozen=True)
class Question:
    """`old` between `left` and `right` would become `new`. Where the article changes too, it is part of both.

    The other fields say what the whole document shows, and what the paraphraser thought if it proposed the change.
    """

    left: str
    old: str
    new: str
    right: str
    swap: Swap
    in_old_prose: bool = False
    uses_new: bool = False
    old_uses: int = 1
    breaks_phrase: bool = False
    odds: Odds | None = None


class Reader:
    """A masked model's view of a swap: how well each wording fits the gap, and how alike they are in it."""

    def __init__(self, checkpoint: Checkpoint):
        self.checkpoint, self.head = checkpoint, prediction_head(checkpoint)

    @torch.inference_mode()
    def read(self, questions: Sequence[Question]) -> np.ndarray:
        """A row of `READINGS` for each question. Wordings of one length in one gap share a pass."""
        shared: dict[tuple[str, str, int], dict[tuple[int, ...], None]] = {}
        keys = [[(q.left, q.right, self._tokens(q.left, word)) for word in (q.old, q.new)] for q in questions]
        for left, right, tokens in (key for pair in keys for key in pair):
            shared.setdefault((left, right, len(tokens)), {})[tokens] = None
        found: dict[tuple[str, str, tuple[int, ...]], tuple[float, torch.Tensor]] = {}
        for places in batches(shared, _GAPS_PER_CALL):
            wordings = [(*place[:2], tokens) for place in places for tokens in shared[place]]
            gaps = [self._gap(*place, list(shared[place])) for place in places]
            found.update(zip(wordings, self._read_gaps(gaps), strict=True))
        rows = []
        for old, new in keys:
            cosines = torch.cosine_similarity(found[old][1], found[new][1], dim=-1).tolist()
            rows.append([found[old][0], found[new][0], len(old[2]), len(new[2]), *cosines])
        return np.array(rows).reshape(-1, len(READINGS))

    def _tokens(self, left: str, word: str) -> tuple[int, ...]:
        codec = self.checkpoint.codec
        return tuple(codec.word(word) if left else codec.encode(word))

    def _gap(self, left: str, right: str, width: int, wordings: list[tuple[int, ...]]) -> Gap:
        """Each wording gets a branch for each of its beginnings, which predicts its next token. The last is whole."""
        codec, mask = self.checkpoint.codec, self.checkpoint.tokenizer.mask_token_id
        branches = [[*ids[:n], *[mask] * (width - n)] for ids in wordings for n in range(1, width + 1)]
        return Gap(codec.left(left), width, codec.right(right), branches)

    def _read_gaps(self, gaps: list[Gap]) -> list[tuple[float, torch.Tensor]]:
        """For each wording, its log-probability and its mean states."""
        predictors, targets, states = [], [], []
        for gap, (masks, filled) in zip(gaps, read_gaps(self.checkpoint, gaps), strict=True):
            layers = [round(depth * (len(masks) - 1)) for depth in _COMPARED_LAYERS]
            for first in range(0, len(filled), gap.width):
                steps = [masks, *filled[first : first + gap.width]]
                predictors += [step[-1, position] for position, step in enumerate(steps[:-1])]
                targets.append(gap.branches[first + gap.width - 1])
                states.append(steps[-1][layers].float().mean(1).cpu())
        log_probs = self.head(torch.stack(predictors)).float().log_softmax(-1)
        own = log_probs[range(len(predictors)), [token for tokens in targets for token in tokens]]
        fits = [float(part.sum()) for part in own.split([len(tokens) for tokens in targets])]
        return list(zip(fits, states, strict=True))


def read_back(brancher: Brancher, questions: Sequence[Question]) -> list[Odds]:
    """The paraphraser's odds of undoing each change. A true synonym leads back to the old wording."""
    sentences, rewrites = [], []
    for question in questions:
        left = "".join(f"{word} " for word in question.left.split()[-_WORDS_BEFORE:])
        right = " ".join(question.right.split(" ")[: 1 + _WORDS_AFTER])
        sentences.append(f"{left}{question.new}{right}".replace("’", "'"))
        rewrites.append([Rewrite(len(left), len(left) + len(question.new), question.old.replace("’", "'"))])
    readings = brancher.read(sentences, rewrites, propose=False)
    return [reading[own[0]] for reading, own in zip(readings, rewrites, strict=True)]
