"""How well the search's BERTScore tells paraphrases from other pairs (the paper's section 3)."""

from collections.abc import Sequence

import numpy as np
from tqdm import tqdm

from paralsw.batching import batches
from paralsw.search.similarity import f1, token_states

from ..arguments import data_arguments
from ..cache import Store
from ..reporting import print_table, resamples, with_interval
from ..running import load_pipeline
from .corpora import shuffled
from .measures import BERT, bert_scores

QUOTED = {"QQP": 75.2, "PAWS": 67.0}
_PAIRS_PER_BATCH, _PAIRS_COMPARED = 100, 20


def auc(scores: np.ndarray, labels: np.ndarray) -> float:
    """The percentage of (paraphrase, other) pairs in the right order, ties counting half."""
    others, own = np.sort(scores[~labels]), scores[labels]
    return 50 * float(np.mean(np.searchsorted(others, own) + np.searchsorted(others, own, "right"))) / len(others)


def main() -> None:
    parser = data_arguments(__doc__, cache="paraphrasing")
    parser.add_argument("--items", type=int, default=1500, help="for each set")
    arguments = parser.parse_args()
    store = Store(arguments.cache)
    encoder = load_pipeline("paraphrase-search", rules="patterns", similarity_model=BERT[0]).judges["similarity"]

    def score(texts: Sequence[str]) -> list[float]:
        if (values := store.get(["auc", texts])) is None:
            states = token_states(encoder, texts)
            store.put(["auc", texts], values := list(map(f1, states[::2], states[1::2])))
        return values

    rows = []
    for name, quoted in QUOTED.items():
        examples = shuffled(name, arguments.data)[: arguments.items]
        texts = [text for example in examples for text in (example.source, example.references[0])]
        groups = tqdm(list(batches(texts, 2 * _PAIRS_PER_BATCH)), name, mininterval=30)
        scores = np.array([value for group in groups for value in score(group)])
        labels = np.array([example.is_paraphrase for example in examples])
        resampled = np.array([auc(scores[drawn], labels[drawn]) for drawn in resamples(len(scores))])
        first = examples[:_PAIRS_COMPARED]
        gap = np.abs(
            scores[: len(first)] - bert_scores([e.source for e in first], [e.references for e in first])
        ).max()
        rows.append([name, len(scores), with_interval(auc(scores, labels), resampled), quoted, f"{gap:.0e}"])
    header = ["Set", "Pairs", "AUC", "AUC, quoted", f"Largest gap to `bert-score`, {_PAIRS_COMPARED} pairs"]
    print_table("BERTScore as a detector of paraphrases", header, rows)


if __name__ == "__main__":
    main()
