"""The exchange scheme as the paper's algorithm reads: one `generate()` for each word and test, with nothing shared.

It follows format 1, so it has to write the same text as the pipeline. That makes it quicker than the paper's own
loop: it tests the table's words only, and stops each paraphrase at the substitute's first token.
"""

from itertools import cycle

import torch
from transformers import GenerationConfig
from transformers.modeling_outputs import BaseModelOutput

from paralsw import PrefixBranchingLogitsProcessor, restrict_cross_attention
from paralsw.models.checkpoints import Checkpoint
from paralsw.text.edits import Edit, apply_edits
from paralsw.watermark.exchange.exchangeability import Thresholds, masked_row
from paralsw.watermark.exchange.words import Place, find_places


class PlainLoop:
    def __init__(self, paraphraser: Checkpoint, prompt: str, context: Checkpoint, thresholds: Thresholds):
        self.paraphraser, self.prompt, self.context, self.thresholds = paraphraser, prompt, context, thresholds

    @torch.inference_mode()
    def write(self, text: str, bits: str) -> str:
        """The text with `bits`, repeated, in all of its sites."""
        edits, stream = [], cycle(bits)
        for place in find_places(text):
            row, position = masked_row(self.context, place)
            fits = self.context.model(torch.tensor([row])).logits[0, position].log_softmax(-1)
            first = self.first_substitute(place, place.word, fits)
            if first and self.first_substitute(place, first, fits) == place.word:
                new = sorted([place.word, first])[int(next(stream))]
                edits.append(Edit(start=place.start, end=place.start + len(place.word), old=place.word, new=new))
        return apply_edits(text, edits)

    def first_substitute(self, place: Place, word: str, fits: torch.Tensor) -> str | None:
        model, source_codec, codec = self.paraphraser.model, self.paraphraser.codec, self.paraphraser.decoder_codec
        head = source_codec.opening + source_codec.encode(f"{self.prompt}{place.prefix}".rstrip())
        head += source_codec.word(word)
        encoded = model.get_encoder()(torch.tensor([head + source_codec.closing])).last_hidden_state
        prefix, branches = codec.opening + codec.left(place.prefix), self.thresholds.top_k
        with restrict_cross_attention(model, [len(head)], [len(prefix)]):
            paraphrases = model.generate(
                encoder_outputs=BaseModelOutput(encoded.expand(branches, -1, -1)),
                generation_config=GenerationConfig(max_new_tokens=len(prefix) + 1),
                logits_processor=[PrefixBranchingLogitsProcessor([prefix], branches)],
            )
            start, proposed = paraphrases[0, :-1].tolist(), paraphrases[:, -1].tolist()

            def loss(rival: str) -> float:
                ids = torch.tensor([start + codec.word(rival)])
                logits = model(encoder_outputs=BaseModelOutput(encoded), decoder_input_ids=ids[:, :-1]).logits
                return -float(logits.log_softmax(-1).gather(2, ids[:, 1:, None])[0, len(prefix) :].sum())

            rivals = [r for r in place.rivals(word) if codec.word(r)[0] in proposed and self._fit(word, r, fits)]
            return min(rivals, key=loss) if len(rivals) > 1 else next(iter(rivals), None)

    def _fit(self, word: str, rival: str, fits: torch.Tensor) -> bool:
        low, high = sorted(float(fits[self.context.codec.word(form)[0]]) for form in (word, rival))
        return low >= self.thresholds.least_fit and high - low <= self.thresholds.widest_gap
