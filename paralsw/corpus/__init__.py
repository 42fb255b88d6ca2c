"""Run a task over many texts: streamed, resumable, and shared out under `accelerate launch`.

Example:
    >>> from paralsw import corpus
    >>> corpus.run(corpus.Embed(pipeline("text-watermarking"), key=key, id=7), "books.jsonl", "marked.jsonl")
    >>> corpus.run(corpus.Extract(key=key), "marked.jsonl", "found.csv").detected
"""

from .augmentation import Augment
from .job import run
from .sources import open_source
from .summary import Summary
from .tasks import Embed, Extract, ExtractExchange, Paraphrase, Substitute, Task

__all__ = [
    "Augment",
    "Embed",
    "Extract",
    "ExtractExchange",
    "Paraphrase",
    "Substitute",
    "Summary",
    "Task",
    "open_source",
    "run",
]
