import math

import torch

from paralsw.models.constraints import ByRows, KeepPhrases, SpreadRows

START, END, VOCABULARY = 0, 1, 10


def scores_after(processor, *rows, scores=None):
    scores = torch.zeros(VOCABULARY) if scores is None else scores
    return processor(torch.tensor([[START, *row] for row in rows]), scores.repeat(len(rows), 1))


def keeper(limits=None, longest=8):
    own = torch.full([VOCABULARY], math.inf)
    for token, limit in (limits or {}).items():
        own[token] = limit
    return KeepPhrases((2, 3, 4, 5, 6), [(3, 4, 5)], own, longest, END)


def allowed(scores):
    return scores.isfinite().nonzero().flatten().tolist()


def test_a_phrase_is_favoured_until_it_is_written_and_finished_once_begun():
    due, begun, done = scores_after(keeper(), [2, 7, 8], [2, 3, 4], [3, 4, 5])
    assert due.argmax() == 3 and allowed(begun) == [5] and not done.any()


def test_tokens_are_rationed_and_a_long_row_ends():
    [scores] = scores_after(keeper({7: 0, 8: 1, 9: 2}), [8, 9])
    assert set(range(VOCABULARY)) - set(allowed(scores)) == {7, 8}
    assert allowed(scores_after(keeper(longest=2), [8, 9])[0]) == [END]


def test_rows_share_the_likely_tokens_and_a_lone_row_takes_the_likeliest():
    chances = torch.tensor([0, 0, 0.6, 0.39, 0.01, 0, 0, 0, 0, 0]).log()
    scores = scores_after(SpreadRows(1.0, torch.zeros(VOCABULARY)), *[[5]] * 5, [6], scores=chances)
    assert [allowed(row) for row in scores] == [[2], [3], [2], [3], [2], [2]]


def test_each_run_gets_its_own_processors_until_it_ends():
    runs = ByRows([(2, [keeper({7: 0})]), (1, [keeper({8: 0})])], END)
    scores = scores_after(runs, [2], [END], [2])
    assert [sorted(set(range(VOCABULARY)) - set(allowed(row))) for row in scores] == [[7], [], [8]]
