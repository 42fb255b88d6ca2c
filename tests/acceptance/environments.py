"""Clean environments outside the checkout. uv makes one in seconds, from its cache."""

import os
import subprocess
import sys
from importlib.metadata import version

from tests.examples import ROOT


def uv(*arguments, **options):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *map(str, arguments)], check=True, **options)


def _torch():
    """The build that the Makefile chose, from where pip would take it."""
    requirement = f"torch=={version('torch')}"
    if links := os.environ.get("PIP_FIND_LINKS", "").split():
        return [requirement, *(f"--find-links={link}" for link in links)]
    return [requirement, "--torch-backend=cpu" if requirement.endswith("+cpu") else "--torch-backend=auto"]


class Environment:
    def __init__(self, folder, *requirements):
        self.folder = folder
        uv("venv", "--clear", "--no-project", "--python", sys.executable, folder, cwd=folder.parent)
        uv("pip", "install", "--python", folder, *_torch(), *requirements, cwd=folder.parent)
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        # Compiled modules outlive the environment, so the next one at this path need not compile torch again.
        self.variables = {**inherited, "PYTHONPYCACHEPREFIX": str(folder.parent / "compiled")}

    def command(self, program, *arguments):
        return [str(self.folder / "bin" / program), *map(str, arguments)]

    def run(self, *command, cwd, **variables):
        assert ROOT not in cwd.resolve().parents
        environment = {**self.variables, **variables}
        return subprocess.run(self.command(*command), cwd=cwd, env=environment, capture_output=True, text=True)
