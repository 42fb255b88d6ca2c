"""Rules from the editor: every wording of every place that it finds."""

from collections.abc import Iterator

from ..editing.editor import Editor
from ..text.edits import edited_span
from .rules import Rule
from .sentences import Sentence

_LEAST_SAFETY = 0.7


class EditorRules:
    def __init__(self, editor: Editor):
        self.editor = editor

    def __call__(self, sentence: Sentence) -> Iterator[list[Rule]]:
        offset, rules = sentence.offset, []
        for place in self.editor.places(
            sentence.rules, _LEAST_SAFETY, sentences=[(offset, offset + len(sentence.text))]
        ):
            for change in place.changes:
                start, end = change.span
                new = edited_span(sentence.rules.text, start, end, change.edits)
                rules.append(Rule(start - offset, end - offset, (new,), change.safety))
        yield rules
