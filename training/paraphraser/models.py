"""The model that a run starts from: a checkpoint, or a fresh Transformer with its own vocabulary."""

import io
from pathlib import Path
from typing import Any

import sentencepiece
import torch
from peft import LoraConfig, PeftModel, get_peft_model
from transformers import (
    AutoConfig,
    AutoModelForSeq2SeqLM,
    AutoTokenizer,
    MarianConfig,
    PreTrainedModel,
    PreTrainedTokenizerBase,
    T5Tokenizer,
)

from paralsw.files.outputs import write_atomically

from .arguments import ModelArguments
from .corpus import Corpus

_POSITIONS = 512


def load_tokenizer(arguments: ModelArguments, corpus: Corpus) -> PreTrainedTokenizerBase:
    if arguments.model is not None:
        return AutoTokenizer.from_pretrained(arguments.model, revision=arguments.revision, trust_remote_code=False)
    path = corpus.folder / "vocabulary.model"
    if not path.exists():
        _train_vocabulary(corpus, arguments.vocabulary_size, arguments.vocabulary_pairs, path)
    pieces = sentencepiece.SentencePieceProcessor(str(path))
    # T5's class is plain SentencePiece with an end token. Given such even scores, it takes the fewest pieces.
    vocabulary = [(pieces.id_to_piece(number), -10 - number / len(pieces)) for number in range(len(pieces))]
    return T5Tokenizer(vocab=vocabulary, extra_ids=0, model_max_length=_POSITIONS)


def _train_vocabulary(corpus: Corpus, size: int, most_pairs: int, path: Path) -> None:
    count = min(len(corpus), most_pairs)
    pairs = corpus.pairs[:count]
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(dict.fromkeys([*pairs["source"], *pairs["target"]])),
        model_writer=model,
        model_type="bpe",  # on a small corpus, the unigram method leaves even common words in pieces
        vocab_size=size,
        hard_vocab_limit=False,  # a small corpus gets fewer pieces
        normalization_rule_name="identity",
        character_coverage=0.9999,
        pad_id=0,
        eos_id=1,
        unk_id=2,
        bos_id=-1,
        minloglevel=2,
    )
    write_atomically(path, model.getvalue())


def load_model(arguments: ModelArguments, tokenizer: PreTrainedTokenizerBase, **options: Any) -> PreTrainedModel:
    """`options` go to a checkpoint's `from_pretrained`."""
    if arguments.model is None:
        return AutoModelForSeq2SeqLM.from_config(transformer_config(arguments, len(tokenizer)))
    where = {"revision": arguments.revision, "trust_remote_code": False}
    config = AutoConfig.from_pretrained(arguments.model, **where)
    if not config.is_encoder_decoder:
        raise ValueError(f"{arguments.model} is a {config.model_type} model, not a Seq2Seq one: use a T5 or BART.")
    if arguments.dropout is not None:
        rates = ("dropout_rate", "dropout", "attention_dropout", "activation_dropout")
        config.update({name: arguments.dropout for name in rates if getattr(config, name, 0)})
    options = {"dtype": torch.float32, **options}
    return AutoModelForSeq2SeqLM.from_pretrained(arguments.model, config=config, **options, **where)


def transformer_config(arguments: ModelArguments, vocabulary_size: int) -> MarianConfig:
    """Marian's layout is that of fairseq's Transformer, which the paper trains."""
    sizes = {"layers": arguments.layers, "attention_heads": arguments.heads, "ffn_dim": 4 * arguments.width}
    return MarianConfig(
        **{f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()},
        vocab_size=vocabulary_size,
        d_model=arguments.width,
        dropout=0.1 if arguments.dropout is None else arguments.dropout,
        activation_function="relu",
        scale_embedding=True,
        init_std=arguments.width**-0.5,
        max_position_embeddings=_POSITIONS,
        pad_token_id=0,
        decoder_start_token_id=0,
        eos_token_id=1,
        forced_eos_token_id=1,
    )


def with_lora(model: PreTrainedModel, arguments: ModelArguments) -> PeftModel:
    rank = arguments.lora_rank
    config = LoraConfig(task_type="SEQ_2_SEQ_LM", r=rank, lora_alpha=2 * rank, target_modules="all-linear")
    return get_peft_model(model, config, revision=arguments.revision)
