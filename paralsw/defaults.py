"""The checkpoints that the tasks load when the caller names none, as (Hub id or folder, revision)."""

from importlib.resources import files

# The shipped adapter, and the base that it names.
PARAPHRASER = (str(files("paralsw") / "data" / "paraphraser"), None)
PARAPHRASER_BASE = ("google/flan-t5-base", "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2")
# The masked model whose readings the keyed scheme's gate was fitted on.
GATE_MODEL = ("FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b")

# The models that judge the candidates of a paraphrase search.
SEARCH_MODELS = {
    "similarity": GATE_MODEL,
    "fluency": ("openai-community/gpt2", "607a30d783dfa663caf39e06633721c8d4cfcd7e"),
    "entailment": ("cross-encoder/nli-MiniLM2-L6-H768", "b95119ce93d3e065de6214e38cd4a97b0f2f2c6d"),
}
