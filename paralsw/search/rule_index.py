"""Rules compiled to SQLite, so that millions of them open at once and stay on disk."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from huggingface_hub import cached_assets_path

from ..files.outputs import check_outputs, staged_file
from .rule_files import read_rule_file

FORMAT = 1
_APPLICATION_ID = int.from_bytes(b"plsw", "big")


def compile_index(source: Path, index: Path) -> int:
    """Write the rules of a file as an index, and count them. A repeated rule keeps its best score."""
    check_outputs({"the index": index}, [source])
    with staged_file(index, original=source) as staging:
        with closing(sqlite3.connect(staging)) as database:
            database.executescript(
                f"PRAGMA application_id = {_APPLICATION_ID}; PRAGMA user_version = {FORMAT};"
                "PRAGMA journal_mode = OFF;"
                "CREATE TEMP TABLE unsorted (phrase, paraphrase, score);"
                "CREATE TABLE rules (phrase TEXT, paraphrase TEXT, score REAL, PRIMARY KEY (phrase, paraphrase))"
                " WITHOUT ROWID"
            )
            database.executemany("INSERT INTO unsorted VALUES (?, ?, ?)", read_rule_file(source))
            # Sorting first is far quicker than growing the tree at random, and fills its pages.
            count = database.execute(
                "INSERT INTO rules SELECT phrase, paraphrase, max(score) FROM unsorted GROUP BY 1, 2 ORDER BY 1, 2"
            ).rowcount
            database.commit()
        if not count:
            raise ValueError(f"{source} holds no usable rule.")
    return count


class RuleIndex:
    """Opens an index. Given a rule file, it opens that file's index in the Hugging Face cache, compiling it once."""

    def __init__(self, path: str | Path):
        self.path = Path(path).resolve()
        with self.path.open("rb") as file:
            if file.read(16) != b"SQLite format 3\0":
                self.path = _cached_index(self.path)
        # By its path, since SQLite refuses the URI of a file on a Windows share.
        self._database = sqlite3.connect(self.path, check_same_thread=False)
        self._ask("PRAGMA query_only = ON")
        ((application, version),) = self._ask("SELECT * FROM pragma_application_id, pragma_user_version")
        if application != _APPLICATION_ID:
            raise ValueError(f"{path} is a database, but not a paralsw rule index.")
        if version != FORMAT:
            raise ValueError(f"{path} is in index format {version}, and this paralsw reads {FORMAT}: upgrade paralsw.")

    def _ask(self, query: str, *values: str) -> list[tuple]:
        try:
            return self._database.execute(query, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise ValueError(f"The rule index {self.path} is damaged ({error}): compile it again.") from None

    def paraphrases(self, phrase: str) -> Iterator[str]:
        """Best first."""
        rows = self._ask("SELECT paraphrase FROM rules WHERE phrase = ? ORDER BY score DESC, paraphrase", phrase)
        return (paraphrase for (paraphrase,) in rows)


def _cached_index(source: Path) -> Path:
    status = source.stat()
    identity = json.dumps([FORMAT, str(source), status.st_size, status.st_mtime_ns])
    index = cached_assets_path("paralsw", "rules") / f"{hashlib.sha256(identity.encode()).hexdigest()[:24]}.sqlite"
    if not index.exists():
        compile_index(source, index)
    return index
