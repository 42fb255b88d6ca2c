import re

import pytest

from tests.examples import ROOT, blocks, prepare, run_page

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def name(page):
    return page.name


@pytest.mark.real_models
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page.read_text(encoding="utf-8"))], ids=name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    prepare(tmp_path)
    monkeypatch.chdir(tmp_path)
    run_page(page)


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_to_files(page):
    prose = re.sub(r"(?s)```.*?```|``.*?``|`.*?`", "", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run_markdown(markdown):
        (tmp_path / "page.md").write_text(markdown)
        run_page(tmp_path / "page.md")

    return run_markdown


def test_blocks_share_files_and_names(run, tmp_path):
    run(
        "```bash\nparalsw keygen a.key >/dev/null\necho A dog. | paralsw extract - --key a.key >said || true\n```\n"
        "<!-- not run: it fails -->\n```bash\nfalse\n```\n"
        "```python\nsaid = open('said').read()\n```\n"
        "- A list:\n\n  ```python\n  open('last', 'w').write(said)\n  ```\n"
    )
    assert (tmp_path / "last").read_text().startswith("No mark found")


@pytest.mark.parametrize(
    "block",
    [
        "bash\nparalsw extract missing.txt\ntrue",
        "bash\nparalsw no-such-command",
        "bash\nmake no-such-target",
        "python\nprint(1)\n# 2",
    ],
)
def test_a_wrong_example_fails(run, block):
    with pytest.raises(AssertionError, match="page.md, line 2"):
        run(f"```{block}\n```\n")
