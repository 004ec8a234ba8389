"""Cover a domain by cells, in each of which one basis is optimal."""

from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cache, lru_cache, partial
from random import Random
from typing import Any, NamedTuple

from exactgame.checking.finite import Cases
from exactgame.checking.pieces import Piece
from exactgame.checking.reals import BUDGET, point_outside
from exactgame.checking.regions import Inequality
from exactgame.checking.registry import finite_checker
from exactgame.errors import InputError, OutOfTimeError, UndecidedError, UndefinedError
from exactgame.exact.algebraic import Real, quotient_at, real_term
from exactgame.exact.intervals import Interval, difference, is_univariate, member, solution_set
from exactgame.exact.leaves import leaves, map_leaves
from exactgame.exact.points import Branches, complement, has_branches, interior, real_at
from exactgame.exact.polynomials import Ring, dot, is_rational_function, simplified
from exactgame.exact.quotients import RationalFunction
from exactgame.exact.signs import truth_at
from exactgame.exact.terms import Expr, Point, Term, all_of, free_names, parts_of, substitute
from exactgame.games.base import PLAYERS, FiniteGame, point_text
from exactgame.games.constrained import Vector
from exactgame.polyhedra.program import Basis
from exactgame.solvers.conditions import EFFORT
from exactgame.solvers.parametric.bases import SymbolicProgram, sign_of
from exactgame.solvers.parametric.critical import region_at
from exactgame.solvers.parametric.remainder import Remainder, shaken

MAX_CELLS = 2_000

_complement = lru_cache(maxsize=MAX_CELLS)(complement)


class NoOptimumError(InputError):
    """At this point a player has no strategy, or the game is unbounded."""


class Gap(NamedTuple):
    """An interval that is still to be covered, and the basis of the cell that left it."""

    interval: Interval
    start: Basis | None


def limited(cells: Iterable[Piece]) -> Iterator[Piece]:
    for count, cell in enumerate(cells):
        if count == MAX_CELLS:
            raise UndecidedError(f"there are more than {MAX_CELLS:,} regions, which is the limit")
        yield cell


def is_dense(game: FiniteGame[Any]) -> bool:
    """Whether most payoffs are different formulas, in several parameters.

    There are then many cells with long conditions. These are left whole until all are known, as
    the checker then sees at a glance that each bound holds.
    """
    constrained = finite_checker(game).constrained
    formulas = {a for row in constrained.payoffs for a in row.values() if isinstance(a, Expr)}
    height, width = (polytope.size for polytope in constrained.polytopes)
    is_large = len(game.parameters) > 1 and min(height, width) >= 3
    return is_large and len(formulas) >= 3 / 4 * height * width


