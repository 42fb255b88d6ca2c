import json
import math
import multiprocessing
import os
import shutil
import sys
import time
from functools import partial
from pathlib import Path

import pytest
import torch
from accelerate.commands.launch import launch_command, launch_command_parser
from accelerate.utils.other import get_free_port

from paralsw import Key, corpus
from paralsw.cli import main
from paralsw.corpus.journal import Journal
from paralsw.corpus.processes import Processes
from paralsw.corpus.steps import Steps

ROOT = Path(__file__).parents[2]
ROWS = [{"id": number, "text": f"big {number}"} for number in range(50)]
JOURNAL = Path("out.jsonl.paralsw-job")
FORK = multiprocessing.get_context("fork")


@pytest.fixture
def stopped(enlarger, write_rows, key):
    """A job that was stopped in its third step."""
    write_rows("in.jsonl", ROWS)
    Path("out.jsonl").write_text("earlier")
    enlarger.stop_at = "big 40"
    with pytest.raises(KeyboardInterrupt):
        corpus.run(enlarger.task(key=key, id=7), "in.jsonl", "out.jsonl")
    enlarger.stop_at, enlarger.seen = None, []
    return enlarger


def test_resuming_does_only_what_is_left(stopped, key, keyfile, read_rows):
    stored = "".join(path.read_text() for path in JOURNAL.rglob("*.json"))
    assert key.fingerprint in stored and json.loads(Path(keyfile).read_text())["secret"] not in stored
    assert Path("out.jsonl").read_text() == "earlier"
    assert corpus.run(stopped.task(key=key, id=7), "in.jsonl", "out.jsonl").resumed == 32
    assert stopped.seen == [row["text"] for row in ROWS[32:]]
    assert read_rows("out.jsonl") == [
        {"id": n, "text": f"large {n}", "marked": True, "error": None} for n in range(50)
    ]
    assert sorted(os.listdir()) == ["in.jsonl", "out.jsonl"]


@pytest.mark.parametrize("changed", ["key", "id", "input"])
def test_another_job_is_not_resumed(stopped, key, write_rows, changed):
    options = {"key": Key.generate() if changed == "key" else key, "id": 8 if changed == "id" else 7}
    if changed == "input":
        write_rows("in.jsonl", [*ROWS[:-1], {"text": "big 94"}])
    with pytest.raises(ValueError, match=f"differs in: {changed}\\."):
        corpus.run(stopped.task(**options), "in.jsonl", "out.jsonl")
    assert len(list(JOURNAL.glob("steps/*"))) == 2
    assert corpus.run(stopped.task(**options), "in.jsonl", "out.jsonl", restart=True).resumed == 0
    assert len(stopped.seen) == 50


def test_a_frozen_job_is_resumed_and_a_later_format_refused(enlarger, key, write_rows, read_rows, monkeypatch):
    def restore(files):
        (JOURNAL / "steps").mkdir(parents=True)
        for name, content in files.items():
            (JOURNAL / name).write_text(json.dumps(content))

    monkeypatch.setattr("paralsw.corpus.job.__version__", "0.1.0")
    frozen = json.loads((ROOT / "tests/vectors/job-1.json").read_text())
    write_rows("in.jsonl", frozen["rows"])
    restore(frozen["files"])
    assert corpus.run(enlarger.task(key=key, id=7), "in.jsonl", "out.jsonl").resumed == 3 and not enlarger.seen
    assert [row["text"] for row in read_rows("out.jsonl")] == ["A large café.", None, "Hm."]
    restore({**frozen["files"], "job.json": {"paralsw_job": 2}})
    with pytest.raises(ValueError, match="format 2"):
        corpus.run(enlarger.task(key=key, id=7), "in.jsonl", "out.jsonl")
    assert (JOURNAL / "job.json").exists()


def test_one_job_at_a_time_writes_an_output(stopped, key):
    with Journal(JOURNAL).locked(), pytest.raises(FileExistsError, match="Another paralsw is writing .*out.jsonl;"):
        corpus.run(stopped.task(key=key, id=7), "in.jsonl", "out.jsonl", restart=True)
    assert len(list(JOURNAL.glob("steps/*"))) == 2


@pytest.mark.parametrize("rows", [ROWS[:32], [{"text": "another big"}, *ROWS[1:]]])
def test_an_input_that_changes_under_a_job_is_noticed(enlarger, write_rows, rows):
    write_rows("in.jsonl", ROWS)

    def change_then_write(path, outcomes):
        write_rows("in.jsonl", rows)
        path.write_text(str(list(outcomes)))

    with pytest.raises(ValueError, match="input changed"):
        corpus.run(enlarger.task(), "in.jsonl", "out.jsonl", writer=change_then_write)
    assert not Path("out.jsonl").exists()


def test_a_failure_of_the_machine_is_not_blamed_on_a_row(enlarger, monkeypatch):
    def exhausted(item):
        raise torch.OutOfMemoryError("CUDA out of memory.")

    monkeypatch.setattr(enlarger, "_mark", exhausted)
    with pytest.raises(torch.OutOfMemoryError):
        corpus.run(enlarger.task(), ["big"], "out.jsonl")
    assert os.listdir() == []


