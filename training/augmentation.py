"""The paper's Table 7: train on MSRP's paraphrases, alone and with inverted pairs made from its other sentences.

Arguments that this script does not know go to the training script.
"""

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from evaluation.arguments import data_arguments
from evaluation.cache import Store
from evaluation.paraphrasing.corpora import Example, paraphrase_sample, shuffled
from evaluation.paraphrasing.measures import REFERENCE_COLUMNS, bert_scores, reference_cells, words_changed
from evaluation.reporting import mean, print_table
from evaluation.running import load_pipeline
from paralsw.models.checkpoints import Checkpoint
from paralsw.pipelines.substitution import default_prompt
from paralsw.search.options import METHODS
from paralsw.search.pairs import Pair, as_tsv, inverted_pair
from paralsw.substitution.rewording import reword

BEAMS = 5
QUOTED = {"Original": "20.7 76.7 21.6 65", "+ MCPG": "25.3 69.6 24.5 63", "+ PTS": "25.3 71.1 24.6 63"}


def search_pairs(sentences: Sequence[str], store: Store) -> dict[str, list[Pair]]:
    pipe = load_pipeline("paraphrase-search")
    pairs: dict[str, list[Pair]] = {method: [] for method in METHODS}
    for sentence in tqdm(sentences, "Augmenting", mininterval=30):
        for method in METHODS:
            if (results := store.get(["augment", method, sentence])) is None:
                store.put(["augment", method, sentence], results := pipe(sentence, method=method, top_k=1))
            pairs[method] += [inverted_pair(sentence, result["paraphrase"]) for result in results]
    return pairs


def train(pairs: list[Pair], folder: Path, config: Path, flags: list[str]) -> None:
    """The training script resumes an interrupted run."""
    data = folder.with_suffix(".tsv")
    data.parent.mkdir(parents=True, exist_ok=True)
    if (folder / "config.json").exists() and data.read_text(encoding="utf-8") != as_tsv(pairs):
        raise SystemExit(f"{folder} holds a model that was trained on other pairs: choose another --runs.")
    data.write_text(as_tsv(pairs), encoding="utf-8")
    if not (folder / "config.json").exists():
        own = ["--data", str(data), "--output_dir", str(folder), "--both_directions", "false"]
        command = [sys.executable, "-m", "training.train_paraphraser", str(config), *own, *flags]
        subprocess.run(command, check=True, stdout=sys.stderr)


def score_cells(folder: Path, examples: Sequence[Example]) -> list[str]:
    model = AutoModelForSeq2SeqLM.from_pretrained(folder).eval()
    checkpoint = Checkpoint(model, AutoTokenizer.from_pretrained(folder))
    sources = [example.source for example in examples]
    outputs = [[*reword(checkpoint, default_prompt(model), [source], BEAMS)[0], source][0] for source in sources]
    references = [example.references for example in examples]
    changed = mean(map(words_changed, sources, outputs))
    return [*reference_cells(outputs, references, bert_scores(outputs, references)), changed]


def main() -> None:
    parser = data_arguments(__doc__, cache="paraphrasing")
    parser.add_argument("--pairs", type=int, default=40, help="original pairs; MSRP has 2,753")
    parser.add_argument("--sentences", type=int, default=40, help="sentences to paraphrase; MSRP has 2,646")
    parser.add_argument("--items", type=int, default=30, help="test pairs")
    parser.add_argument("--config", type=Path, default=Path(__file__).parent / "configs" / "augmentation.yaml")
    parser.add_argument("--runs", type=Path, default=Path("runs/augmentation"))
    arguments, flags = parser.parse_known_args()
    rows = shuffled("MSRP", arguments.data, tuning=True)
    original = [Pair(row.source, row.references[0]) for row in rows if row.is_paraphrase][: arguments.pairs]
    tests = paraphrase_sample("MSRP", arguments.data, arguments.items)
    tested = {text for example in tests for text in (example.source, *example.references)}
    unused = [text for row in rows if not row.is_paraphrase for text in (row.source, *row.references)]
    added = search_pairs(
        [text for text in unused if text not in tested][: arguments.sentences], Store(arguments.cache)
    )
    table = []
    for name, extra in zip(QUOTED, ([], added["mcpg"], added["pts"]), strict=True):
        folder = arguments.runs / name.strip("+ ").lower()
        train(original + extra, folder, arguments.config, ["--benchmarks", str(arguments.data), *flags])
        table.append([name, len(original + extra), *score_cells(folder, tests)])
    table += [[f"*{name}, quoted*", "", *cells.split(), ""] for name, cells in QUOTED.items()]
    print_table(
        f"MSRP test, {len(tests)} pairs", ["Training set", "Pairs", *REFERENCE_COLUMNS, "Words changed"], table
    )


if __name__ == "__main__":
    main()
