"""One self-contained HTML page: a summary, and a text with its edits or its evidence highlighted.

Everything that a caller passes is escaped. The page has no script, and its policy forbids loading anything.
"""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from ..text.edits import Edit, apply_edits

# `is_report` knows earlier reports by these lines.
_OPENING = """\
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">"""
_STYLE = """
body { font: 16px/1.6 system-ui, sans-serif; max-width: 48em; margin: 2em auto; padding: 0 1em; color: #1b1b1b; }
h1 { font-size: 1.4em; }
h1, p, td, article { overflow-wrap: anywhere; }
article { white-space: pre-wrap; font-family: Georgia, serif; border-top: 1px solid #bbb; padding-top: 1em; }
table { border-collapse: collapse; margin: 1em 0; }
th, td { border-bottom: 1px solid #ddd; padding: .2em 1.2em .2em 0; text-align: left; vertical-align: top; }
mark { color: inherit; border-radius: .2em; print-color-adjust: exact; }
del { color: #777; margin-right: .2em; }
.edit { background: #ffe88a; }
.for { background: #b9ecc4; border-bottom: 2px solid #1c7c35; }
.against { background: #ffd0cc; border-bottom: 2px dotted #b3261e; }
"""
# Control characters and lone surrogates have no place in HTML.
_UNWRITABLE = re.compile("[\0-\x08\x0b\x0e-\x1f\x7f-\x9f\ud800-\udfff]")


class Highlight(NamedTuple):
    """A span of the page's text. `note` shows under the pointer, and `old` struck out before the span."""

    start: int
    end: int
    kind: Literal["edit", "for", "against"] = "for"
    note: str = ""
    old: str = ""


def report_page(
    title: str,
    summary: Sequence[str],
    text: str,
    highlights: Iterable[Highlight] = (),
    table: Sequence[Sequence[object]] = (),
) -> bytes:
    """The page in UTF-8. `summary` is a list of paragraphs, and the first row of `table` is its header."""
    rows = [_row(row, "td" if number else "th") for number, row in enumerate(table)]
    lines = [
        _OPENING,
        f"<title>{_escape(title)}</title>\n<style>{_STYLE}</style>\n</head>\n<body>",
        f"<h1>{_escape(title)}</h1>",
        *(f"<p>{_escape(paragraph)}</p>" for paragraph in summary),
        *(["<table>", *rows, "</table>"] if rows else []),
        f"<article>{highlighted(text, highlights)}</article>\n</body>\n</html>\n",
    ]
    return "\n".join(lines).encode("utf-8")


def is_report(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_OPENING)) == _OPENING.encode()


def edits_page(title: str, summary: Sequence[str], original: str, edits: Sequence[Edit]) -> bytes:
    """`report_page` of the edited text, with each old word struck out before its new one."""
    return report_page(title, summary, *edited_with_highlights(original, edits))


def edited_with_highlights(original: str, edits: Sequence[Edit]) -> tuple[str, list[Highlight]]:
    """The edited text, and a highlight on each new word."""
    edits, highlights, shift = sorted(edits, key=lambda edit: edit["start"]), [], 0
    for edit in edits:
        start = edit["start"] + shift
        highlights.append(Highlight(start, start + len(edit["new"]), "edit", old=edit["old"]))
        shift += len(edit["new"]) - len(edit["old"])
    return apply_edits(original, edits), highlights


def highlighted(text: str, highlights: Iterable[Highlight]) -> str:
    """The text as an HTML fragment. Where highlights overlap, the earlier one keeps what they share."""
    return "".join(_pieces(text, sorted(highlights)))


def _pieces(text: str, highlights: list[Highlight]) -> Iterator[str]:
    position = 0
    for start, end, kind, note, old in highlights:
        start = max(start, position)
        if start >= end:
            continue
        yield _escape(text[position:start])
        if old:
            yield f"<del>{_escape(old)}</del>"
        title = f' title="{_escape(note)}"' if note else ""
        yield f'<mark class="{_escape(kind)}"{title}>{_escape(text[start:end])}</mark>'
        position = end
    yield _escape(text[position:])


def _row(cells: Sequence[object], tag: str) -> str:
    return "<tr>" + "".join(f"<{tag}>{_escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"


def _escape(text: str) -> str:
    return html.escape(_UNWRITABLE.sub("\ufffd", text))
