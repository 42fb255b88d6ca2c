"""What the commands write, and what they never write over."""

import json
import os
import random
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from transformers import pipeline

from paralsw import Key, Plan, detect, read_document, write_copies
from paralsw.cli import main
from paralsw.tracing.sites import PlanSite
from paralsw.tracing.words import Words
from paralsw.workflows import copies
from paralsw.workflows.copies import file_names

WITH_PLAN = "--plan report.plan --key owner.key"
COPIES = f"copies report.txt {WITH_PLAN} --recipients names.txt"
TRACE = f"trace out/Legal.txt {WITH_PLAN}"
EMBED = "embed report.txt --key owner.key --id 7"
EXTRACT = "extract report.txt --key owner.key"


@pytest.fixture(scope="module")
def mark(tiny):
    """The pipeline, with a gate that allows whatever the rules do."""
    pipe = pipeline("text-watermarking", model=tiny("t5"))
    pipe.gate = lambda questions: [1.0] * len(questions)
    return pipe


@pytest.fixture
def run(mark, prose, planned, key, tmp_path, monkeypatch, capsys):
    """Runs commands in a folder with a document, its plan and copies, and files that are none of their business."""

    def command(line):
        try:
            status = main(line.split())
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    monkeypatch.chdir(tmp_path)
    for module in ("embed", "plan"):
        monkeypatch.setattr(f"paralsw.cli.{module}.load_pipeline", lambda *_, **__: mark)
    usual = os.umask(0o022)
    made = planned(prose(250), copies=10)
    monkeypatch.setattr(mark, "plan", lambda text, **_: Plan.of(text, made.sites))
    made.save("report.plan")
    Plan.of(made.text, made.sites).save("draft.plan")
    key.save("owner.key")
    Key(bytes(32)).save("other.key")
    Path("report.txt").write_text(made.text)
    Path("names.txt").write_text("Legal\nSales\n")
    Path("key.txt").write_text(Path("other.key").read_text(), encoding="utf-16")
    Path("plan.txt").write_text("\n" + Path("draft.plan").read_text(), encoding="utf-8-sig", newline="\r\n")
    Path("locked.txt").write_text("Mine.")
    Path("locked.txt").chmod(0o444)
    Path("link.txt").symlink_to("other.key")
    os.link("report.txt", "twin.txt")
    assert command(f"{COPIES} -o out").status == 0
    yield command
    os.umask(usual)


def files():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def mode(name):
    return os.stat(name).st_mode & 0o777


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (f"{EXTRACT} --report other.key", "is a key file"),
        (f"{EMBED} -o key.txt", "is a key file"),
        (f"{EMBED} -o link.txt", "is a key file"),
        (f"{EMBED} -o plan.txt", "is a plan file"),
        (f"{EMBED} -o twin.txt", "is the input file"),
        (f"{EMBED} -o locked.txt", "write-protected"),
        (f"{EMBED} -o a.txt --report ./A.txt", "both the marked file and the report"),
        ("plan report.txt -o draft.plan", "a plan is never written over"),
        ("plan report.txt -o names.txt", "not a paralsw plan"),
        (f"{TRACE} --report report.txt", "not an earlier report"),
        (f"{TRACE} --report out/Sales.txt", "not an earlier report"),
        (f"{COPIES} -o . --report Sales.txt", "both the copy for 'Sales' and the report"),
        (f"{COPIES} -o new --report new", "both the copies' folder and the report"),
        (f"{COPIES} -o new".replace("names.txt", "key.txt"), "only --key takes one"),
        ("extract key.txt --key owner.key --report r.html", "only --key takes one"),
        (f"{COPIES} -o new --recipients report.txt", "--recipients: it takes one value"),
        (f"{COPIES} -o new --plan draft.plan", "--plan: it takes one value"),
        (f"{EMBED} -o a.txt --id 8", "--id: it takes one value"),
        ("embed out -o new --key owner.key --plan report.plan", "--plan is for one copy"),
        (f"trace {WITH_PLAN}", "Name the leak"),
    ],
)
def test_a_refusal_changes_nothing(run, command, message):
    before, result = files(), run(command)
    assert result.status == 2 and message in result.err and result.err.count("\n") == 1
    assert files() == before


