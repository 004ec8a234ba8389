"""How to run exactgame and each peer at its best exact settings, and how to read the answers."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from pathlib import Path
from typing import Any

from benchmarks.inputs import COMMAND, Inputs
from benchmarks.measuring import Answer, Meter, NoAnswerError, Vertices
from exactgame.exact.numbers import parse_number

_SOPLEX_EXACT = "--readmode=1 --solvemode=2 --int:syncmode=1 --int:checkmode=2 -f0 -o0"
_SOPLEX_TUNED = "-s0 --int:algorithm=0 --bool:ratrec=false --int:ratfac_minstalls=0"
_SOPLEX_STARTED = "--readbas=game.bas -s0 --bool:ratrec=false --int:ratfac_minstalls=0"
_LOADING_SECONDS = 2


@dataclass(frozen=True)
class Solver:
    name: str
    """Its column in the tables, which shows the fastest of the settings that share the name."""
    run: Callable[[Inputs, Meter], Answer]
    programs: tuple[str, ...] = ()
    module: str = ""
    exact: bool = True

    @property
    def is_installed(self) -> bool:
        return all(map(shutil.which, self.programs)) and bool(
            not self.module or _python(self.module)
        )


def _program(name: str) -> str:
    return str(Path(shutil.which(name) or name).absolute())


@cache
def _python(module: str) -> str:
    """This Python if it has the module, or else the first on the PATH that does."""
    folders = os.get_exec_path()
    for python in (sys.executable, *(shutil.which("python", path=folder) for folder in folders)):
        probe = f"import importlib.util as u; raise SystemExit(not u.find_spec({module!r}))"
        if python and not subprocess.run([python, "-c", probe], capture_output=True).returncode:
            return os.path.abspath(python)
    return ""


def _number(text: str) -> Fraction:
    number = parse_number(text)
    if number is None:
        raise NoAnswerError(f"{text[:40]!r} is not a number")
    return Fraction(number)


def _vertices(rows: Iterable[Iterable[str]]) -> Vertices:
    number = cache(_number)
    return frozenset(tuple(map(number, row)) for row in rows)


def _json_answer(found: dict[str, Any]) -> Answer:
    value = found.get("value")
    extreme = tuple(map(_vertices, found["extreme"])) if "extreme" in found else None
    return Answer(_number(value) if isinstance(value, str) else value, extreme)


def exactgame(inputs: Inputs, meter: Meter) -> Answer:
    workload = inputs.workload
    if workload.reduced:
        return _call("exactgame", "rays", inputs.cone_file, meter)
    files = [inputs.game_file] if workload.matrix or workload.convert or workload.table else []
    words = "solve", *files, *workload.options, "--format=json"
    found = json.loads(meter.run(COMMAND, *words, expected=3 * workload.bounds))
    if workload.bounds and "bounds" not in found:
        raise NoAnswerError("it found no bounds")
    return Answer() if "pieces" in found or not files else _json_answer(found)


def _call(module: str, job: str, path: str, meter: Meter) -> Answer:
    """A library's time is that of its solving call alone."""
    script = str(Path(__file__).with_name("calls.py"))
    found = json.loads(meter.run(_python(module), script, job, path, allowance=_LOADING_SECONDS))
    meter.cpu, meter.wall = found["cpu"], found["wall"]
    return _json_answer(found)


def _soplex(flags: str, inputs: Inputs, meter: Meter) -> Answer:
    words = f"{_SOPLEX_EXACT} {flags} -X=x.sol -Y=y.sol".split()
    log = meter.run(_program("soplex"), *words, inputs.program_file)
    if "[optimal]" not in log:
        raise NoAnswerError("it found no optimum")
    match = re.search(r"^v\s+(\S+)", (inputs.folder / "x.sol").read_text(), re.MULTILINE)
    return Answer(_number(match[1]) if match else Fraction(0))


def _soplex_from_highs(inputs: Inputs, meter: Meter) -> Answer:
    """The time is that of HiGHS's solving call, plus that of the SoPlex process."""
    _highs("highs-basis", inputs, meter)
    return _soplex(_SOPLEX_STARTED, inputs, meter)


def _qsopt(flags: str, inputs: Inputs, meter: Meter) -> Answer:
    solution = inputs.folder / "q.sol"
    solution.write_text("")
    meter.run(_program("esolver"), *flags.split(), "-O", solution.name, "-L", inputs.program_file)
    match = re.search(r"status OPTIMAL\s+Value = ([-0-9/]+)(\n?)", solution.read_text())
    if match is None:
        raise NoAnswerError("it found no optimum")
    # It cuts each line short at about 4,000 characters, and then leaves out the line's end.
    return Answer(_number(match[1]) if match[2] else match[1])


