"""Ask the paraphraser whether a substitute leads back to the target: the exchangeability test, as a score."""

import re
from collections.abc import Sequence

import numpy as np
import torch

from .checkpoints import Checkpoints
from .decoder import PrefixDecoder
from .slots import Candidate, Slot
from .tokens import pad

_ROWS_PER_PASS = 32


class WayBack:
    """Reads the text with the candidate in place, and scores the original wording as its paraphrase.

    `target` is the log-probability of the target, `odds` compares it with keeping the candidate, and `next_token` is
    that of the token after it. The cosines are between the encoder's states at the two words and at their neighbours.
    Each candidate needs a pass of its own, so the window has only `context_words` on each side.
    """

    features = ("target", "odds", "log_rank", "kept", "next_token", "left_gain", "cosine", "neighbour_cosine")

    def __init__(self, checkpoints: Checkpoints, context_words: int = 4):
        self.decoder = PrefixDecoder(checkpoints.paraphraser, checkpoints.prompt, restrict=None)
        self.context_words = context_words

    @torch.inference_mode()
    def score(self, slots: Sequence[Slot], candidates: Sequence[Sequence[Candidate]]) -> list[np.ndarray]:
        return [self._score(slot, options) for slot, options in zip(slots, candidates, strict=True)]

    def _score(self, slot: Slot, options: Sequence[Candidate]) -> np.ndarray:
        left = " ".join(slot.left.split()[-self.context_words :])
        right = "".join(re.findall(r"\s*\S+", slot.right)[: self.context_words])
        forms = [slot.word, *(option.form for option in options)]
        passes = [
            self._read(left, slot.word, right, forms[start : start + _ROWS_PER_PASS])
            for start in range(0, len(forms), _ROWS_PER_PASS)
        ]
        scores, states = (torch.cat(parts) for parts in zip(*passes, strict=True))
        scores[:, -1] -= scores[0, -1].item()
        return torch.column_stack([scores, torch.cosine_similarity(states, states[:1], dim=-1)])[1:].cpu().numpy()

    def _read(self, left: str, target: str, right: str, forms: list[str]) -> tuple[torch.Tensor, torch.Tensor]:
        """For each form, its log-probabilities in the order of `features`, and the states at it and around it."""
        decoder, model = self.decoder, self.decoder.model
        head, tail = decoder.source_head(left), [*decoder.source_codec.right(right), *decoder.source_codec.closing]
        words = [decoder.source_codec.word(form) for form in forms]
        prefix, word = decoder.forced_prefix(left), decoder.codec.word(target)
        wanted = torch.tensor(
            [*prefix, *word, [*decoder.codec.right(right), decoder.end_token][0]], device=model.device
        )
        sources = pad([head + own + tail for own in words], decoder.pad_token, model.device)
        output = model(*sources, decoder_input_ids=wanted[:-1].expand(len(forms), -1), use_cache=False)

        log_probs, at = output.logits.float().log_softmax(-1), len(prefix) - 1
        along = log_probs[:, range(len(wanted) - 1), wanted[1:]]
        back, kept = (
            along[:, at:-1].sum(1),
            log_probs[range(len(forms)), at, [decoder.codec.word(f)[0] for f in forms]],
        )
        rank = (log_probs[:, at] > along[:, at, None]).sum(1).log1p()
        scores = torch.column_stack([back, back - kept, rank, kept, along[:, -1], along[:, :at].sum(1)])
        states = []
        for row, own in zip(output.encoder_last_hidden_state.float(), words, strict=True):
            start, end = len(head), len(head) + len(own)
            around = torch.cat([row[max(0, start - 1) : start], row[end : end + len(tail[:2])]])
            states.append(torch.stack([row[start:end].mean(0), around.sum(0)]))
        return scores, torch.stack(states)
