"""Write a sheet of rewordings for a reader to grade, or add a graded sheet to the labels.

The sentences come from the fitting splits. The paraphraser was not trained on them, as it was not on a user's.
"""

import json
import random
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from evaluation.corpora import INTENT_SETS, intent_rows, workplace_sentences
from evaluation.paraphrasing.setting import paraphrasing_arguments, warm_pipeline
from paralsw.batching import batches
from paralsw.search.draft_rules import DraftRules
from paralsw.search.lattice import Lattice
from paralsw.search.pattern_rules import pattern_rules
from paralsw.search.pattern_table import PATTERNS
from paralsw.search.request_patterns import REQUEST_PATTERNS
from paralsw.search.sentences import Sentence, read_sentences

from ..rewordings.store import as_edits, load_rewordings, place_of
from .examples import LABELS

_DRAFTS_SHOWN, _POOL = 8, 3000


def unseen_sentences(data: Path, counts: dict[str, int], first: int) -> Iterator[Sentence]:
    """`first` lets several sheets have different sentences."""
    trained = {entry.source for entry in load_rewordings(data)}
    for name, count in counts.items():
        if name in INTENT_SETS:
            rows = random.Random(1).sample(intent_rows(name, "train", data), _POOL)
        else:  # the opening of this sample is where the search's defaults are tried
            rows = [{"text": text, "spans": []} for text in workplace_sentences(data, _POOL, "fit")[::-1]]
        unseen = (row for row in rows if row["text"] not in trained and place_of(row["text"], data))
        for row in islice(unseen, first, first + count):
            yield from read_sentences(row["text"], [(span["start"], span["end"]) for span in row["spans"]])[:1]


def reworded(sentences: list[Sentence], drafts: DraftRules | None, table: str) -> Iterator[tuple[str, list[str]]]:
    """By the table's patterns, unless there are drafts."""
    chooser = random.Random(0)
    for batch in batches(sentences, 32):
        if drafts:
            drafts.read_ahead(batch)
        for sentence in batch:
            texts = Lattice(
                sentence, next(drafts(sentence) if drafts else pattern_rules(sentence, table))
            ).single_texts()
            yield sentence.text, chooser.sample(texts, min(len(texts), _DRAFTS_SHOWN))


def write_sheet(rewordings: Iterable[tuple[str, list[str]]], data: Path, folder: Path) -> None:
    records, lines, number = list[dict[str, Any]](), [], 0
    for source, drafts in rewordings:
        if drafts:
            records.append({**(place_of(source, data) or {}), "edits": [as_edits(source, one) for one in drafts]})
            lines += ["", f"# {source}", *(f"{number + at}\t{draft}" for at, draft in enumerate(drafts))]
            number += len(drafts)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "records.json").write_text(json.dumps(records), encoding="utf-8")
    (folder / "sheet.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")


def add_grades(folder: Path) -> None:
    """grades.txt has each line's number and its grade, as in `17:2`."""
    items = (item.split(":") for item in (folder / "grades.txt").read_text(encoding="utf-8").split())
    grades = {int(number): int(grade) for number, grade in items}
    lines, number = [], 0
    for record in json.loads((folder / "records.json").read_text(encoding="utf-8")):
        own = [grades[number + at] for at in range(len(record["edits"]))]
        lines.append(json.dumps({**record, "grades": own}, ensure_ascii=False, separators=(",", ":")) + "\n")
        number += len(own)
    with LABELS.open("a", encoding="utf-8") as file:
        file.writelines(lines)


def main() -> None:
    parser = paraphrasing_arguments(__doc__)
    parser.add_argument("folder", type=Path, help="its grades are added if it has a grades.txt")
    parser.add_argument(
        "--sentences", type=int, default=50, help="from workplace prose; with 0, the patterns for requests apply too"
    )
    parser.add_argument("--requests", type=int, default=30, help="from each set of intents")
    parser.add_argument("--first", type=int, default=0, help="how many of each kind to pass over")
    parser.add_argument("--patterns", action="store_true", help="show the patterns' results in place of drafts")
    arguments = parser.parse_args()
    if (arguments.folder / "grades.txt").exists():
        return add_grades(arguments.folder)
    counts = {"workplace": arguments.sentences, **dict.fromkeys(INTENT_SETS, arguments.requests)}
    sentences = list(unseen_sentences(arguments.data, counts, arguments.first))
    drafts = None if arguments.patterns else warm_pipeline("paraphrase-search", arguments.dtype).drafts
    table = PATTERNS + REQUEST_PATTERNS * (not arguments.sentences)
    return write_sheet(reworded(sentences, drafts, table), arguments.data, arguments.folder)


if __name__ == "__main__":
    main()
