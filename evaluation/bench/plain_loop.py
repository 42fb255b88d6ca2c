"""First substitutes as the paper's algorithm reads: one `generate()` of 50 branches for each, with nothing shared.

It follows format 2, so it has to find the same sites as the pipeline. That makes it quicker than the paper's own
loop: it stops each paraphrase one token after the substitute.
"""

from collections.abc import Sequence

import torch
from transformers import GenerationConfig
from transformers.modeling_outputs import BaseModelOutput

from paralsw import PrefixBranchingLogitsProcessor, restrict_cross_attention
from paralsw.watermark.exchange.format_2.substitutes import PREFIX_TOKENS, RIGHT_TOKENS, FirstSubstitutes, Question

_BRANCHES = 50


class PlainLoop(FirstSubstitutes):
    @torch.inference_mode()
    def __call__(self, questions: Sequence[Question]) -> list[str | None]:
        return [self._first_substitute(question) for question in questions]

    def _first_substitute(self, question: Question) -> str | None:
        (left, word, place), reader, bounds = question, self.reader, self.thresholds
        head, prefix = self._opening + reader.encode(left)[-PREFIX_TOKENS:] + reader.word(word), self.prefix(left)
        source = head + reader.right(place.right)[:RIGHT_TOKENS] + reader.closing
        encoded = self.model.get_encoder()(torch.tensor([source])).last_hidden_state
        admitted = {token: other for other, token in self.tokens.items() if place.admits(word, other)}
        allowed = torch.zeros(self.model.config.vocab_size, dtype=torch.bool)
        allowed[list(admitted)] = True
        settings = GenerationConfig(max_new_tokens=len(prefix) + 2, return_dict_in_generate=True, output_logits=True)
        with restrict_cross_attention(self.model, [len(head)], [len(prefix)]):
            output = self.model.generate(
                encoder_outputs=BaseModelOutput(encoded.expand(_BRANCHES, -1, -1)),
                generation_config=settings,
                logits_processor=[PrefixBranchingLogitsProcessor([prefix], _BRANCHES, allowed)],
            )
        at_word, after = (logits.log_softmax(-1) for logits in output.logits[-2:])
        ranked = [
            (
                float(at_word[row, token]) + bounds.similarity_weight * self.similarity(word, admitted[token]),
                row,
                token,
            )
            for row, token in enumerate(output.sequences[:, -2].tolist())
            if token in admitted and at_word[row, token] >= bounds.least_log_prob
        ]
        score, row, token = max(ranked, default=(-torch.inf, 0, 0))
        rejoins = all(after[row, own] >= bounds.least_rejoining for own in self.writer.right(place.right)[:1])
        return admitted[token] if score >= bounds.least_score and rejoins else None