def _gambit(job: str, inputs: Inputs, meter: Meter) -> Answer:
    is_tree = inputs.workload.suffix == ".efg"
    return _call("pygambit", job, inputs.game_file if is_tree else inputs.matrix_file, meter)


def _sympy(inputs: Inputs, meter: Meter) -> Answer:
    return _call("sympy", "sympy", inputs.matrix_file, meter)


def _highs(job: str, inputs: Inputs, meter: Meter) -> Answer:
    return _call("highspy", job, inputs.float_program_file, meter)


def _listed(text: str, kind: str) -> list[list[str]]:
    """The rays (kind 0) or vertices (kind 1) of the last list; lrs restarts on an overflow."""
    lines = text.rpartition("\nbegin")[2].partition("\nend")[0].strip().splitlines()[1:]
    return [words[1:] for words in map(str.split, lines) if words[:1] == [kind]]


def _listed_vertices(text: str) -> Vertices:
    return _vertices(_listed(text, "1"))


def _lrs(path: str, meter: Meter) -> Vertices:
    return _listed_vertices(meter.run(_program("lrs"), path))


def _redcheck_lrs(path: str, meter: Meter) -> Vertices:
    log = meter.run(_program("redcheck_gmp"), path)
    Path(path).write_text(log[log.rindex("H-representation") : log.rindex("\nend")] + "\nend\n")
    return _lrs(path, meter)


def _cdd(path: str, meter: Meter) -> Vertices:
    meter.run(_program("scdd_gmp"), Path(path).name)
    (listing,) = Path(path).parent.glob(f"{Path(path).stem}*.ext")
    return _listed_vertices(listing.read_text())


def _polytopes(lister: Callable[[str, Meter], Vertices], inputs: Inputs, meter: Meter) -> Answer:
    """The value from an exact solver of linear programs, and then each player's vertices."""
    if not any(map(shutil.which, ("soplex", "esolver"))):
        raise NoAnswerError("it needs SoPlex or QSopt_ex for the value")
    value = (_soplex if shutil.which("soplex") else _qsopt)("", inputs, meter).value
    assert isinstance(value, Fraction)
    return Answer(value, tuple(lister(inputs.polytope_file(p, value), meter) for p in (0, 1)))


def _lrsnash(inputs: Inputs, meter: Meter) -> Answer:
    """Each line is a player's number, their mixture, and the other player's payoff."""
    lines = [
        line.split() for line in meter.run(_program("lrsnash"), inputs.matrix_file).split("\n")
    ]
    first, second = ([words[1:] for words in lines if words[:1] == [player]] for player in "12")
    vertices = tuple(_vertices(words[:-1] for words in side) for side in (first, second))
    return Answer(_number(second[0][-1]), vertices)


def _lrs_reduced(inputs: Inputs, meter: Meter) -> Answer:
    rays = _listed(meter.run(_program("lrs"), inputs.reduced_file), "0")
    return Answer(None, (_vertices([f"{top}/{ray[0]}" for top in ray[1:]] for ray in rays),))


OURS = Solver("exactgame", exactgame)

PEERS = {
    "SoPlex": Solver("SoPlex", partial(_soplex, ""), ("soplex",)),
    "SoPlex tuned": Solver("SoPlex", partial(_soplex, _SOPLEX_TUNED), ("soplex",)),
    "HiGHS, SoPlex": Solver("HiGHS, then SoPlex", _soplex_from_highs, ("soplex",), "highspy"),
    "QSopt_ex": Solver("QSopt_ex", partial(_qsopt, ""), ("esolver",)),
    "QSopt_ex -d 9": Solver("QSopt_ex", partial(_qsopt, "-d 9"), ("esolver",)),
    "Gambit": Solver("Gambit", partial(_gambit, "gambit"), module="pygambit"),
    "SymPy": Solver("SymPy", _sympy, module="sympy"),
    "HiGHS simplex": Solver(
        "HiGHS (floats)", partial(_highs, "highs-simplex"), (), "highspy", False
    ),
    "HiGHS ipm": Solver("HiGHS (floats)", partial(_highs, "highs-ipm"), (), "highspy", False),
    "lrs": Solver("lrs", partial(_polytopes, _lrs), ("lrs",)),
    "redcheck, lrs": Solver(
        "redcheck, lrs", partial(_polytopes, _redcheck_lrs), ("lrs", "redcheck_gmp")
    ),
    "lrsnash": Solver("lrsnash", _lrsnash, ("lrsnash",)),
    "scdd_gmp": Solver("scdd_gmp", partial(_polytopes, _cdd), ("scdd_gmp",)),
    "Gambit all": Solver("Gambit", partial(_gambit, "gambit-all"), module="pygambit"),
    "lrs reduced": Solver("lrs", _lrs_reduced, ("lrs",)),
}
