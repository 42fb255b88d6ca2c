"""Markdown: CommonMark with tables, strikethrough and front matter. markdown-it is used only to parse it."""

import re
from bisect import bisect_right
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

from ..files.decoding import WINDOWS
from ..text.spans import lies_in, merged
from ..text.words import Span
from .base import too_deep
from .extra_text import ExtraText
from .html import Html, feed_html
from .prose import BARRIER, Run
from .rendering import Renderer

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

MAX_DEPTH = 50  # a list takes two levels
_LINE_END = re.compile(r"\r\n|\r|\n")
_FENCED = r"(---|\+\+\+)[ \t]*[\r\n]+(?=#|%s).{0,20000}?[\r\n](?:\1|\.\.\.)[ \t]*(?=[\r\n]|\Z)"
# It opens with a key of up to four words, a TOML table or JSON. The first release knew only keys of one word.
_FRONT_MATTER = re.compile(
    _FENCED % r"[ \t]*(?:(?:- )?[^\s:=]+(?: [^\s:=]+){0,3}[ \t]*[:=]|\[.{1,80}?\][ \t]*[\r\n]|\{)", re.DOTALL
)
_FIRST_FRONT_MATTER = re.compile(_FENCED % r"[\w\"'-]+[ \t]*[:=]", re.DOTALL)
# A key with its value, which runs on through the indented lines after it.
_FIELD = re.compile(r"[^\r\n]+(?:[\r\n]+[ \t][^\r\n]*)*")
_SINGLE_QUOTED = re.compile(r"[^:=]*[:=]\s*'")
# Two spaces or a backslash make a line break that shows, and a tag at a line's start may begin a block of HTML.
_HARD_BREAK = re.compile(r"(?<=\\)[\r\n]|  +[\r\n]| +<(?!/?(?:a|b|em|i|span|strong)\b)")
_NO_MARKUP = re.compile(r"[^\n!&*<\[\\\]_`|~]+")


def _prose_rule(state: "StateInline", silent: bool) -> bool:
    """markdown-it's rule for ordinary text, but for a token that remembers where the text stood."""
    match = _NO_MARKUP.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    if not silent:
        token = state.push("prose", "", 0)
        token.content, token.meta = match[0], {"offset": state.pos}
    state.pos = match.end()
    return True


def _in_single_quotes(text: str) -> str:
    """Curl an apostrophe for a quoted value: YAML would double it, but TOML has no way to write one."""
    return text.replace("'", "’")


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"maxNesting": MAX_DEPTH + 1}).enable(["table", "strikethrough"])
    parser.inline.ruler.at("text", _prose_rule)
    return parser


