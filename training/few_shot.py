"""Does augmentation help an intent classifier and a slot tagger that have five examples of each intent?

Each seed draws its examples from one pool, which has no sentence that the paraphraser was trained on. Each example
stays, and gains four rows: its variants, filled up with copies. nlpaug is told to leave the spans' words alone, and
the spans are found again in its output. A variant that lost one trains the classifier only, and the tagger gets a
copy in its place. Both models are fixed, and see neither case, accents nor spacing, which nlpaug does not keep.

Variants are stored by system and row, not by code: use another --cache after changing an augmenter.
"""

import random
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from scipy import stats
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline, make_union
from tqdm import tqdm

from evaluation.arguments import data_arguments
from evaluation.cache import Store
from evaluation.corpora import INTENT_SETS, intent_rows
from evaluation.reporting import print_table
from evaluation.running import load_pipeline
from paralsw.batching import batches

from .nlpaug_baselines import TOKEN, Augment, Row, contextual_augmenter, synonym_augmenter, words
from .rewordings.store import load_rewordings

SHOTS, SEEDS, COUNT, BATCH = 5, 5, 4, 16
PLAIN = {"none": "No augmentation", "repeat": "Rows repeated"}
SYSTEMS = {**PLAIN, "synonym": "nlpaug, WordNet", "contextual": "nlpaug, DistilBERT", "ours": "Ours"}
MEASURES = ("BANKING77 accuracy", "SNIPS accuracy", "SNIPS slot F1")
WARM_UP = ("I would like to know why the payment that I made yesterday has not shown up yet.", "play some quiet jazz")


def draws(rows: Sequence[Row], excluded: set[str], pool: int) -> list[list[Row]]:
    """Each seed's training set."""
    intents = defaultdict(list)
    for text, row in {" ".join(row["text"].split()): row for row in rows}.items():
        if text not in excluded:
            intents[row["label"]].append(row)
    pools = [random.Random(label).sample(own, len(own))[:pool] for label, own in sorted(intents.items())]
    return [[row for own in pools for row in seed.sample(own, SHOTS)] for seed in map(random.Random, range(SEEDS))]


def load_augmenter(system: str, dtype: str) -> Augment:
    if system == "ours":
        return load_pipeline("text-augmentation", dtype=getattr(torch, dtype))
    return synonym_augmenter() if system == "synonym" else contextual_augmenter(getattr(torch, dtype))


def stored_outputs(system: str, dtype: str, rows: Sequence[Row], store: Store) -> dict[str, Row]:
    """For each text, its `variants` and its share of its batch's processor `seconds`."""
    inputs = {row["text"]: {"text": row["text"], "spans": row["spans"]} for row in rows}
    key = [system, None if system == "synonym" else dtype, COUNT]
    if missing := [row for row in inputs.values() if store.get([*key, row]) is None]:
        augment = load_augmenter(system, dtype)
        augment([{"text": text, "spans": []} for text in WARM_UP], count=COUNT)  # what loads lazily is not timed
        for batch in tqdm(list(batches(missing, BATCH)), SYSTEMS[system], mininterval=30):
            start = time.process_time()
            results = list(augment(batch, count=COUNT))
            seconds = (time.process_time() - start) / len(batch)
            for row, variants in zip(batch, results, strict=True):
                store.put([*key, row], {"variants": variants, "seconds": seconds})
    return {text: store.get([*key, row]) for text, row in inputs.items()}


def extended(rows: Sequence[Row], outputs: dict[str, Row], count: int, tagged: bool = False) -> list[Row]:
    """Each row and `count` more. With `tagged`, only variants that have their spans are used."""
    result = []
    for row in rows:
        variants = outputs.get(row["text"], {}).get("variants", [])
        usable = [{**row, **one} for one in variants if not tagged or one["spans"] is not None]
        result += [row, *(usable + [row] * count)[:count]]
    return result


def intent_accuracy(train: Sequence[Row], test: Sequence[Row]) -> float:
    features = make_union(
        TfidfVectorizer(token_pattern=r"\S+", ngram_range=(1, 2), sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), sublinear_tf=True),
    )
    model = make_pipeline(features, LogisticRegression(C=10, max_iter=300))
    known, unknown = ([" ".join(words(row["text"])) for row in rows] for rows in (train, test))
    return 100 * model.fit(known, [row["label"] for row in train]).score(unknown, [row["label"] for row in test])


def to_tags(row: Row) -> list[str]:
    tokens = list(TOKEN.finditer(row["text"]))
    tags = ["O"] * len(tokens)
    for span in row["spans"]:
        inside = [at for at, token in enumerate(tokens) if token.start() < span["end"] and token.end() > span["start"]]
        for at in inside:
            tags[at] = f"{'B' if at == inside[0] else 'I'}-{span['label']}"
    return tags


