import shutil
import subprocess

import pytest

from paralsw.cli import main
from paralsw.cli.completion import SHELLS


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("paralsw sub", "substitute"),
        ("paralsw embed --stre", "--strength"),
        ("paralsw embed --scheme k", "keyed"),
        ("paralsw extract rep", "report.txt"),
        ("paralsw extract report.txt --key ow", "owner.key"),
        ("paralsw trace leak --plan rep", "report.txt"),
        ("paralsw paraphrase --rules rep", "report.txt"),
    ],
)
def test_bash_completes(line, offered, tmp_path, capsys):
    assert main(["completion", "bash"]) == 0
    for name in ("report.txt", "owner.key"):
        (tmp_path / name).touch()
    press_tab = f"""
        COMP_WORDS=({line}); COMP_CWORD={len(line.split()) - 1}; COMP_LINE='{line}'; COMP_POINT={len(line)}
        $(complete -p paralsw | sed 's/.*-F //; s/ .*//'); echo "${{COMPREPLY[@]}}"
    """
    script = capsys.readouterr().out + press_tab
    done = subprocess.run(["bash"], input=script, cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.split() == [offered]


@pytest.mark.parametrize("shell", SHELLS)
def test_the_shell_can_parse_its_script(shell, capsys):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    main(["completion", shell])
    subprocess.run([shell, "-n"], input=capsys.readouterr().out, text=True, check=True)
