import sys
import zipfile
from email import message_from_bytes

import pytest
from packaging.requirements import Requirement

from tests.acceptance.environments import Environment, uv
from tests.examples import ROOT

USER_EXTRAS = ("corpus", "demo", "plot")


@pytest.fixture(scope="session")
def dist(tmp_path_factory):
    """The sdist, and the wheel that is built from it."""
    folder = tmp_path_factory.mktemp("dist")
    uv("build", "--python", sys.executable, "--out-dir", folder, ROOT)
    return {"sdist": next(folder.glob("*.tar.gz")), "wheel": next(folder.glob("*.whl"))}


@pytest.fixture(scope="session")
def requirements(dist):
    """What the wheel asks for, with the extras that users install."""
    with zipfile.ZipFile(dist["wheel"]) as wheel:
        [name] = [name for name in wheel.namelist() if name.endswith("/METADATA")]
        every = map(Requirement, message_from_bytes(wheel.read(name)).get_all("Requires-Dist"))
    return [r for r in every if not r.marker or any(r.marker.evaluate({"extra": e}) for e in USER_EXTRAS)]


@pytest.fixture(scope="session")
def lowest(dist, requirements, tmp_path_factory):
    """The wheel, with the oldest release that it allows of each requirement."""
    direct = [f"{requirement.name}{requirement.specifier}" for requirement in requirements]
    return Environment(
        tmp_path_factory.mktemp("lowest") / "venv", dist["wheel"], *direct, "--resolution=lowest-direct"
    )
