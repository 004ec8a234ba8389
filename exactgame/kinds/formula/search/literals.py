"""Put names in place of a game's large numbers, so that its samples can be small."""

from dataclasses import replace

from exactgame.exact.ranges import IndexSet
from exactgame.exact.terms import Expr, Term, all_of, make, subterms, symbol
from exactgame.games.formula import FormulaGame

LARGE = 30
NEAR = 6
"""Large numbers this close together share a name."""
LEAST = 10
"""The least value that such a name takes."""


def with_large_numbers_free(game: FormulaGame) -> tuple[FormulaGame, dict[str, Term]]:
    """The game with one more whole parameter, and the value that makes it the given game.

    There is no such value unless the game has large numbers, all near each other.
    """
    terms = [game.where, *game.terms()]
    parts = [*terms, *(arg for term in terms for part in subterms(term) for arg in part.args)]
    large = sorted({abs(part) for part in parts if isinstance(part, int) and abs(part) >= LARGE})
    if not large or large[-1] - large[0] > NEAR:
        return game, {}
    name = symbol("_" + "_".join(sorted(game.parameters | game.variables)))

    def freed(term: Term) -> Term:
        if isinstance(term, Expr):
            return (
                term if term.op in ("name", "root") else Expr(term.op, tuple(map(freed, term.args)))
            )
        if isinstance(term, int) and abs(term) >= LARGE:
            return (name + (abs(term) - large[0])) * (1 if term > 0 else -1)
        return term

    general, floor = game.map_terms(freed), make(">=", name, LEAST)
    # A name is whole if an index set uses it.
    rows = IndexSet(general.rows.ranges, all_of(general.rows.filter, floor))
    return replace(general, rows=rows, where=all_of(freed(game.where), floor)), {
        name.name: large[0]
    }
