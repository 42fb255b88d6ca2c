"""Propose swaps for common words that have none yet: pairs that are each other's best substitutes in a sentence.

What it prints has to be read, and graded, before it goes into `swaps/`.
"""

from collections import Counter

from evaluation.arguments import data_arguments
from evaluation.corpora import FITTING_CORPORA, load_corpus
from evaluation.running import load_pipeline
from paralsw.text.windows import context_window
from paralsw.text.words import prose_words

from .vetted import vetted

_LEAST_SCORE, _RETURNS_WITHIN = 0.5, 3


def main() -> None:
    parser = data_arguments(__doc__)
    parser.add_argument(
        "--skip", type=int, default=150, help="of the commonest words, which are mostly function words"
    )
    parser.add_argument("--words", type=int, default=100)
    arguments = parser.parse_args()
    text = "\n\n".join(load_corpus(name, "fit", arguments.data) for name in FITTING_CORPORA)
    spans = list(prose_words(text))
    last_use = {text[start:end]: (start, end) for start, end in spans}
    known = {swap.source for swap in vetted()[0]}
    counts = Counter(word for start, end in spans if (word := text[start:end]).islower() and word.isalpha())
    words = [word for word, _ in counts.most_common()[arguments.skip :] if word not in known][: arguments.words]
    pipe = load_pipeline(preset="fast")
    for word in words:
        left, right = context_window(text, *last_use[word], 14)

        def substitutes(form: str, left: str = left, right: str = right) -> list[dict]:
            return pipe(f"{left} {form}{right}", target=form, start=len(left) + 1, top_k=_RETURNS_WITHIN)

        best = [result["substitute"] for result in substitutes(word)[:1] if result["score"] >= _LEAST_SCORE]
        if best and word in (result["substitute"] for result in substitutes(best[0])):
            print(f"{word}\t{best[0]}", flush=True)


if __name__ == "__main__":
    main()
