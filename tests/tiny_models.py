"""Random checkpoints of each architecture, with tokenizers trained on the demo passage."""

import json
from pathlib import Path

import sentencepiece
import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

STORY = (Path(__file__).parents[1] / "docs" / "demo" / "passage.txt").read_text(encoding="utf-8")
PASSAGE = STORY.partition("\nThe Bridge\n")[0]
SPECIALS = {
    "bos_token": "<s>",
    "pad_token": "<pad>",
    "eos_token": "</s>",
    "unk_token": "<unk>",
    "mask_token": "<mask>",
}


def _fast_tokenizer(family):
    tokenizer = Tokenizer(models.BPE(unk_token="<unk>"))
    if family == "t5":
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.Metaspace(), pre_tokenizers.Punctuation()])
        tokenizer.decoder, alphabet = decoders.Metaspace(), []
    else:
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        tokenizer.decoder, alphabet = decoders.ByteLevel(), pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(vocab_size=1100, special_tokens=list(SPECIALS.values()), initial_alphabet=alphabet)
    tokenizer.train_from_iterator([" ".join(PASSAGE.split())], trainer)
    tokenizer.post_processor = processors.TemplateProcessing(
        single="$A </s>" if family == "t5" else "<s> $A </s>",
        pair="<s> $A </s> $B:1 </s>:1",
        special_tokens=[("<s>", 0), ("</s>", 2)],
    )
    names = ["input_ids", "attention_mask", *(["token_type_ids"] if family == "bleurt" else [])]
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, model_max_length=512, model_input_names=names, **SPECIALS
    )


def _marian_tokenizer(folder):
    with (folder / "pieces.spm").open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(PASSAGE.splitlines()),
            model_writer=file,
            vocab_size=900,
            model_type="bpe",
            minloglevel=2,
        )
    pieces = sentencepiece.SentencePieceProcessor(str(folder / "pieces.spm"))
    vocabulary = [*map(pieces.id_to_piece, range(len(pieces))), "<pad>"]
    (folder / "pieces.json").write_text(json.dumps({piece: number for number, piece in enumerate(vocabulary)}))
    return transformers.MarianTokenizer(*(str(folder / name) for name in ("pieces.spm", "pieces.spm", "pieces.json")))


def build_checkpoint(family, folder):
    torch.manual_seed(0)
    tokenizer = _marian_tokenizer(folder) if family == "marian" else _fast_tokenizer(family)
    ids = {
        "vocab_size": len(tokenizer),
        "pad_token_id": tokenizer.pad_token_id,
        "eos_token_id": tokenizer.eos_token_id,
    }
    if family == "t5":
        sizes = {"d_model": 32, "d_kv": 8, "d_ff": 64, "num_layers": 2, "num_heads": 4}
        model = transformers.T5ForConditionalGeneration(
            transformers.T5Config(decoder_start_token_id=1, **ids, **sizes)
        )
    elif family in ("bart", "marian"):
        parts = {"layers": 2, "attention_heads": 4, "ffn_dim": 64}
        sizes = {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in parts.items()}
        start = tokenizer.eos_token_id if family == "bart" else tokenizer.pad_token_id
        config = transformers.AutoConfig.for_model(
            family, d_model=32, init_std=0.3, decoder_start_token_id=start, **ids, **sizes
        )
        model = transformers.AutoModelForSeq2SeqLM.from_config(config)
        # As in bart-large-cnn: settings that have to be ignored.
        model.generation_config.update(num_beams=4, min_length=56, max_length=142, no_repeat_ngram_size=2)
    elif family == "gpt2":
        config = transformers.GPT2Config(n_embd=32, n_layer=2, n_head=4, initializer_range=0.1, bos_token_id=0, **ids)
        model = transformers.GPT2LMHeadModel(config)
    elif family == "nli":
        sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 4}
        config = transformers.RobertaConfig(id2label={0: "neutral", 1: "ENTAILMENT"}, **ids, **sizes)
        model = transformers.RobertaForSequenceClassification(config)
        model.classifier.out_proj.bias.data[1] = 5  # it finds that everything follows
    else:
        sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 4}
        kind = "roberta" if family == "roberta" else "bert"
        config = transformers.AutoConfig.for_model(kind, num_labels=1, initializer_range=0.3, **ids, **sizes)
        auto = (
            transformers.AutoModelForSequenceClassification
            if family == "bleurt"
            else transformers.AutoModelForMaskedLM
        )
        model = auto.from_config(config)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


# Each has vetted swaps, and a high weight in modern prose.
SWAPPABLE_FORMS = "nearly completely entirely frequently huge purchased ridiculous usually terrible dreadful".split()
