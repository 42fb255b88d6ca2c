"""Let a paraphraser write a whole sentence, without losing characters that its tokenizer lacks."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

import torch
from transformers import GenerationConfig, LogitsProcessor, LogitsProcessorList
from transformers.modeling_outputs import BaseModelOutput

from ..models.checkpoints import Checkpoint
from ..models.tokens import TokenCodec, pad

# No vocabulary has this private-use character, so it always becomes the unknown token.
_UNKNOWN = "\U000f0000"
_SPARE_TOKENS = 8


class LosslessCodec:
    """Encodes each run of characters that the tokenizer would drop or alter as one of T5's spare sentinel tokens.

    The shipped paraphraser is trained to copy them.
    """

    def __init__(self, codec: TokenCodec):
        self.codec = codec
        self._survives: dict[str, bool] = {" ": True}

    @cached_property
    def _all_sentinels(self) -> list[int]:
        names = (name for name in self.codec.tokenizer.all_special_tokens if re.fullmatch(r"<extra_id_\d+>", name))
        return sorted(self.codec.tokenizer.convert_tokens_to_ids(list(names)), reverse=True)

    def _is_known(self, letter: str) -> bool:
        if letter not in self._survives:
            word = f"a{letter}a"
            self._survives[letter] = self.codec.decode_after_word(self.codec.word(word)) == f" {word}"
        return self._survives[letter]

    def _runs(self, text: str) -> list[tuple[bool, str]]:
        return [(known, "".join(letters)) for known, letters in groupby(text, self._is_known)]

    def unknown_runs(self, text: str) -> Counter[str]:
        return Counter(run for known, run in self._runs(text) if not known)

    def sentinels(self, source: str) -> dict[str, int]:
        """The token for each unknown run of `source`, as far as the tokenizer has any to spare."""
        return dict(zip(self.unknown_runs(source), self._all_sentinels, strict=False))

    def encode(self, text: str, sentinels: dict[str, int]) -> list[int]:
        codec, runs, unknown = self.codec, self._runs(text), self.codec.tokenizer.unk_token_id
        ids = codec.encode("".join(run if known else _UNKNOWN for known, run in runs))
        own = (sentinels.get(run, unknown) for known, run in runs if not known)
        return [*codec.opening, *(next(own, token) if token == unknown else token for token in ids), *codec.closing]

    def decode(self, ids: Sequence[int], sentinels: dict[str, int]) -> str:
        runs, special = {token: run for run, token in sentinels.items()}, set(self.codec.tokenizer.all_special_ids)
        pieces = []
        for token, group in groupby((t for t in ids if t in runs or t not in special), lambda t: t in runs and t):
            tokens = list(group)
            pieces.append(runs[token] * len(tokens) if token else self.codec.decode_after_word(tokens))
        return "".join(pieces).strip()


@torch.inference_mode()
def reword(
    checkpoint: Checkpoint,
    prompt: str,
    sentences: Sequence[str],
    beams: int = 1,
    processors: Sequence[LogitsProcessor] = (),
) -> list[list[str]]:
    """For each sentence, the results of a beam search, best first, less those that lost an unknown character."""
    model, lossless = checkpoint.model, LosslessCodec(checkpoint.codec)
    sentences = [re.sub("[ \t\r\n]+", " ", sentence).strip(" ") for sentence in sentences]
    sentinels = [lossless.sentinels(sentence) for sentence in sentences]
    rows = [lossless.encode(prompt + sentence, own) for sentence, own in zip(sentences, sentinels, strict=True)]
    ids, mask = pad(rows, checkpoint.tokenizer.pad_token_id, model.device)
    # A checkpoint's own settings suit its first task.
    plain = {"do_sample": False, "min_length": 0, "no_repeat_ngram_size": 0, "length_penalty": 1.0}
    longest = ids.shape[1] * 3 // 2 + _SPARE_TOKENS
    config = GenerationConfig(num_beams=beams, num_return_sequences=beams, max_length=longest, **plain)
    # Rows that reword the same sentence share its encoding.
    distinct, places = ids.unique(dim=0, return_inverse=True)
    seen = torch.zeros_like(distinct).index_copy(0, places, mask)
    encoded = BaseModelOutput(model.get_encoder()(distinct, seen).last_hidden_state[places])
    output = model.generate(
        encoder_outputs=encoded,
        attention_mask=mask,
        generation_config=config,
        logits_processor=LogitsProcessorList(processors),
    ).view(len(sentences), beams, -1)
    results = []
    for sentence, own, sequences in zip(sentences, sentinels, output.tolist(), strict=True):
        drafts = (LosslessCodec(checkpoint.decoder_codec).decode(sequence, own) for sequence in sequences)
        results.append([draft for draft in drafts if lossless.unknown_runs(draft) == lossless.unknown_runs(sentence)])
    return results
