"""The ablations of the paper's Tables 2 and 3, and the attention hook and the look-ahead."""

from functools import partial

from paralsw.substitution.presets import Preset

from ..reporting import COLUMNS, gap_cell, generation_cells, p_at_1_gain, print_table
from ..running import sample, substitution_arguments
from ..systems import PAPER_TERMS, System, answers_of, paper_with, paraphraser_alone, rank, suggest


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


def main() -> None:
    parser = substitution_arguments(__doc__)
    parser.add_argument("--items", type=int, default=300, help="of each benchmark")
    parser.add_argument("--gap", action="store_true", help="also rank each item's given candidates")
    arguments = parser.parse_args()
    variants = {**ranking_variants(), **decoding_variants()}
    systems: dict[str, System] = {
        name: partial(suggest, preset, cache_file=arguments.cache) for name, preset in variants.items()
    }
    for name, preset in ranking_variants().items() if arguments.gap else ():
        systems[f"{name} ranking"] = partial(rank, preset, cache_file=arguments.cache)
    for benchmark in ("ls07", "coinco"):
        items = sample(benchmark, "test", arguments.data, arguments.items)
        columns = answers_of(systems, items, arguments.jobs, benchmark)
        rows = []
        for first, *others in (ranking_variants(), decoding_variants()):
            for name in (first, *others):
                gap = gap_cell(columns[f"{name} ranking"], items) if f"{name} ranking" in columns else ""
                change = p_at_1_gain(columns[name], columns[first], items) if name != first else ""
                rows.append([name, *generation_cells(columns[name], items), gap, change])
        print_table(f"{benchmark} test, {len(items)} items", ["System", *COLUMNS.values(), "GAP", "P@1 change"], rows)


if __name__ == "__main__":
    main()
