"""Claims about a game's structure, and the steps of a published argument."""

from collections.abc import Callable, Mapping

from exactgame.claims.further import (
    convexity,
    counts,
    dominance,
    formulas,
    kernels,
    optima,
    payoffs,
    saddles,
)
from exactgame.claims.further.steps import within_domain
from exactgame.claims.model import Claim, Finding

_JUDGES = {
    "payoffs": payoffs.judge_payoffs,
    "submatrix": payoffs.judge_submatrix,
    "earns": payoffs.judge_earns,
    "expectation": payoffs.judge_expectation,
    "saddle_point": saddles.judge_saddle_point,
    "saddle_points": saddles.judge_saddle_points,
    "dominates": dominance.judge_dominates,
    "dominated": dominance.judge_dominated,
    "reduces_to": dominance.judge_reduces_to,
    "unique": optima.judge_unique,
    "support": optima.judge_support,
    "not_optimal": optima.judge_not_optimal,
    "kernel": kernels.judge_kernel,
    "rank": kernels.judge_rank,
    "nullity": kernels.judge_nullity,
    "count": counts.judge_count,
    "perfect_recall": counts.judge_perfect_recall,
    "in_hull": convexity.judge_in_hull,
    "in_cone": convexity.judge_in_cone,
    "holds": formulas.judge_holds,
    "equal": formulas.judge_equal,
    "derivative": formulas.judge_derivative,
}

ASSERTIONS: Mapping[str, Callable[[Claim], Finding]] = {
    key: within_domain(judge) for key, judge in _JUDGES.items()
}
"""The judge of each key that a `[[claim]]` may hold, besides `claims.model.ASSERTIONS`."""

GAMELESS = frozenset(["holds", "equal", "derivative"])
"""The assertions that are about formulas alone, and so need no game."""
