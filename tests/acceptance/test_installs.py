import json
import subprocess
import tarfile
import zipfile

import pytest
from packaging.version import Version

from tests.acceptance.environments import Environment
from tests.examples import ROOT


def tracked(*folders):
    return set(subprocess.check_output(["git", "ls-files", *folders], cwd=ROOT, text=True).splitlines())


def test_the_wheel_has_the_package_and_its_notices_and_no_more(dist):
    with zipfile.ZipFile(dist["wheel"]) as wheel:
        names = set(wheel.namelist())
    metadata = {name for name in names if ".dist-info/" in name}
    assert names - metadata == tracked("paralsw") > {"paralsw/py.typed", "paralsw/data/gate.tsv.gz"}
    assert {name.rpartition("/")[2] for name in metadata} > {"LICENSE", "NOTICE"}


def test_the_sdist_has_the_whole_project(dist):
    with tarfile.open(dist["sdist"]) as sdist:
        names = {name.partition("/")[2] for name in sdist.getnames()}
    assert {name for name in tracked() - names if not name.startswith(".")} == set()


def test_every_lower_bound_is_the_release_that_gets_tried(lowest, requirements, tmp_path):
    code = "import importlib.metadata as m, json, sys; print(json.dumps({n: m.version(n) for n in sys.argv[1:]}))"
    installed = json.loads(lowest.run("python", "-c", code, *(r.name for r in requirements), cwd=tmp_path).stdout)
    assert not [r for r in requirements for clause in r.specifier if clause.operator == "=="]
    bounds = {r.name: Version(c.version) for r in requirements for c in r.specifier if c.operator == ">="}
    assert {name: Version(Version(release).public) for name, release in installed.items()} == bounds


@pytest.fixture(scope="module", params=["wheel", "sdist", "git"])
def installed(request, dist, tmp_path_factory):
    """The git URL gives the last commit, and the others the working tree."""
    if request.param == "wheel":
        return request.getfixturevalue("lowest")
    source = dist["sdist"] if request.param == "sdist" else f"git+{ROOT.as_uri()}"
    return Environment(tmp_path_factory.getbasetemp() / "venv", source)


def test_the_readme_runs_without_a_warning(installed, tmp_path):
    where = installed.run("python", "-c", "import paralsw; print(paralsw.__file__)", cwd=tmp_path).stdout
    assert where.startswith(str(installed.folder))
    done = installed.run("python", ROOT / "tests" / "examples.py", ROOT / "README.md", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    # transformers says this of any task's default model.
    lines = [line for line in done.stderr.splitlines() if "No model was supplied" not in line]
    assert [line for line in lines if "warn" in line.lower() or "[transformers]" in line] == []


def test_the_command_is_installed(installed, tmp_path):
    assert "substitute" in installed.run("paralsw", "completion", "bash", cwd=tmp_path).stdout


def test_offline_with_an_empty_cache_gives_one_line(installed, tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    done = installed.run("paralsw", "substitute", "A big dog.", "--target", "big", cwd=tmp_path, **offline)
    [line] = done.stderr.splitlines()
    assert done.returncode == 2 and "is not in the cache" in line


@pytest.mark.parametrize("installed", ["git"], indirect=True)
def test_a_missing_extra_gives_the_install_line(installed, tmp_path):
    done = installed.run("paralsw", "demo", cwd=tmp_path)
    assert done.returncode == 2 and 'pip install ".[demo]"' in done.stderr
