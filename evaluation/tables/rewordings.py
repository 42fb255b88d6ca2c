"""The paraphraser's greedy close rewordings of workplace test sentences: how much they change, and how they read."""

from pathlib import Path

from paralsw.batching import batches
from paralsw.substitution.rewording import reword

from ..blind_reading import add_reading_options
from ..corpora import workplace_sentences
from ..paraphrasing.measures import words_changed
from ..reporting import mean, print_table
from ..running import cached_pipeline, substitution_arguments
from ..sentence_reading import READING_COLUMNS, reading_cells, run_reading

# Model-labelled, by two readers: one saw only the rewording, and the other both sentences.
LABELS = Path(__file__).with_name("rewordings_reading.tsv")
_BATCH_SIZE = 24


def main() -> None:
    parser = substitution_arguments(__doc__)
    parser.add_argument("--model", help="default: ours")
    parser.add_argument("--sentences", type=int, default=300)
    add_reading_options(parser)
    arguments = parser.parse_args()
    pipe = cached_pipeline(arguments.cache, paraphraser=arguments.model, preset="paraphraser")
    sources = workplace_sentences(arguments.data, arguments.sentences)
    written: dict[str, str] = {}
    for some in batches(sorted(sources, key=len), _BATCH_SIZE):
        drafts = reword(pipe.checkpoint, pipe.checkpoints.prompt, some)
        written |= {source: [*own, source][0] for source, own in zip(some, drafts, strict=True)}
    changed = [(source, written[source]) for source in sources if words_changed(source, written[source])]
    run_reading(changed, LABELS, arguments)
    row = [len(sources), len(changed), mean(map(words_changed, written, written.values()))]
    header = ["Sentences", "Changed", "Words changed, %", *READING_COLUMNS]
    print_table("Greedy close rewordings", header, [row + reading_cells(changed, LABELS)])


if __name__ == "__main__":
    main()