def test_no_command_changes_a_file_that_it_was_not_meant_to_replace(run):
    Path("pairs.tsv").write_text("big\tlarge\n")
    Path("rows.jsonl").write_text('{"text": "A row."}\n')
    Path("key.jsonl").write_bytes(Path("other.key").read_bytes())
    Path("old.txt").write_text("An earlier output.")
    run(f"{EXTRACT} --report old.html")
    # Each command, and the inputs that it names. An explicit -o may replace any ordinary file but those.
    commands = {
        EMBED + " -o {0} --report {1}": ["report.txt", "twin.txt"],
        EMBED + " -o {0}": ["report.txt", "twin.txt"],
        "index-rules pairs.tsv -o {0}": ["pairs.tsv"],
        "extract rows.jsonl --key owner.key -o {0}": ["rows.jsonl"],
        **dict.fromkeys([EXTRACT + " --report {1}", TRACE + " --report {1}", COPIES + " -o {0} --report {1}"]),
        **dict.fromkeys(["plan report.txt -o {0} --report {1}", "plan report.txt -o {0}", "keygen {0}"]),
    }
    precious = {"owner.key", "other.key", "key.txt", "key.jsonl", "link.txt", "locked.txt"}
    precious |= {"report.plan", "draft.plan", "plan.txt"}
    original, chooser, replaced = files(), random.Random(15), set()
    for command in [*commands] * 15:
        output, report = (chooser.choice([chooser.choice(sorted(original)), new]) for new in ("new.txt", "old.html"))
        status = run(command.format(chooser.choice(["", "./", "out/../"]) + output, report)).status
        allowed = {"old.html"} if report == "old.html" and "{1}" in command else set()
        if commands[command] is not None:
            allowed |= {output} - precious - set(commands[command])
        after = files()
        changed = {name for name in original if after.get(name) != original[name]}
        assert changed <= (allowed if status != 2 else set()), (command, output, report)
        replaced |= changed
        for name in changed:
            Path(name).write_bytes(original[name])
        for name in after.keys() - original.keys():
            Path(name).unlink()
    assert "old.html" in replaced and len(replaced) > 1


def test_reports_are_their_owners_alone(run):
    for command in (EXTRACT, TRACE, f"{EMBED} -o a.txt", f"{COPIES} -o out", "plan report.txt -o new.plan"):
        assert run(f"{command} --report r.html").status != 2 and mode("r.html") == 0o600
        os.chmod("r.html", 0o644)


@pytest.mark.parametrize(
    ("own", "file", "folder"), [(0o400, 0o600, 0o700), (0o640, 0o640, 0o750), (0o666, 0o644, 0o755)]
)
def test_copies_and_marked_files_are_no_more_open_than_their_original(run, key, own, file, folder):
    os.chmod("report.txt", own)
    run(f"{COPIES} -o new"), run(f"{EMBED} -o a.txt")
    write_copies(Plan.load("draft.plan"), read_document("report.txt"), ["Press"], key, "new")
    assert [*map(mode, ["new/Legal.txt", "new/Press.txt", "a.txt", "new"])] == [file, file, file, folder]


def test_the_reading_of_the_list_is_shown_before_the_first_copy(run, monkeypatch):
    Path("names.txt").write_text("Name,Surname\nAnn,Lee\nAnn,Ray\n")
    assert "'Ann Lee', 'Ann Ray'" in run(f"{COPIES} -o new --json").err
    monkeypatch.setattr("paralsw.cli.plan.write_copies", lambda *_: sys.exit(3))
    assert "2 recipients were read from columns 'Name' and 'Surname'" in run(f"{COPIES} -o new").out


def test_a_write_protected_plan_takes_no_new_recipient(run):
    os.chmod("report.plan", 0o400)
    assert run(f"{COPIES} -o again").status == 0
    Path("names.txt").write_text("Press\n")
    assert "write-protected" in run(f"{COPIES} -o new").err and not Path("new").exists()


