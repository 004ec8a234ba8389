"""What a run costs, and what it answers."""

import math
import os
import signal
import subprocess
import sys
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import TypeAlias

from exactgame.exact.numbers import number_text

Vertices: TypeAlias = frozenset[tuple[Fraction, ...]]

_SETTINGS = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": ""}
"""One thread, and compiled modules kept, as they are in an installed package."""
_FLOAT_TOLERANCE = 1e-6


class CutOffError(Exception):
    """The solver reached its limit of CPU time."""


class NoAnswerError(Exception):
    """The solver ended without an answer."""


@dataclass(frozen=True)
class Answer:
    """As much as a solver says: the value, and each player's extreme optimal strategies."""

    value: Fraction | float | str | None = None
    """A `str` is the beginning of a fraction that the solver did not write out in full."""
    vertices: tuple[Vertices, ...] | None = None

    def contradicts(self, other: "Answer") -> bool:
        """Whether this answer, which is exact and whole, rules out the other."""
        if self.vertices != other.vertices:
            return True
        if isinstance(self.value, Fraction) and isinstance(other.value, float):
            return not abs(self.value - other.value) <= _FLOAT_TOLERANCE
        if isinstance(self.value, Fraction) and isinstance(other.value, str):
            return not number_text(self.value).startswith(other.value)
        return self.value != other.value


class Meter:
    """Adds up the cost of the programs that a solver runs. The limit is on their total."""

    def __init__(self, limit: float, folder: Path) -> None:
        self.limit, self._folder = limit, folder
        self.cpu = self.wall = 0.0
        self.memory = 0

    def run(self, *command: str, allowance: int = 0, expected: int = 0) -> str:
        """The command's output. It has `allowance` more seconds, for work that is not counted."""
        output = self._folder / "output"
        seconds = max(1, math.ceil(self.limit - self.cpu)) + allowance
        launcher = [sys.executable, "-I", "-S", str(Path(__file__).with_name("launcher.py"))]
        report = subprocess.run(
            [*launcher, str(seconds), str(output), *command],
            cwd=self._folder,
            env=os.environ | _SETTINGS,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=True,
        )
        code, cpu, wall, memory = map(float, report.stdout.split())
        self.cpu, self.wall = self.cpu + cpu, self.wall + wall
        self.memory = max(self.memory, int(memory))
        if code and (cpu > 0.95 * seconds or -code in (signal.SIGKILL, signal.SIGXCPU)):
            raise CutOffError
        if code not in (0, expected):
            errors = output.with_suffix(".errors").read_text(errors="replace").strip()
            raise NoAnswerError(f"exit code {code:.0f}: {errors[-200:]}")
        return output.read_text(errors="replace")
