"""The systems that the tables compare, each a preset for the public pipelines."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from paralsw.batching import batches
from paralsw.substitution.presets import Preset, load_preset, set_option

from .running import Item, cached_pipeline, parallel_map

# `suggest` or `rank`, with all but the items given.
System = Callable[[Sequence[Item]], list[Any]]

_ITEMS_AT_ONCE = 8
PAPER_TERMS = {"prediction": "prediction.", "BARTScore": "bartscore.", "similarity": "similarity."}


def concat() -> Preset:
    """ConCat: roberta-base reads the masked sentence and then the original. It gets our window and word filters."""
    default = load_preset("default")
    parts = {"masked": default["parts"]["masked"]}
    # Only its first token is scored, so a word of several tokens goes after those of one.
    stage = {"weights": {"masked.log_prob": 1, "masked.tokens": -10}}
    return {"context_words": default["context_words"], "parts": parts, "proposers": ["masked"], "stages": [stage]}


def paraphraser_alone(hook: bool = True, look_ahead: bool = True) -> Preset:
    """The `paraphraser` preset without its way back, which leaves the paper's decoding alone."""
    preset = load_preset("paraphraser")
    del preset["parts"]["way_back"]
    preset["stages"][-1] = {"weights": {"prediction.word": 1, "prediction.look_ahead": float(look_ahead)}}
    set_option(preset, "restrict", "last" if hook else None)
    return preset


def paper_with(terms: list[str]) -> Preset:
    """The `paper` preset with only some terms of its weighted sum."""
    preset = load_preset("paper")
    kept = tuple(PAPER_TERMS[term] for term in terms)
    last = preset["stages"][-1]
    last["weights"] = {feature: weight for feature, weight in last["weights"].items() if feature.startswith(kept)}
    return preset


def named(name: str) -> Preset:
    return concat() if name == "ConCat" else load_preset(name)


def request(item: Item, gold_pos: bool = True) -> Item:
    return {name: item[name] for name in ("text", "start", "end", *(["pos"] if gold_pos else []))}


def suggest(
    preset: Preset | str | None,
    items: Sequence[Item],
    cache_file: Path,
    gold_pos: bool = True,
    paraphraser: str | None = None,
) -> list[dict[str, float]]:
    """Each item's suggested lemmas with their scores, best first. Without a preset, the model's own is used."""
    pipe = cached_pipeline(cache_file, paraphraser=paraphraser, preset=preset)
    suggestions: list[dict[str, float]] = [{} for _ in items]
    answers = pipe([request(item, gold_pos) for item in items], top_k=None, batch_size=len(items))
    for scores, results in zip(suggestions, answers, strict=True):
        for result in results:
            scores.setdefault(result["lemma"], result["score"])
    return suggestions


def rank(
    preset: Preset | str | None, items: Sequence[Item], cache_file: Path, paraphraser: str | None = None
) -> list[list[str]]:
    """Each item's own candidates, best first. GAP drops phrases and hyphenated words, so they are not scored."""
    pipe = cached_pipeline(cache_file, "substitute-ranking", paraphraser, preset=preset)
    requests = [
        request(item) | {"candidates": [word for word in item["candidates"] if word and not {" ", "-"} & set(word)]}
        for item in items
    ]
    return [[result["candidate"] for result in results] for results in pipe(requests, batch_size=len(items))]


def _answer(items: Sequence[Item], systems: Mapping[str, System]) -> dict[str, list[Any]]:
    return {name: system(items) for name, system in systems.items()}


def answers_of(systems: Mapping[str, System], items: Sequence[Item], jobs: int, label: str) -> dict[str, list[Any]]:
    """Each system's answer for each item. They take a few items at a time in turn, and so share model passes."""
    order = sorted(range(len(items)), key=lambda number: (items[number]["text"], items[number]["start"]))
    groups = list(batches([items[number] for number in order], _ITEMS_AT_ONCE))
    done = list(parallel_map(partial(_answer, systems=systems), groups, jobs, label))
    answers = {name: [answer for group in done for answer in group[name]] for name in systems}
    return {name: [own[place] for place in np.argsort(order)] for name, own in answers.items()}
