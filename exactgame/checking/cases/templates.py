"""What must hold, for every value of the parameters, if a mixture is to secure an amount."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, TypeAlias

from exactgame.checking.cases.cases import Case, split
from exactgame.checking.cases.closed_forms import closed_form, compare, holds
from exactgame.errors import InputError, UndecidedError, UndefinedError
from exactgame.exact.polynomials import simplified
from exactgame.exact.ranges import IndexSet
from exactgame.exact.terms import Expr, Term, all_of, any_of, is_total, make, substitute, symbol
from exactgame.games.formula import FormulaGame
from exactgame.running import tick

Label: TypeAlias = tuple[Term, ...]
Entries: TypeAlias = tuple[tuple[Label, Term], ...]
Mixture: TypeAlias = Term | Entries
"""A formula in the player's indices, or a fixed number of labels with their weights. Weights on
labels that coincide are added."""


@dataclass(frozen=True, slots=True)
class Step:
    """The statement that `left op right` at every point where `given` holds."""

    topic: Literal["payoff", "weight", "label", "total", "reply", "identity"]
    given: Term
    left: Term
    op: str
    right: Term
    label: Label = ()
    """The entry of a mixture that the step is about."""


@dataclass(frozen=True, slots=True)
class Outcome:
    """How a step ends in one case. The terms are in the game's own names."""

    classes: tuple[Term, ...]
    conditions: tuple[Term, ...]
    verdict: Literal["holds", "fails", "undefined", "unknown"]
    left: Term = 0
    right: Term = 0
    reason: str = ""

    @property
    def where(self) -> Term:
        return all_of(*self.classes, *self.conditions)


def side(game: FormulaGame, player: int) -> IndexSet:
    return (game.rows, game.columns)[player]


def membership(over: IndexSet) -> Term:
    """The condition that whole indices name a member."""
    bounds = [
        all_of(make("<=", each.first, symbol(each.name)), make("<=", symbol(each.name), each.last))
        for each in over.ranges
    ]
    return all_of(*bounds, over.filter)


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


def condition_step(given: Term, condition: Term) -> Step:
    """The condition is true."""
    return Step("identity", given, make("if", condition, 1, 0), "==", 1)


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
    return [
        *game_steps(game, where),
        *mixture_steps(game, where, player, mixture),
        reply_step(game, where, player, mixture, amount),
    ]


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
        shift = simplified(theirs.first - own.first)
        renamed[theirs.name] = symbol(own.name) + (shift if isinstance(shift, int) else 0)
    steps = [condition_step(where, other.where)]
    for mine, others in sides:
        left, right = membership(mine), substitute(membership(others), renamed)
        steps += [condition_step(all_of(where, a), b) for a, b in ((left, right), (right, left))]
    given = all_of(where, membership(game.rows), membership(game.columns))
    payoff = factor * substitute(other.payoff, renamed)
    return [*steps, Step("identity", given, game.payoff, "==", payoff)]


def whole_names(game: FormulaGame) -> frozenset[str]:
    return game.integers | game.variables


def is_proved(steps: Iterable[Step], integers: frozenset[str]) -> bool:
    return all(each.verdict == "holds" for step in steps for each in examine(step, integers))


@lru_cache(maxsize=1 << 10)
def examine(
    step: Step, integers: frozenset[str], fixed: tuple[tuple[str, Term], ...] = ()
) -> tuple[Outcome, ...]:
    """The step's outcome in each of some cases that cover what is given. All must hold.

    The names in `integers` are whole, and the others real. Those in `fixed` have that value.
    """

    def outcomes(step: Step) -> tuple[Outcome, ...]:
        results = split(lambda case: outcome(case, step, dict(fixed)), integers)
        return tuple(filter(None, results))

    try:
        return outcomes(step)
    except UndecidedError as error:
        tick()
        everywhere = outcomes(condition_step(step.given, False))
        return tuple(replace(each, verdict="unknown", reason=str(error)) for each in everywhere)


def outcome(case: Case, step: Step, values: Mapping[str, Term]) -> Outcome | None:
    """The step's outcome in the case; None if the case lies outside what is given."""
    left: Term = 0
    right: Term = 0
    verdict: Literal["holds", "fails", "undefined", "unknown"]
    reason, inside = "", False
    try:
        if not holds(case, step.given, values):
            return None
        inside = True
        left, right = (closed_form(case, each, values) for each in (step.left, step.right))
        verdict = "holds" if compare(case, left, step.op, right) else "fails"
    except UndefinedError as error:
        if not inside:  # A condition that has no value is not true.
            return None
        verdict, reason = "undefined", str(error)
    except (UndecidedError, InputError) as error:
        tick()
        verdict, reason = "unknown", str(error)
    classes = (make("==", make("%", symbol(x), d), r) for x, (d, r) in case.classes.items())
    conditions = tuple(map(case.unscaled, case.conditions))
    left, right = (simplified(case.unscaled(each)) for each in (left, right))
    return Outcome(tuple(classes), conditions, verdict, left, right, reason)
