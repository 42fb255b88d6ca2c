import codecs
import gzip
import json
import sys

import pytest

from paralsw.cli import main
from tests.search.conftest import alike
from training.paraphraser.pairs import load_pairs

LINES = ['"The road is\tquiet.', "", "Hm.", "=The box is big.", "Hm."]


@pytest.fixture(scope="module")
def model(search, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    search.save_pretrained(folder)
    return ["--model", str(folder)]


def test_paraphrase(model, search, capsys):
    flags = ["--method", "mcpg", "--top-k", "2", "--protect", "road", "--weights", "1,2,0", "--json"]
    assert main(["paraphrase", "The old road is quiet.", *flags, *model]) == 0
    expected = search("The old road is quiet.", method="mcpg", top_k=2, protect="road", weights=(1, 2, 0))
    assert json.loads(capsys.readouterr().out) == alike(expected) != []
    assert main(["paraphrase", "Hm.", *model]) == 0
    assert capsys.readouterr().out == "No paraphrases.\n"


@pytest.mark.parametrize(
    ("text", "shown"),
    [(r"A big box costs $\frac{ or $5 <b>.", r"$\frac{ or $5 &lt;b&gt;"), ("Hm.", "No rule applies")],
)
def test_the_plot_keeps_text_as_text(model, tmp_path, text, shown):
    assert main(["paraphrase", text, "--plot", str(tmp_path / "front.svg"), *model]) == 0
    assert shown in (tmp_path / "front.svg").read_text()


def test_a_plot_without_matplotlib_says_what_to_install(monkeypatch, capsys, tmp_path):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert main(["paraphrase", "A big box.", "--plot", str(tmp_path / "front.png")]) == 2
    assert 'pip install ".[plot]"' in capsys.readouterr().err


@pytest.mark.parametrize("name", ["pairs.tsv", "pairs.jsonl"])
def test_the_training_script_reads_the_inverted_pairs(model, tmp_path, capsys, name):
    source = tmp_path / "lines.txt.gz"
    source.write_bytes(gzip.compress(codecs.BOM_UTF8 + "\r\n".join(LINES).encode()))
    assert main(["augment", str(source), "-o", str(tmp_path / name), "--json", *model]) == 0
    assert json.loads(capsys.readouterr().out)["pairs"] == 2
    rows = list(load_pairs(tmp_path / name))
    assert [row["paraphrases"] for row in rows] == [['"The road is quiet.'], ["=The box is big."]]
    assert all(row["sentence"] not in row["paraphrases"] for row in rows)
    assert "\n=" not in (tmp_path / name).read_text()


def test_index_rules(model, tmp_path, capsys):
    (tmp_path / "own.txt").write_text("barn\tshed\n")
    assert main(["index-rules", str(tmp_path / "own.txt"), "-o", str(tmp_path / "own.db")]) == 0
    assert main(["paraphrase", "A big barn.", "--rules", str(tmp_path / "own.db"), *model]) == 0
    assert capsys.readouterr().out.endswith("  A big shed.\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["augment", "in.tsv", "-o", "in.tsv"], "is the input"),
        (["index-rules", "in.tsv", "-o", "in.tsv"], "is the input"),
        (["augment", "in.tsv", "-o", "out.tsv"], "line 2: The sentence"),
        (["augment", "in.tsv", "-o", "out.csv"], ".tsv or .jsonl"),
        (["augment", "missing.txt", "-o", "out.tsv"], "No such file"),
        (["paraphrase", "Hi.", "--plot", "front.gif"], "must end in .png"),
        (["paraphrase", "Hi.", "--plot", "nowhere/front.png"], "folder is missing"),
        (["paraphrase", "Hi.", "--weights", "1,2"], "weights must be"),
    ],
)
def test_mistakes_are_named_before_any_model_loads(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("paralsw.cli.paraphrase.load_pipeline", None)
    (tmp_path / "in.tsv").write_text("Fine.\n" + "word " * 200)
    assert main(arguments) == 2
    assert message in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["in.tsv"]
