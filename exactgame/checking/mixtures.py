"""What must hold, for every size of a formula matrix, if a mixture is to secure an amount."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import TypeAlias, cast

from exactgame.checking.base import NotAStrategyError
from exactgame.checking.cases.steps import Step, condition_step
from exactgame.errors import InputError, UndecidedError, located
from exactgame.exact.polynomials import simplified
from exactgame.exact.printing import term_text
from exactgame.exact.ranges import MINUS_INFINITY, IndexSet
from exactgame.exact.terms import (
    Expr,
    Point,
    Term,
    all_of,
    any_of,
    free_names,
    is_total,
    make,
    substitute,
    symbol,
)
from exactgame.games.base import point_text
from exactgame.games.formula import FormulaGame
from exactgame.games.matrix import MatrixGame

MAX_CHOICES = 150
"""The most rows or columns of a matrix that is written out to settle one size."""
Label: TypeAlias = tuple[Term, ...]


Entries: TypeAlias = tuple[tuple[Label, Term], ...]


Mixture: TypeAlias = Term | Entries
"""A formula in the player's indices, or a fixed number of labels with their weights. Weights on
labels that coincide are added."""


def side(game: FormulaGame, player: int) -> IndexSet:
    return (game.rows, game.columns)[player]


def membership(over: IndexSet) -> Term:
    """The condition that whole indices name a member."""
    return all_of(*(each.membership() for each in over.ranges), over.filter)


def at_label(over: IndexSet, label: Label, body: Term) -> Term:
    """The body at the member with this label, or 0 if there is none: a sum of one term."""
    result = make("if", membership(over), body, 0)
    for name, value in reversed(list(zip(over.indices, label, strict=True))):
        result = Expr("sum", (result, symbol(name), value, value))
    return result


def expectation(over: IndexSet, mixture: Mixture, body: Term) -> Term:
    """The sum over the members of their weight times the body."""
    if isinstance(mixture, tuple):
        return make("+", *(weight * at_label(over, label, body) for label, weight in mixture))
    result = make("if", over.filter, _weighted(mixture, body), 0)
    for each in reversed(over.ranges):
        result = Expr("sum", (result, symbol(each.name), each.first, each.last))
    return result


def _weighted(weight: Term, body: Term) -> Term:
    """weight * body, so written that the body is not looked at in a branch of weight 0."""
    if isinstance(weight, Expr) and weight.op == "if":
        return make("if", weight.args[0], *(_weighted(each, body) for each in weight.args[1:]))
    return weight * body if weight != 0 else 0


def playable(game: FormulaGame) -> Term:
    """The condition that each player has a choice. The ranges' first corner often shows it."""
    return all_of(
        *(
            any_of(
                make("==", at_label(over, tuple(each.first for each in over.ranges), 1), 1),
                make(">=", expectation(over, 1, 1), 1),
            )
            for over in (game.rows, game.columns)
        )
    )


def game_steps(game: FormulaGame, where: Term) -> Iterator[Step]:
    """Each index set, and every payoff, has a value."""
    rows, columns = membership(game.rows), membership(game.columns)
    for given, term in (
        (where, make("if", rows, 1, 0)),
        (where, make("if", columns, 1, 0)),
        (all_of(where, rows, columns), game.payoff),
    ):
        if not is_total(term):
            yield Step("payoff", given, term, "==", term)


def mixture_steps(game: FormulaGame, where: Term, player: int, mixture: Mixture) -> Iterator[Step]:
    """The weights are at least 0, lie on the player's own choices, and add up to 1."""
    over = side(game, player)
    entries = mixture if isinstance(mixture, tuple) else ()
    if not isinstance(mixture, tuple):
        yield Step("weight", all_of(where, membership(over)), mixture, ">=", 0)
    for label, _ in entries:
        weight = make("+", *(make("if", _same(label, other), w, 0) for other, w in entries))
        stray = make("if", make("==", at_label(over, label, 1), 1), 0, weight)
        yield Step("weight", where, weight, ">=", 0, label)
        yield Step("label", where, stray, "==", 0, label)
    yield Step("total", where, expectation(over, mixture, 1), "==", 1)


def _same(label: Label, other: Label) -> Term:
    return all_of(*(make("==", simplified(a - b), 0) for a, b in zip(label, other, strict=True)))


def reply_step(game: FormulaGame, where: Term, player: int, mixture: Mixture, amount: Term) -> Step:
    """Against each pure reply, the payoff is at least (or, for player 1, at most) the amount."""
    payoff = expectation(side(game, player), mixture, game.payoff)
    given = all_of(where, membership(side(game, 1 - player)))
    return Step("reply", given, payoff, (">=", "<=")[player], amount)


