"""Each workload's game, in the form that each solver reads. Writing these is never timed."""

import json
import subprocess
import sys
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any

import exactgame
from benchmarks.workloads import Workload
from exactgame.checking.pieces import Piece
from exactgame.exact.numbers import number_text
from exactgame.polyhedra.program import LinearProgram, Row, Status
from exactgame.polyhedra.solving import solve_program
from exactgame.solvers.extreme import searches
from exactgame.solvers.optimum import game_program, solve_constrained

COMMAND = str(Path(sys.executable).with_name("exactgame"))


class Inputs:
    """The files of one workload, each written when it is first asked for."""

    def __init__(self, workload: Workload, folder: Path) -> None:
        self.workload, self.folder = workload, folder

    def write(self, name: str, lines: Iterable[str]) -> str:
        path = self.folder / name
        with path.open("w", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in lines)
        return str(path)

    @cached_property
    def game_file(self) -> str:
        name = "game" + self.workload.suffix
        if self.workload.table:
            return self.write("game.toml", ["[game]", self.workload.table])
        if self.workload.matrix:
            return self.write(name, (",".join(map(str, row)) for row in self.workload.matrix()))
        path = str(self.folder / name)
        command = [COMMAND, "convert", *self.workload.convert, "-o", path]
        subprocess.run(command, check=True, capture_output=True)
        return path

    @cached_property
    def game(self) -> Any:
        return exactgame.load(self.game_file)

    @cached_property
    def _program(self) -> LinearProgram:
        return game_program(self.game.constrained())

    @cached_property
    def program_file(self) -> str:
        """Player 1's linear program in CPLEX's layout. The column `v` is the value."""
        return self.write("game.lp", _program_lines(self._program))

    @cached_property
    def float_program_file(self) -> str:
        lines = _program_lines(self._program, lambda number: repr(float(number)))
        return self.write("floats.lp", lines)

    @cached_property
    def matrix_file(self) -> str:
        """Both players' payoffs, in lrsnash's layout."""
        rows = self.game.payoffs
        lines = [_words(self.game.shape), *map(_words, rows)]
        return self.write("game.txt", [*lines, *(_words(-a for a in row) for row in rows)])

    def polytope_file(self, player: int, value: Fraction) -> str:
        """A player's optimal mixtures in a matrix game, as a system for lrs and cddlib."""
        rows, size = self.game.payoffs, self.game.shape[player]
        if player == 0:
            replies = [[-value, *column] for column in zip(*rows, strict=True)]
        else:
            replies = [[value, *(-entry for entry in row)] for row in rows]
        signs = [[0, *_unit(k, size)] for k in range(size)]
        system: list[list[Any]] = [[-1] + [1] * size, *replies, *signs]
        return self.write(f"player{player + 1}.ine", _system_lines(system, "linearity 1 1"))

    @cached_property
    def _reduced(self) -> list[list[int]]:
        """Player 1's optimal set in its own dimension: each g of g·(u, 1) >= 0 that is needed."""
        game = self.game.constrained()
        optimum = solve_constrained(game)
        region = searches(game, Piece(True, optimum.value, optimum.vectors))[0].region
        size = region.dimension + 1
        rows = [*(_unit(k, size) for k in range(size - 1)), *map(list, region.inequalities)]
        for row in list(rows):
            others = [other for other in rows if other is not row]
            if _implies(others, row):
                rows = others
        return rows

    @cached_property
    def reduced_file(self) -> str:
        """As a cone, with the signs of u last. lrs is several times slower on other layouts."""
        rows = [[0, g[-1], *g[:-1]] for g in reversed(self._reduced)]
        return self.write("reduced.ine", _system_lines(rows))

    @cached_property
    def cone_file(self) -> str:
        return self.write("reduced.json", [json.dumps(self._reduced)])


def _implies(rows: Sequence[Sequence[int]], row: Sequence[int]) -> bool:
    def losses(g: Sequence[int]) -> Row:
        return {j: -entry for j, entry in enumerate(g[:-1])}

    size = len(row) - 1
    sides, bounds = list(map(losses, rows)), [g[-1] for g in rows]
    worst = solve_program(LinearProgram(size, losses(row), sides, bounds, free=set(range(size))))
    return worst.status is Status.OPTIMAL and worst.value <= row[-1]


def _unit(k: int, size: int) -> list[int]:
    return [int(j == k) for j in range(size)]


def _words(numbers: Iterable[Any]) -> str:
    return " ".join(map(number_text, numbers))


def _system_lines(rows: Sequence[Sequence[Any]], *header: str) -> list[str]:
    shape = f"{len(rows)} {len(rows[0])} rational"
    return ["H-representation", *header, "begin", shape, *map(_words, rows), "end"]


def _program_lines(program: LinearProgram, text: Any = number_text) -> Iterable[str]:
    (value,) = (j for j, cost in program.objective.items() if cost)
    names = [f"x{j}" for j in range(program.size)]
    names[value] = "v"
    yield from ("Maximize", " value: v", "Subject To")
    for i, (row, bound) in enumerate(zip(program.rows, program.bounds, strict=True)):
        yield f" r{i}:"
        # One term a line, since the readers limit a line's length.
        yield from (f" {'+-'[a < 0]} {text(abs(a))} {names[j]}" for j, a in row.items() if a)
        yield f" {'=' if i in program.equalities else '<='} {text(bound)}"
    yield "Bounds"
    yield from (f" {names[j]} free" for j in sorted(program.free))
    yield "End"
