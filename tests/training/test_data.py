import csv
import gzip
import io
import json
import pickle
import random
import zipfile

import datasets
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import AutoTokenizer

from training.paraphraser.arguments import DataArguments
from training.paraphraser.corpus import prepare_corpus
from training.paraphraser.examples import EpochOrder, PairEncoder
from training.paraphraser.pairs import load_pairs
from training.paraphraser.validation import swapped_words

PAIRS = [('"Stop, he said', "He said: stop"), ("A café; closed", 'A "shut" café')]
TSV = "sentence1\tsentence2\n" + "".join(f"{a}\t{b}\n" for a, b in PAIRS)
PARABANK = "".join(f"0.5\t{a}\t{b}\n" for a, b in PAIRS)


def as_csv(pairs, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("source", "target"), *pairs])
    return text.getvalue()


def zipped(text):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("README.txt", "Hello")
        archive.writestr("parabank2.tsv", text)
    return data.getvalue()


def read(path, **options):
    return [(row["sentence"], text) for row in load_pairs(path, **options) for text in row["paraphrases"]]


FILES = {
    "plain.tsv": TSV.encode(),
    "notepad.tsv": TSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "excel.txt": TSV.encode("utf-16"),
    "packed.tsv.gz": gzip.compress(TSV.encode(), mtime=0),
    "parabank2.tsv": PARABANK.encode(),
    "parabank2.zip": zipped(PARABANK),
    "plain.csv": as_csv(PAIRS).encode(),
    "packed.csv.gz": gzip.compress(as_csv(PAIRS, "|").encode("utf-16"), mtime=0),
    "declared.csv": ("sep=;\r\n" + as_csv(PAIRS, ";")).encode(),
    "excel.csv": as_csv(PAIRS, ";").encode("cp1252"),
    "lines.jsonl": "".join(json.dumps({"text": a, "paraphrase": b}) + "\n" for a, b in PAIRS).encode(),
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_pairs(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name])
    assert read(tmp_path / name) == PAIRS


def test_a_dataset_folder_with_its_own_column_names(tmp_path):
    datasets.Dataset.from_list([{"a": a, "b": b} for a, b in PAIRS]).to_parquet(tmp_path / "train.parquet")
    assert read(tmp_path, columns=["a", "b"]) == read(tmp_path / "train.parquet", columns=["a", "b"]) == PAIRS
    with pytest.raises(ValueError, match="'a', 'b'.*--columns"):
        read(tmp_path)


sentences = st.lists(st.text("ab\"',;\\é", min_size=1, max_size=4), min_size=1, max_size=3).map(" ".join)


@settings(max_examples=10)
@given(pairs=st.lists(st.tuples(sentences, sentences), min_size=1, max_size=4))
def test_any_punctuation_is_text(tmp_path_factory, pairs):
    folder = tmp_path_factory.mktemp("pairs")
    (folder / "a.tsv").write_text("".join(f"0.1\t{a}\t{b}\n" for a, b in pairs), encoding="utf-8")
    (folder / "a.csv").write_text(as_csv(pairs), encoding="utf-8")
    assert read(folder / "a.tsv") == read(folder / "a.csv") == pairs


def test_malformed_rows_are_counted_with_their_lines(tmp_path):
    good = "".join(f"0.9\tSentence {n}\tPhrase {n}\n" for n in range(30))
    path = tmp_path / "parabank2.tsv"
    path.write_bytes(
        b"stray line\n\nhigh\ta\tb\n0.9\t\tb\n0.9\ta\x81\tb\n0.1\tlow\tscore\n0.9\tAlone\t\n" + good.encode()
    )
    summary = prepare_corpus(DataArguments([str(path)], min_score=0.5), tmp_path / "out").summary
    assert summary["counts"][str(path)] == {"rows": 36, "malformed": 4, "filtered": 2}
    assert [problem.split(", line ")[1][0] for problem in summary["problems"]] == ["1", "3", "4", "5"]


def test_a_first_record_may_be_the_malformed_one(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"source": "a"}\n{"source": "c", "target": "d"}\n')
    assert read(tmp_path / "a.jsonl") == [("c", "d")]
    with pytest.raises(ValueError, match="--columns"):
        read(tmp_path / "a.jsonl", columns=["sorce", "target"])


def test_an_edited_file_is_read_again(tmp_path):
    path, pairs = tmp_path / "a.tsv", []
    for word in ("old", "new"):
        path.write_text("".join(f"0.9\t{word} {n}\tother {n}\n" for n in range(9)))
        pairs += [prepare_corpus(DataArguments([str(path)], both_directions=False), tmp_path / "out").pairs[0]]
    assert [pair["source"][:3] for pair in pairs] == ["old", "new"]


def test_pairs_labelled_0_are_left_out(tmp_path):
    (tmp_path / "a.tsv").write_text("sentence1\tsentence2\tlabel\na\tb\t0\nc\td\t1\n")
    assert read(tmp_path / "a.tsv") == [("c", "d")]


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("a.zip", b"PK no", "damaged"),
        ("a.tsv.gz", FILES["packed.tsv.gz"][:-9], "cut short"),
        ("a.tsv", b"", "No pairs"),
        ("a.csv", b"", "No pairs"),
    ],
)
def test_unusable_files_are_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=message):
        prepare_corpus(DataArguments([str(tmp_path / name)]), tmp_path / "out")


