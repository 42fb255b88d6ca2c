"""Where the first release read a Word document otherwise. Frozen, since its plans and exchange marks need it."""

import re
from collections.abc import Mapping

from .paragraphs import Branch, WordText
from .styles import CODE, HEADING, LOCKED, QUOTED, Styles, Traits

_NAMES = {
    HEADING: re.compile("^heading"),
    LOCKED: re.compile(r"^(?:title|subtitle|caption|toc|index \d|table of|bibliography|hyperlink)"),
    CODE: re.compile(r"code(?!x)|verbatim|source text|preformatted|teletype|macro|html (?:type|key|sample|var)"),
    QUOTED: re.compile(r"quote|quotation|block text"),
}


class FirstStyles(Styles):
    def _inherited(self, own: set[str], parents: set[str]) -> set[str]:
        return own | parents

    def _named(self, name: str) -> set[str]:
        return {trait for trait, pattern in _NAMES.items() if pattern.search(name.lower())}


class FirstWordText(WordText):
    """Nothing shows hidden text or joins paragraphs, and the runs of every branch are read."""

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        super().start(tag, attributes)
        if tag == "mc:AlternateContent" and self.path[-2:-1] in (["w:rPr"], ["w:pPr"], ["w:sdtPr"]):
            self._alternatives.pop()

    def _removes_mark(self, tag: str, attributes: Mapping[str, str]) -> bool:
        return False

    def _apply(self, traits: Traits, is_style: bool) -> None:
        self._add_traits(traits, levels_up=2)

    def _choose(self, branches: list[Branch]) -> None:
        first, second = (branch.first_block for branch in branches[:2])
        self._pair_up(self.blocks[first:second], self.blocks[second:])
        del self.blocks[second:]