def guarantee_steps(
    game: FormulaGame, where: Term, player: int, mixture: Mixture, amount: Term
) -> list[Step]:
    """All that shows that the mixture is a strategy, and that it secures the amount."""
    steps = (
        *game_steps(game, where),
        *mixture_steps(game, where, player, mixture),
        reply_step(game, where, player, mixture, amount),
    )
    return [with_conditions(game, step) for step in steps]


def with_conditions(game: FormulaGame, step: Step) -> Step:
    """The step, in which each term of a sequence carries the condition that it meets."""
    conditions = {symbol(name): Expr("such", (each,)) for name, each in game.sequences}

    def marked(term: Term) -> Term:
        if not isinstance(term, Expr) or not any(name in term.names for name, _ in game.sequences):
            return term
        args = tuple(map(marked, term.args))
        if term.op == "item" and args[0] in conditions:
            args = (*args[:2], conditions[cast("Expr", args[0])])
        return Expr(term.op, args, term.name)

    return replace(step, given=marked(step.given), left=marked(step.left), right=marked(step.right))


def multiple_steps(
    game: FormulaGame, where: Term, other: FormulaGame, factor: Term
) -> list[Step] | None:
    """The games have the same choices, up to a shift of each index, and (the last step) each payoff
    is `factor` times the other's. None if their indices do not correspond."""
    renamed: dict[str, Term] = {}
    sides = ((game.rows, other.rows), (game.columns, other.columns))
    if other.integers - game.integers or any(len(a.ranges) != len(b.ranges) for a, b in sides):
        return None
    for own, theirs in (pair for a, b in sides for pair in zip(a.ranges, b.ranges, strict=True)):
        shift = (
            0
            if MINUS_INFINITY in (own.first, theirs.first)
            else simplified(theirs.first - own.first)
        )
        renamed[theirs.name] = symbol(own.name) + (shift if isinstance(shift, int) else 0)
    steps: list[Step] = []
    for mine, others in sides:
        left, right = membership(mine), substitute(membership(others), renamed)
        steps += [condition_step(all_of(where, a), b) for a, b in ((left, right), (right, left))]
    given = all_of(where, membership(game.rows), membership(game.columns))
    payoff = factor * substitute(other.payoff, renamed)
    return [*steps, Step("identity", given, game.payoff, "==", payoff)]


def whole_names(game: FormulaGame) -> frozenset[str]:
    return game.integers | game.variables


def matrix_at(game: FormulaGame, point: Mapping[str, Term]) -> MatrixGame:
    """The matrix at a point that fixes every parameter."""
    with located(f"at {point_text(point)}"):
        return _matrix_at(replace(game, where=True), tuple(sorted(point.items())))


@lru_cache(maxsize=128)
def _matrix_at(game: FormulaGame, point: tuple[tuple[str, Term], ...]) -> MatrixGame:
    return game.map_terms(lambda term: substitute(term, dict(point))).written_out()


def weights_at(matrix: MatrixGame, player: int, mixture: Mixture, point: Point) -> tuple[Term, ...]:
    """The mixture's weight on each of the player's choices in `matrix_at` that point."""
    members = matrix.origin.indices[player]
    if not isinstance(mixture, tuple):
        formula = substitute(mixture, point)
        return tuple(substitute(formula, member) for member in members)
    weights: dict[tuple[Term, ...], Term] = {}
    for label, weight in mixture:
        if free_names(*(key := tuple(substitute(part, point) for part in label))):
            raise UndecidedError("a label that turns on a real parameter is not judged")
        weights[key] = weights.get(key, 0) + substitute(weight, point)
    listed = tuple(weights.pop(tuple(member.values()), 0) for member in members)
    for key in filter(weights.get, weights):
        if any(isinstance(term, Expr) for term in (weights[key], *key)):
            raise UndecidedError("a formula gives weight to what may be none of the choices")
        name = ", ".join(map(term_text, key))
        raise NotAStrategyError(f"it gives weight to {name}, which is none of the player's choices")
    return listed


def choices_at(game: FormulaGame, point: Mapping[str, Term]) -> int:
    """The larger of the players' numbers of choices; past `MAX_CHOICES` if it is, or none."""
    counts = []
    for over in (game.rows, game.columns):
        fixed = over.map_terms(lambda term: substitute(term, point))
        widths = (each.last - each.first for each in fixed.ranges)
        if math.prod(w + 1 for w in widths if not isinstance(w, Expr)) > 50 * MAX_CHOICES:
            return MAX_CHOICES + 1
        try:
            counts.append(len(fixed.members()))
        except InputError:
            return MAX_CHOICES + 1
    return max(counts) if min(counts) else MAX_CHOICES + 1
