"""A blind reading of the keyed scheme's edits.

`--sheets FOLDER` writes two sheets. The first mixes edited words with untouched ones, and asks whether each reads
naturally. The second shows both wordings in random order, and asks whether they mean the same. Each goes to a reader
who sees nothing else. `--answers FOLDER` stores what they flagged. Without options, the stored verdicts are scored.
"""

from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

import paralsw
from paralsw.editing import threshold_for
from paralsw.text.edits import apply_edits
from paralsw.text.windows import context_window
from paralsw.watermark.keyed.checks import ParityChecks, encode
from paralsw.watermark.payload import Payload

from ..arguments import data_arguments
from ..corpora import CORPORA
from ..reporting import mean, print_table
from ..watermark.samples import cached_gate, draft_of

VERDICTS_FILE = Path(__file__).parents[1] / "watermark" / "reading.tsv"
EDITS = 200
_WORDS = 12_000


class Line(NamedTuple):
    """`new` is `old` where the word was not touched."""

    corpus: str
    start: int
    old: str
    new: str
    left: str
    right: str


def lines(data: Path, cache_file: Path, seed: int) -> list[Line]:
    """Edits as embedding makes them. The untouched words are sites too, so that their kind gives nothing away."""
    chooser, edited, untouched = Random(seed), [], []
    for corpus in CORPORA:
        draft = draft_of(corpus, _WORDS, data)
        agreement = ParityChecks.of(draft.sites, paralsw.Key(chooser.randbytes(32))).agreement(*encode(Payload()))
        stretch = range(seed * len(draft.sites) // 4, (seed + 1) * len(draft.sites) // 4)
        changes = draft.choose(
            [at for at in stretch if agreement[at] < 0], cached_gate(cache_file), threshold_for(None)
        )
        edits = [edit for change in changes for edit in change.edits]
        marked = apply_edits(draft.text, edits)

        def line(
            start: int, old: str, new: str, corpus: str = corpus, edits: list = edits, marked: str = marked
        ) -> Line:
            at = start + sum(len(edit["new"]) - len(edit["old"]) for edit in edits if edit["start"] < start)
            return Line(corpus, start, old, new, *context_window(marked, at, at + len(new), 25))

        kept = [options[0].edits[-1] for at in stretch if agreement[at] > 0 and (options := draft.options(at))]
        share = -(-EDITS // len(CORPORA))
        made = [change.edits[-1] for change in chooser.sample(changes, min(share + 6, len(changes)))]
        edited.append([line(edit["start"], edit["old"], edit["new"]) for edit in made])
        untouched.append([line(edit["start"], edit["old"], edit["old"]) for edit in chooser.sample(kept, share)])
    both = [*_in_turn(edited), *_in_turn(untouched)]
    return chooser.sample(both, len(both))


def _in_turn(corpora: list[list[Line]]) -> list[Line]:
    return [own[turn] for turn in range(EDITS) for own in corpora if turn < len(own)][:EDITS]


def write_sheets(sample: list[Line], folder: Path) -> None:
    chooser, natural, same = Random(0), [], []
    for number, line in enumerate(sample):
        natural.append(f"{number}\t{line.corpus}\t{line.left} [{line.new}]{line.right}\n")
        if line.old != line.new:
            same.append(f"{number}\t{line.left} [{' / '.join(chooser.sample([line.old, line.new], 2))}]{line.right}\n")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "natural.txt").write_text("".join(natural), encoding="utf-8")
    (folder / "same.txt").write_text("".join(same), encoding="utf-8")


def store_answers(sample: list[Line], folder: Path) -> None:
    """Each sheet's answer is a file of the numbers that were flagged."""
    flagged = [set(map(int, (folder / f"{sheet}.flagged").read_text().split())) for sheet in ("natural", "same")]
    rows = sorted([*line[:4], *(int(number not in flags) for flags in flagged)] for number, line in enumerate(sample))
    header = "# Model-labelled. Corpus, offset in its test part, old, new, reads naturally, means the same.\n"
    VERDICTS_FILE.write_text(header + "".join("\t".join(map(str, row)) + "\n" for row in rows), encoding="utf-8")


def report(sample: list[Line]) -> None:
    stored = [row.split("\t") for row in VERDICTS_FILE.read_text(encoding="utf-8").splitlines()[1:]]
    verdicts = {(corpus, int(start), old, new): list(map(int, flags)) for corpus, start, old, new, *flags in stored}
    if unread := sum(line[:4] not in verdicts for line in sample):
        raise SystemExit(f"{unread} of today's lines have no verdict: have the sheets read again.")
    edited, untouched = (
        100 * np.array([verdicts[line[:4]] for line in sample if (line.old != line.new) == wanted])
        for wanted in (True, False)
    )
    rows = [
        ["Edited", len(edited), mean(edited[:, 0]), mean(edited[:, 1]), mean(edited.min(1))],
        ["Untouched", len(untouched), mean(untouched[:, 0]), "", ""],
    ]
    print_table("Model-labelled, %", ["Words", "Count", "Reads naturally", "Means the same", "Both"], rows)


def main() -> None:
    parser = data_arguments(__doc__, cache="gate")
    parser.add_argument("--sheets", type=Path)
    parser.add_argument("--answers", type=Path)
    parser.add_argument("--quarter", type=int, choices=range(4), default=2, help="of each corpus's sample")
    arguments = parser.parse_args()
    sample = lines(arguments.data, arguments.cache, arguments.quarter)
    if arguments.sheets:
        return write_sheets(sample, arguments.sheets)
    if arguments.answers:
        store_answers(sample, arguments.answers)
    return report(sample)


if __name__ == "__main__":
    main()