def test_a_missing_file_is_not_looked_for_on_the_hub():
    with pytest.raises(FileNotFoundError, match="data/pairs.tsv"):
        load_pairs("data/pairs.tsv")


def chained_corpus(folder, seed):
    """Each sentence is in two rows, once with another case and punctuation."""
    rows = [f"0.9\tThing {n}{' x' * (n % 9)}\tTHING {n + 1}{' x' * ((n + 1) % 9)}!\n" for n in range(999)]
    random.Random(seed).shuffle(rows)
    (folder / f"{seed}.tsv").write_text("".join(rows))
    return prepare_corpus(DataArguments([str(folder / f"{seed}.tsv")], validation_pairs=20), folder / str(seed))


def test_validation_is_stable_and_shares_no_sentence_with_training(tmp_path):
    corpus, reordered = chained_corpus(tmp_path, 0), chained_corpus(tmp_path, 1)
    assert corpus.validation == reordered.validation and len(corpus.validation) == 20
    held_out, trained = (
        {sentence.lower().strip("!") for pair in pairs for sentence in (pair["source"], pair["target"])}
        for pairs in (corpus.validation, corpus.pairs)
    )
    assert held_out.isdisjoint(trained) and len(trained) > 900


def as_characters(pair):
    return {"input_ids": pair["source"], "labels": pair["target"]}


def test_an_epoch_has_each_pair_once_in_each_direction_and_groups_lengths(tmp_path):
    corpus = chained_corpus(tmp_path, 0)
    pairs = [(pair["source"], pair["target"]) for pair in corpus.pairs]

    def epoch(number, group):
        order = EpochOrder(corpus.pairs, as_characters, group=group, batch_size=8, seed=0)
        order.epoch.fill_(number)
        return [tuple(order[position].values()) for position in range(len(order))]

    def padded_size(order):
        return sum(max(len(a) for a, _ in order[at : at + 8]) for at in range(0, len(order), 8))

    assert len(set(pairs)) == len(pairs) and set(pairs) == {pair[::-1] for pair in pairs}
    assert sorted(epoch(0, True)) == sorted(epoch(1, False)) == sorted(pairs)
    assert epoch(0, True) == epoch(0, True) != epoch(1, True)
    assert padded_size(epoch(0, True)) < 0.85 * padded_size(epoch(0, False))


def test_a_corpus_that_is_sorted_by_source_is_mixed(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.tsv").write_text("".join(f"0.9\t{name} {n}\tother {name} {n}\n" for n in range(400)))
    sources = [str(tmp_path / f"{name}.tsv") for name in "ab"]
    corpus = prepare_corpus(DataArguments(sources, both_directions=False), tmp_path / "out")
    assert 30 < sum(source.startswith("a") for source in corpus.pairs[:100]["source"]) < 70


def test_persistent_workers_get_a_new_order_in_each_epoch(tmp_path):
    order = EpochOrder(chained_corpus(tmp_path, 0).pairs, as_characters, group=False, batch_size=8, seed=0)
    loader = torch.utils.data.DataLoader(order, 2000, num_workers=1, persistent_workers=True)
    first = next(iter(loader))
    order.epoch.fill_(1)
    assert next(iter(loader)) != first


def test_a_spawned_worker_can_get_the_encoder_and_each_manner_has_its_prompt(tiny):
    tokenizer = AutoTokenizer.from_pretrained(tiny("bart"))
    encode = PairEncoder(tokenizer, {"close": "Near: ", "free": "Far: "})
    pair = {"source": "A dog.", "target": "A hound.", "manner": "free"}
    assert tokenizer.decode(encode(pair)["input_ids"]) == "<s>Far: A dog.</s>"
    assert pickle.loads(pickle.dumps(encode))(pair) == encode(pair)


def test_the_names_of_classes_decide_which_pairs_are_kept(tmp_path):
    rows = datasets.Dataset.from_dict({"source": ["a", "c"], "target": ["b", "d"], "label": [0, 1]})
    rows = rows.cast_column("label", datasets.ClassLabel(names=["paraphrase", "not_paraphrase"]))
    rows.save_to_disk(tmp_path / "saved")
    datasets.DatasetDict(train=rows).save_to_disk(tmp_path / "splits")
    for name in ("pairs[1].parquet", "P.PARQUET"):
        rows.to_parquet(tmp_path / name)
    assert [read(path) for path in tmp_path.iterdir()] == [[("a", "b")]] * 4


def test_swapped_words_become_items():
    items = list(swapped_words("A big dog ran off quickly.", "A large dog left quickly."))
    assert [(item["text"][item["start"] : item["end"]], item["gold"]) for item in items] == [("big", ["large"])]


def test_the_published_sample_has_no_malformed_row(data_dir):
    rows = list(load_pairs(data_dir / "parabank2" / "parabank2.sample.tsv"))
    assert len(rows) == 1000 and not any(row["problem"] for row in rows)
