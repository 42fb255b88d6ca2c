"""What each source of rules adds to the first result, and what a call costs with nothing cached."""

import time

from ..arguments import data_arguments
from ..reporting import mean, print_table
from ..running import load_pipeline
from .corpora import FILES, paraphrase_sample
from .measures import words_changed

PPDB_WORDS = "ppdb/ppdb-2.0-lexical.scored-word-pairs.tsv.gz"


def main() -> None:
    parser = data_arguments(__doc__, cache="paraphrasing")
    parser.add_argument("--items", type=int, default=5, help="for each set")
    arguments = parser.parse_args()
    examples = [e for name in list(FILES)[:4] for e in paraphrase_sample(name, arguments.data, arguments.items)]
    choices = {
        "`patterns`": ["patterns"],
        "`default`": ["default"],
        "`default` and `paraphraser`": ["default", "paraphraser"],
        "PPDB 2.0's word pairs": [arguments.data / PPDB_WORDS],
    }
    rows = []
    for name, rules in choices.items():
        pipe = load_pipeline("paraphrase-search", rules=rules)
        pipe("The first call also reads the large tables.")
        changed, seconds, answered = [], [], 0
        for example in examples:
            start = time.process_time()
            results = pipe(example.source)
            seconds.append(time.process_time() - start)
            changed.append(words_changed(example.source, results[0]["paraphrase"]) if results else 0.0)
            answered += bool(results)
        rows.append([name, answered, mean(changed), mean(seconds)])
    print_table(f"{len(examples)} inputs", ["Rules", "With a result", "Words changed", "Processor seconds"], rows)


if __name__ == "__main__":
    main()