def from_tags(text: str, tags: Sequence[str]) -> list[Row]:
    """An I tag that continues no span begins one, as in CoNLL's scorer."""
    spans: list[Row] = []
    for token, tag, previous in zip(TOKEN.finditer(text), tags, ["O", *tags], strict=False):
        if tag[0] == "I" and tag[2:] == previous[2:]:
            spans[-1]["end"] = token.end()
        elif tag != "O":
            spans.append({"start": token.start(), "end": token.end(), "label": tag[2:]})
    return spans


def span_f1(predicted: Sequence[Sequence[Row]], gold: Sequence[Sequence[Row]]) -> float:
    found, wanted = (
        {(number, span["start"], span["end"], span["label"]) for number, spans in enumerate(side) for span in spans}
        for side in (predicted, gold)
    )
    return 200 * len(found & wanted) / max(len(found) + len(wanted), 1)


def windows(text: str) -> list[dict[str, object]]:
    padded = ["<s>", "<s>", *words(text), "</s>", "</s>"]
    return [
        {str(offset): padded[at + offset] for offset in range(-2, 3)}
        | {"left": " ".join(padded[at - 2 : at]), "right": " ".join(padded[at + 1 : at + 3])}
        | {"prefix": padded[at][:3], "suffix": padded[at][-3:], "number": padded[at].isdigit()}
        for at in range(2, len(padded) - 2)
    ]


def slot_f1(train: Sequence[Row], test: Sequence[Row]) -> float:
    model = make_pipeline(DictVectorizer(), LogisticRegression(C=10, max_iter=300))
    model.fit([one for row in train for one in windows(row["text"])], [tag for row in train for tag in to_tags(row)])
    features = [windows(row["text"]) for row in test]
    tags = iter(model.predict([one for own in features for one in own]).tolist())
    predicted = [from_tags(row["text"], [next(tags) for _ in own]) for row, own in zip(test, features, strict=True)]
    return span_f1(predicted, [row["spans"] for row in test])


def seed_scores(sets: dict[str, list[list[Row]]], outputs: dict[str, Row], count: int, data: Path) -> np.ndarray:
    """A row for each of `MEASURES`, and a column for each seed."""
    tests = {name: intent_rows(name, "test", data) for name in INTENT_SETS}
    intents = [[intent_accuracy(extended(own, outputs, count), tests[name]) for own in sets[name]] for name in tests]
    slots = [slot_f1(extended(own, outputs, count, tagged=True), tests["snips"]) for own in sets["snips"]]
    return np.array([*intents, slots])


def output_cells(outputs: dict[str, Row]) -> list[str]:
    """A variant is distinct if its words are neither the row's nor another variant's."""
    distinct = [
        len({tuple(words(one["text"])) for one in own["variants"]} - {tuple(words(text))})
        for text, own in outputs.items()
    ]
    lost = sum(one["spans"] is None for own in outputs.values() for one in own["variants"])
    seconds = sum(own["seconds"] for own in outputs.values())
    return [f"{np.mean(distinct):.2f}", str(lost), f"{len(outputs) / seconds:.2f}"]


def difference_cell(differences: np.ndarray) -> str:
    """Student's interval, since five seeds are too few to resample."""
    return f"{differences.mean():+.1f} ±{stats.t.ppf(0.975, len(differences) - 1) * stats.sem(differences):.1f}"


def main() -> None:
    parser = data_arguments(__doc__, cache="few-shot")
    parser.add_argument("--pool", type=int, default=12, help="examples of each intent that the seeds draw from")
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=list(SYSTEMS))
    parser.add_argument("--dtype", choices=["float32", "bfloat16"], default="float32", help="of the neural augmenters")
    arguments = parser.parse_args()
    if arguments.pool <= SHOTS:
        parser.error(f"--pool must be more than {SHOTS}, or all seeds draw the same examples")
    torch.set_num_threads(1)
    excluded = {" ".join(entry.source.split()) for entry in load_rewordings(arguments.data)}
    sets = {name: draws(intent_rows(name, "train", arguments.data), excluded, arguments.pool) for name in INTENT_SETS}
    rows = [row for own in sets.values() for drawn in own for row in drawn]
    scores, table = {}, []
    for system in arguments.systems:
        outputs = {} if system in PLAIN else stored_outputs(system, arguments.dtype, rows, Store(arguments.cache))
        scores[system] = seed_scores(sets, outputs, 0 if system == "none" else COUNT, arguments.data)
        cells = [f"{own.mean():.1f} ({own.std(ddof=1):.1f})" for own in scores[system]]
        table.append([SYSTEMS[system], *cells, *(output_cells(outputs) if outputs else [""] * 3)])
    print_table(
        f"{SHOTS} of {arguments.pool} examples an intent, {arguments.dtype}: mean (standard deviation), {SEEDS} seeds",
        ["System", *MEASURES, "Distinct variants a row", "Variants that lost a span", "Rows a processor second"],
        table,
    )
    if (ours := scores.pop("ours", None)) is not None and scores:
        gains = [[SYSTEMS[system], *map(difference_cell, ours - own)] for system, own in scores.items()]
        print_table("Ours minus each system, paired by seed, with 95% intervals", ["System", *MEASURES], gains)


if __name__ == "__main__":
    main()
