"""The paper's six corpora as running text, each cut into a part for fitting and a part for testing."""

import html
import json
import random
import re
from functools import cache
from pathlib import Path
from typing import Any

from sentencex import segment

from .benchmarks.files import read_bytes

NOVELS = ("pride_and_prejudice", "wuthering_heights", "dracula")
CORPORA = (*NOVELS, "wikitext2", "imdb", "ag_news")
# AG News is for non-commercial use, so nothing that ships is fitted on it.
FITTING_CORPORA = CORPORA[:-1]
INTENT_SETS = ("banking77", "snips")
_SOURCE = "docs/results.md says where each corpus is published"


@cache
def load_corpus(name: str, part: str, data: Path) -> str:
    """Paragraphs, each on one line, with blank lines between them. `part` is "fit" or "test"."""
    if name not in (FITTING_CORPORA if part == "fit" else CORPORA) or part not in ("fit", "test"):
        raise ValueError(f"There is no {part!r} part of a corpus named {name!r}.")
    if name == "wikitext2":
        paragraphs = _wikitext(_read(data / name / f"{'valid' if part == 'fit' else 'test'}.txt.gz"))
    else:
        whole = _novel(_read(data / "novels" / f"{name}.txt")) if name in NOVELS else _documents(name, data)
        paragraphs = whole[: len(whole) // 2] if part == "fit" else whole[len(whole) // 2 :]
    return "\n\n".join(filter(None, (" ".join(paragraph.split()) for paragraph in paragraphs)))


@cache
def workplace_documents(part: str, data: Path) -> list[str]:
    """Handbooks, policies, posts and documentation. `part` is "fit" or "test"."""
    return [json.loads(line)["text"] for line in _read(data / "workplace" / f"{part}.jsonl.gz").split("\n") if line]


def intent_rows(name: str, split: str, data: Path) -> list[dict[str, Any]]:
    """Requests with their `text`, their intent as `label`, and their slots as `spans`, of which BANKING77 has none."""
    if name not in INTENT_SETS or split not in ("train", "test"):
        raise ValueError(f"There is no {split!r} split of an intent set named {name!r}.")
    lines = _read(data / "intents" / f"{name}-{split}.jsonl.gz").split("\n")
    return [{"spans": [], **json.loads(line)} for line in lines if line]


def _read(path: Path) -> str:
    return read_bytes(path, _SOURCE).decode("utf-8-sig").replace("\r\n", "\n")


def _novel(text: str) -> list[str]:
    return re.split(r"\*\*\* ?(?:START|END) OF.*", text)[1].split("\n\n")


def _wikitext(text: str) -> list[str]:
    """Undo the tokenisation, so that the text reads as it was written."""
    text = re.sub(r" @(.)@ ", r"\1", text)
    text = re.sub(r'" (.*?) "', r'"\1"', text)
    text = re.sub(r" (?=[,.;:!?%)\]]|'s\b)|(?<=[(\[$]) ", "", text)
    return [line for line in text.split("\n") if not line.startswith(" =")]


def _documents(name: str, data: Path) -> list[str]:
    lines = _read(data / name / ("reviews.jsonl.gz" if name == "imdb" else "test.jsonl.gz")).split("\n")
    texts = [json.loads(line)["text"] for line in lines if line]
    # AG News has lost the ampersand of its entities, and writes a line break as a backslash.
    return [re.sub(r"<[^<>]*>|\\", " ", html.unescape(re.sub(r" (#\d+;|quot;)", r"&\1", text))) for text in texts]


def workplace_sentences(data: Path, count: int, split: str = "test") -> list[str]:
    """A seeded sample of the whole sentences of 6 to 35 words."""
    lines = (line for text in workplace_documents(split, data) for line in text.splitlines())
    sentences = (" ".join(sentence.split()) for line in lines for sentence in segment("en", line))
    whole = {one for one in sentences if 6 <= len(one.split()) <= 35 and one[0].isupper() and one[-1] in ".?!"}
    return random.Random(0).sample(sorted(whole), count)
