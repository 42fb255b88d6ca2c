"""The ablations of the paper's Tables 2 and 3, and the attention hook and the look-ahead, on the shared subsample."""

from functools import partial
from pathlib import Path

from paralsw.substitution.presets import Preset

from ..reporting import COLUMNS, gap_cell, generation_cells, p_at_1_gain, print_table
from ..running import SUBSAMPLE, Item, common_arguments, parallel_map, sample
from ..systems import PAPER_TERMS, paper_with, paraphraser_alone, rank, suggest


def ranking_variants() -> dict[str, Preset]:
    without = {f"without {term}": [other for other in PAPER_TERMS if other != term] for term in PAPER_TERMS}
    variants = {"paper": list(PAPER_TERMS), **without, **{f"only {term}": [term] for term in PAPER_TERMS}}
    return {name: paper_with(terms) for name, terms in variants.items()}


def decoding_variants() -> dict[str, Preset]:
    return {
        "paraphraser alone": paraphraser_alone(),
        "no look-ahead": paraphraser_alone(look_ahead=False),
        "no hook": paraphraser_alone(hook=False),
        "neither": paraphraser_alone(hook=False, look_ahead=False),
    }


def run(item: Item, cache_file: Path) -> dict[str, list[str]]:
    variants = {**ranking_variants(), **decoding_variants()}
    guesses = {name: list(suggest(preset, item, cache_file)) for name, preset in variants.items()}
    return guesses | {f"{name} ranking": rank(preset, item, cache_file) for name, preset in ranking_variants().items()}


def main() -> None:
    parser = common_arguments(__doc__)
    parser.add_argument("--subsample", type=int, default=SUBSAMPLE, help="items of each benchmark")
    arguments = parser.parse_args()
    for benchmark in ("ls07", "coinco"):
        items = sample(benchmark, "test", arguments.data, arguments.subsample)
        answers = list(parallel_map(partial(run, cache_file=arguments.cache), items, arguments.jobs, benchmark))
        columns = {name: [answer[name] for answer in answers] for name in answers[0]}
        rows = []
        for first, *others in (ranking_variants(), decoding_variants()):
            for name in (first, *others):
                gap = gap_cell(columns[f"{name} ranking"], items) if f"{name} ranking" in columns else ""
                change = p_at_1_gain(columns[name], columns[first], items) if name != first else ""
                rows.append([name, *generation_cells(columns[name], items), gap, change])
        print_table(f"{benchmark} test, {len(items)} items", ["System", *COLUMNS.values(), "GAP", "P@1 change"], rows)


if __name__ == "__main__":
    main()
