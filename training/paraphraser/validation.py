"""A Trainer that also validates by substitution P@1, through the public pipeline."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any

from accelerate.utils import gather_object
from transformers import Seq2SeqTrainer, pipeline

import paralsw  # noqa: F401
from evaluation.benchmarks import load_benchmark

from .arguments import RunArguments
from .corpus import Pair

Item = dict[str, Any]


def validation_items(arguments: RunArguments, pairs: Sequence[Pair]) -> list[Item]:
    if arguments.benchmarks:
        items = load_benchmark("ls07", "trial", arguments.benchmarks).to_list()
    else:
        items = [item for pair in pairs for item in swapped_words(pair["source"], pair["target"])]
    if not items:
        raise ValueError("No held-out pair swaps one word for another, so P@1 has no items: pass --benchmarks.")
    return items[: arguments.validation_items]


def swapped_words(sentence: str, paraphrase: str) -> Iterator[Item]:
    """An item for each word that the paraphrase replaces by one other word."""
    words = list(re.finditer(r"[\w'’-]+", sentence))
    others = re.findall(r"[\w'’-]+", paraphrase.lower())
    matcher = SequenceMatcher(None, [word[0].lower() for word in words], others, autojunk=False)
    for kind, first, last, other_first, other_last in matcher.get_opcodes():
        if kind == "replace" and last - first == other_last - other_first == 1 and words[first][0].isalpha():
            start, end = words[first].span()
            yield {"text": sentence, "start": start, "end": end, "gold": [others[other_first]]}


class SubstitutionTrainer(Seq2SeqTrainer):
    def __init__(self, *, items: Sequence[Item], **kwargs: Any):
        super().__init__(**kwargs)
        self.items = items

    def evaluation_loop(self, *args: Any, metric_key_prefix: str = "eval", **kwargs: Any) -> Any:
        output = super().evaluation_loop(*args, metric_key_prefix=metric_key_prefix, **kwargs)
        with self.accelerator.autocast():
            output.metrics[f"{metric_key_prefix}_p_at_1"] = self._p_at_1()
        return output

    def _p_at_1(self) -> float:
        model = self.model.get_base_model() if hasattr(self.model, "get_base_model") else self.model
        pipe = pipeline("lexical-substitution", model=model, tokenizer=self.processing_class, device=model.device)
        own = list(self.items[self.args.process_index :: self.args.world_size])
        hits = [
            any(not {best["lemma"], best["substitute"].lower()}.isdisjoint(item["gold"]) for best in results)
            for item, results in zip(own, pipe(own, top_k=1, batch_size=8), strict=True)
        ]
        return 100 * sum(gather_object(hits)) / len(self.items)
