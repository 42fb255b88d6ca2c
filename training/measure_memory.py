"""Peak memory of a whole training run, reading included, on generated corpora in ParaBank 2's format."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from wordfreq import top_n_list

from evaluation.reporting import print_table

_ROOT = Path(__file__).parents[1]
_SHORT_RUN = ["--max_steps", "60", "--eval_steps", "60", "--save_steps", "60", "--disable_tqdm", "true"]


def write_corpus(path: Path, rows: int) -> None:
    chooser, words = random.Random(0), top_n_list("en", 5000)
    with path.open("w", encoding="utf-8") as file:
        for _ in range(rows):
            reference = chooser.choices(words, k=chooser.randint(5, 25))
            paraphrases = [[chooser.choice(words), *reference[1:]] for _ in range(3)]
            file.write("\t".join([f"{chooser.random():.4f}", *map(" ".join, [reference, *paraphrases])]) + "\n")


def measure(rows: int) -> tuple[float, float]:
    """Peak megabytes and seconds."""
    with tempfile.TemporaryDirectory() as name:
        corpus = Path(name) / "parabank2.tsv"
        write_corpus(corpus, rows)
        script = [sys.executable, "-m", "training.train_paraphraser", "training/configs/tiny.yaml"]
        command = [*script, "--data", str(corpus), "--output_dir", f"{name}/run", *_SHORT_RUN]
        start = time.perf_counter()
        _, status, usage = os.wait4(subprocess.Popen(command, cwd=_ROOT, stdout=sys.stderr).pid, 0)
    if status:
        raise SystemExit(f"Training on {rows:,} rows failed.")
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6, time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000, 1_000_000])
    sizes = parser.parse_args().rows
    rows = [[f"{size:,}", *(f"{value:.0f}" for value in measure(size))] for size in sizes]
    print_table("The tiny config, 60 steps", ["Rows", "Peak MB", "Seconds"], rows)


if __name__ == "__main__":
    main()