class Cover:
    """Yields cells until none of the domain is left. The game must be valid throughout it."""

    def __init__(self, game: FiniteGame[Any], domain: Term, floats: bool = True) -> None:
        self._game, self._domain, self._floats = game, domain, floats
        self._constrained = finite_checker(game).constrained
        self._names = game.parameters | free_names(domain)
        self._branching = any(list(map(has_branches, self._constrained.terms())))
        self._is_rational = is_rational_function(*self._constrained.terms())
        self._is_dense = is_dense(game)
        self._plain: SymbolicProgram | None = None

    def __iter__(self) -> Iterator[Piece]:
        return limited(self._in_space() if (gaps := self.gaps()) is None else self.on_line(gaps))

    def gaps(self) -> list[Gap] | None:
        """The domain as intervals, if there is one parameter and every cell will be such a set."""
        plain = self._domain is True or is_univariate(self._domain)
        if len(self._names) != 1 or not plain or not self._is_rational:
            return None
        return [Gap(each, None) for each in reversed(solution_set(self._domain))]

    def on_line(self, gaps: list[Gap]) -> Iterator[Piece]:
        """Cover the last gap of the list again and again, and put in its place what is left of it.

        A cell depends on its gap alone, so the gaps may be covered in any order, and anywhere.
        """
        while gaps:
            interval, start = gaps.pop()
            cell, basis = self.cell_at({min(self._names): real_term(member((interval,)))}, start)
            left = difference((interval,), solution_set(cell.where))
            gaps += [Gap(each, basis) for each in reversed(left)]
            yield cell

    def _in_space(self) -> Iterator[Piece]:
        remainder, regions = Remainder(self._domain, self._names), list[Term]()
        basis = None
        while not (cases := finite_checker(self._game).cases(len(regions))):
            if (point := remainder.point()) is None:
                return
            cell, basis = self.cell_at(point, basis)
            yield cell
            remainder.remove(cell.where)
            regions.append(cell.where)
        for cell in self._case_by_case(cases, regions):
            yield cell
            regions.append(cell.where)

    def _case_by_case(self, cases: Cases, regions: Sequence[Term]) -> Iterator[Piece]:
        """Cover the inside of each case, and then the edges. The caller adds cells to `regions`.

        A case is itself a cell if it is hard to tell whether it is empty. The checker will ask the
        same questions, and their answers are remembered.
        """
        height, width = (polytope.size for polytope in self._constrained.polytopes)
        budget = BUDGET if len(self._names) == 2 else EFFORT
        outside = partial(point_outside, others=regions, names=self._names, budget=budget)
        random, occupied = Random(0), dict(cases)
        for edges in (False, True):
            for case, (rows, columns) in list(occupied.items()):
                region = all_of(self._domain, case)
                inside = region if edges else interior(region)
                basis = Basis((*columns, width), (*rows, height))
                try:
                    while (point := outside(region)) is not None:
                        if not truth_at(point)(inside) and (point := outside(inside)) is None:
                            break
                        left = all_of(inside, *map(_complement, regions))
                        yield self.cell_at(shaken(point, left, random), basis)[0]
                    else:
                        del occupied[case]
                except OutOfTimeError:
                    raise
                except UndecidedError:
                    del occupied[case]
                    yield self._cell_of(basis, region)

    def _cell_of(self, basis: Basis, region: Term) -> Piece:
        """A matrix game's cell, in a region in which the basis is known to be optimal."""
        program = self._program(Branches({}))
        levels, prices = program.solved(basis, program.bounds, program.costs)
        height, width = (polytope.size for polytope in self._constrained.polytopes)
        x = tuple(program.ring.term(levels.get(k, program.zero)) for k in range(height))
        y = tuple(
            program.ring.term(prices.get(program.size + k, program.zero)) for k in range(width)
        )
        value = program.ring.term(levels.get(height, program.zero))
        return Piece(region, value, (x, y), hints=([(value,)], [(value,)]))

    def cell_at(self, point: Point, start: Basis | None) -> tuple[Piece, Basis]:
        """The cell of a basis that is optimal at the point, and that basis."""
        branches = Branches(point)
        branches.require(self._domain)
        program = self._program(branches)
        ring = program.ring
        values = [real_at(atom, point) for atom in ring.atoms]
        if (
            basis := program.optimal_basis(
                values, start if not self._branching else None, self._floats
            )
        ) is None:
            place = f"at {point_text(point)}, " if point else ""
            raise NoOptimumError(
                f"{place}a player has no strategy or the game is unbounded"
                + "; leave such points out with a condition" * bool(point)
            )
        levels, prices = program.solved(basis, program.bounds, program.costs)
        bounds = [
            *_bounds(levels, program.free, program.fixed),
            *_bounds(prices, program.fixed, program.free),
        ]
        height, width = (polytope.size for polytope in self._constrained.polytopes)
        primal = [levels.get(k, program.zero) for k in range(program.size)]
        rows = width + len(self._constrained.polytopes[0].equations)
        dual = [prices.get(program.size + i, program.zero) for i in range(rows)]
        value = dot(((cost, primal[j]) for j, cost in program.costs.items()), program.zero)

        spell = cache(lambda function: formula(function, ring, values))
        strategies = []
        for player, vector in zip(PLAYERS, (primal[:height], dual[:width]), strict=True):
            strategy, more = strategy_at(self._game, player, vector, ring, values)
            strategies.append(strategy)
            bounds += more
        where = region_at(branches.condition, ring, bounds, values, short=not self._is_dense)
        duals = [tuple(map(spell, primal[height:]))], [tuple(map(spell, dual[width:]))]
        value_term, (first, second), (q, p) = on_equations(where, (spell(value), strategies, duals))
        return Piece(
            where, value_term, (first, second), hints=(list(q), list(p)), point=point
        ), basis

    def _program(self, branches: Branches) -> SymbolicProgram:
        if self._branching:
            return SymbolicProgram(self._constrained.map_terms(branches.value), self._names)
        self._plain = self._plain or SymbolicProgram(self._constrained, self._names)
        return self._plain


