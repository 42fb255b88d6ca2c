"""What a job does to each text."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..digests import named_files
from ..documents import Document
from ..documents.base import BareText
from ..watermark.key import Key, require_key
from ..watermark.keyed import DEFAULT_ALPHA
from ..watermark.schemes import DEFAULT_SCHEME
from ..watermark.significance import check_alpha
from ..workflows.checks import check_document
from ..workflows.marks import mark_document
from .rows import Row, Source

Item = tuple[Document, dict[str, Any]]  # a row's text, and the options that its columns give
_EDIT = {"start": int, "end": int, "old": str, "new": str}
_SUBSTITUTE = {"substitute": str, "lemma": str, "score": float, "edits": [_EDIT]}
_OTHER_MARK = {"id": int, "message": str, "start": int, "end": int}
_SCORES = ("similarity", "distance", "fluency", "confidence", "score")
_PLACE = ("target", "start", "end")


@dataclass(frozen=True)
class Deferred:
    """A pipeline that is loaded once the input has been checked. `settings` are all that decides its results."""

    load: Callable[[], Any]
    settings: dict[str, Any]


class Task:
    """What a job does to each text, and the columns that it adds.

    `columns` maps an option to the column that holds each row's own value of it; `options` go to the pipeline.

    Attributes:
        shapes: The type of each result: a Python type, a list of one shape, or a dict of shapes.
        row_options: The options that a column can give.
        rewrites: The result's `edits` are made in the output's text.
        expands: A row gives an output row for each of its result's `variants`, as `changes` has them.
        batched: Rows share model passes. If not, they are given one at a time, so that a bad one wastes no work.
        texts: How many the job has. It is set before the first call.
    """

    name: str
    shapes: dict[str, Any]
    row_options: tuple[str, ...] = ()
    rewrites = False
    expands = False
    batched = False
    texts = 1

    def __init__(self, pipe: Any, columns: Mapping[str, str] | None = None, **options: Any):
        self._pipe, self.columns = pipe, dict(columns or {})
        self.options = {name: value for name, value in options.items() if value is not None}
        self._own = {} if pipe is None else pipe.settings if isinstance(pipe, Deferred) else pipe.recipe.settings()
        protect = self.options.pop("protect", self._own.get("protect") or [])
        self.protect = [protect] if isinstance(protect, str) else sorted(protect, key=repr)
        if unknown := self.columns.keys() - set(self.row_options):
            raise ValueError(f"A column cannot give {min(unknown)!r} to {self.name}.")
        if both := self.columns.keys() & self.options.keys():
            raise ValueError(f"Give {min(both)} as a column or as one value for all rows, not both.")

    @cached_property
    def pipe(self) -> Any:
        pipe = self._pipe.load() if isinstance(self._pipe, Deferred) else self._pipe
        if pipe is not None:
            pipe([], **self.options)  # a wrong option is the job's mistake, not each row's
        return pipe

    @cached_property
    def settings(self) -> dict[str, Any]:
        """All that decides the results, fit to be stored: a key is its fingerprint."""
        given = {**self._own, **self.options, "protect": self.protect, "model files": named_files(self._own)}
        columns = {f"{name} column": column for name, column in self.columns.items()}
        public = {name: value.fingerprint if isinstance(value, Key) else value for name, value in given.items()}
        return {**public, **columns, "command": self.name}

    def for_source(self, source: Source) -> "Task":
        """The task as it runs on this source, if that depends on the source's columns."""
        return self

    def with_text(self, row: Row, column: str) -> Row:
        """The row, or one that stands in for it if the task makes its text from other columns."""
        return row

    def item(self, document: Document, own: dict[str, Any]) -> Item:
        """What `__call__` is given for one row. This raises a ValueError if the row lacks something."""
        return document, own

    def __call__(self, items: list[Item]) -> list[dict[str, Any]]:
        """The result for each item. By default it is the pipeline's whole output, in the task's one column."""
        return [dict.fromkeys(self.shapes, output) for output in self._outputs(items)]

    def _outputs(self, items: list[Item]) -> list[Any]:
        inputs = [{"text": text.text, "protect": [*self.protect, *text.locked], **own} for text, own in items]
        return self.pipe(inputs, **self.options)

    def changes(self, row: Row, result: dict[str, Any]) -> list[dict[str, Any]]:
        """If the task `expands`: for each output row, the new values of the columns in which it differs from `row`."""
        raise NotImplementedError


