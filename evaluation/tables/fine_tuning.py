"""A fine-tuned paraphraser against the checkpoint that it started from: alone, and inside `default`."""

from functools import partial
from pathlib import Path

from paralsw.substitution.presets import Preset

from ..reporting import COLUMNS, generation_cells, p_at_1_gain, print_table
from ..running import Item, common_arguments, parallel_map, sample
from ..systems import named, suggest


def presets() -> dict[str, Preset]:
    """Alone, its words are ordered by their first token. That needs no pass beyond those of `default`."""
    alone = named("paraphraser")
    return {"alone": {**alone, "stages": alone["stages"][:1]}, "inside default": named("default")}


def run(item: Item, models: list[str | None], cache_file: Path) -> list[dict[str, list[str]]]:
    return [
        {name: list(suggest(preset, item, cache_file, paraphraser=model)) for name, preset in presets().items()}
        for model in models
    ]


def main() -> None:
    parser = common_arguments(__doc__)
    parser.add_argument("--model", required=True, help="the fine-tuned model")
    parser.add_argument("--start", help="the checkpoint that it started from (default: the default paraphraser)")
    parser.add_argument("--items", type=int, default=2000)
    arguments = parser.parse_args()
    items = sample("coinco", "test", arguments.data, arguments.items)
    work = partial(run, models=[arguments.start, arguments.model], cache_file=arguments.cache)
    answers = list(parallel_map(work, items, arguments.jobs, "CoInCo"))
    rows = []
    for name in presets():
        before, after = ([answer[side][name] for answer in answers] for side in (0, 1))
        rows.append([name, "before", *generation_cells(before, items), ""])
        rows.append([name, "after", *generation_cells(after, items), p_at_1_gain(after, before, items)])
    print_table(
        f"CoInCo test, {len(items)} items", ["Paraphraser", "Fine-tuning", *COLUMNS.values(), "P@1 change"], rows
    )


if __name__ == "__main__":
    main()
