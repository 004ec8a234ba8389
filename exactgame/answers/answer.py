"""The result of `solve`, as Python's callers and the JSON form have it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, cast

from exactgame.answers.base import Result
from exactgame.answers.layout import Layout
from exactgame.answers.solution import Conjecture, Solution, small_case
from exactgame.answers.solving import solve, specialised
from exactgame.checking.pieces import Piece
from exactgame.checking.statements import Family
from exactgame.errors import InputError, located
from exactgame.exact.leaves import map_leaves
from exactgame.exact.numbers import to_fraction
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Expr, Point, Term, free_names, substitute
from exactgame.formats.fields import Json, suggestion
from exactgame.games.base import PLAYERS, Game
from exactgame.kinds.display import game_heading
from exactgame.kinds.registry import kind_of
from exactgame.loading.family import resolved
from exactgame.loading.objects import Terms
from exactgame.loading.tables import game_keys
from exactgame.report.document import Document, Table
from exactgame.solvers.options import Options


@dataclass(frozen=True, eq=False, repr=False)
class Answer(Result):
    """The value of a game to player 1, and an optimal strategy for each player.

    With free parameters they differ by region: see `pieces` and `at`. Rational numbers are
    `Fraction`, and formulas and conditions are sympy's.
    """

    _type = "solution"
    _opening = 2
    _solution: Solution

    @property
    def game(self) -> Game:
        """The game that was solved."""
        return self._solution.game

    @property
    def value(self) -> Any:
        """The value: a number, a formula or a `Piecewise`; None if only `bounds` are known."""
        solution = self._solution
        if solution.is_plain:
            return map_leaves(self._number, solution.pieces[0].value)
        if self.game.integers and len(solution.values) == 1 and solution.uncovered is False:
            one_point = len(solution.pieces) == 1 and small_case(solution.pieces[0])
            return (self._number if one_point else self._sympy)(solution.values[0][0])
        from sympy import Piecewise, nan

        cases = [(self._sympy(solution.upright(w, v)), self._sympy(w)) for v, w in solution.values]
        return Piecewise(*cases) if cases else nan

    @property
    def bounds(self) -> tuple[Any, Any]:
        """What player 1 can make sure of, and what player 2 can hold the payoff to."""
        if not self._solution.is_plain:
            return self.value, self.value
        low, high = map(self._number, self._solution.pieces[0].amounts)
        return low, high

    @property
    def values(self) -> dict[Any, Any]:
        """In a game with states, the value of each; or its two bounds, if no value is known."""
        convert = self._number if self._solution.is_plain else self._sympy
        by_state = kind_of(self.game).state_values(self.game, self._solution.only_piece)
        return dict(map_leaves(convert, by_state))

    @cached_property
    def strategies(self) -> tuple[Any, Any]:
        """Each player's strategy that secures the value or bound, if one serves everywhere."""
        convert = self._number if self._solution.is_plain else self._sympy
        first, second = (
            self._public(player, strategy, convert)
            for player, strategy in enumerate(self._solution.only_piece.strategies)
        )
        return first, second

    @property
    def pieces(self) -> tuple[Piece, ...]:
        """Each region of the domain with its value and strategies, in sympy."""
        return tuple(map(self._public_piece, self._solution.pieces))

    @property
    def uncovered(self) -> Any:
        """The sympy condition for the points that are not settled; false if there are none."""
        return self._sympy(self._solution.uncovered)

    @property
    def excluded(self) -> Any:
        """The sympy condition for the points at which the game is not defined."""
        return self._sympy(self._solution.excluded)

    @property
    def conjecture(self) -> Conjecture | None:
        """A guess at the value that was not proved, in sympy; None if there is none."""
        return cast("Conjecture | None", map_leaves(self._sympy, self._solution.conjecture))

    @property
    def extreme(self) -> tuple[tuple[Any, ...], tuple[Any, ...]]:
        """With `all=True`, each player's extreme optimal strategies: all of them, if `complete`."""
        raise AttributeError("extreme strategies are listed by solve(..., all=True)")

    @property
    def complete(self) -> bool:
        """Whether all that was asked for has been found."""
        return self._solution.uncovered is False

    @property
    def dimensions(self) -> tuple[int, int] | None:
        """With `all=True` and numbers, the dimension of each player's set of optimal strategies."""
        return None

    @property
    def exit_code(self) -> int:
        return 0 if self.complete else 3

    def at(self, /, **values: object) -> Answer:
        """The answer with these parameters set to numbers, or to formulas in sympy or as text.

        With none left free, it has a plain `value` and `strategies`.
        """
        if not values and not self.game.parameters:
            return self
        terms = Terms()
        point = resolved(self._point(values, terms))
        if point.keys() == self.game.parameters and not free_names(*point.values()):
            return self._at(point)
        game = self.game.substitute(point)
        symbols = {**game.origin.symbols, **terms.symbols}
        game = replace(game, origin=replace(game.origin, symbols=symbols))
        return Answer(specialised(self._solution, game.restrict(terms.assumptions()), point))

    def _at(self, point: Point) -> Answer:
        return Answer(self._solution_at(point))

    def to_pandas(self, exact: bool = True) -> Any:
        """A data frame with a row for the value and for each weight; floats unless `exact`."""
        from exactgame.answers.frames import frame_of

        return frame_of(Layout(self._solution).sheet(), exact, self._number)

    def _solution_at(self, point: Point) -> Solution:
        piece = self._solution.piece_at(point)
        if None in piece.strategies:
            return solve(self.game.substitute(point), Options())
        game, there = kind_of(self.game).at(self.game, piece, point)
        return Solution(game, (there,), there.value is None)

    def _point(self, values: Mapping[str, object], terms: Terms) -> dict[str, Term]:
        from exactgame.exact.points import value_at

        names = sorted(self.game.parameters)
        if unknown := sorted(values.keys() - set(names)):
            raise InputError(f"{unknown[0]} is not a parameter; {suggestion(unknown[0], names)}")
        point = {}
        for name in sorted(values):
            with located(name):
                term = substitute(terms.term(values[name]), self.game.origin.constants)
                point[name] = term if free_names(term) else value_at(term)
            if name in self.game.integers and not (
                free_names(term) or isinstance(point[name], int)
            ):
                raise InputError(f"{name} must be a whole number, not {term_text(point[name])}")
        return point

    def _sympy(self, term: Term) -> Any:
        from exactgame.exact.symbolic import to_sympy

        return to_sympy(term, self.game.origin.symbols)

    def _number(self, term: Term) -> Fraction | Any:
        return self._sympy(term) if isinstance(term, Expr) else to_fraction(term)

    def _public(self, player: int, strategy: Any, convert: Callable[[Term], Any]) -> Any:
        kind = kind_of(self.game)
        if isinstance(strategy, Family):
            strategy = strategy.strategy
        return None if strategy is None else kind.public(self.game, player, strategy, convert)

    def _public_piece(self, piece: Piece) -> Piece:
        solution = self._solution
        strategies, *amounts = solution.upright(
            piece.where, (piece.strategies, piece.value, piece.bounds, piece.extreme)
        )
        value, bounds, extreme = map_leaves(self._sympy, amounts)
        where = self._sympy(solution.distinctive(piece.where))
        first, second = (self._public(p, strategies[p], self._sympy) for p in PLAYERS)
        return Piece(where, value, (first, second), bounds, extreme)

    def _document(self) -> Document:
        return [*game_heading(self.game), *self._body()]

    def _brief(self) -> Document:
        return [*game_heading(self.game), *Layout(self._solution).brief_blocks()]

    def _rounded_keys(self, places: int | None) -> dict[str, Json]:
        if places is None or not self._solution.is_plain or self._solution.pieces[0].value is None:
            return {}
        from exactgame.report.decimals import rounded

        return {"decimal": rounded(self._solution.pieces[0].value, places)}

    def _body(self) -> Document:
        return Layout(self._solution).blocks()

    def _data(self) -> dict[str, Json]:
        return game_keys(self.game) | self._keys()

    def _keys(self) -> dict[str, Json]:
        """The keys of the JSON form, apart from those that name the game."""
        solution, remarks = self._solution, kind_of(self.game).remarks(self.game).data
        if solution.is_plain:
            keys = self._piece_keys(solution.pieces[0])
            return {key: part for key, part in keys.items() if key != "where"} | remarks
        keys = {
            "pieces": list(map(self._piece_keys, solution.pieces)),
            "uncovered": term_text(solution.uncovered),
            "excluded": term_text(solution.excluded),
        }
        if guess := solution.conjecture:
            parts = {"where": guess.where, "value": guess.value, "checked": guess.checked}
            keys["conjecture"] = {key: term_text(part) for key, part in parts.items()}
        return keys | ({"reason": solution.reason} if solution.reason else {}) | remarks

    def _piece_keys(self, piece: Piece) -> dict[str, Json]:
        amounts: dict[str, Json] = (
            {"bounds": list(map(term_text, piece.bounds))}
            if piece.bounds
            else {"value": term_text(piece.value)}
        )
        return {
            "where": term_text(piece.where),
            **amounts,
            "strategies": [self._written(p, piece.strategies[p]) for p in PLAYERS],
            **kind_of(self.game).write_hints(self.game, piece),
        }

    def _written(self, player: int, strategy: Any) -> Json:
        kind = kind_of(self.game)
        if isinstance(strategy, Family):
            members = self._written(player, strategy.strategy)
            return {"family": members, "within": strategy.name, "up_to": term_text(strategy.edge)}
        return None if strategy is None else kind.write_strategy(self.game, player, strategy)

    def _sheet(self) -> Table | None:
        return Layout(self._solution).sheet()
