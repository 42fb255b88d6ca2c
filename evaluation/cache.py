"""Keep models' proposals and features on disk, so that runs resume and ablations cost nothing.

Entries are keyed by a part's settings, not by its code: delete the file after changing how a part scores.
"""

import hashlib
import json
import sqlite3
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm
from transformers import AutoModelForMaskedLM, AutoTokenizer

from paralsw.batching import batches
from paralsw.defaults import GATE_MODEL
from paralsw.digests import file_digest
from paralsw.editing.readings import Question, Reader
from paralsw.models.checkpoints import Checkpoint
from paralsw.substitution.in_place import Collocation
from paralsw.substitution.slots import Candidate, Slot

# These run no model, and depend on tables that fitting swaps.
UNCACHED_TYPES = ("thesaurus", "habits", "consensus")


class Store:
    def __init__(self, path: Path):
        path.parent.mkdir(parents=True, exist_ok=True)
        self.database = sqlite3.connect(path, timeout=120, isolation_level=None)
        self.database.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;"
            "CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, value TEXT)"
        )

    @staticmethod
    def _digest(key: Any) -> bytes:
        return hashlib.sha256(json.dumps(key, sort_keys=True).encode()).digest()

    def get(self, key: Any) -> Any:
        row = self.database.execute("SELECT value FROM entries WHERE key = ?", [self._digest(key)]).fetchone()
        return json.loads(row[0]) if row else None

    def put(self, key: Any, value: Any) -> None:
        self.database.execute("REPLACE INTO entries VALUES (?, ?)", [self._digest(key), json.dumps(value)])


@lru_cache(maxsize=24)
def _shared_memo(left: str, word: str, right: str) -> dict:
    """Lets several runs over one item in a row share their model passes."""
    return {}


class CachedPart:
    """Stands in for a proposer or scorer, and asks it only for what the store lacks."""

    def __init__(self, part: Any, settings: Any, store: Store):
        self.part, self.settings, self.store = part, settings, store
        self.features = part.features

    def _key(self, kind: str, slot: Slot) -> list[Any]:
        slot.memo = slot.memo or _shared_memo(slot.left, slot.word, slot.right)
        pos = [slot.analysis.pos] if isinstance(self.part, Collocation) else []  # no other part reads it
        return [kind, self.settings, slot.left, slot.word, slot.right, *pos]

    def propose(self, slots: Sequence[Slot]) -> list[list[str]]:
        keys = [self._key("propose", slot) for slot in slots]
        proposals = [self.store.get(key) for key in keys]
        if missing := [number for number, words in enumerate(proposals) if words is None]:
            for number, words in zip(missing, self.part.propose([slots[number] for number in missing]), strict=True):
                self.store.put(keys[number], words)
                proposals[number] = words
        return proposals

    def score(self, slots: Sequence[Slot], candidates: Sequence[Sequence[Candidate]]) -> list[np.ndarray]:
        keys = [self._key("score", slot) for slot in slots]
        rows = [self.store.get(key) or {} for key in keys]
        lacking = ([o for o in options if o.form not in own] for own, options in zip(rows, candidates, strict=True))
        if missing := {number: options for number, options in enumerate(lacking) if options}:
            scores = self.part.score([slots[number] for number in missing], list(missing.values()))
            for (number, options), values in zip(missing.items(), scores, strict=True):
                forms = [option.form for option in options]
                rows[number].update(zip(forms, values.astype(float).round(5).tolist(), strict=True))
                self.store.put(keys[number], rows[number])
        return [np.array([own[o.form] for o in options]) for own, options in zip(rows, candidates, strict=True)]


def cache_parts(pipe: Any, store: Store) -> None:
    """Put the model-backed parts of a substitution pipeline behind the store."""
    weights = [file_digest(path) for path in sorted(Path(pipe.checkpoint.name_or_path).glob("*.safetensors"))]
    paraphraser = [weights or pipe.checkpoint.name_or_path, pipe.checkpoints.prompt]
    for name, settings in pipe.preset["parts"].items():
        if settings["type"] not in UNCACHED_TYPES:
            key = [settings, None if "model" in settings else paraphraser, str(pipe.checkpoint.dtype)]
            key.append(type(pipe.arithmetic()).__name__)
            pipe.substituter.parts[name] = CachedPart(pipe.substituter.parts[name], key, store)


class CachedReader(Reader):
    """Stands in for the gate's reader. It loads the model only if the store lacks a reading."""

    def __init__(self, store: Store, progress: bool = False):
        self.store, self.progress = store, progress

    @cached_property
    def _reader(self) -> Reader:
        name, revision = GATE_MODEL
        classes = (AutoModelForMaskedLM, AutoTokenizer)
        return Reader(Checkpoint(*(auto_class.from_pretrained(name, revision=revision) for auto_class in classes)))

    def read(self, questions: Sequence[Question]) -> np.ndarray:
        def key(question: Question) -> list[Any]:
            return [GATE_MODEL, question.left, question.old, question.new, question.right]

        missing = [question for question in questions if self.store.get(key(question)) is None]
        for batch in batches(tqdm(missing, "Reading", disable=not self.progress, mininterval=10), 400):
            for question, reading in zip(batch, self._reader.read(batch), strict=True):
                self.store.put(key(question), reading.round(5).tolist())
        return np.array([self.store.get(key(question)) for question in questions])
