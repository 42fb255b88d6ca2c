"""The paper's method on the LS07 trial items. The rankers of `default` and `fast` are fitted on them."""

from functools import partial
from pathlib import Path

from ..reporting import COLUMNS, generation_cells, print_table
from ..running import Item, common_arguments, parallel_map, sample
from ..systems import named, paraphraser_alone, suggest


def run(item: Item, names: list[str], cache_file: Path) -> list[list[str]]:
    presets = (paraphraser_alone() if name == "paraphraser alone" else named(name) for name in names)
    return [list(suggest(preset, item, cache_file)) for preset in presets]


def main() -> None:
    parser = common_arguments(__doc__)
    parser.add_argument("--systems", nargs="+", default=["paraphraser alone", "paper", "ConCat"])
    arguments = parser.parse_args()
    items = sample("ls07", "trial", arguments.data)
    work = partial(run, names=arguments.systems, cache_file=arguments.cache)
    guesses = zip(*parallel_map(work, items, arguments.jobs, "LS07 trial"), strict=True)
    rows = [[name, *generation_cells(own, items)] for name, own in zip(arguments.systems, guesses, strict=True)]
    print_table(f"LS07 trial, {len(items)} items", ["System", *COLUMNS.values()], rows)


if __name__ == "__main__":
    main()
