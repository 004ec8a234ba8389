"""Find where the value rises and falls, its limits and its extrema, and have each proved."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import combinations, islice, product
from typing import Any, NamedTuple, cast

from exactgame.checking.cases.steps import condition_step, examine
from exactgame.checking.cells import cells
from exactgame.checking.registry import checker_of
from exactgame.checking.statements import (
    End,
    Extremum,
    Holds,
    Monotone,
    Slope,
    Statement,
    Tends,
    Trend,
    Value,
)
from exactgame.checking.theorems import Theorem, check, from_values
from exactgame.checking.trends import Cases, approaches, has_room, whole_names
from exactgame.errors import UndecidedError, UndefinedError
from exactgame.exact.algebraic import Real, real_roots, real_term
from exactgame.exact.asymptotics import Limit, eventually
from exactgame.exact.calculus import derivative
from exactgame.exact.intervals import (
    Interval,
    Intervals,
    comparisons,
    is_point,
    is_univariate,
    member,
    solution_set,
    union,
)
from exactgame.exact.points import complement, holds_at, real_at, value_at
from exactgame.exact.polynomials import Ring, factors, is_rational_function, simplified
from exactgame.exact.quotients import Poly
from exactgame.exact.spans import Span
from exactgame.exact.terms import (
    Expr,
    Point,
    Term,
    all_of,
    any_of,
    free_names,
    make,
    restricted,
    substitute,
    symbol,
)
from exactgame.games.base import Game
from exactgame.kinds.board.spans import joined_spans
from exactgame.running import unless_undecided
from exactgame.solvers import whole_conditions
from exactgame.solvers.conditions import simplified_condition
from exactgame.solvers.inequalities import polynomial_condition

OPS = {"increasing": ">", "decreasing": "<", "constant": "=="}
MAX_CANDIDATES = 40
"""With other parameters free, the most places that are compared for an extremum."""


class Place(NamedTuple):
    """Where `where` holds of the other parameters, the value is or tends to this, at this place."""

    where: Term
    amount: Limit
    at: Term | End


class Search:
    """Whatever it returns, the kernel has proved."""

    def __init__(
        self, game: Game, name: str, values: Sequence[Theorem], where: Term = True
    ) -> None:
        self.game, self.name, self.values = game, name, values
        self.checker, self.x = checker_of(game), symbol(name)
        self.domain = all_of(self.checker.domain, where)
        self.integers = whole_names(game)
        self.is_whole = name in self.integers
        self.is_alone = game.parameters == {name}
        self.cases: Cases = [
            (t.statement.where, cast("Value", t.statement.fact).amount) for t in values
        ]
        self.theorems: list[Theorem] = []
        self._sources: dict[Term, Theorem] = {}

    def is_proved(self, fact: Trend, where: Term = True, hints: Iterable[Any] = ()) -> bool:
        theorem = from_values(Statement(self.game, fact, where), self.values, (), hints)
        self.theorems += [theorem] * (not theorem.statement.denied)
        return not theorem.statement.denied

    def _require(self, fact: Trend, where: Term = True, hints: Iterable[Any] = ()) -> None:
        if not self.is_proved(fact, where, hints):
            raise UndecidedError("what was found for it could not be proved")

    def _meets(self, condition: Term) -> bool:
        return self.checker.failure(all_of(self.domain, condition), False) is not None

    def _short(self, condition: Term) -> Term:
        """A condition that agrees with this one in the domain."""
        if not self.integers & free_names(condition, self.domain):
            return simplified_condition(condition, self.domain)
        if not self._meets(complement(condition)):
            return True
        return condition if self._meets(condition) else False

    @cached_property
    def slopes(self) -> list[tuple[Term, Term]]:
        """Each region with the derivative in it, but for points that it holds in isolation."""
        found = []
        cases = () if self.is_whole else zip(self.cases, self.values, strict=True)
        for (where, value), source in cases:
            room = has_room(all_of(self.checker.domain, where), self.name)
            if self._meets(all_of(where, complement(room))):
                where = self._short(all_of(where, room))
            if where is not False:
                self._sources[where] = source
                found.append((where, simplified(derivative(value, self.name))))
        return found

    def derivative(self) -> list[tuple[Term, Term]]:
        for where, slope in self.slopes:
            own = [self._sources[where]]
            theorem = from_values(Statement(self.game, Slope(self.name, slope), where), own)
            if theorem.statement.denied:
                raise UndecidedError("the derivative could not be proved")
            self.theorems.append(theorem)
        return self.slopes

    def direction(self, op: str) -> Term:
        """Where the value rises (`>`), falls (`<`) or stays the same (`==`)."""
        if self.is_whole:
            return self._steps(op)
        parts = [all_of(self.domain, where, make(op, slope, 0)) for where, slope in self.slopes]
        if op == "==" and self.is_alone:
            parts = [all_of(self.domain, where) for where, slope in self.slopes if slope == 0]
        if not self.is_alone:
            short = self._short(whole := any_of(*filter(self._meets, parts)))
            both = any_of(complement(short), whole), any_of(complement(whole), short)
            self.theorems.append(theorem := check(Statement(self.game, Holds(both))))
            return whole if theorem.statement.denied else short
        sets = [
            interval for part in parts for interval in _intervals(part) if not is_point(*interval)
        ]
        found = []
        for stretch in union(sets):
            inner = [each for each in sets if stretch[0] <= each[0] and each[1] <= stretch[1]]
            whole = self.is_proved(Monotone(self.name, op), self._condition(stretch))
            for each in () if whole else inner:  # The value jumps back somewhere in it.
                self._require(Monotone(self.name, op), self._condition(each))
            found += [stretch] if whole else inner
        return any_of(*map(self._condition, found))

    def _condition(self, interval: Interval) -> Term:
        return polynomial_condition((interval,), self.name)

    def _steps(self, op: str) -> Term:
        """The n at which the step to n + 1 goes that way."""
        moved = {self.name: self.x + 1}
        steps = any_of(
            *(
                all_of(here, restricted(there, moved), make(op, substitute(w, moved), v))
                for (here, v), (there, w) in product(self.cases, self.cases)
            )
        )
        followed = restricted(self.domain, moved)
        found = all_of(self.domain, followed, steps)
        if not self._meets(found):
            return False
        if not self._meets(complement(all_of(followed, steps))):
            found = self.domain
        elif not self.is_alone and not self._meets(all_of(followed, complement(steps))):
            found = whole_conditions.tidy(all_of(self.domain, followed), self.integers)
        elif self.is_alone and not self._meets(make("<", self.x, self._least)):
            spans = [
                (span, 0)
                for span, (true,) in cells([found], self.name, Span(self._least))
                if holds_at(true, {self.name: span.first})
            ]
            found = any_of(
                *(span.condition(self.name) for span, _ in joined_spans(spans, self.name))
            )
        else:
            inside = examine(condition_step(all_of(self.domain, followed), steps), self.integers)
            if any(each.verdict == "unknown" for each in inside):
                raise UndecidedError("no short condition was found")
            holding = (each.where for each in inside if each.verdict == "holds")
            found = whole_conditions.union(holding, self.integers)
        self._require(Monotone(self.name, op, stepwise=True), found)
        return found

    @cached_property
    def _least(self) -> int:
        point = self.checker.failure(self.domain, False)
        return int(cast("int", point.at.get(self.name, 1))) if point else 1

    def _zeros(self, *conditions: Term) -> list[Term]:
        """Where in the parameter a comparison changes, as far as formulas give them."""
        found: list[Term] = []
        for comparison in (c for each in conditions for c in comparisons(each)):
            if self.name not in comparison.names or not is_rational_function(*comparison.args):
                continue
            ring = Ring([self.name, *sorted(comparison.names - {self.name})])
            gap = ring.quotient(comparison.args[0] - comparison.args[1])
            for factor, _ in factors(gap.numerator * gap.denominator)[1]:
                found += _roots(factor, ring)
        return list(dict.fromkeys(found))

    def _plain(self, condition: Term) -> Term:
        """With one parameter, the condition without square roots."""
        return simplified_condition(condition) if self.is_alone and not self.is_whole else condition

    def _near(self, end: End, region: Term) -> list[Place]:
        found: dict[Limit, list[Term]] = {}
        for given, limit in approaches(region, self.name, end, self.cases, self.is_whole):
            if self._meets(given):
                plain = limit if isinstance(limit, str) or free_names(limit) else value_at(limit)
                found.setdefault(plain, []).append(given)
        for limit in sorted(found, key=lambda each: -len(str(each))):
            region = any_of(*found[limit])
            for other in (each for each in found if each != limit):
                if not self._meets(all_of(region, complement(_beats(other, limit, "==")))):
                    found[other] += found.pop(limit)
                    break
        return [Place(any_of(*parts), limit, end) for limit, parts in found.items()]

    @cached_property
    def _ends(self) -> list[Place]:
        """Where the domain ends, with the limits there."""
        places = self._near(End(None, 1), self.domain)
        for at in () if self.is_whole else self._zeros(self._plain(self.domain)):
            for side in (1, -1):
                beyond = restricted(self.domain, {self.name: at - make("/", side, self.x)})
                stops = any_of(
                    complement(eventually(beyond, self.name)),
                    complement(restricted(self.domain, {self.name: at})),
                )
                near = (
                    p._replace(where=all_of(p.where, stops))
                    for p in self._near(End(at, side), self.domain)
                )
                places += (
                    [each for each in near if self._meets(each.where)] if self._meets(stops) else []
                )
        return places + self._near(End(None, -1), self.domain)

    def limits(self) -> list[Place]:
        places = [each._replace(where=self._short(each.where)) for each in self._ends]
        return [
            each
            for each in places
            if self.is_proved(Tends(self.name, cast("End", each.at), each.amount), each.where)
        ]

    @cached_property
    def places(self) -> list[Place]:
        """Every place at which an extremum may be: first those that attain it."""
        spots = self._whole_spots() if self.is_whole else self._real_spots()
        found = []
        for at, (where, value) in product(spots, self.cases):
            with suppress(UndefinedError):
                inside = restricted(all_of(self.domain, where), {self.name: at})
                if inside is not False and self._meets(inside):
                    amount = simplified(substitute(value, {self.name: at}))
                    found.append(
                        Place(inside, amount if free_names(amount) else value_at(amount), at)
                    )
        with unless_undecided():
            found += self._ends
            for end in self._open_ends() if self.is_alone and not self.is_whole else ():
                found += self._near(end, self.domain)
        return found

    def _open_ends(self) -> list[End]:
        """The ends that a formula's region leaves out: the value may come near to one it misses."""
        ends = [
            End(real_term(cut.number), side)
            for where, _ in self.cases
            for interval in _intervals(all_of(self.domain, where))
            for cut, side in zip(interval, (1, -1), strict=True)
            if not cut.infinite and cut.above == (side > 0)
        ]
        return list(dict.fromkeys(ends))

    def _real_spots(self) -> list[Term]:
        regions = [self._plain(all_of(self.domain, where)) for where, _ in self.cases]
        level = [self._plain(all_of(where, make(">=", slope, 0))) for where, slope in self.slopes]
        level += [self._plain(all_of(where, make("<=", slope, 0))) for where, slope in self.slopes]
        spots = self._zeros(*regions, *level)
        flat = (where for where, value in self.cases if self.name not in free_names(value))
        if self.is_alone:
            spots.sort(key=real_at)
            sets = (_intervals(all_of(self.domain, each)) for each in flat)
            return spots + [real_term(member(each)) for each in sets if each]
        return [
            *spots,
            *(
                simplified(make("/", a + b, 2))
                for a, b in islice(combinations(spots, 2), 3 * any(map(bool, flat)))
            ),
        ] or [0]

    def _whole_spots(self) -> list[Term]:
        """The first sizes, and those next to a turn."""
        spots: list[Term] = list(range(self._least, self._least + 4))
        turns = [self.domain, *(where for where, _ in self.cases)]
        with unless_undecided():
            turns += [self._steps(">"), self._steps("<")] if self.is_alone else []
        for at in self._zeros(*turns):
            spots += [at, at + 1] if isinstance(at, int) else [at] * isinstance(at, Expr)
        return list(dict.fromkeys(spots))

    def extremum(self, op: str) -> list[Place]:
        """The greatest (`>=`) or least (`<=`) value, under conditions on the other parameters."""
        places, found = self.places, list[Place]()
        if not self.is_alone and len(places) > MAX_CANDIDATES:
            raise UndecidedError(
                f"there are over {MAX_CANDIDATES} places to compare; set a parameter"
            )
        while point := self.checker.failure(self.domain, any_of(*(p.where for p in found))):
            sample = dict.fromkeys(self.game.parameters, 0) | dict(point.at)
            here = [each for each in places if holds_at(each.where, sample)]
            if not here or len(found) > len(places):
                raise UndecidedError("no formula was found for its place")
            best = (max if op == ">=" else min)(here, key=partial(_height, sample))
            ends = isinstance(best.at, End)
            rivals = (
                any_of(
                    complement(each.where),
                    _beats(
                        best.amount,
                        each.amount,
                        op[0] if ends and not isinstance(each.at, End) else op,
                    ),
                )
                for each in places
                if each is not best and not self.is_alone
            )
            where = self.is_alone or self._short(all_of(best.where, *rivals))
            at = None if isinstance(best.at, End) else best.at
            self._require(Extremum(self.name, op, best.amount, at, not ends), where, [best.at])
            found.append(best._replace(where=where))
        return found


