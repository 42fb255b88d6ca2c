import math
import random
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation.paraphrasing.lattices import MadeUpProblem, random_search
from paralsw.search import cloud as cloud_module
from paralsw.search.cloud import ROUND, Cloud, Point, pareto_front
from paralsw.search.criteria import DEFAULT_WEIGHTS, NAMED_WEIGHTS, Criteria, read_weights
from paralsw.search.mcpg import mcpg
from paralsw.search.pts import pts, uniform_sample

SEARCHES = [pts, partial(pts, sample=uniform_sample), partial(mcpg, weights=DEFAULT_WEIGHTS)]


def undominated(points):
    gains = {p.text: (p.criteria.similarity, p.criteria.distance, -p.criteria.fluency, p.criteria[3]) for p in points}
    return {
        text
        for text, own in gains.items()
        if not any(other != own and all(map(float.__ge__, other, own)) for other in gains.values())
    }


def texts(points):
    return {point.text for point in points}


def best(points, weights=DEFAULT_WEIGHTS):
    return max(weights.score(point.criteria) for point in points)


def run(search, problem, budget, seed=0):
    search(cloud := problem.cloud(budget), random.Random(seed))
    return cloud.points


@given(st.lists(st.tuples(*[st.sampled_from([0.0, 0.5, 1.0])] * 4), max_size=12))
def test_the_front_is_exact_with_ties(rows):
    points = [Point(str(number), Criteria(*row)) for number, row in enumerate(rows)]
    assert texts(pareto_front(points)) == undominated(points)


def test_the_objective_is_the_papers():
    assert NAMED_WEIGHTS["paper"].score(Criteria(0.95, 0.28, 4.34)) == pytest.approx(2.85 + 0.133 - 0.1085)


def test_only_a_fourth_weight_puts_a_price_on_risk():
    sure, unsure = Criteria(0.9, 0.3, 4), Criteria(0.9, 0.3, 4, 0.75)
    assert read_weights("3,4,0.15").score(unsure) == read_weights("3,4,0.15,2").score(sure)
    assert read_weights("3,4,0.15,2").score(unsure) == pytest.approx(read_weights("3,4,0.15").score(sure) - 0.5)


@pytest.mark.parametrize("seed", range(4))
def test_pts_returns_the_exact_front_of_what_it_scored(seed):
    problem = MadeUpProblem(4, 2, seed)
    some = run(pts, problem, 30)
    assert len(some) == 30 and texts(pareto_front(some)) == undominated(some)
    assert texts(pareto_front(run(pts, problem, math.inf))) == undominated(problem.all_points())


@pytest.mark.parametrize("weights", [NAMED_WEIGHTS["balanced"], NAMED_WEIGHTS["different"]])
def test_mcpg_finds_the_optimum_and_sooner_than_random_search(weights):
    problems, search = [MadeUpProblem(4, 3, seed) for seed in range(10)], partial(mcpg, weights=weights)
    optima = [best(problem.all_points(), weights) for problem in problems]
    early, late = ([best(run(search, problem, budget), weights) for problem in problems] for budget in (85, math.inf))
    assert late == optima
    blind = [best(run(random_search, problem, 85), weights) for problem in problems]
    assert sum(map(float.__eq__, early, optima)) > sum(map(float.__eq__, blind, optima))


def test_both_beat_random_search_on_a_large_lattice():
    problems = [MadeUpProblem(12, 4, seed) for seed in range(4)]
    for problem in problems:
        blind = run(random_search, problem, 120)
        found = run(pts, problem, 120)
        assert best(run(SEARCHES[2], problem, 120)) > best(blind) < best(found)
        joint = texts(pareto_front(blind + found))
        assert len(joint & texts(found)) > 2 * len(joint & texts(blind))


@pytest.mark.parametrize("search", SEARCHES)
def test_a_search_keeps_its_budget_and_repeats_with_its_seed(search):
    problem = MadeUpProblem(6, 3, 0)
    assert [len(run(search, problem, budget)) for budget in (1, 7, 50)] == [1, 7, 50]
    assert run(search, problem, 50, seed=1) == run(search, problem, 50, seed=1) != run(search, problem, 50, seed=2)


@pytest.mark.parametrize("search", SEARCHES)
def test_a_search_ends_with_the_lattice(search):
    problem = MadeUpProblem(3, 2, 0)
    assert texts(run(search, problem, math.inf)) == texts(problem.all_points())


@pytest.mark.parametrize("search", SEARCHES)
def test_a_search_stops_within_a_round_of_its_deadline(search, monkeypatch):
    problem, scored = MadeUpProblem(8, 3, 0), []
    monkeypatch.setattr(cloud_module, "time", type("Clock", (), {"monotonic": lambda: len(scored)}))
    cloud = Cloud(problem.lattice, lambda batch: scored.extend(batch) or problem.score(batch), deadline=40)
    search(cloud, random.Random(0))
    assert 40 <= len(scored) < 40 + ROUND
