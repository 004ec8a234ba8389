"""Iterated removal of dominated rows and columns.

A removal never changes the value, nor the opponent's optimal strategies. The player keeps those
optimal strategies that do not use the removed line, and after a strict removal that is all.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import ge, gt
from typing import Literal, TypeAlias

from exactgame.checking.kernels import Payoffs, own_payoffs
from exactgame.exact.numbers import Rational, to_rational
from exactgame.polyhedra.program import LinearProgram, Row, Status
from exactgame.polyhedra.solving import solve_program
from exactgame.running import tick

Lines: TypeAlias = Mapping[int, Sequence[Rational]]
"""A player's own payoffs against the opponent's remaining choices, by the index of each line."""

Weights: TypeAlias = Mapping[int, Rational]


@dataclass(frozen=True, slots=True)
class Removal:
    """A row (player 0) or a column (player 1), and the mixture of others that does as well."""

    player: int
    index: int
    weights: Weights
    strength: Literal["strict", "weak", "equal"]
    """The mixture does better against every remaining choice or against some, or is a copy."""


@dataclass(frozen=True, slots=True)
class Round:
    """Removals that are all judged against the matrix as it stood, and what is left after them."""

    removals: tuple[Removal, ...]
    rows: tuple[int, ...]
    columns: tuple[int, ...]


def rounds(payoffs: Payoffs, *, weak: bool = True, mixtures: bool = False) -> Iterator[Round]:
    """Remove lines until none is dominated. Of equal lines, the first is kept.

    Each round uses the first of these that removes something: strict dominance by one line,
    strict dominance by a mixture, weak dominance by one line, weak dominance by a mixture.
    """
    views = [own_payoffs(payoffs, player) for player in (0, 1)]
    left = [tuple(range(len(view))) for view in views]
    rules = [(s, m) for s in (True, False)[: 1 + weak] for m in (False, True)[: 1 + mixtures]]
    while True:
        lines = [{i: [views[p][i][j] for j in left[1 - p]] for i in left[p]} for p in (0, 1)]
        for strict, mixed in rules:
            removals = [r for p in (0, 1) for r in _removals(p, lines[p], strict, mixed)]
            if removals:
                break
        else:
            return
        gone = {(removal.player, removal.index) for removal in removals}
        left = [tuple(i for i in left[p] if (p, i) not in gone) for p in (0, 1)]
        yield Round(tuple(removals), left[0], left[1])


def _removals(player: int, lines: Lines, strict: bool, mixed: bool) -> list[Removal]:
    """Try the lines with the greatest sum first, so that one that dominates has been kept."""
    kept: dict[int, Sequence[Rational]] = dict(lines) if mixed else {}
    removals = []
    for i in sorted(lines, key=lambda i: sum(lines[i]), reverse=not mixed):
        tick()
        kept.pop(i, None)
        weights = (_better_mixture if mixed else _better_line)(lines[i], kept, strict)
        if weights is None:
            kept[i] = lines[i]
        elif strict:
            removals.append(Removal(player, i, weights, "strict"))
        else:
            gain = sum(weight * sum(lines[k]) for k, weight in weights.items()) - sum(lines[i])
            removals.append(Removal(player, i, weights, "weak" if gain else "equal"))
    return sorted(removals, key=lambda removal: removal.index)


def _better_line(line: Sequence[Rational], others: Lines, strict: bool) -> Weights | None:
    beats = gt if strict else ge
    return next(({k: 1} for k, other in others.items() if all(map(beats, other, line))), None)


def _better_mixture(line: Sequence[Rational], others: Lines, strict: bool) -> Weights | None:
    """The mixture with the greatest least gain over the line, or the greatest total gain."""
    names = sorted(others)
    columns = list(zip(*(others[k] for k in names), strict=True))
    beats = gt if strict else ge
    if not names or not all(map(beats, map(max, columns), line)):
        return None
    size = len(names)
    rows: list[Row] = [{k: -a for k, a in enumerate(column)} | {size: 1} for column in columns]
    objective = {size: 1} if strict else {k: sum(others[name]) for k, name in enumerate(names)}
    rows.append(dict.fromkeys(range(size), 1))
    bounds = [*(-entry for entry in line), 1]
    solution = solve_program(LinearProgram(size + 1, objective, rows, bounds, {len(line)}))
    if solution.status is not Status.OPTIMAL or solution.value == (0 if strict else sum(line)):
        return None
    return {k: to_rational(w) for k, w in zip(names, solution.primal[:size], strict=True) if w}
