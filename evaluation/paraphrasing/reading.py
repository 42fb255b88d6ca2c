"""Print first results at the default settings for someone to read, from inputs that the comparison does not use."""

from ..arguments import data_arguments
from ..cache import Store
from ..reporting import mean, print_table
from .corpora import FILES, paraphrase_sample
from .measures import words_changed, words_replaced
from .setting import search_pipeline


def main() -> None:
    parser = data_arguments(__doc__, cache="paraphrasing")
    parser.add_argument("--results", type=int, default=25, help="for each set")
    parser.add_argument("--skip", type=int, default=25, help="inputs of each set")
    arguments = parser.parse_args()
    pipe = search_pipeline(Store(arguments.cache))
    pairs: dict[str, list[tuple[str, str]]] = {}
    for name in list(FILES)[:4]:
        pairs[name], shown = [], 0
        for example in paraphrase_sample(name, arguments.data, 10_000)[arguments.skip :]:
            results = pipe(example.source, top_k=1)
            pairs[name].append((example.source, results[0]["paraphrase"] if results else example.source))
            if results:
                shown += 1
                print(f"{name} {shown}", *pairs[name][-1], sep="\n  ", flush=True)
            if shown == arguments.results:
                break
    rows = []
    for name, own in {**pairs, "All": [pair for part in pairs.values() for pair in part]}.items():
        answered = [pair for pair in own if pair[0] != pair[1]]
        shares = [(words_changed, own), (words_changed, answered), (words_replaced, answered)]
        rows.append([name, len(own), len(answered), *(mean(f(*pair) for pair in group) for f, group in shares)])
    header = ["Set", "Inputs", "Results", "Words changed, all inputs", "In results", "Words replaced in results"]
    print_table("First results", header, rows)


if __name__ == "__main__":
    main()
