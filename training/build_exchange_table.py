"""Inflect the pairs in exchange_pairs.txt into the table of the exchange scheme's format 1.

Format 1 pins the table by its digest. If a newer library inflects differently, the result can only serve a new format.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from transformers import AutoTokenizer

from paralsw.text.inflection import INFLECTED_TAGS, inflect
from paralsw.text.surface import indefinite_article
from paralsw.watermark.exchange.format_1.exchangeability import CONTEXT_MODEL
from paralsw.watermark.exchange.format_1.words import TABLE_SHA256

from .tables import write_and_compare

PAIRS_FILE = Path(__file__).with_name("exchange_pairs.txt")


def form_pairs() -> Iterator[list[str]]:
    pos = ""
    for line in PAIRS_FILE.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            pos = line.strip("[]")
        elif line and not line.startswith("#"):
            yield line.split()
            for tag in INFLECTED_TAGS.get(pos, ()):
                yield [inflect(lemma, pos, tag) or "" for lemma in line.split()]


def table_lines() -> list[str]:
    tokenizer = AutoTokenizer.from_pretrained(CONTEXT_MODEL[0], revision=CONTEXT_MODEL[1])
    rivals = defaultdict(set)
    for pair in form_pairs():
        # The masked model judges a word by one token.
        if all(form.isalpha() and len(tokenizer.tokenize(" " + form)) == 1 for form in pair):
            rivals[pair[0]].add(pair[1])
            rivals[pair[1]].add(pair[0])
    return [f"{form}\t{indefinite_article(form)}\t{' '.join(sorted(rivals[form]))}" for form in sorted(rivals)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="a .tsv.gz file")
    write_and_compare(parser.parse_args().output, table_lines(), TABLE_SHA256, "table of format 1")


if __name__ == "__main__":
    main()