@pytest.mark.parametrize(
    ("names", "stems"),
    [
        (["ANN LEE", "Ann Lee", "Ann Lee (2)"], ["ANN LEE", "Ann Lee (3)", "Ann Lee (2)"]),
        (["A/B", "a_b"], ["A_B (2)", "a_b"]),
        (["Acme Inc.", "Acme Inc"], ["Acme Inc (2)", "Acme Inc"]),
        (["x" * 120 + "y", "x" * 120], ["x" * 120 + " (2)", "x" * 120]),
    ],
)
def test_no_file_bears_another_recipients_name(names, stems):
    assert list(file_names(names, "").values()) == stems


def test_a_later_recipient_takes_no_name_that_an_earlier_copy_bears(run):
    Path("names.txt").write_text("LEGAL\n")
    assert "'LEGAL (2).txt' is for 'LEGAL'" in run(f"{COPIES} -o out").err
    Path("names.txt").write_text("Legal (2)\n")
    assert "Spell that new name another way" in run(f"{COPIES} -o new").err
    assert Plan.load("report.plan").recipients == ["Legal", "Sales", "LEGAL"]


def test_no_two_recipients_share_a_copy(by_hand, key, tmp_path):
    plan = by_hand(12, alpha=0.1, id="fixed")
    (tmp_path / "a.txt").write_text(plan.text)
    with pytest.raises(ValueError, match="would get the same copy"):
        write_copies(plan, read_document(tmp_path / "a.txt"), map(str, range(300)), key, tmp_path / "out")
    assert not plan.recipients


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("writes", [1, 2], ids=["in the plan", "in a copy"])
def test_a_killed_run_is_cleaned_up(run, stop, writes):
    Path("names.txt").write_text("Press\nBoard\n")
    before = files().keys()
    code = (
        f"import os, sys; from paralsw.cli import main; signals = iter({[0] * (writes - 1) + [int(stop)]});"
        "os.fsync = lambda _: os.kill(os.getpid(), next(signals)); main(sys.argv[1:])"
    )
    root = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[2])}
    subprocess.run([sys.executable, "-c", code, *f"{COPIES} -o out".split()], env=root, capture_output=True)
    assert (files().keys() == before) == (stop == signal.SIGTERM)
    assert run(f"{COPIES} -o out").status == 0
    assert files().keys() - before == {"out/Press.txt", "out/Board.txt"}


@pytest.mark.parametrize(
    ("folder", "during"), [("out", "remove_leftovers"), ("out", "_check_fit"), ("b", "_check_fit")]
)
def test_two_runs_at_once_lose_nothing(run, monkeypatch, folder, during):
    Path("names.txt").write_text("Press\n")
    Path("more.txt").write_text("Board\n")
    lines, results = [f"{COPIES} -o out", f"{COPIES} -o {folder}".replace("names", "more")], {}

    def meanwhile(*_):
        patch.undo()
        results[lines[1]] = run(lines[1])

    with monkeypatch.context() as patch:
        patch.setattr(copies, during, meanwhile)
        results[lines[0]] = run(lines[0])
    (loser,) = (line for line, result in results.items() if result.status)
    assert "run it again" in results[loser].err and run(loser).status == 0
    assert set(Plan.load("report.plan").recipients) == {"Legal", "Sales", "Press", "Board"}


def test_copies_keep_a_mark_of_the_same_key_or_are_refused(mark, prose, key, tmp_path):
    text = mark(prose(600), key=key, id=7)["text"]
    (tmp_path / "a.txt").write_text(text)
    words = Words(text).tokens

    def plan_at(places):
        substitutes = [f"zorb{letter}" for letter in "abcdefg"]
        return Plan.of(text, [PlanSite(at, (at,), words[at], tuple(substitutes)) for at in places])

    # The mark lies in the middle of each sentence, and "zu" opens it.
    openings = [at for at, word in enumerate(words) if word == "zu"]
    sparse = plan_at(at + 1 for at in openings[:20])
    dense = plan_at(at + step for at in openings for step in (3, 4, 5))
    document = read_document(tmp_path / "a.txt")
    copy = write_copies(sparse, document, ["Legal"], key, tmp_path / "kept")["Legal"].read_text()
    assert detect(copy, key).id == 7 and sparse.trace(copy, key).detected
    with pytest.raises(ValueError, match="unmarked original"):
        write_copies(dense, document, ["Legal"], key, tmp_path / "lost")
    with pytest.raises(ValueError, match="unmarked original"):
        dense.copy_for("Legal", key)
    assert not dense.recipients and not (tmp_path / "lost").exists()


