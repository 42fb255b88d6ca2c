"""The systems that the tables compare, each a preset for the public pipelines."""

from pathlib import Path

from paralsw.substitution.presets import Preset, load_preset, set_option

from .running import Item, cached_pipeline

PAPER_TERMS = {"prediction": "prediction.", "BARTScore": "bartscore.", "similarity": "similarity."}


def concat() -> Preset:
    """ConCat: roberta-base reads the masked sentence and then the original. It gets our window and word filters."""
    default = load_preset("default")
    parts = {"masked": default["parts"]["masked"]}
    # Only its first token is scored, so a word of several tokens goes after those of one.
    stage = {"weights": {"masked.log_prob": 1, "masked.tokens": -10}}
    return {"context_words": default["context_words"], "parts": parts, "proposers": ["masked"], "stages": [stage]}


def paraphraser_alone(hook: bool = True, look_ahead: bool = True) -> Preset:
    preset = load_preset("paper")
    preset["parts"] = {name: preset["parts"][name] for name in ("paraphraser", "prediction")}
    preset["stages"] = [{"weights": {"prediction.word": 1, "prediction.look_ahead": float(look_ahead)}}]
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
    preset: Preset, item: Item, cache_file: Path, gold_pos: bool = True, paraphraser: str | None = None
) -> dict[str, float]:
    """The suggested lemmas with their scores, best first."""
    scores: dict[str, float] = {}
    pipe = cached_pipeline(cache_file, paraphraser=paraphraser, preset=preset)
    for result in pipe(request(item, gold_pos), top_k=None):
        scores.setdefault(result["lemma"], result["score"])
    return scores


def rank(preset: Preset, item: Item, cache_file: Path) -> list[str]:
    """The item's own candidates, best first. GAP drops phrases and hyphenated words, so they are not scored."""
    words = [word for word in item["candidates"] if word and " " not in word and "-" not in word]
    pipe = cached_pipeline(cache_file, "substitute-ranking", preset=preset)
    return [result["candidate"] for result in pipe(request(item), candidates=words)]
