"""Time one library call, and print the times and the answer as JSON.

    python calls.py JOB FILE

This runs under whichever Python has the library. Each job loads its library and its input, and
gives back the call to be timed and a way to read that call's result.
"""

import json
import sys
import time
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import compress
from pathlib import Path
from typing import Any

Job = tuple[Callable[[], Any], Callable[[Any], dict[str, Any]]]


def _payoffs(path: str) -> list[list[Fraction]]:
    shape, *lines = Path(path).read_text().splitlines()
    return [list(map(Fraction, line.split())) for line in lines[: int(shape.split()[0])]]


def gambit(path: str, every: bool = False) -> Job:
    import pygambit  # type: ignore[import-not-found]

    if path.endswith(".efg"):
        game = pygambit.read_efg(path)
    else:
        rows = _payoffs(path)
        game = pygambit.Game.from_arrays(rows, [[-entry for entry in row] for row in rows])
    players = list(game.players)

    def read(result: Any) -> dict[str, Any]:
        found = result.equilibria
        answer: dict[str, Any] = {"value": str(Fraction(found[0].payoff(players[0])))}
        if every:
            answer["extreme"] = [
                [[str(Fraction(pair[choice])) for choice in player.strategies] for pair in found]
                for player in players
            ]
        return answer

    solve = pygambit.nash.enummixed_solve if every else pygambit.nash.lp_solve
    return partial(solve, game, rational=True), read


def sympy(path: str) -> Job:
    """With positive payoffs, the greatest 1'y with Ay <= 1 is the value's reciprocal."""
    from sympy import Matrix, ones
    from sympy.solvers.simplex import linprog

    rows = Matrix(_payoffs(path))
    shift = 1 - min(rows)
    program = -ones(1, rows.cols), rows + shift * ones(*rows.shape), ones(rows.rows, 1)
    return partial(linprog, *program), lambda result: {"value": str(-1 / result[0] - shift)}


def highs(path: str, method: str) -> Job:
    import highspy

    solver = highspy.Highs()
    for name, value in {"output_flag": False, "threads": 1, "solver": method}.items():
        solver.setOptionValue(name, value)
    solver.readModel(path)
    return solver.run, lambda _: {"value": solver.getInfo().objective_function_value}


def highs_basis(path: str) -> Job:
    """The interior-point method with crossover. Its basis goes to `game.bas`, for SoPlex."""
    import highspy

    call, _ = highs(path, "ipm")
    solver = call.__self__  # type: ignore[attr-defined]

    def write(_: Any) -> dict[str, Any]:
        basis, program, basic = solver.getBasis(), solver.getLp(), highspy.HighsBasisStatus.kBasic
        columns = compress(program.col_names_, (each == basic for each in basis.col_status))
        rows = compress(program.row_names_, (each != basic for each in basis.row_status))
        pairs = (f" XU {column} {row}\n" for column, row in zip(columns, rows, strict=True))
        Path("game.bas").write_text(f"NAME game\n{''.join(pairs)}ENDATA\n")
        return {}

    return call, write


def rays(path: str) -> Job:
    """The enumerator of exactgame, on a cone whose last coordinate is the denominator."""
    from exactgame.polyhedra.rays import extreme_rays

    rows = json.loads(Path(path).read_text())

    def read(found: list[list[int]]) -> dict[str, Any]:
        return {"extreme": [[[f"{top}/{ray[-1]}" for top in ray[:-1]] for ray in found]]}

    return lambda: [ray for batch in extreme_rays(len(rows[0]), rows) for ray in batch], read


JOBS: dict[str, Callable[[str], Job]] = {
    "gambit": gambit,
    "gambit-all": partial(gambit, every=True),
    "sympy": sympy,
    "highs-simplex": partial(highs, method="simplex"),
    "highs-ipm": partial(highs, method="ipm"),
    "highs-basis": highs_basis,
    "rays": rays,
}


def main(job: str, path: str) -> None:
    call, read = JOBS[job](path)
    cpu, wall = time.process_time(), time.perf_counter()
    result = call()
    cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    print(json.dumps({"cpu": cpu, "wall": wall, **read(result)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
