"""What each source of rules adds to the first result for workplace sentences, and what a call costs."""

import time

from ..corpora import workplace_sentences
from ..reporting import mean, print_table
from .measures import words_changed
from .setting import paraphrasing_arguments, warm_pipeline

PPDB_WORDS = "ppdb/ppdb-2.0-lexical.scored-word-pairs.tsv.gz"


def main() -> None:
    parser = paraphrasing_arguments(__doc__)
    parser.add_argument("--sentences", type=int, default=20)
    arguments = parser.parse_args()
    sources, rows = workplace_sentences(arguments.data, arguments.sentences), []
    for rules in ("patterns", "editor", "paraphraser", "default", arguments.data / PPDB_WORDS):
        pipe = warm_pipeline("paraphrase-search", arguments.dtype, rules=rules)
        start = time.process_time()
        firsts = [own[0]["paraphrase"] if own else source for source, own in zip(sources, pipe(sources), strict=True)]
        seconds = (time.process_time() - start) / len(sources)
        changed = mean(map(words_changed, sources, firsts))
        rows.append([getattr(rules, "name", rules), sum(map(str.__ne__, sources, firsts)), changed, f"{seconds:.1f}"])
    print_table(f"{len(sources)} sentences", ["Rules", "With a result", "Words changed", "Processor seconds"], rows)


if __name__ == "__main__":
    main()
