"""CoInCo ("Concepts in Context"), labelled for Kremer, Erk, Padó and Thater (2014)."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from . import swords
from .files import pool_key, read_bytes, read_candidates, read_gold, read_lines
from .item import Item, require_all

SOURCE = "CoInCo is published by IMS, University of Stuttgart; https://github.com/orenmel/lexsub converts it"
IDS_SOURCE = (
    "it lists token ids, one a line, of the CoInCo split made by https://github.com/orenmel/lexsub "
    "(test.ids: the test part; fit.ids: the development part less the targets of SWORDS test)"
)

_POS = {"N": "NOUN", "V": "VERB", "J": "ADJ", "R": "ADV"}


class _Token(NamedTuple):
    document: str
    text: str
    start: int
    end: int
    lemma: str


def read(split: str, data_dir: Path) -> list[Item]:
    """Read the items of `split`. "test" leaves out the targets of SWORDS dev, which is used for calibration."""
    folder = data_dir / "coinco"
    ids = [line.strip() for line in read_lines(folder / f"{split}.ids", IDS_SOURCE)]
    if split == "test":
        used = swords.coinco_ids("dev", data_dir)
        ids = [item_id for item_id in ids if item_id not in used]
    tokens = dict(_align(ElementTree.fromstring(read_bytes(folder / "coinco.xml.gz", SOURCE))))
    gold = read_gold(folder / "coinco_all.no_problematic.gold.gz", SOURCE)
    pools = read_candidates(folder / "coinco.no_problematic.candidates", SOURCE)
    require_all(ids, tokens, "CoInCo targets not found in their sentence")
    require_all(ids, gold, "CoInCo targets with no gold line")

    items = []
    for item_id in ids:
        lexelt, answers, counts = gold[item_id]
        items.append(
            Item(
                id=item_id,
                **tokens[item_id]._asdict(),
                pos=_POS[lexelt[-1]],
                gold=answers,
                counts=counts,
                candidates=pools.get(pool_key(lexelt), []),
            )
        )
    require_all(ids, {item.id for item in items if item.candidates}, "CoInCo targets with no candidates")
    return items


def _align(corpus: ElementTree.Element) -> Iterator[tuple[str, _Token]]:
    """Find each token in its sentence. The corpus has no offsets, so only token order tells repeated words apart."""
    for sentence in corpus.iter("sent"):
        text = sentence.findtext("targetsentence", "").strip()
        end = 0
        for token in sentence.iter("token"):
            form = token.attrib["wordform"]
            start = text.find(form, end)
            if start >= 0:
                end = start + len(form)
                yield token.attrib["id"], _Token(sentence.attrib["MASCfile"], text, start, end, token.attrib["lemma"])
