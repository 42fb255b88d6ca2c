from dataclasses import replace

from evaluation.watermark.samples import Run
from paralsw.watermark.keyed.draft import Draft


def test_a_run_turns_its_sites_with_its_safe_changes_alone(passage):
    safe = [replace(change, safety=1.0) for change in Draft(passage).changes[::2]]
    draft, judge = Run(passage, safe).prepared()
    chosen = draft.choose(range(len(draft.sites)), judge, 0.5)
    assert chosen and {(own.start, own.swap) for own in chosen} <= {(own.start, own.swap) for own in safe}
