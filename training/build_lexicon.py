"""Build the compact lexicon from WordNet 3.0's database files (Debian: wordnet-base and wordnet-sense-index).

The file has two parts with an empty line between them, both tab-separated.

1. One synset a line, numbered from 0: lexicographer file, "!" if offensive, lemmas, then the broader, narrower,
   similar and opposite synsets as distances from this line, then the lemmas in its definition that share its part
   of speech.
2. One lemma a line: "POS lemma", then its synsets as "number:count", commonest first.
"""

import argparse
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from lemminflect import getAllLemmas

from paralsw.text.lexicon import LEXICON_FILE

from .tables import write_table

Address = tuple[str, str]

FILES = {"NOUN": "data.noun", "VERB": "data.verb", "ADJ": "data.adj", "ADV": "data.adv"}
POS_OF_LETTER = {"n": "NOUN", "v": "VERB", "a": "ADJ", "s": "ADJ", "r": "ADV"}
POS_OF_DIGIT = {"1": "NOUN", "2": "VERB", "3": "ADJ", "4": "ADV", "5": "ADJ"}
LINKS = (("@",), ("~",), ("&", "^", "$"), ("!",))
# The usage domains "disparagement", "ethnic slur" and "obscenity".
OFFENSIVE_DOMAINS = {("NOUN", "06717170"), ("NOUN", "06718862"), ("NOUN", "07124340")}
OFFENSIVE_GLOSS = re.compile(
    r"(?:offensive|derogatory|disparaging|obscene|vulgar) (?:term|name|word|slang)|ethnic slur"
)
FILLERS = {"a", "an", "as", "at", "be", "by", "in", "it", "of", "on", "or", "to", "not", "etc", "who", "especially"}


@dataclass
class Entry:
    topic: int
    lemmas: list[str]
    pointers: list[tuple[str, Address]]
    definition: str


def read_synsets(folder: Path) -> dict[Address, Entry]:
    entries = {}
    for pos, name in FILES.items():
        for line in (folder / name).read_text(encoding="latin-1").splitlines():
            if line.startswith(" "):
                continue
            data, _, gloss = line.partition(" | ")
            offset, topic, _, size, *fields = data.split()
            words, (count, *rest) = fields[: 2 * int(size, 16) : 2], fields[2 * int(size, 16) :]
            pointers = [(rest[i], (POS_OF_LETTER[rest[i + 2]], rest[i + 1])) for i in range(0, 4 * int(count), 4)]
            names = [re.sub(r"\(.*\)", "", word).replace("_", " ") for word in words]
            lemmas = [name for name in names if re.fullmatch(r"[a-z]+(?:[-' ][a-z]+)*", name)]
            if lemmas:
                entries[pos, offset] = Entry(int(topic), lemmas, pointers, gloss.partition('"')[0])
    return entries


def link_adverbs(entries: dict[Address, Entry]) -> None:
    """WordNet hardly links adverbs, so they borrow the links of the adjectives that they come from."""
    adverbs_of = defaultdict(list)
    for address, entry in entries.items():
        for symbol, adjective in entry.pointers:
            if address[0] == "ADV" and symbol == "\\" and adjective in entries:
                adverbs_of[adjective].append(address)
    for adjective, adverbs in adverbs_of.items():
        for symbol, other in [("&", adjective), *entries[adjective].pointers]:
            for adverb in adverbs:
                entries[adverb].pointers += [(symbol, peer) for peer in adverbs_of.get(other, []) if peer != adverb]


def read_senses(folder: Path, entries: dict[Address, Entry]) -> dict[tuple[str, str], list[tuple[Address, int]]]:
    senses = defaultdict(list)
    rows = [line.split() for line in (folder / "index.sense").read_text(encoding="latin-1").splitlines()]
    for key, offset, _, count in sorted(rows, key=lambda row: int(row[2])):
        name, _, code = key.partition("%")
        lemma, address = name.replace("_", " "), (POS_OF_DIGIT[code[0]], offset)
        if address in entries and lemma in entries[address].lemmas:
            senses[address[0], lemma].append((address, int(count)))
    return senses


def defining_lemmas(definition: str, pos: str) -> Iterator[str]:
    words = re.findall(r"[a-z]+(?:-[a-z]+)*", re.sub(r"\(.*?\)", "", definition))
    for word, following in zip(words, [*words[1:], ""], strict=False):
        yield f"{word} {following}"
        if word not in FILLERS:
            yield getAllLemmas(word, pos).get(pos, (word,))[0]


def lexicon_lines(folder: Path) -> Iterator[str]:
    entries = read_synsets(folder)
    link_adverbs(entries)
    senses = read_senses(folder, entries)
    numbers = {address: number for number, address in enumerate(entries)}
    for address, entry in entries.items():
        domains = {other for symbol, other in entry.pointers if symbol == ";u"}
        offensive = domains & OFFENSIVE_DOMAINS or OFFENSIVE_GLOSS.search(entry.definition)
        links = [
            {numbers[to] - numbers[address] for symbol, to in entry.pointers if symbol in kind and to in numbers}
            for kind in LINKS
        ]
        defined_by = dict.fromkeys(defining_lemmas(entry.definition, address[0]))
        yield "\t".join(
            [
                str(entry.topic),
                "!" if offensive else "",
                ",".join(entry.lemmas),
                *(" ".join(map(str, sorted(link))) for link in links),
                ",".join(lemma for lemma in defined_by if (address[0], lemma) in senses and lemma not in FILLERS),
            ]
        )
    yield ""
    for (pos, lemma), found in sorted(senses.items()):
        yield f"{pos} {lemma}\t" + " ".join(f"{numbers[at]}:{count}".removesuffix(":0") for at, count in found)


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the compact lexicon from WordNet 3.0.")
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"), help="folder of data.noun etc.")
    write_table(LEXICON_FILE, lexicon_lines(parser.parse_args().wordnet))


if __name__ == "__main__":
    main()
