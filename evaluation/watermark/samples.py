"""The test text of each corpus, and the keyed scheme's gate behind a cache."""

import re
from pathlib import Path

from paralsw.editing.gate import Gate
from paralsw.editing.swaps import shipped_swaps
from paralsw.watermark.keyed.draft import Draft
from paralsw.watermark.keyed.table import frozen_table

from ..cache import CachedReader, Store
from ..corpora import NOVELS, load_corpus


def opening(corpus: str, words: int, data: Path) -> str:
    """The first words of the corpus's test part."""
    text = load_corpus(corpus, "test", data)
    return text[: [word.end() for word in re.finditer(r"\S+", text)][:words][-1]]


def draft_of(corpus: str, words: int, data: Path) -> Draft:
    return draft_in(corpus, opening(corpus, words, data))


def draft_in(corpus: str, text: str) -> Draft:
    """With the default options, but for the quotations of fiction."""
    return Draft(text, frozen_table(), shipped_swaps(), edit_quotations=corpus in NOVELS)


def cached_gate(cache_file: Path) -> Gate:
    return Gate(CachedReader(Store(cache_file)))