def test_rows_share_model_passes_and_a_bad_one_fails_alone(substituter, read_rows, monkeypatch):
    texts, sizes, real = ["A big dog.", "It is big.", "No such word."], [], substituter.forward
    monkeypatch.setattr(substituter, "forward", lambda batch, **rest: sizes.append(len(batch)) or real(batch, **rest))
    options = {"target": "big", "top_k": 2, "batch_size": 4}
    corpus.run(corpus.Substitute(substituter, **options), texts[:2], "good.jsonl")
    assert sizes == [2]
    corpus.run(corpus.Substitute(substituter, **options), texts, "out.jsonl")
    rows = read_rows("out.jsonl")
    assert [row["substitutes"] for row in rows] == [*substituter(texts[:2], target="big", top_k=2, batch_size=1), None]
    assert rows[0]["substitutes"] and "does not occur" in rows[2]["error"]


@pytest.mark.parametrize(
    ("asked", "gpus", "device"),
    [
        (None, 4, "3"),
        (None, 2, "1"),
        ("cuda", 4, "cuda:3"),
        ("cuda:0", 4, "cuda:0"),
        ("cpu", 4, "cpu"),
        ("-1", 4, "-1"),
    ],
)
def test_each_process_takes_its_own_device(monkeypatch, asked, gpus, device):
    monkeypatch.setattr(torch.accelerator, "device_count", lambda: gpus)
    assert Processes(rank=7, size=8, local_rank=3).device(asked) == device
    assert Processes().device(asked) == asked


def start_pair(command, stall_at=math.inf):
    """What the launcher does, without the seconds that a new interpreter takes to import transformers."""
    port, work = get_free_port(), Steps.work

    def as_process(rank):
        os.environ.update(RANK=str(rank), WORLD_SIZE="2", MASTER_ADDR="127.0.0.1", MASTER_PORT=str(port))
        Steps.work = lambda self, step: work(self, step) if step.number < stall_at else time.sleep(600)
        sys.exit(main(command))

    processes = [FORK.Process(target=as_process, args=(rank,), daemon=True) for rank in (0, 1)]
    for process in processes:
        process.start()
    return processes


def exit_status(process):
    process.join(600)
    return process.exitcode


def test_two_processes_that_are_killed_give_the_rows_of_one(saved, passage, write_rows, capfd, request):
    request.addfinalizer(partial(torch.set_num_threads, torch.get_num_threads()))
    torch.set_num_threads(1)  # as in each launched process
    words = passage.split()
    texts = [" ".join([*words[n : n + n % 7], "a big dog."]) if n % 5 == 0 else None for n in range(90)]
    write_rows("in.jsonl", [{"id": n, "text": text} for n, text in enumerate(texts)])
    command = ["substitute", "in.jsonl", "--target", "dog", "--batch-size", "8", "--device", "cpu", "--model", saved]
    assert main([*command, "-o", "unbroken.jsonl"]) == 0

    # Process 0 is killed after two of its steps, and process 1 after one.
    processes = start_pair([*command, "-o", "out.jsonl"], stall_at=3)
    while len(list(JOURNAL.glob("steps/*.json"))) < 3 and all(process.is_alive() for process in processes):
        time.sleep(0.02)
    for process in processes:
        process.kill()
        process.join()
    assert not Path("out.jsonl").exists()
    shutil.copytree(JOURNAL, "alone.jsonl.paralsw-job")

    assert list(map(exit_status, start_pair([*command, "-o", "out.jsonl"]))) == [0, 0]
    said = capfd.readouterr().err
    assert "process 1: 16 of 42 rows" in said and said.count("48 resumed") == 1
    assert main([*command, "-o", "alone.jsonl"]) == 0
    assert "48 resumed" in capfd.readouterr().err and not JOURNAL.exists()
    assert Path("out.jsonl").read_bytes() == Path("alone.jsonl").read_bytes() == Path("unbroken.jsonl").read_bytes()


def test_accelerate_launch_shares_a_job_out(keyfile, write_rows, capfd, monkeypatch):
    """`extract` loads no model, so the two new interpreters do not import transformers."""
    marked = (ROOT / "tests/vectors/keyed-1-marked.txt").read_text(encoding="utf-8")
    write_rows("in.jsonl", [*ROWS[:16], {"text": marked}])
    command = ["extract", "in.jsonl", "--key", keyfile, "-o"]
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    options = ["--multi_gpu", "--num_processes", "2", "--main_process_port", "0", "-m", "paralsw"]
    launcher = FORK.Process(
        target=launch_command, args=[launch_command_parser().parse_args([*options, *command, "out.jsonl"])]
    )
    launcher.start()
    assert exit_status(launcher) == 0
    said = capfd.readouterr().err
    assert "process 1: 0 of 1 rows" in said and said.count("17 of 17 read") == 1
    assert main([*command, "alone.jsonl"]) == 0
    assert Path("out.jsonl").read_bytes() == Path("alone.jsonl").read_bytes()
