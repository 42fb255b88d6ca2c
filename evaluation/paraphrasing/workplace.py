"""What the search makes of workplace sentences at its defaults: how much changes, and how the first result reads."""

from pathlib import Path

from ..blind_reading import add_reading_options
from ..cache import Store
from ..corpora import workplace_sentences
from ..reporting import mean, print_table
from ..sentence_reading import READING_COLUMNS, reading_cells, run_reading
from .measures import words_changed, words_replaced
from .setting import paraphrasing_arguments, stored_results

LABELS = Path(__file__).with_name("workplace_reading.tsv")
_UNTOUCHED = 40


def main() -> None:
    parser = paraphrasing_arguments(__doc__)
    parser.add_argument("--split", choices=["fit", "test"], default="test")
    parser.add_argument("--sentences", type=int, default=210)
    add_reading_options(parser)
    arguments = parser.parse_args()
    sentences = workplace_sentences(arguments.data, _UNTOUCHED + arguments.sentences, arguments.split)
    untouched, sources = [(one, one) for one in sentences[:_UNTOUCHED]], sentences[_UNTOUCHED:]
    results, seconds = stored_results("paraphrase-search", sources, Store(arguments.cache), arguments.dtype)
    firsts = [(source, own[0]["paraphrase"] if own else source) for source, own in zip(sources, results, strict=True)]
    changed = [pair for pair in firsts if pair[0] != pair[1]]
    run_reading([*changed, *untouched], LABELS, arguments)
    shares = [mean(100 * (len(own) >= least) for own in results) for least in (1, 5)]
    changes = [mean(measure(*pair) for pair in firsts) for measure in (words_changed, words_replaced)]
    header = ["Sentences", "With a result, %", "With five, %", "Words changed, %", "Words replaced, %", "Seconds each"]
    print_table("First results", header, [[len(sources), *shares, *changes, f"{seconds:.1f}"]])
    rows = [["First results", *reading_cells(changed, LABELS)], ["Untouched", *reading_cells(untouched, LABELS)]]
    print_table("Blind reading, model-labelled", ["Sentences", *READING_COLUMNS], rows)


if __name__ == "__main__":
    main()
