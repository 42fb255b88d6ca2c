"""The paper's decoding strategy (section 3.2) as a logits processor."""

from collections.abc import Sequence

import torch
from transformers import LogitsProcessor


class PrefixBranchingLogitsProcessor(LogitsProcessor):
    """Force each input's prefix, send its rows down the `top_k` likeliest next tokens, then leave them free.

    Use it in greedy `generate()` with every input repeated `top_k` times in a row: row `i * top_k + k` takes the
    k-th likeliest token after prefix `i`.

    Args:
        prefixes: For each input, the token ids that follow the decoder start token. Lengths may differ.
        top_k: The number of branches for each input.
        allowed: An optional boolean mask over the vocabulary of the tokens that a branch may start with.

    Example:
        >>> inputs = tokenizer(["Paraphrase this sentence: She is a bright student."] * 5, return_tensors="pt")
        >>> prefix = tokenizer("She is a", add_special_tokens=False).input_ids
        >>> model.generate(**inputs, logits_processor=[PrefixBranchingLogitsProcessor([prefix], top_k=5)])
    """

    def __init__(self, prefixes: Sequence[Sequence[int]], top_k: int = 50, allowed: torch.Tensor | None = None):
        if top_k < 1:
            raise ValueError(f"top_k must be at least 1, got {top_k}.")
        self.prefixes = [list(prefix) for prefix in prefixes]
        self.top_k = top_k
        self.allowed = allowed

    def __call__(self, input_ids: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        if len(scores) != len(self.prefixes) * self.top_k:
            raise ValueError(
                f"Got {len(scores)} rows for {len(self.prefixes)} prefixes and top_k={self.top_k}: "
                "repeat each input top_k times and use num_beams=1."
            )
        step = input_ids.shape[1] - 1
        scores = scores.clone()
        for rows, prefix in zip(scores.split(self.top_k), self.prefixes, strict=True):
            if step > len(prefix):
                continue
            tokens = self._branches(rows[0]) if step == len(prefix) else prefix[step]
            rows.fill_(-torch.inf)
            # Not the token's own score, which an earlier processor may have set to minus infinity.
            rows[torch.arange(self.top_k), tokens] = 0
        return scores

    def _branches(self, scores: torch.Tensor) -> torch.Tensor:
        if self.top_k > len(scores):
            raise ValueError(f"top_k={self.top_k} is more than the vocabulary's {len(scores)} tokens.")
        if self.allowed is not None:
            scores = scores.masked_fill(~self.allowed.to(scores.device), -torch.inf)
        return scores.topk(self.top_k).indices
