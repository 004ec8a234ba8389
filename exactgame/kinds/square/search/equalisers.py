"""Densities against which all replies in an interval earn the same (Karlin, games of timing).

The payoff has one formula on each side of the diagonal. If each is a sum of a few products of a
function of x and one of y, then dividing and differentiating removes the integrals from that
condition, and leaves a linear differential equation for the density.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from exactgame.checking.square.primitives import Integrator, combination, ring_in
from exactgame.exact.algebraic import Real, real_roots, real_term
from exactgame.exact.branches import is_leaf
from exactgame.exact.calculus import derivative
from exactgame.exact.elementary import Normal, normal
from exactgame.exact.points import Branches, sign_of_constant
from exactgame.exact.polynomials import Ring, factors
from exactgame.exact.terms import Expr, Point, Term, free_names, make, substitute, symbol
from exactgame.exact.tower import grouped
from exactgame.games.square import SquareGame

MAX_STEPS = 7
MAX_SIZE = 600
MAX_POWERS = 12


@dataclass(frozen=True)
class Side:
    """One player's view of the payoff, near a sample at which both players pick the same."""

    own: Expr
    other: Expr
    before: Term
    """The payoff if their own number is the less."""
    after: Term
    sample: Point

    def primitive(self, term: Term, whole: bool = False) -> Term:
        def sign(part: Term) -> int:
            return sign_of_constant(substitute(part, self.sample))

        return self._near_sample(
            Integrator(self.own, sign, whole).primitive(self._near_sample(term))
        )

    def _near_sample(self, term: Term) -> Term:
        return normal(Branches(self.sample).value(normal(term)))

    def equation(self) -> list[Term] | None:
        """The coefficients of f, f', f'', ..., as formulas in the player's own variable.

        Dividing by whole slices of the payoff gives the least order, and by terms the least size.
        """
        return self._equation(lambda whole: whole) or self._equation(self._leading_term)

    def _leading_term(self, whole: Term) -> Term:
        form = Normal(whole)
        moving = {k for k, atom in enumerate(form.atoms) if self.other.name in atom.names}
        monomial, _ = next(grouped(form.functions[0].numerator, moving.__contains__))
        return make("/", form.expanded(monomial), form.expanded(form.functions[0].denominator))

    def _equation(self, divisor: Callable[[Term], Term]) -> list[Term] | None:
        kernels, t = [self.before, self.after], self.other.name
        operator: list[Term] = []
        for _ in range(MAX_STEPS):
            jump = substitute(kernels[0] - kernels[1], {self.own.name: self.other})
            slopes = [*(derivative(each, t) for each in operator), 0]
            operator = [normal(a + b) for a, b in zip(slopes, [jump, *operator], strict=True)]
            kernels = [normal(derivative(each, t)) for each in kernels]
            if kernels == [0, 0]:
                while operator and operator[-1] == 0:
                    operator.pop()
                scaled = (make("/", each, operator[-1]) for each in operator)
                return [normal(substitute(each, {t: self.own})) for each in scaled]
            slices = (normal(substitute(each, {self.own.name: Fraction(5, 7)})) for each in kernels)
            scale = next((divisor(each) for each in slices if each != 0), 1)
            kernels, operator = (
                [normal(make("/", e, scale)) for e in row] for row in (kernels, operator)
            )
            if any(isinstance(each, Expr) and each.size > MAX_SIZE for each in kernels):
                break
        return None

    def solutions(self, equation: Sequence[Term]) -> list[Term]:
        """All solutions of a first-order equation, and else those of a simple shape."""
        if len(equation) < 2:
            return []
        if len(equation) == 2:
            return [self._near_sample(make("exp", -self.primitive(equation[0], whole=True)))]
        found = list(self._with_factor(equation, self._poles(equation)))
        if not free_names(*equation):
            powers = (c * self.own**k if k else c for k, c in enumerate(equation))
            for rate in filter(None, _zeros(make("+", *powers), self.own)):
                found += self._with_factor(equation, make("exp", real_term(rate) * self.own))
        if equation[0] == 0 and len(found) < len(equation) - 1:
            return [1, *map(self.primitive, self.solutions(equation[1:]))]
        return found

    def _poles(self, equation: Sequence[Term]) -> Term:
        ring = ring_in(self.own, *equation)
        bases = (
            ring.expanded(p) for c in equation for p, _ in factors(ring.quotient(c).denominator)[1]
        )
        return make("**", make("*", *dict.fromkeys(bases)), -len(equation) - 1)

    def _with_factor(self, equation: Sequence[Term], factor: Term) -> Iterator[Term]:
        """The solutions that are a polynomial times the factor."""
        tried = [make("*", factor, self.own**k if k else 1) for k in range(MAX_POWERS)]
        images = []
        for function in tried:
            parts = []
            for coefficient in equation:
                parts.append(coefficient * function)
                function = normal(derivative(function, self.own.name))
            images.append(normal(make("/", make("+", *parts), factor)))
        ring = ring_in(self.own, *images)
        columns = list(map(ring.quotient, images))
        for k, function in enumerate(tried):
            if (found := combination(columns[:k], columns[k])) is not None:
                lower = (ring.term(c) * each for c, each in zip(found, tried, strict=False))
                yield normal(function - make("+", *lower))


def _zeros(polynomial: Term, x: Expr) -> list[Real]:
    return real_roots(Ring([x]).polynomial(polynomial))


def sides_of(game: SquareGame, point: Point, mark: Fraction) -> tuple[Side, Side] | None:
    """Both players' views near (mark, mark); None if the payoff has only one formula there."""
    (x,), (y,) = game.names
    near, step = {**point, x: mark, y: mark}, Fraction(1, 1000)
    less, more = (
        smooth(Branches({**near, name: mark - step}).value(game.payoff)) for name in (x, y)
    )
    if normal(less - more) == 0:
        return None
    return Side(symbol(x), symbol(y), less, more, near), Side(
        symbol(y), symbol(x), more, less, near
    )


def smooth(term: Term) -> Term:
    """With exp and log for a power whose exponent varies."""
    if not isinstance(term, Expr) or is_leaf(term):
        return term
    args = list(map(smooth, term.args))
    if term.op == "**" and isinstance(args[1], Expr):
        return make("exp", args[1] * make("log", args[0]))
    return make(term.op, *args)
