"""Compare paraphrasers that were trained on different amounts of the rewordings, on fitting items alone."""

from functools import partial
from pathlib import Path

import torch
from matplotlib.figure import Figure
from transformers import DataCollatorForSeq2Seq

from evaluation.reporting import mean, p_at_1_gain, per_item, print_table
from evaluation.running import cached_pipeline, sample, substitution_arguments
from evaluation.systems import answers_of, suggest
from paralsw.batching import batches
from paralsw.pipelines.base import saved_settings
from paralsw.substitution.presets import Preset, load_preset

from ..make_pairs import teaches_paraphraser
from ..paraphraser.corpus import Corpus, Pair
from ..paraphraser.examples import PairEncoder
from ..paraphraser.run import WORK_FOLDER


def first_tokens() -> Preset:
    """The paraphraser's likeliest one-token words, which take a single pass."""
    preset = load_preset("paraphraser")
    part = {**preset["parts"]["paraphraser"], "branches": 0}
    return {**preset, "parts": {"paraphraser": part}, "stages": [{"weights": {"paraphraser.log_prob": 1}}]}


def unseen_pairs(runs: list[Path]) -> list[Pair]:
    """The last run's held-out pairs, less those that another run was trained on."""
    corpora = [Corpus(run / WORK_FOLDER) for run in runs]
    seen = {text for corpus in corpora for side in ("source", "target") for text in corpus.pairs[side]}
    return [pair for pair in corpora[-1].validation if seen.isdisjoint([pair["source"], pair["target"]])]


@torch.inference_mode()
def loss(run: Path, pairs: list[Pair], cache_file: Path) -> float:
    """Nats for each token."""
    pipe = cached_pipeline(cache_file, paraphraser=str(run), preset=first_tokens())
    settings = saved_settings(pipe.model)
    encode = PairEncoder(pipe.tokenizer, {"close": settings["prompt"], "free": settings["free_prompt"]})
    total = tokens = 0.0
    for some in batches(map(encode, pairs), 16):
        count = sum(len(row["labels"]) for row in some)
        total += count * float(pipe.model(**DataCollatorForSeq2Seq(pipe.tokenizer)(some).to(pipe.device)).loss)
        tokens += count
    return total / tokens


def plot(path: Path, sizes: list[int], curves: dict[str, list[float]]) -> None:
    figure = Figure(figsize=(8, 3), layout="constrained")
    for axes, (label, values) in zip(figure.subplots(1, len(curves)), curves.items(), strict=True):
        axes.semilogx(sizes, values, "o-")
        axes.set(xlabel="Training pairs", ylabel=label)
    figure.savefig(path, dpi=90)


def main() -> None:
    parser = substitution_arguments(__doc__)
    parser.add_argument("runs", nargs="+", type=Path, help="their output folders, from the least data to the most")
    parser.add_argument(
        "--items", type=int, default=1200, help="of CoInCo's fitting split, besides LS07's trial items"
    )
    parser.add_argument("--plot", type=Path)
    arguments = parser.parse_args()
    coinco = [item for item in sample("coinco", "fit", arguments.data) if not teaches_paraphraser(item)]
    items, pairs = sample("ls07", "trial", arguments.data) + coinco[: arguments.items], unseen_pairs(arguments.runs)
    rows, sizes, losses, scores, previous = [], [], [], [], None
    for run in arguments.runs:
        system = partial(suggest, first_tokens(), cache_file=arguments.cache, paraphraser=str(run))
        guesses = answers_of({"": system}, items, arguments.jobs, run.name)[""]
        hits = [hit for hit in per_item("semeval_lexsub", guesses, items)["p_at_1"] if hit is not None]
        sizes.append(len(Corpus(run / WORK_FOLDER)))
        losses.append(loss(run, pairs, arguments.cache))
        scores.append(sum(hits) / len(hits))
        gain = p_at_1_gain(guesses, previous, items) if previous else ""
        rows.append([run.name, f"{sizes[-1]:,}", f"{losses[-1]:.3f}", mean(hits), gain])
        previous = guesses
    header = ["Run", "Pairs", "Loss", "P@1", "P@1 over the row above"]
    print_table(f"Loss on {len(pairs)} unseen pairs, and P@1 on {len(items):,} fitting items", header, rows)
    if arguments.plot:
        plot(arguments.plot, sizes, {"Loss on unseen pairs": losses, "P@1 of the first token": scores})


if __name__ == "__main__":
    main()
