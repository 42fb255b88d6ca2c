"""Ask the paraphraser whether a substitute leads back to the target: the exchangeability test, as a score."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from ..models.checkpoints import Checkpoints
from ..models.decoder import PrefixDecoder
from ..models.tokens import pad, similar_lengths
from .slots import Candidate, Slot, forms_with_target

_MOST_PADDING, _TOKENS_PER_PASS = 48, 900


@dataclass
class _Row:
    """The text with one word in the slot, and the original wording that the decoder is forced through."""

    source: list[int]
    word: slice  # of `source`
    wanted: list[int]  # from the start token to the token after the target
    at: int  # the decoder position that predicts the target
    own_token: int  # what would keep the word there


class WayBack:
    """Reads the text with the candidate in place, and scores the original wording as its paraphrase.

    `target` is the log-probability of the target, `odds` compares it with keeping the candidate, and `next_token` is
    that of the token after it. The cosines are between the encoder's states at the two words and at their neighbours.
    Each candidate is read apart, so the window has only a few words before and after it.
    """

    features = ("target", "odds", "log_rank", "kept", "next_token", "cosine", "neighbour_cosine")

    def __init__(self, checkpoints: Checkpoints, words_before: int = 3, words_after: int = 4):
        self.decoder = PrefixDecoder(checkpoints.paraphraser, checkpoints.prompt, restrict=None)
        self.words_before, self.words_after = words_before, words_after

    @torch.inference_mode()
    def score(self, slots: Sequence[Slot], candidates: Sequence[Sequence[Candidate]]) -> list[np.ndarray]:
        rows = [row for pair in zip(slots, candidates, strict=True) for row in self._rows(*pair)]
        read: dict[int, tuple[torch.Tensor, torch.Tensor]] = {}
        for group in similar_lengths([len(row.source) for row in rows], _MOST_PADDING, _TOKENS_PER_PASS):
            read.update(zip(group, self._read([rows[index] for index in group]), strict=True))
        in_order, results = (read[index] for index in range(len(rows))), []
        for options in candidates:
            scores, states = map(torch.stack, zip(*(next(in_order) for _ in range(len(options) + 1)), strict=True))
            cosines = torch.cosine_similarity(states, states[:1], dim=-1)
            results.append(torch.column_stack([scores, cosines])[1:].cpu().numpy())
        return results

    def _rows(self, slot: Slot, options: Sequence[Candidate]) -> Iterator[_Row]:
        """The target's own row comes first."""
        decoder, reader, writer = self.decoder, self.decoder.source_codec, self.decoder.codec
        left = " ".join(slot.left.split()[-self.words_before :])
        right = "".join(re.findall(r"\s*\S+", slot.right)[: self.words_after])
        head, tail, prefix = decoder.source_head(left), reader.right(right), decoder.forced_prefix(left)
        wanted = [*prefix, *writer.word(slot.word), [*writer.right(right), decoder.end_token][0]]
        for form in forms_with_target(slot, options):
            word = slice(len(head), len(head) + len(reader.word(form)))
            source = [*head, *reader.word(form), *tail, *reader.closing]
            yield _Row(source, word, wanted, len(prefix) - 1, writer.word(form)[0])

    def _read(self, rows: list[_Row]) -> Iterator[tuple[torch.Tensor, torch.Tensor]]:
        """For each row, its log-probabilities in the order of `features`, and the states at the word and around it."""
        model, padding = self.decoder.model, self.decoder.pad_token
        forced, _ = pad([row.wanted[:-1] for row in rows], padding, model.device)
        sources = pad([row.source for row in rows], padding, model.device)
        output = model(*sources, decoder_input_ids=forced, use_cache=False)
        for row, logits, states in zip(rows, output.logits, output.encoder_last_hidden_state.float(), strict=True):
            log_probs = logits[row.at : len(row.wanted) - 1].float().log_softmax(-1)
            along = log_probs[range(len(log_probs)), row.wanted[row.at + 1 :]]
            back, kept, rank = along[:-1].sum(), log_probs[0, row.own_token], (log_probs[0] > along[0]).sum().log1p()
            around = states[: row.word.start][-1:].sum(0) + states[row.word.stop : len(row.source)][:2].sum(0)
            yield (
                torch.stack([back, back - kept, rank, kept, along[-1]]),
                torch.stack([states[row.word].mean(0), around]),
            )