class Substitute(Task):
    """Suggests substitutes: for every word, unless an option or a column names a target."""

    name, batched = "substitute", True
    row_options = (*_PLACE, "pos")

    def __init__(self, pipe: Any, columns: Mapping[str, str] | None = None, **options: Any):
        super().__init__(pipe, columns, **options)
        self._every_word = (self.columns.keys() | self.options.keys()).isdisjoint(_PLACE)
        word = {"word": str, "start": int, "end": int, "substitutes": [_SUBSTITUTE]}
        self.shapes = {"substitutes": [word if self._every_word else {**_SUBSTITUTE, "sequence": str}]}

    def item(self, document: Document, own: dict[str, Any]) -> Item:
        if not self._every_word and (own.keys() | self.options.keys()).isdisjoint(_PLACE):
            raise ValueError("The row names no target.")
        return document, own


class Paraphrase(Task):
    """Searches for paraphrases with a `paraphrase-search` pipeline."""

    name = "paraphrase"
    shapes = {"paraphrases": [{"paraphrase": str, **dict.fromkeys(_SCORES, float), "edits": [_EDIT]}]}


class Embed(Task):
    """Marks each text. Whoever has the edits can undo the mark, so they are written only with `keep_edits`."""

    name, rewrites = "embed", True
    row_options = ("id", "message")

    def __init__(self, pipe: Any, columns: Mapping[str, str] | None = None, keep_edits: bool = False, **options: Any):
        super().__init__(pipe, columns, **options)
        if len((self.columns.keys() | self.options.keys()) & set(self.row_options)) > 1:
            raise ValueError("Give a message or an id, not both.")
        self.shapes = {"edits": [_EDIT]} if keep_edits else {}

    def item(self, document: Document, own: dict[str, Any]) -> Item:
        for option, column in self.columns.items():
            if option not in own:
                raise ValueError(f"The column {column!r} is empty, so the row has no {option} to hide.")
        return document, own

    def __call__(self, items: list[Item]) -> list[dict[str, Any]]:
        # Reading a mark back takes these too, and the pipeline may have been made with them.
        built_in = {name: self._own[name] for name in ("key", "alpha", *self.row_options) if name in self._own}
        options, results = built_in | self.options, []
        if "key" in options:  # `Extract` will divide its false alarms among the texts, and has to find these marks
            options["alpha"] = (options.get("alpha") or DEFAULT_ALPHA) / self.texts
        for document, own in items:
            marked = mark_document(self.pipe, document, self.protect, **(options | own))
            if not isinstance(document, BareText):
                marked.file()  # it raises an error if the file would not hold the mark
            results.append({"edits": marked.result["edits"]})
        return results


class Extract(Task):
    """Looks for keyed marks. `alpha` is the chance of any false alarm in the whole job (Bonferroni's correction)."""

    name = "extract"
    shapes = {
        "detected": bool,
        "p_value": float,
        "corrected_p_value": float,
        "id": int,
        "message": str,
        "start": int,
        "end": int,
        "too_short": bool,
        "others": [_OTHER_MARK],
    }

    def __init__(self, key: Key, alpha: float = DEFAULT_ALPHA, scheme: str = DEFAULT_SCHEME):
        named = None if scheme == DEFAULT_SCHEME else scheme  # a stored job leaves the default out
        super().__init__(None, key=require_key(key), alpha=check_alpha(alpha), scheme=named)

    def __call__(self, items: list[Item]) -> list[dict[str, Any]]:
        return [self._marks_in(document) for document, _ in items]

    def _marks_in(self, document: Document) -> dict[str, Any]:
        verdicts = check_document(document, **{**self.options, "alpha": self.options["alpha"] / self.texts})
        first, *others = (mark for verdict in verdicts for mark in verdict.marks)
        found = {
            **first,
            "corrected_p_value": min(1.0, first["p_value"] * self.texts),
            "others": [{name: other[name] for name in _OTHER_MARK} for other in others],
        }
        return {name: found[name] for name in self.shapes}


class ExtractExchange(Task):
    """Looks for exchange marks with a `watermark-extraction` pipeline. They have a checksum, and no p-value."""

    name = "extract"
    shapes = {"detected": bool, "id": int, "message": str}

    def __call__(self, items: list[Item]) -> list[dict[str, Any]]:
        options = {"scheme": self.pipe.scheme, "protect": self.protect, **self.options}
        verdicts = (check_document(document, self.pipe, **options)[0] for document, _ in items)
        return [{name: verdict.found[name] for name in self.shapes} for verdict in verdicts]