def _intervals(condition: Term) -> Intervals:
    plain = simplified_condition(condition)
    if isinstance(plain, Expr) and not is_univariate(plain):
        raise UndecidedError(f"no method here solves {condition}")
    return solution_set(plain)


def _roots(factor: Poly, ring: Ring) -> list[Term]:
    """The zeros in the ring's first atom: all of them if it is alone, and else up to degree 2."""
    degree, *others = map(int, factor.degrees())
    if degree and not any(others):
        return list(map(real_term, real_roots(factor)))
    if degree not in (1, 2):
        return []
    slope = factor.derivative(0)
    c, b, twice = (ring.term(p.subs({0: 0})) for p in (factor, slope, slope.derivative(0)))
    if degree == 1:
        return [simplified(make("/", -c, b))]
    root = make("sqrt", simplified(b * b - 2 * twice * c))
    return [simplified(make("/", sign * root - b, twice)) for sign in (1, -1)]


def _height(point: Point, place: Place) -> tuple[int, Real]:
    if isinstance(place.amount, str):
        return 1 if place.amount == "inf" else -1, 0
    return 0, real_at(place.amount, point)


def _beats(first: Limit, second: Limit, op: str) -> Term:
    if isinstance(first, str) or isinstance(second, str):
        ranks = (
            {"inf": 1, "-inf": -1}.get(x, 0) if isinstance(x, str) else 0 for x in (first, second)
        )
        return make(op, *ranks)
    return make(op, first, second)
