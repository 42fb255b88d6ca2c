"""The page's pipelines on tiny random models, with a gate that allows whatever the rules do."""

import threading
from contextlib import contextmanager
from unittest import mock

from transformers import pipeline

from paralsw.demo.models import Models
from paralsw.demo.uploads import EXAMPLE

# Whatever of this reaches the page as markup, Markdown or a template no longer reads the same.
MARKUP = '<img src="x" alt="a"> <b>bold</b> **stars** ${1+1} {{value}} &amp; 🙂'
NAME = MARKUP.replace(";", "")  # in a list, a semicolon raises a question
MEMO = "\n\n".join(EXAMPLE.split("\n\n")[:8])  # enough for a mark or a plan
SENTENCE = "The big firm closed several small shops because sales fell quickly."


def stand_in_models(tiny, tiny_preset):
    models = Models(model=tiny("t5"), preset=tiny_preset("fast"))
    models("lexical-substitution")
    mark = models("text-watermarking")
    mark.gate, mark.editor, mark.search = (lambda questions: [1.0] * len(questions)), None, None
    judges = {"similarity_model": tiny("bert"), "fluency_model": tiny("gpt2"), "entailment_model": False}
    rules = {"rules": ["patterns", "substituter"], "preset": tiny_preset("fast")}
    lenient = {"method": "mcpg", "confidence": 0.01, "evaluations": 20}  # so that random judges pass several
    search = pipeline("paraphrase-search", model=tiny("t5"), **rules, **lenient, **judges)
    models.loaded["paraphrase-search"] = search
    return models


@contextmanager
def held(owner, name):
    """Calls of this function wait until the block ends."""
    function, released = getattr(owner, name), threading.Event()

    def waiting(*args, **kwargs):
        released.wait(60)
        return function(*args, **kwargs)

    with mock.patch.object(owner, name, waiting):
        try:
            yield
        finally:
            released.set()
