"""Claims about one kernel's cofactor formulas, and about the rank of A - v (Kuhn, 2.7 and 2.8)."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from exactgame.answers.base import Options
from exactgame.answers.numeric import solve
from exactgame.checking.matrix import best_reply
from exactgame.claims.further.matrices import (
    entries_line,
    numeric_matrix_of,
    read_entries,
    read_lines,
    read_mixture,
)
from exactgame.claims.further.payoffs import entry_steps
from exactgame.claims.further.steps import Step, same, settle
from exactgame.claims.model import Claim, Finding
from exactgame.exact import linear
from exactgame.exact.terms import Term, all_of, make
from exactgame.formats.fields import Field
from exactgame.games.base import PLAYERS
from exactgame.games.matrix import MatrixGame
from exactgame.report.document import Line, vector
from exactgame.solvers.kernels import Candidate, candidate

_PARTS = ("payoffs", "cofactors", "strategies", "value", "mixed", "optimal")


def judge_kernel(claim: Claim) -> Finding:
    """`kernel`: what the cofactor formulas make of the submatrix on `rows` and `columns`."""
    game, table = numeric_matrix_of(claim), claim.stated
    table.only("rows", "columns", *_PARTS)
    if not any(part in table for part in _PARTS):
        raise table.error(f"it claims nothing; add one of {', '.join(_PARTS)}")
    rows, columns = (read_lines(game, player, table) for player in PLAYERS)
    if len(rows) != len(columns):
        raise table.error(f"a kernel is square, but this is {len(rows)}×{len(columns)}")
    found = candidate(game.numbers, rows, columns)
    return settle(claim, _kernel_steps(game, found, table), _outcome(found))


def _outcome(found: Candidate) -> Line:
    if found.mixtures is None:
        return "The cofactors add up to zero, so the formulas give nothing."
    x, y = map(vector, found.mixtures)
    return ("The cofactor formulas give X = ", x, ", Y = ", y, " and v = ", found.value, ".")


def _kernel_steps(game: MatrixGame, found: Candidate, table: Field) -> Iterator[Step]:
    outcome, mixtures = _outcome(found), found.mixtures
    if "payoffs" in table:
        yield from entry_steps(game, found.rows, found.columns, table["payoffs"])
    if "cofactors" in table:
        cofactors = linear.transposed(found.adjugate)
        failure = ("The cofactors are, row by row, ", entries_line(cofactors), ".")
        yield Step(_all_equal(cofactors, read_entries(table["cofactors"])), failure)
    if "strategies" in table:
        fields = table["strategies"].items(2)
        stated = [read_mixture(game, player, fields[player]) for player in PLAYERS]
        yield Step(_all_equal(mixtures or (), stated), outcome)
    if "value" in table:
        value = table["value"].term()
        yield Step(mixtures is not None and make("==", found.value, value), outcome)
    mixed = [min(mixture) >= 0 for mixture in mixtures] if mixtures else [False, False]
    if "mixed" in table:
        yield Step([item.flag() for item in table["mixed"].items(2)] == mixed, outcome)
    if "optimal" in table:
        secured = (best_reply(game, p, mixture).payoff for p, mixture in enumerate(mixtures or ()))
        solves = all(mixed) and all(payoff == found.value for payoff in secured)
        verdict = " That solves the game." if solves else " That does not solve the game."
        yield Step(table["optimal"].flag() == solves, (outcome, verdict))


def _all_equal(actual: Sequence[Sequence[Fraction]], stated: Sequence[Sequence[Term]]) -> Term:
    if list(map(len, actual)) != list(map(len, stated)):
        return False
    lines = zip(actual, stated, strict=True)
    return all_of(*(make("==", a, b) for line in lines for a, b in zip(*line, strict=True)))


def judge_rank(claim: Claim) -> Finding:
    """`rank`: that of the matrix with the value taken from each entry."""
    return _judge_shifted(claim, "rank")


def judge_nullity(claim: Claim) -> Finding:
    """`nullity`: the number of that matrix's columns, less its rank."""
    return _judge_shifted(claim, "column nullity")


def _judge_shifted(claim: Claim, name: str) -> Finding:
    game, stated = numeric_matrix_of(claim), claim.stated.integer()
    value = solve(game, Options()).value
    rank = linear.rank([[payoff - value for payoff in row] for row in game.numbers])
    actual = rank if name == "rank" else game.shape[1] - rank
    subject = ("With v = ", value, f", the {name} of A - v")
    return settle(claim, [same(subject, actual, stated)], subject, " is ", actual, ".")
