"""Print the editor's accepted edits that no usually-safe swap makes, so that they can be vetted into `swaps/`."""

from collections import defaultdict
from itertools import groupby

from evaluation.arguments import data_arguments
from paralsw.editing.changes import graded_change
from paralsw.text.edits import Edit

from ..editing.examples import PROPOSED, read_labels, rules_of

_CONTEXT, _EXAMPLES = 28, 2


def main() -> None:
    data = data_arguments(__doc__).parse_args().data
    found: dict[tuple[str, str], list[tuple[float, str]]] = defaultdict(list)
    for corpus, labels in groupby(read_labels(PROPOSED), lambda label: label.corpus):
        rules = rules_of(corpus, data)
        for label in labels:
            start, end = label.start, label.start + len(label.old)
            change = graded_change(rules, [Edit(start=start, end=end, old=label.old, new=label.new)])
            if change and max(change.swap.grade, change.swap.workplace_grade) < 2:
                shown = (
                    f"{rules.text[max(0, start - _CONTEXT) : start]}[{label.old}]{rules.text[end : end + _CONTEXT]}"
                )
                found[change.swap.difference].append((label.fine, " ".join(shown.split())))
    for (old, new), edits in sorted(found.items()):
        if fine := [shown for grade, shown in edits if grade == 1]:
            print(old, new, f"{len(fine)} of {len(edits)}", *fine[:_EXAMPLES], sep="\t")


if __name__ == "__main__":
    main()
