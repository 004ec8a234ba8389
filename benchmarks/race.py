"""One workload's runs: exactgame first, and then each peer for as long as it could be fastest."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from benchmarks.inputs import Inputs
from benchmarks.measuring import Answer, CutOffError, Meter, NoAnswerError
from benchmarks.solvers import OURS, PEERS, Solver
from benchmarks.workloads import Workload

_REPEATS = 3
_SHORT = 1.0
"""A run of fewer CPU seconds than this is repeated, and the fastest counts."""
_LEAD = 1.5
"""A peer is stopped once it has taken this many times as long as the fastest."""


@dataclass(frozen=True)
class Run:
    """With no answer and no failure, the solver was stopped, and `cpu` is its limit."""

    solver: Solver
    cpu: float
    wall: float = 0.0
    memory: int = 0
    answer: Answer | None = None
    failure: str = ""


@dataclass(frozen=True)
class Result:
    name: str
    ours: Run
    peers: Sequence[Run]

    @property
    def best(self) -> Run | None:
        """The fastest exact peer. One that was stopped counts with its limit."""
        return fastest([run for run in self.peers if run.solver.exact and not run.failure])

    @property
    def faults(self) -> list[str]:
        """Why the benchmark fails: exactgame has no answer, or a peer has another."""
        if (answer := self.ours.answer) is None:
            return [f"{self.name}: exactgame gave no answer ({self.ours.failure or 'cut off'})"]
        return [
            f"{self.name}: the answers of exactgame and {run.solver.name} differ"
            for run in self.peers
            if run.answer and answer.contradicts(run.answer)
        ]


def fastest(runs: Sequence[Run]) -> Run | None:
    return min(runs, key=lambda run: (bool(run.failure), not run.answer, run.cpu), default=None)


@dataclass
class Race:
    """With `thorough`, every peer gets the whole cut-off on every game."""

    cutoff: int
    thorough: bool = False
    _outgrown: set[tuple[str, str]] = field(default_factory=set)

    def run(self, inputs: Inputs, peers: Sequence[str]) -> Result:
        workload = inputs.workload
        ours = _measure(OURS, inputs, self.cutoff)
        runs: list[Run] = []
        for key in peers:
            peer = PEERS[key]
            if not peer.is_installed:
                continue
            if (key, workload.family) in self._outgrown:
                runs.append(Run(peer, self.cutoff))
                continue
            limit = self._limit(key, workload, runs)
            runs.append(run := _measure(peer, inputs, limit))
            stopped = not run.answer and not run.failure and limit == self.cutoff
            if stopped and workload.family and not self.thorough:
                self._outgrown.add((key, workload.family))
        return Result(workload.name, ours, runs)

    def _limit(self, key: str, workload: Workload, runs: Sequence[Run]) -> int:
        if self.thorough:
            return self.cutoff
        limits = [self.cutoff, workload.patience or self.cutoff]
        if key not in workload.in_full:
            rivals = (run for run in runs if run.answer and run.solver.exact == PEERS[key].exact)
            limits += [max(2, math.ceil(_LEAD * run.cpu)) for run in rivals]
        return min(limits)


def _measure(solver: Solver, inputs: Inputs, limit: int) -> Run:
    runs = []
    for _ in range(_REPEATS):
        meter = Meter(limit, inputs.folder)
        try:
            answer = solver.run(inputs, meter)
        except CutOffError:
            return Run(solver, limit)
        except NoAnswerError as error:
            return Run(solver, meter.cpu, failure=str(error))
        runs.append(Run(solver, meter.cpu, meter.wall, meter.memory, answer))
        if meter.cpu >= _SHORT:
            break
    return min(runs, key=lambda run: run.cpu)
