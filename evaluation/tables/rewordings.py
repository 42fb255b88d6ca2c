"""The paraphraser's greedy close rewordings of workplace test sentences: how much they change, and how they read."""

import csv
import random
import zlib
from collections.abc import Sequence
from pathlib import Path

from sentencex import segment

from paralsw.batching import batches
from paralsw.substitution.rewording import reword

from ..corpora import workplace_documents
from ..paraphrasing.measures import words_changed
from ..reporting import mean, print_table
from ..running import cached_pipeline, substitution_arguments

# Model-labelled, by two readers: one saw only the rewording, and the other both sentences.
LABELS = Path(__file__).with_name("rewordings_reading.tsv")
_WORDS = range(6, 36)
_BATCH_SIZE = 24


def workplace_sentences(data: Path, count: int) -> list[str]:
    lines = (line for text in workplace_documents("test", data) for line in text.splitlines())
    sentences = (" ".join(sentence.split()) for line in lines for sentence in segment("en", line))
    whole = {one for one in sentences if len(one.split()) in _WORDS and one[0].isupper() and one[-1] in ".?!"}
    return random.Random(0).sample(sorted(whole), count)


def pair_id(source: str, rewording: str) -> str:
    """Labels hold for these very words, and the sentences are not ours to copy."""
    return f"{zlib.crc32(f'{source} {rewording}'.encode()):08x}"


def reading_cells(pairs: Sequence[tuple[str, str]]) -> list[object]:
    labels = {
        row["id"]: row for row in csv.DictReader(LABELS.read_text(encoding="utf-8").splitlines(), delimiter="\t")
    }
    rows = [labels[pair_id(*pair)] for pair in pairs if pair_id(*pair) in labels]
    kinds = (["faithful"], ["natural"], ["faithful", "natural"])
    return [
        len(rows),
        *(mean(100 * all(row[k] == "1" for k in kind) for row in rows) if rows else "" for kind in kinds),
    ]


def main() -> None:
    parser = substitution_arguments(__doc__)
    parser.add_argument("--model", help="default: ours")
    parser.add_argument("--sentences", type=int, default=300)
    parser.add_argument("--sheet", type=Path, help="write the changed sentences with their ids here, for a reading")
    arguments = parser.parse_args()
    pipe = cached_pipeline(arguments.cache, paraphraser=arguments.model, preset="paraphraser")
    sources = workplace_sentences(arguments.data, arguments.sentences)
    written: dict[str, str] = {}
    for some in batches(sorted(sources, key=len), _BATCH_SIZE):
        drafts = reword(pipe.checkpoint, pipe.checkpoints.prompt, some)
        written |= {source: [*own, source][0] for source, own in zip(some, drafts, strict=True)}
    changed = [(source, written[source]) for source in sources if words_changed(source, written[source])]
    if arguments.sheet:
        with arguments.sheet.open("x", encoding="utf-8") as file:
            file.writelines("\t".join([pair_id(*pair), *pair]) + "\n" for pair in changed)
    row = [len(sources), len(changed), mean(map(words_changed, written, written.values())), *reading_cells(changed)]
    header = ["Sentences", "Changed", "Words changed, %", "Read", "Faithful, %", "Natural, %", "Both, %"]
    print_table("Greedy close rewordings", header, [row])


if __name__ == "__main__":
    main()