def _bounds(
    functions: dict[int, RationalFunction], unlimited: Set[int], pinned: Set[int]
) -> Iterator[Inequality]:
    for k, function in functions.items():
        if k in unlimited:  # It need only have a value.
            yield RationalFunction(function.denominator, function.denominator**0), "!="
        else:
            yield function, "==" if k in pinned else ">="


def formula(function: RationalFunction, ring: Ring, point: Sequence[Real]) -> Term:
    """The function as a term, in its simplest form if it is an irrational constant."""
    term = ring.term(function)
    if not isinstance(term, Expr) or all(atom.op == "name" for atom in ring.atoms):
        return term
    if not term.names and len(ring.atoms) == 1 and ring.atoms[0].op == "sqrt":
        return real_term(quotient_at(function.numerator, function.denominator, point))
    return 0 if not term.names and sign_of(function, point) == 0 else simplified(term)


def strategy_at(
    game: FiniteGame[Any],
    player: int,
    vector: Sequence[RationalFunction],
    ring: Ring,
    point: Sequence[Real],
) -> tuple[Any, list[Inequality]]:
    """A vector as a strategy in the game's own terms, and the bounds that this form adds.

    Behaviour divides by weights. If that fails at the point, the weights that vanish there are
    taken as zero, and the region is kept to where they are.
    """
    terms: Vector = tuple(formula(function, ring, point) for function in vector)
    strategy = game.strategy_of(player, terms)
    given = set(map(id, terms))
    if not (derived := {term for term in leaves(strategy) if id(term) not in given} - {0, 1}):
        return strategy, []
    shares = {term: ring.quotient(term) for term in derived}
    vanishing = [function for function in vector if function and sign_of(function, point) == 0]
    if vanishing and not all(_is_weight(share, point) for share in shares.values()):
        kept = [ring.quotient(0) if function in vanishing else function for function in vector]
        strategy, bounds = strategy_at(game, player, kept, ring, point)
        return strategy, bounds + [(function, "==") for function in vanishing]
    spelt = {term: formula(share, ring, point) for term, share in shares.items()}
    strategy = map_leaves(lambda term: spelt.get(term, term), strategy)
    return strategy, [(share, ">=") for share in shares.values()]


def _is_weight(function: RationalFunction, point: Sequence[Real]) -> bool:
    bottom = RationalFunction(function.denominator, function.denominator**0)
    return sign_of(bottom, point) != 0 and sign_of(function, point) >= 0


def on_equations(region: Term, formulas: Any) -> Any:
    """The formulas, without the names that the region's equations fix."""
    for part in parts_of(region, "and"):
        if isinstance(part, Expr) and part.op == "==":
            name, value = part.args
            if isinstance(name, Expr) and name.op == "name" and name.name not in free_names(value):
                formulas = map_leaves(partial(_put, name=name.name, value=value), formulas)
    return formulas


def _put(term: Term, name: str, value: Term) -> Term:
    try:
        return simplified(substitute(term, {name: value})) if name in free_names(term) else term
    except UndefinedError:
        return term
