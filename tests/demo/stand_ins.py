"""The page's pipelines on tiny random models, with a gate that allows whatever the rules do."""

from transformers import pipeline

from paralsw.demo.models import Models

# Whatever of this reaches the page as markup, Markdown or a template no longer reads the same.
MARKUP = '<img src="x" alt="a"> <b>bold</b> **stars** ${1+1} {{value}} &amp; 🙂'


def stand_in_models(tiny, tiny_preset):
    models = Models(model=tiny("t5"), preset=tiny_preset("fast"))
    substitute = models("lexical-substitution")
    mark = models("text-watermarking")
    mark.gate, mark.substituter = (lambda questions: [1.0] * len(questions)), substitute
    judges = {"similarity_model": tiny("bert"), "fluency_model": tiny("gpt2"), "entailment_model": tiny("nli")}
    models.loaded["paraphrase-search"] = pipeline("paraphrase-search", model=tiny("t5"), rules="patterns", **judges)
    return models
