"""Claims about a kernel's cofactor formulas, the rank of A - v, and hulls (Kuhn, chapter 2)."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from exactgame.checking.kernels import Candidate, candidate
from exactgame.checking.matrix import best_reply
from exactgame.claims.model import Claim, Question, Step
from exactgame.claims.reading.matrices import (
    SIDES,
    entries_line,
    numeric_matrix_of,
    read_entries,
    read_lines,
    read_mixture,
)
from exactgame.claims.reading.payoffs import entry_steps
from exactgame.claims.reading.steps import holds, measure
from exactgame.exact import linear
from exactgame.exact.terms import Term, all_of, make
from exactgame.formats.fields import Field
from exactgame.games.base import PLAYERS
from exactgame.games.matrix import MatrixGame
from exactgame.report.document import Line, vector

_PARTS = ("payoffs", "cofactors", "strategies", "value", "mixed", "optimal")


def read_kernel(claim: Claim) -> Question:
    """`kernel`: what the cofactor formulas make of the submatrix on `rows` and `columns`."""
    game, table = numeric_matrix_of(claim), claim.stated
    table.only("rows", "columns", *_PARTS)
    if not any(part in table for part in _PARTS):
        raise table.error(f"it claims nothing; add one of {', '.join(_PARTS)}")
    rows, columns = (read_lines(game, player, table) for player in PLAYERS)
    if len(rows) != len(columns):
        raise table.error(f"a kernel is square, but this is {len(rows)}×{len(columns)}")
    found = candidate(game.numbers, rows, columns)
    return holds(claim.game, _kernel_steps(game, found, table), _outcome(found))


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


def read_rank(claim: Claim) -> Question:
    """`rank` and `nullity`: those of the matrix with the value taken from each entry."""
    return measure(numeric_matrix_of(claim), claim.assertion, (), claim.stated.integer())


def read_spans(claim: Claim) -> Question:
    """`in_hull` and `in_cone`: the player's rows or columns combine to give this point."""
    game, player = numeric_matrix_of(claim), claim.player
    target, length = tuple(item.number() for item in claim.stated.items()), game.shape[1 - player]
    if len(target) != length:
        failure = f"The point has the length {len(target)}, but a {SIDES[player]} has {length}."
        return holds(game, [Step(False, failure)])
    return measure(game, "spans", (player, target, claim.assertion == "in_hull"), True)
