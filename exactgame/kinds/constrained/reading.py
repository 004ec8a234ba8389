"""Read a constrained game, and its strategies."""

from collections.abc import Sequence

from exactgame.errors import located
from exactgame.exact.parser import parse_indexed
from exactgame.exact.terms import make
from exactgame.formats.fields import Field
from exactgame.games.constrained import ConstrainedGame, Polytope, SparseRow, Vector, simplex
from exactgame.games.programs import Indexed, ProgramGame
from exactgame.kinds.reading import COMMON_KEYS, read_labels, read_vector

KEYS = (("row_labels", "E", "e"), ("column_labels", "F", "f"))
VARIABLE_KEYS = ("row_variables", "column_variables")
CONSTRAINT_KEYS = ("row_constraints", "column_constraints")


def read(table: Field) -> ConstrainedGame:
    table.only(*COMMON_KEYS, "payoffs", *KEYS[0], *KEYS[1])
    rows = table["payoffs"].items()
    if not rows or not rows[0].items():
        raise table["payoffs"].error("the matrix needs at least one row and one column")
    width = len(rows[0].items())
    polytopes = _polytope(table, 0, len(rows)), _polytope(table, 1, width)
    return ConstrainedGame(_sparse(rows, width), polytopes)


def read_program(table: Field) -> ProgramGame:
    table.only(*COMMON_KEYS, "payoff", *VARIABLE_KEYS, *CONSTRAINT_KEYS)
    unknowns = tuple(tuple(map(_indexed, _lines(table[key]))) for key in VARIABLE_KEYS)
    constraints = tuple(tuple(map(_indexed, _lines(table[key]))) for key in CONSTRAINT_KEYS)
    payoff = table["payoff"].term()
    with located(table.place):
        return ProgramGame(unknowns, constraints, payoff)


def _lines(field: Field) -> list[Field]:
    return field.items() if field.is_list else [field]


def _indexed(field: Field) -> Indexed:
    text = field.text()
    with located(field.place):
        term, over = parse_indexed(text)
    resolve = field.allowing(over.indices).resolve
    return Indexed(resolve(term), over.map_terms(resolve))


def read_strategy(game: ConstrainedGame, player: int, data: Field) -> Vector:
    """Slacks that are left out are worked out. The checker sees whether they are at least 0."""
    polytope = game.polytopes[player]
    weights = list(read_vector(data, polytope.labels))
    implied = polytope.implied or {}
    if len(weights) == polytope.size - len(implied):
        weights += [0] * len(implied)
    for column, row in implied.items() if len(weights) == polytope.size else ():
        equation = polytope.equations[row]
        rest = make("+", *(entry * weights[j] for j, entry in equation.items() if j != column))
        weights[column] = weights[column] or make(
            "/", polytope.totals[row] - rest, equation[column]
        )
    return tuple(weights)


def read_unsized(game: ProgramGame, player: int, data: Field) -> None:
    raise data.error(f"the variables depend on {min(game.integers)}; set it")


def _polytope(table: Field, player: int, size: int) -> Polytope:
    labels_key, equations_key, totals_key = KEYS[player]
    labels = read_labels(table, labels_key) or tuple(str(k + 1) for k in range(size))
    if len(labels) != size:
        raise table[labels_key].error(f"there are {len(labels)} labels, and {size} are needed")
    if equations_key not in table and totals_key not in table:
        return simplex(labels)
    rows = table[equations_key].items()
    return Polytope(labels, _sparse(rows, size), table[totals_key].terms(len(rows)))


def _sparse(rows: Sequence[Field], width: int) -> tuple[SparseRow, ...]:
    return tuple({j: term for j, term in enumerate(row.terms(width)) if term} for row in rows)
