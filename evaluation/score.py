"""Score a checkpoint, a preset or a file of predictions on LS07, CoInCo and SWORDS."""

import argparse
import json
import sys
from functools import partial
from pathlib import Path
from typing import Any

from paralsw.files.decoding import decode
from paralsw.substitution.presets import PRESET_NAMES

from .benchmarks import SPLITS
from .reporting import COLUMNS, gap_cell, generation_cells, print_table
from .running import Item, sample, substitution_arguments
from .systems import System, answers_of, concat, rank, suggest
from .tables.swords import SETTINGS, f_cell, f_counts

REPORTED = ("ls07:test", "coinco:test", "swords:dev")
_EXPORTED = ("benchmark", "id", "text", "start", "end", "lemma", "pos", "candidates")

Answers = dict[str, list[Any]]


def _read_text(path: Path) -> str:
    return decode(path.read_bytes(), str(path), limit=sys.maxsize).text


def read_predictions(path: Path) -> dict[tuple[str, str], dict[str, Any]]:
    """The lines of a JSON Lines file, by their `benchmark` and `id`."""
    predictions = {}
    for number, line in enumerate(_read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            key, lists = (row["benchmark"].lower(), str(row["id"])), [row["substitutes"], row.get("ranking", [])]
            valid = all(isinstance(words, list) and all(isinstance(word, str) for word in words) for words in lists)
        except (ValueError, KeyError, TypeError, AttributeError):
            valid = False
        if not valid:
            raise ValueError(
                f"{path}, line {number}: need a JSON object with benchmark, id and a list of substitutes."
            )
        if key in predictions:
            raise ValueError(f"{path}, line {number}: {key[0]} item {key[1]} has a line already.")
        predictions[key] = row
    return predictions


def answers_in(predictions: dict[tuple[str, str], dict[str, Any]], items: list[Item]) -> Answers:
    """An item with no line counts as unanswered, so that leaving out the hard ones gains nothing."""
    rows = [predictions.get((item["benchmark"], item["id"]), {}) for item in items]
    if missing := sum(not row for row in rows):
        print(
            f"{missing:,} of {len(items):,} {items[0]['benchmark']} items have no line, and score 0.", file=sys.stderr
        )
    answers: Answers = {"suggest": [dict.fromkeys(row.get("substitutes", []), 1.0) for row in rows]}
    if any("ranking" in row for row in rows):
        answers["rank"] = [row.get("ranking", []) for row in rows]
    return answers


def _run(items: list[Item], arguments: argparse.Namespace) -> Answers:
    preset = arguments.preset
    # A shipped preset goes by name, so that it asks a checkpoint of the caller's about every target.
    if preset not in (None, *PRESET_NAMES):
        preset = concat() if preset == "ConCat" else json.loads(_read_text(Path(preset)))
    options = {"cache_file": arguments.cache, "paraphraser": arguments.model}
    systems: dict[str, System] = {"suggest": partial(suggest, preset, **options)}
    if arguments.gap and items[0]["candidates"]:
        systems["rank"] = partial(rank, preset, **options)
    return answers_of(systems, items, arguments.jobs, items[0]["benchmark"])


def report(split: str, answers: Answers, items: list[Item]) -> None:
    if items[0]["benchmark"] == "swords":
        counts = f_counts(answers["suggest"], items, -float("inf"))
        cells = {f"F@10, {setting.replace('_', ' ')}": f_cell(counts[setting]) for setting in SETTINGS}
    else:
        cells = dict(zip(COLUMNS.values(), generation_cells(answers["suggest"], items), strict=True))
        if "rank" in answers:
            cells["GAP"] = gap_cell(answers["rank"], items)
    print_table(f"{split}, {len(items):,} items", list(cells), [list(cells.values())])


def score(arguments: argparse.Namespace) -> None:
    splits = {}
    for split in arguments.benchmarks:
        name, part = split.split(":")
        splits[split] = sample(name, part, arguments.data, arguments.items)
    if arguments.write_items:
        rows = ({name: item[name] for name in _EXPORTED} for items in splits.values() for item in items)
        with arguments.write_items.open("x", encoding="ascii") as file:
            file.writelines(json.dumps(row) + "\n" for row in rows)
        return
    predictions = read_predictions(arguments.predictions) if arguments.predictions else None
    for split, items in splits.items():
        report(split, _run(items, arguments) if predictions is None else answers_in(predictions, items), items)


def main(argv: list[str] | None = None) -> None:
    parser = substitution_arguments(__doc__)
    splits = [f"{name}:{split}" for name in SPLITS for split in SPLITS[name]]
    parser.add_argument("--benchmarks", nargs="+", choices=splits, default=REPORTED)
    parser.add_argument("--items", type=int, help="score a seeded sample of this many items of each")
    parser.add_argument("--model", help="a Seq2Seq checkpoint, adapter or saved pipeline (default: ours)")
    parser.add_argument("--preset", help="a preset's name, ConCat, or a JSON file (default: the model's own)")
    parser.add_argument("--gap", action="store_true", help="also rank each item's given candidates")
    parser.add_argument("--predictions", type=Path, help="score this JSON Lines file, and run no model")
    parser.add_argument(
        "--write-items", type=Path, metavar="FILE", help="write the items for your own system, and stop"
    )
    arguments = parser.parse_args(argv)
    if arguments.predictions and (arguments.model or arguments.preset):
        parser.error("--predictions takes the place of --model and --preset")
    try:
        score(arguments)
    except (OSError, ValueError) as error:
        parser.exit(2, f"error: {error}\n")


if __name__ == "__main__":
    main()
