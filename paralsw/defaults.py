"""The checkpoint that each task loads when the caller names none, as (Hub id, revision)."""

PARAPHRASER = ("google/flan-t5-base", "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2")
# Part of the exchange scheme's format 1: it stays as it is when the paraphraser above changes.
EXCHANGE_MODEL = ("google/flan-t5-base", "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2")
# The masked model whose readings the keyed scheme's gate was fitted on.
GATE_MODEL = ("FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b")

DEFAULT_MODELS = {
    "lexical-substitution": PARAPHRASER,
    "substitute-ranking": PARAPHRASER,
    "text-watermarking": EXCHANGE_MODEL,
    "watermark-extraction": EXCHANGE_MODEL,
}
