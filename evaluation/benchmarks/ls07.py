"""SemEval-2007 task 10, labelled for McCarthy and Navigli (2007)."""

import html
import re
from pathlib import Path

from .files import pool_key, read_bytes, read_candidates, read_gold
from .item import Item, require_all

SOURCE = "SemEval-2007 task 10 is published, with its candidate lists, at https://github.com/orenmel/lexsub"

_POS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}
# XML parsers refuse the published file: it is two documents joined, and some of its entities are broken.
_INSTANCE = re.compile(r'<instance id="(\d+)">\s*<context>([^<]*)<head>([^<]+)</head>([^<]*)</context>')


def read(split: str, data_dir: Path) -> list[Item]:
    """Read the items of `split` that have a gold line."""
    folder = data_dir / "ls07"
    xml = read_bytes(folder / "lst_all.xml", SOURCE).decode("latin-1")
    contexts = {item_id: parts for item_id, *parts in _INSTANCE.findall(xml)}
    gold = read_gold(folder / f"lst_{split}.gold", SOURCE)
    pools = read_candidates(folder / "lst.gold.candidates", SOURCE)
    require_all(gold, contexts, "LS07 items with no marked target in lst_all.xml")

    items = []
    for item_id, (lexelt, answers, counts) in gold.items():
        before, target, after = map(_unescape, contexts[item_id])
        # "bar.n.v" is a verb that was sampled as a noun.
        lemma, *tags = lexelt.split(".")
        items.append(
            Item(
                id=item_id,
                document=lexelt,
                text=before + target + after,
                start=len(before),
                end=len(before) + len(target),
                lemma=lemma,
                pos=_POS[tags[-1]],
                gold=answers,
                counts=counts,
                candidates=pools.get(pool_key(lexelt), []),
            )
        )
    require_all(gold, {item.id for item in items if item.candidates}, "LS07 items with no candidates")
    return items


def _unescape(text: str) -> str:
    text = re.sub(r"(&#\d+) ;", r"\1;", text)  # the corpus's tokeniser split off the semicolon
    text = re.sub(r"&amp;(?=(?:gt|lt);)", "&", text)  # escaped twice
    return html.unescape(text)
