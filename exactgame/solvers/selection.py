"""Choose among the optimal strategies: an undominated one, Dresher's, or the centre.

Of the strategies that do as well as an optimal one against every reply, take one that does best
against a fully mixed reply. It is optimal too. And it is not weakly dominated, since whatever
dominated it would be among them, and do better against that reply.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from operator import mul
from typing import Any

from exactgame.checking.pieces import Piece
from exactgame.checking.registry import finite_checker
from exactgame.exact.leaves import has_formulas, leaves, map_leaves
from exactgame.exact.numbers import Rational, to_integers
from exactgame.exact.terms import Term, all_of, make
from exactgame.games.base import PLAYERS, FiniteGame
from exactgame.games.constrained import ConstrainedGame, Polytope, Vector, simplex
from exactgame.games.matrix import MatrixGame
from exactgame.solvers.optimum import solve_constrained

SELECTIONS = ("undominated", "any", "proper", "centre")
MAX_NUMERIC = 2_500
MAX_SYMBOLIC = 600
"""The most entries or nodes that a game may have for its strategies to be made undominated."""
MAX_PROPER = 250_000


def is_small(game: FiniteGame[Any]) -> bool:
    return not game.integers and game.size <= (MAX_NUMERIC if game.is_numeric else MAX_SYMBOLIC)


def undominated(game: FiniteGame[Any], piece: Piece) -> list[Piece]:
    """Pieces that cover this one. A strategy is replaced only where another does better."""
    if isinstance(game, MatrixGame) and (
        0 not in leaves(piece.strategies) or _is_unique(game, piece)
    ):
        return [piece]
    pieces = [piece]
    for player in PLAYERS:
        if (
            mixed := _fully_mixed(finite_checker(game).constrained.polytopes[1 - player])
        ) is not None:
            pieces = [part for each in pieces for part in _improved(game, each, player, mixed)]
    return pieces


def _is_unique(game: MatrixGame, piece: Piece) -> bool:
    """Whether, in a matrix, each player's best replies are just as many as the other uses.

    Then the solution is the only one at the piece's point, and so almost everywhere in it.
    """
    rows, pair, value = game.payoffs, piece.strategies, piece.value
    if not game.is_numeric:
        from exactgame.exact.points import has_branches, value_at

        if piece.point.keys() != game.parameters or any(map(has_branches, game.terms())):
            return False
        rows, pair, value = map_leaves(lambda t: value_at(t, piece.point), (rows, pair, value))
        if has_formulas((rows, pair)):
            return False
    counts = {sum(map(bool, each)) for each in pair}
    for lines, mixture in ((rows, pair[1]), (zip(*rows, strict=True), pair[0])):
        weights, scale = to_integers(mixture)
        counts.add(sum(sum(map(mul, line, weights)) == value * scale for line in lines))
    return len(counts) == 1


def _fully_mixed(polytope: Polytope) -> Vector | None:
    """A point in the relative interior; None if the polytope depends on a parameter."""
    if has_formulas((polytope.equations, polytope.totals)):
        return None
    if polytope == simplex(polytope.labels):
        return (1,) * polytope.size
    from exactgame.solvers.support import largest_support

    idle = ConstrainedGame(({},) * polytope.size, (polytope, simplex(["only"])))
    return largest_support(idle, Fraction(0), solve_constrained(idle).vectors, False).vectors[0]


def _second_stage(
    game: ConstrainedGame, player: int, given: Vector, mixed: Vector
) -> ConstrainedGame:
    """The player maximises their gain against `mixed`, among the x that do as well as a given z.

    The coordinates are x, then the two parts of a dual q, then slacks, in A'x - F'q >= A'z and
    f'q = 0. For player 2, A is negated and transposed.
    """
    own, other = game.polytopes[player], game.polytopes[1 - player]
    sign, count = 1 - 2 * player, len(other.equations)
    rows: list[dict[int, Term]] = [{own.size + 2 * count + j: -1} for j in range(other.size)]
    gains: list[Term] = [0] * (own.size + 2 * count + other.size)
    for i, payoffs in enumerate(game.payoffs):
        for j, payoff in payoffs.items():
            mine, theirs = (j, i) if player else (i, j)
            rows[theirs][mine] = sign * payoff
            gains[mine] += sign * payoff * mixed[theirs]
    earned = [make("+", *(given[i] * a for i, a in row.items() if i < own.size)) for row in rows]
    if has_formulas(earned):
        from exactgame.exact.polynomials import simplified

        earned = list(map(simplified, earned))
    level: dict[int, Term] = {}
    for k, (equation, total) in enumerate(
        zip(other.equations, other.totals, strict=True), own.size
    ):
        for j, entry in equation.items():
            rows[j] |= {k: -entry, k + count: entry}
        level |= {k: total, k + count: -total} if total != 0 else {}
    polytope = Polytope(
        [""] * len(gains),
        (*own.equations, *rows, level),
        (*own.totals, *earned, 0),
    )
    return ConstrainedGame(
        tuple({0: g} if g != 0 else {} for g in gains), (polytope, simplex(["only"]))
    )


def _improved(game: FiniteGame[Any], piece: Piece, player: int, mixed: Vector) -> list[Piece]:
    constrained = finite_checker(game).constrained
    vector = game.vector_of(player, piece.strategies[player])
    stage, size = _second_stage(constrained, player, vector, mixed), len(vector)
    gain = make("+", *(w * row[0] for w, row in zip(vector, stage.payoffs, strict=False) if row))
    if game.is_numeric:
        best = solve_constrained(stage, floats=False)
        better = game.strategy_of(player, best.vectors[0][:size])
        return [piece if best.value == gain else _with(piece, player, better, piece.where)]
    from exactgame.solvers.conditions import implies

    region = all_of(finite_checker(game).domain, piece.where)
    cells = list(_stage_cells(game, player, stage, region))
    kept = [implies(cell.where, make("==", gain, cell.value)) for cell, _ in cells]
    if all(kept):
        return [piece]
    return [
        replace(
            _with(piece, player, piece.strategies[player] if same else strategy, cell.where),
            point=cell.point,
        )
        for (cell, strategy), same in zip(cells, kept, strict=True)
    ]


def _stage_cells(
    game: FiniteGame[Any], player: int, stage: ConstrainedGame, region: Term
) -> Iterator[tuple[Piece, Any]]:
    from exactgame.solvers.parametric.cells import Cover

    size = finite_checker(game).constrained.polytopes[player].size
    translated = _Translated(
        stage.payoffs, stage.polytopes, source=game, player=player, length=size
    )
    return ((cell, cell.strategies[0]) for cell in Cover(translated, region))


@dataclass(frozen=True, repr=False, kw_only=True)
class _Translated(ConstrainedGame):
    """A second stage whose strategies come out in the terms of the game that it is for."""

    source: FiniteGame[Any]
    player: int
    length: int

    def strategy_of(self, player: int, vector: Sequence[Term]) -> Any:
        return () if player else self.source.strategy_of(self.player, vector[: self.length])


def _with(piece: Piece, player: int, strategy: Any, where: Term) -> Piece:
    first, second = piece.strategies
    hints = (None, piece.hints[1]) if player == 0 else (piece.hints[0], None)
    strategies = (strategy, second) if player == 0 else (first, strategy)
    return replace(piece, where=where, strategies=strategies, hints=hints, theorems=())


def lexicographic(lines: Sequence[Sequence[Rational]]) -> Vector:
    """Dresher's (1961) optimum for the row player: the best against mistakes, the worst first.

    The columns that an optimal reply uses pay the same against every optimal strategy. They are
    held to that payoff, and the game is solved again against the others.
    """
    height = len(lines)
    polytope, left = simplex([""] * height), list(range(len(lines[0])))
    while True:
        payoffs = tuple({k: line[j] for k, j in enumerate(left) if line[j]} for line in lines)
        best = solve_constrained(ConstrainedGame(payoffs, (polytope, simplex([""] * len(left)))))
        tight = [j for j, weight in zip(left, best.vectors[1], strict=True) if weight]
        if not (left := [j for j in left if j not in tight]):
            return best.vectors[0]
        held = ({i: line[j] for i, line in enumerate(lines) if line[j]} for j in tight)
        polytope = Polytope(
            polytope.labels,
            (*polytope.equations, *held),
            (*polytope.totals, *[best.value] * len(tight)),
        )
