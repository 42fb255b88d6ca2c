"""Run the examples of a page of the manual, in the current folder: `python tests/examples.py README.md`.

Bash runs the bash blocks. Their `paralsw` is a relay to `paralsw.cli.main` in this process, so that torch is imported
once. This file needs the standard library alone, since it also runs in bare environments.
"""

import contextlib
import io
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
_BLOCK = re.compile(
    r"(?P<excuse><!-- not run: .+ -->\s*?)?^(?P<indent> *)```(?P<language>python|bash)\n(?P<code>(?s:.*?))^ *```$",
    re.MULTILINE,
)
_RELAY = """\
import json, os, socket, sys
given = sys.stdin.buffer.read() if "-" in sys.argv else b""
with socket.socket(socket.AF_UNIX) as link, link.makefile("rw") as stream:
    link.connect(os.environ["PARALSW_RELAY"])
    print(json.dumps([sys.argv[1:], os.getcwd(), given.hex()]), file=stream, flush=True)
    status, output, errors = json.loads(stream.readline())
sys.stdout.buffer.write(bytes.fromhex(output))
sys.stderr.write(errors)
sys.exit(status)
"""


class Block(NamedTuple):
    line: int
    language: str
    code: str


def blocks(markdown):
    """The python and bash blocks, but for those that follow `<!-- not run: REASON -->`."""
    return [
        Block(
            markdown.count("\n", 0, match.start("code")) + 1,
            match["language"],
            re.sub(f"(?m)^{match['indent']}", "", match["code"]),
        )
        for match in _BLOCK.finditer(markdown)
        if not match["excuse"]
    ]


def prepare(folder):
    """What the examples find around them."""
    shutil.copytree(ROOT / "docs" / "demo", folder / "docs" / "demo")
    (folder / "training").symlink_to(ROOT / "training")


def run_page(path):
    names = {"__name__": "__main__"}
    for block in blocks(path.read_text(encoding="utf-8")):
        where = f"{path.name}, line {block.line}"
        if block.language == "python":
            _run_python(block, names, path, where)
        else:
            _run_bash(block.code, where)


def _run_python(block, names, path, where):
    """Comments that end a block which prints are its output."""
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(compile("\n" * (block.line - 1) + block.code, path, "exec"), names)
    printed = output.getvalue()
    print(printed, end="")
    promised = re.sub("(?m)^# ?", "", re.search(r"(?m)(?:^#.*\n)*\Z", block.code)[0])
    assert not printed or printed.endswith(promised), f"{where} shows\n{promised}but printed\n{printed}"


def _run_bash(code, where):
    with tempfile.TemporaryDirectory() as name, socket.socket(socket.AF_UNIX) as server:
        tools = Path(name)
        (tools / "relay.py").write_text(_RELAY)
        # The Makefile's targets take minutes to hours and need the clone, so `make` only checks that they exist.
        commands = {
            "paralsw": f'"{sys.executable}" -IS "{tools}/relay.py" "$@"',
            "make": f'"{shutil.which("make")}" --dry-run -C "{ROOT}" "$@" >/dev/null',
        }
        for command, line in commands.items():
            (tools / command).write_text(f"#!/bin/sh\nexec {line}\n")
            (tools / command).chmod(0o700)
        server.bind(str(tools / "socket"))
        server.listen()
        server.settimeout(0.02)
        search_path = os.pathsep.join([name, os.path.dirname(sys.executable), os.environ["PATH"]])
        environment = {**os.environ, "PATH": search_path, "PARALSW_RELAY": server.getsockname()}
        shell = subprocess.Popen(["bash", "-eo", "pipefail", "-c", code], env=environment, stdin=subprocess.DEVNULL)
        while shell.poll() is None:
            with contextlib.suppress(TimeoutError), server.accept()[0] as link, link.makefile("rw") as stream:
                print(json.dumps(_command(*json.loads(stream.readline()))), file=stream)
    assert shell.returncode == 0, f"{where} ended with status {shell.returncode}:\n{code}"


def _command(arguments, folder, given):
    from paralsw.cli import main

    if arguments[:1] == ["demo"] and "--help" not in arguments:
        return 2, "", "`paralsw demo` never ends: put <!-- not run: REASON --> before its block.\n"
    streams = [io.TextIOWrapper(io.BytesIO(data), "utf-8") for data in (bytes.fromhex(given), b"", b"")]
    previous, home = (sys.stdin, sys.stdout, sys.stderr), os.getcwd()
    sys.stdin, sys.stdout, sys.stderr = streams
    try:
        os.chdir(folder)
        status = main(arguments)
    except SystemExit as stop:
        status = stop.code
    finally:
        sys.stdin, sys.stdout, sys.stderr = previous
        os.chdir(home)
    for stream in streams:
        stream.flush()
    return status, streams[1].buffer.getvalue().hex(), streams[2].buffer.getvalue().decode()


if __name__ == "__main__":
    prepare(Path.cwd())
    run_page(Path(sys.argv[1]))
