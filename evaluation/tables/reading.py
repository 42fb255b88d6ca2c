"""A blind reading of the keyed scheme's edits. Without options, the stored verdicts are scored."""

from pathlib import Path
from random import Random

import paralsw
from paralsw.editing import threshold_for
from paralsw.watermark.keyed.checks import ParityChecks, encode
from paralsw.watermark.payload import Payload

from ..arguments import data_arguments
from ..blind_reading import Line, add_reading_options, line_for, run_reading
from ..corpora import CORPORA
from ..watermark.samples import cached_gate, draft_of

VERDICTS_FILE = Path(__file__).parents[1] / "watermark" / "reading.tsv"
EDITS = 200
_WORDS = 12_000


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
        kept = [options[0].edits[-1] for at in stretch if agreement[at] > 0 and (options := draft.options(at))]
        share = -(-EDITS // len(CORPORA))
        made = [change.edits[-1] for change in chooser.sample(changes, min(share + 6, len(changes)))]
        edited.append([line_for(corpus, draft.text, edit, edits) for edit in made])
        untouched.append(
            [line_for(corpus, draft.text, {**edit, "new": edit["old"]}, edits) for edit in chooser.sample(kept, share)]
        )
    both = [*_in_turn(edited), *_in_turn(untouched)]
    return chooser.sample(both, len(both))


def _in_turn(corpora: list[list[Line]]) -> list[Line]:
    return [own[turn] for turn in range(EDITS) for own in corpora if turn < len(own)][:EDITS]


def main() -> None:
    parser = data_arguments(__doc__, cache="gate")
    add_reading_options(parser)
    parser.add_argument("--quarter", type=int, choices=range(4), default=2, help="of each corpus's sample")
    arguments = parser.parse_args()
    sample = lines(arguments.data, arguments.cache, arguments.quarter)
    run_reading(sample, VERDICTS_FILE, arguments, lambda line: "Six corpora")


if __name__ == "__main__":
    main()
