"""What the models make of a rewording and its source."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import torch

from ..models.checkpoints import Checkpoint
from ..models.prefix_tree import PrefixTree
from ..substitution.rewording import LosslessCodec
from .drafts import as_read
from .entailment import Entailment
from .fluency import LogPerplexity


class Evidence(NamedTuple):
    """Log-probabilities token by token, and the log-odds of entailment each way, if a model judges that."""

    back: list[float]  # of the source, from the rewording
    free: list[float]  # of the rewording, from the source in each manner
    close: list[float]
    old: list[float]  # of each sentence alone, by the language model
    new: list[float]
    entailment: list[float]


class EvidenceReader:
    def __init__(
        self,
        paraphraser: Checkpoint,
        prompts: Mapping[str, str],
        language_model: Checkpoint,
        entailment: Entailment | None,
    ):
        self.paraphraser, self.prompts = paraphraser, prompts
        self.language_model, self.entailment = language_model, entailment

    @torch.inference_mode()
    def __call__(self, source: str, rewordings: Sequence[str]) -> list[Evidence]:
        if not rewordings:
            return []
        old, *new = (as_read(text, source) for text in (source, *rewordings))
        forth = self._log_probs([self.prompts[manner] + old for manner in ("free", "close")], new, old)
        free, close = forth[: len(new)], forth[len(new) :]
        back = self._log_probs([self.prompts["free"] + text for text in new], [old], old)
        losses = LogPerplexity(self.language_model).token_losses([old, *new])
        before, *after = ([-loss for loss in own] for own in losses)
        odds = self.entailment.log_odds(old, new).tolist() if self.entailment else [[] for _ in new]
        return [Evidence(*own[:3], before, *own[3:]) for own in zip(back, free, close, after, odds, strict=True)]

    def _log_probs(self, inputs: Sequence[str], outputs: Sequence[str], source: str) -> list[list[float]]:
        """Of each output after each input."""
        codec = LosslessCodec(self.paraphraser.codec)
        sentinels = codec.sentinels(source)
        tree = PrefixTree(self.paraphraser.model, [codec.encode(text, sentinels) for text in inputs])
        pairs = [(row, tuple(codec.encode(text, sentinels))) for row in range(len(inputs)) for text in outputs]
        tree.read((row, tokens[:-1]) for row, tokens in pairs)
        return [tree.log_probs(row, tokens, 0) for row, tokens in pairs]
