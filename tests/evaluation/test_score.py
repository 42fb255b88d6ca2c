import json

import pytest

from evaluation.running import sample
from evaluation.score import main, read_predictions


def table_of(output):
    header, _, row = (line.strip("| ").split(" | ") for line in output.strip().splitlines()[-3:])
    return {name: float(cell.split()[0]) for name, cell in zip(header, row, strict=True)}


def test_a_file_of_predictions_is_scored_and_a_missing_line_counts_against_it(data_dir, tmp_path, capsys):
    items = sample("coinco", "fit", data_dir, 8)
    rows = [{"benchmark": "CoInCo", "id": int(item["id"]), "substitutes": item["gold"][:1]} for item in items[:6]]
    (tmp_path / "own.jsonl").write_text("\r\n".join(map(json.dumps, rows)), encoding="utf-16")
    main(f"--data {data_dir} --benchmarks coinco:fit --items 8 --predictions {tmp_path / 'own.jsonl'}".split())
    output = capsys.readouterr()
    assert table_of(output.out)["P@1"] == 75 and "2 of 8 coinco items have no line" in output.err


def test_a_checkpoint_is_scored(data_dir, tiny, tmp_path, capsys):
    options = f"--model {tiny('t5')} --preset paraphraser --jobs 1 --cache {tmp_path / 'cache'} --gap"
    main(f"--data {data_dir} --benchmarks ls07:trial --items 3 {options}".split())
    assert 0 < table_of(capsys.readouterr().out)["GAP"] < 100


@pytest.mark.parametrize("line", ["[]", "no", '{"benchmark": "ls07", "id": 2, "substitutes": "big"}', None])
def test_a_bad_or_repeated_line_is_named(tmp_path, line):
    good = '{"benchmark": "ls07", "id": 1, "substitutes": ["big"]}'
    (tmp_path / "own.jsonl").write_text(f"{good}\n{line or good}\n")
    with pytest.raises(ValueError, match="line 2"):
        read_predictions(tmp_path / "own.jsonl")
