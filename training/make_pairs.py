"""Write pairs that teach word choice: a sentence, and the same sentence with some of its words replaced.

The substitutes are those of CoInCo's fitting split, or those that our own substituter finds in a text.
"""

import argparse
import random
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm

from evaluation.running import Item, load_pipeline, sample
from paralsw.files.outputs import write_atomically
from paralsw.substitution.candidates import usable_candidates
from paralsw.substitution.slots import Slot
from paralsw.text.surface import replace_word
from paralsw.text.tagging import analyse
from paralsw.text.words import Span

# For each word that may change, its substitutes with their weights.
Choices = dict[Span, dict[str, float]]

_SHARE_REPLACED = 0.6
_LONGEST_SENTENCE = 40
_LEAST_AGREEMENT = 2


def teaches_paraphraser(item: Item) -> bool:
    """A third of the sentences do. Rankers are fitted on the rest, or they would trust memorised answers."""
    return item["benchmark"] == "coinco" and zlib.crc32(item["text"].encode()) % 3 == 0


def labelled_choices(data: Path) -> dict[str, Choices]:
    sentences: dict[str, Choices] = defaultdict(dict)
    for item in filter(teaches_paraphraser, sample("coinco", "fit", data)):
        text, start, end = item["text"], item["start"], item["end"]
        pieces = (text[:start].rstrip(), text[start:end], text[end:])
        slot = Slot(*pieces, analyse(*pieces, item["pos"]))
        # Squared, so that the answers on which people agree prevail.
        weights = {
            candidate.form: float(count**2)
            for answer, count in zip(item["gold"], item["counts"], strict=True)
            for candidate in usable_candidates(slot, [answer.strip()])
            if count >= _LEAST_AGREEMENT
        }
        if weights:
            sentences[text][start, end] = weights
    return sentences


def suggested_choices(sentences: list[str], preset: str) -> dict[str, Choices]:
    suggestions = load_pipeline(preset=preset)(iter(tqdm(sentences, mininterval=10)), top_k=5, threshold=0.3)
    return {
        sentence: {
            (word["start"], word["end"]): weights
            for word in words
            if (
                weights := {
                    item["substitute"]: item["score"] ** 4
                    for item in word["substitutes"]
                    if item["sequence"] == replace_word(sentence, word["start"], word["end"], item["substitute"])
                }
            )
        }
        for sentence, words in zip(sentences, suggestions, strict=True)
    }


def rewordings(sentence: str, choices: Choices, count: int, chooser: random.Random) -> Iterator[str]:
    for _ in range(count):
        text = sentence
        for (start, end), weights in sorted(choices.items(), reverse=True):
            if chooser.random() < _SHARE_REPLACED and text[start:end] == sentence[start:end]:
                text = replace_word(text, start, end, chooser.choices(list(weights), list(weights.values()))[0])
        if text != sentence:
            yield text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="a TSV file to write")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--coinco", type=Path, metavar="DATA", help="the folder that holds coinco/")
    source.add_argument("--sentences", type=Path, help="a UTF-8 file with one sentence a line")
    parser.add_argument("--preset", default="fast")
    parser.add_argument("--rewordings", type=int, default=10, help="draws for each sentence")
    arguments = parser.parse_args()
    if arguments.output.exists():
        parser.error(f"{arguments.output} exists already")
    if arguments.coinco:
        sentences = labelled_choices(arguments.coinco)
    else:
        lines = arguments.sentences.read_text(encoding="utf-8-sig").splitlines()
        sentences = suggested_choices([line for line in lines if line.strip()], arguments.preset)
    chooser = random.Random(0)
    pairs = [
        f"{' '.join(sentence.split())}\t{' '.join(text.split())}\n"
        for sentence, choices in sentences.items()
        if len(sentence.split()) <= _LONGEST_SENTENCE
        for text in rewordings(sentence, choices, arguments.rewordings, chooser)
    ]
    write_atomically(arguments.output, "".join(["sentence1\tsentence2\n", *pairs]).encode())
    print(f"Wrote {len(pairs):,} pairs.")


if __name__ == "__main__":
    main()