def test_a_copy_that_is_marked_with_its_plan_stays_traceable(run, key):
    plan, other = Plan.load("report.plan"), Key.load("other.key")
    for name, options in [("kept.txt", "--plan report.plan"), ("lost.txt", "")]:
        assert run(f"embed out/Legal.txt -o {name} --key other.key --id 7 {options}").status == 0
    kept, lost = (Path(name).read_text() for name in ("kept.txt", "lost.txt"))
    assert detect(kept, other).id == 7 and plan.trace(lost, key).matches != plan.trace(kept, key).matches
    assert plan.trace(kept, key).matches == plan.trace(Path("out/Legal.txt").read_text(), key).matches != []


def test_several_plans_are_all_tried(run):
    run(f"{COPIES} -o second".replace("report.plan", "draft.plan"))
    Path("spare.plan").write_bytes(Path("report.plan").read_bytes())
    for leak, plan in [("out/Sales.txt", "report.plan"), ("second/Sales.txt", "draft.plan")]:
        (alone,) = json.loads(run(f"trace --plan {plan} {leak} --key owner.key --json").out)["matches"]
        for plans, count in [
            ("report.plan --plan draft.plan", 2),
            ("draft.plan report.plan ./draft.plan", 2),
            (".", 2),
        ]:
            found = json.loads(run(f"trace {leak} --plan {plans} --key owner.key --json").out)
            assert found["matches"] == [{**alone, "p_value": alone["p_value"] * count}] and found["plan"] == plan
    used = Plan.load("report.plan")
    Plan.of(used.text, used.sites).save("unused.plan")
    result = run("trace out/Sales.txt --plan . --key owner.key --report r.html")
    assert result.out.startswith("report.plan: The leak") and "unused.plan was not tried" in result.err
    assert "<td>Sales</td><td>Named</td><td>report.plan</td>" in Path("r.html").read_text()
    assert run("trace report.txt --plan . --key owner.key").status == 1
    assert "None of the 3 plans can be tried" in run("trace report.txt --plan . --key other.key").err


def test_every_mark_and_every_copy_is_shown(run, mark, prose, key):
    Path("marks.txt").write_text("\n".join(mark(prose(250), key=key, id=id)["text"] for id in (7, 8)))
    Path("copies.txt").write_text(Path("out/Legal.txt").read_text() + Path("out/Sales.txt").read_text())
    assert {"The text holds 2 marks.", "Id: 7", "Id: 8"} <= {
        *run("extract marks.txt --key owner.key --report a.html").out.splitlines()
    }
    assert run(f"trace copies.txt {WITH_PLAN} --report b.html").out.count("Sites that speak for") == 2
    for page in (Path("a.html").read_text(), Path("b.html").read_text()):
        for half in page[: len(page) // 2], page[len(page) // 2 :]:
            assert half.count('<mark class="for"') > 3 * half.count('<mark class="against"')


def test_a_letter_that_the_terminal_lacks_does_not_cost_the_verdict(run, mark, prose, key):
    Path("Łódź.txt").write_text(mark(prose(500), key=key, message="Łódź")["text"])
    code = "import sys; from paralsw.cli import main; print([main(line.split()) for line in sys.argv[1:]])"
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252", "PYTHONPATH": str(Path(__file__).parents[2])}
    commands = ["extract Łódź.txt --key owner.key", "keygen Łódź.key"]
    printed = subprocess.run([sys.executable, "-c", code, *commands], env=environment, capture_output=True).stdout
    assert "Message: \\u0141ód\\u017a" in printed.decode("cp1252") and printed.strip().endswith(b"[0, 0]")