class Markdown(Html):
    kind = "Markdown"
    suffixes = (".md", ".markdown", ".mdown", ".mkd", ".qmd", ".rmd")
    # Entities serve in Markdown and in the HTML within it. A full stop or a hyphen could start a list.
    _special = re.compile(r"[!#$&*+<=>\[\\\]_`|~]|(?<=\d)[.)]|^-")

    def _legacy_codec(self, data: bytes) -> str:
        return WINDOWS

    def _render(self, renderer: Renderer) -> None:
        front = (_FIRST_FRONT_MATTER if self._as_first_released else _FRONT_MATTER).match(self.source)
        skipped = front.end() if front else 0
        lines = [skipped, *(match.end() for match in _LINE_END.finditer(self.source, skipped)), len(self.source)]
        for field in _FIELD.finditer(self.source, 0, skipped):
            escape = _in_single_quotes if _SINGLE_QUOTED.match(field[0]) else str
            renderer.extra_texts.append(ExtraText("front matter", field[0], field.start(), escape))
        paragraphs: list[Span] = []
        html_blocks: list[Span] = []
        definitions: dict[str, Any] = {}
        row: int | None = None  # in a table, how far the row has been read
        for token in _parser().parse(self.source[skipped:], definitions):
            if token.level >= MAX_DEPTH:  # the parser drops what lies deeper
                raise too_deep(self.name, MAX_DEPTH)
            first, stop = token.map or (0, 0)
            if token.type == "paragraph_open":
                paragraphs.append(self._without_last_line_end(lines[first], lines[stop]))
            if token.tag == "tr":
                row = lines[first] if token.nesting > 0 else None
            if token.type == "inline" and row is not None:
                row = self._render_cell(renderer, token, row, lines[stop])
            elif token.type == "inline":
                self._render_inline(renderer, token, self._locator(token.content, lines[first : stop + 1]))
            elif token.type == "html_block" and token.level == 0:
                html_blocks.append(self._without_last_line_end(lines[first], lines[stop]))
                feed_html(renderer, self.source[lines[first] : lines[stop]], lines[first])
            elif token.type == "html_block":
                feed_html(renderer, token.content, None)
            elif token.type in ("fence", "code_block"):
                renderer.start("pre", {})
                renderer.text(token.content, None, entities=False)
                renderer.end("pre")
            elif token.nesting < 0:
                renderer.end(token.tag)
            else:
                renderer.start(token.tag, {})
        links = [*definitions.get("references", {}).values(), *definitions.get("duplicate_refs", [])]
        renderer.extra_texts += [
            ExtraText("comments", link["title"]) for link in links if link["title"]
        ]  # as in "[//]: # (note)"
        self._blocks = merged([*paragraphs, *html_blocks])
        renderer.flowing = merged([*paragraphs, *renderer.flowing])

    def _without_last_line_end(self, start: int, end: int) -> Span:
        return start, start + len(self.source[start:end].rstrip())

    def _may_break(self, offset: int) -> bool:
        is_hard = _HARD_BREAK.match(self.source, offset)
        return lies_in(self._blocks, offset) and super()._may_break(offset) and not is_hard

    def _locator(self, content: str, lines: list[int]) -> Callable[[int], int | None]:
        """Map offsets in a paragraph's content, which has lost its indents and quote marks, to the source."""
        offsets, shifts, offset = [], [], 0
        for line, start, end in zip(content.split("\n"), lines, lines[1:], strict=False):
            found = self.source.rfind(line.strip(" \t"), start, end)
            indent = len(line) - len(line.lstrip(" \t"))
            offsets.append(offset)
            shifts.append(found - indent - offset if found >= 0 else None)
            offset += len(line) + 1

        def locate(offset: int) -> int | None:
            shift = shifts[bisect_right(offsets, offset) - 1]
            return None if shift is None else offset + shift

        return locate

    def _render_cell(self, renderer: Renderer, token: "Token", start: int, end: int) -> int:
        spelt = token.content.replace("|", "\\|")
        found = self.source.find(spelt, start, end)
        bars = [offset for offset, letter in enumerate(token.content) if letter == "|"]

        def locate(offset: int) -> int | None:
            return found + offset + bisect_right(bars, offset) if found >= 0 else None

        self._render_inline(renderer, token, locate)
        return max(start, found + len(spelt))

    def _render_inline(self, renderer: Renderer, parent: "Token", locate: Callable[[int], int | None]) -> None:
        for token in parent.children or []:
            if token.type == "prose":
                start = locate(token.meta["offset"])
                in_place = start is not None and self.source.startswith(token.content, start)
                renderer.text(token.content, start if in_place else None, entities=False)
            elif token.type == "text":  # punctuation, escapes and entities
                renderer.text(token.content, None, entities=False)
            elif token.type == "code_inline":
                renderer.show(Run(token.content, code=True))
            elif token.type.endswith("break"):
                renderer.line_break()
            else:
                # An edit across "**" could leave it empty or beside a space, where it is no longer markup.
                renderer.show(BARRIER)
                if token.type == "image":
                    renderer.extra_texts.append(ExtraText("descriptions of pictures", token.content))
                elif token.type == "html_inline":
                    feed_html(renderer, token.content, None)
                elif token.nesting > 0:
                    renderer.start(token.tag, dict.fromkeys(token.attrs))
                elif token.nesting < 0:
                    renderer.end(token.tag)
