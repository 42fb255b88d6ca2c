"""How much of a large lattice's true front, and of its best score, each search finds."""

import random
from collections import defaultdict
from collections.abc import Callable
from functools import partial

from paralsw.search.cloud import Cloud, pareto_front
from paralsw.search.criteria import DEFAULT_WEIGHTS
from paralsw.search.mcpg import mcpg
from paralsw.search.pts import pts, uniform_sample

from ..arguments import data_arguments
from ..reporting import mean, print_table
from .lattices import MadeUpProblem, random_search

SEARCHES: dict[str, Callable[[Cloud, random.Random], None]] = {
    "PTS": pts,
    "PTS, blind sample": partial(pts, sample=uniform_sample),
    "MCPG": partial(mcpg, weights=DEFAULT_WEIGHTS),
    "Random": random_search,
}
SLOTS, OPTIONS = 7, 3


def main() -> None:
    parser = data_arguments(__doc__, cache="paraphrasing")
    parser.add_argument("--lattices", type=int, default=10)
    parser.add_argument("--evaluations", type=int, nargs="+", default=[60, 300, 1000])
    arguments = parser.parse_args()
    found, sizes = defaultdict(list), []
    # The tests use the first hundred seeds.
    for seed in range(100, 100 + arguments.lattices):
        problem = MadeUpProblem(SLOTS, OPTIONS, seed)
        front = pareto_front(problem.all_points())
        sizes.append(len(front))
        start = DEFAULT_WEIGHTS.score(problem.cloud(1).source.criteria)
        best = max(DEFAULT_WEIGHTS.score(point.criteria) for point in front)
        for budget in arguments.evaluations:
            for name, search in SEARCHES.items():
                search(cloud := problem.cloud(budget), random.Random(seed))
                share = len({point.text for point in front} & {point.text for point in cloud.points}) / len(front)
                own = max(DEFAULT_WEIGHTS.score(point.criteria) for point in [cloud.source, *cloud.points])
                found[budget, name].append(
                    (100 * share, 100 * (own - start) / (best - start) if best > start else None)
                )
    rows = [[*key, *map(mean, zip(*values, strict=True))] for key, values in found.items()]
    title = (
        f"{len(sizes)} lattices of {(OPTIONS + 1) ** SLOTS:,} candidates, with fronts of {min(sizes)} to {max(sizes)}"
    )
    print_table(title, ["Evaluations", "Search", "True front found", "Best gain over the source reached"], rows)


if __name__ == "__main__":
    main()
