import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

from tests.loopback_hub import LoopbackHub
from tests.training.language import synthetic_pair


@pytest.fixture
def hub():
    with LoopbackHub() as server:
        yield server
        server.shutdown()


@pytest.fixture(scope="session")
def synthetic_corpus(tmp_path_factory):
    chooser = random.Random(0)
    path = tmp_path_factory.mktemp("corpus") / "parabank2.tsv"
    path.write_text("".join("0.9\t{}\t{}\n".format(*synthetic_pair(chooser)) for _ in range(1500)))
    return path


@pytest.fixture
def python():
    """Runs Python in a new process, and gives what it printed."""

    def run(code, **environment):
        root = Path(__file__).parents[2]
        done = subprocess.run(
            [sys.executable, "-c", code], env={**os.environ, **environment}, cwd=root, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr[-3000:]
        return done.stdout

    return run
