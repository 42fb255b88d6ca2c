"""Mark the workplace test documents as the pipeline does, and score a blind reading of the edits."""

from functools import partial
from pathlib import Path
from random import Random

import paralsw
from paralsw.editing import threshold_for
from paralsw.editing.marking import marking_judge
from paralsw.editing.review import remembering
from paralsw.watermark.keyed.draft import Draft
from paralsw.watermark.keyed.embedding import Marker
from paralsw.watermark.payload import Payload

from ..arguments import data_arguments
from ..blind_reading import Line, add_reading_options, line_for, run_reading
from ..corpora import workplace_documents
from ..running import parallel_map
from ..watermark.samples import cached_gate

VERDICTS_FILE = Path(__file__).parents[1] / "watermark" / "reading.tsv"
_EDITS, _UNTOUCHED, _MOST_WORDS = 400, 150, 2500


def lines_of(cache_file: Path, document: tuple[int, str]) -> tuple[list[Line], list[Line]]:
    """The edits for a 32-bit id or else for presence; and untouched words that could have changed as well."""
    (number, text), threshold = document, threshold_for(None)
    draft, judge = Draft(text), remembering(marking_judge(cached_gate(cache_file), threshold))
    marker = Marker(paralsw.Key(Random(number).randbytes(32)), judge)
    results = (marker.mark(draft, payload, threshold) for payload in (Payload(id=2**31 + number), Payload()))
    if (result := next(filter(None, results), None)) is None:
        return [], []
    edits, line = result["edits"], partial(line_for, f"workplace/{number}", text)
    offered = {change.edits[-1]["start"]: change.edits[-1] for change in draft.safe(draft.changes, judge, threshold)}
    kept = [own for own in offered.values() if all(own["end"] < e["start"] or e["end"] < own["start"] for e in edits)]
    made = [edit for edit in edits if edit["new"].lower() not in ("a", "an")]  # an article is read with its word
    return [line(edit, edits) for edit in made], [line({**own, "new": own["old"]}, edits) for own in kept]


def main() -> None:
    parser = data_arguments(__doc__, cache="gate")
    add_reading_options(parser)
    parser.add_argument("--documents", type=int, default=70, help="a seeded sample")
    parser.add_argument("--jobs", type=int, default=2, help="processes")
    arguments = parser.parse_args()
    documents = [
        own for own in enumerate(workplace_documents("test", arguments.data)) if len(own[1].split()) <= _MOST_WORDS
    ]
    documents = Random(0).sample(documents, arguments.documents)
    found = list(parallel_map(partial(lines_of, arguments.cache), documents, arguments.jobs, "Marking"))
    edited, untouched = ([line for own in found for line in own[kind]] for kind in (0, 1))
    print(f"{sum(bool(own[0]) for own in found)} of {len(documents)} documents took a mark, by {len(edited):,} edits.")
    chooser = Random(0)
    sample = chooser.sample(edited, _EDITS) + chooser.sample(untouched, _UNTOUCHED)
    run_reading(chooser.sample(sample, len(sample)), VERDICTS_FILE, arguments, lambda line: "Workplace prose")


if __name__ == "__main__":
    main()
