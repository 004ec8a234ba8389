"""Time exactgame beside each installed peer. The exit code is 1 if any answers differ."""

import argparse
import os
import sys
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import tables
from benchmarks.inputs import Inputs
from benchmarks.race import Race
from benchmarks.solvers import PEERS
from benchmarks.workloads import SECTIONS, Section, Workload


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add(
        "patterns",
        nargs="*",
        default=["*"],
        help="sections or workloads: trees, 'dense-*', all/dense-10",
    )
    add("--list", action="store_true", help="name the workloads, and run nothing")
    add("--cutoff", type=int, default=120, help="CPU seconds for a solver on a game (120)")
    add("--thorough", action="store_true", help="give every peer the whole cut-off on every game")
    add(
        "--path",
        action="append",
        default=[],
        help="a further folder with peers' programs, or with a python that has pygambit",
    )
    return parser


def _chosen(section: Section, patterns: Sequence[str]) -> list[Workload]:
    def matches(name: str) -> bool:
        names = section.key, name, f"{section.key}/{name}"
        return any(fnmatchcase(name, pattern) for name in names for pattern in patterns)

    return [workload for workload in section.workloads if matches(workload.name)]


def _run_section(section: Section, workloads: Sequence[Workload], race: Race) -> list[str]:
    """Print the section's table as it fills, and give its faults."""
    installed = [PEERS[key].name for key in section.peers if PEERS[key].is_installed]
    columns = list(dict.fromkeys(installed))
    print(tables.heading(section.title, columns), flush=True)
    faults = []
    for workload in workloads:
        with TemporaryDirectory() as folder:
            peers = section.peers if race.thorough else workload.peers
            result = race.run(Inputs(workload, Path(folder)), peers)
        print(tables.row(result, columns), flush=True)
        for run in result.peers:
            if run.failure:
                print(f"{workload.name}: {run.solver.name}: {run.failure}", file=sys.stderr)
        faults += result.faults
    return faults


def main(words: Sequence[str]) -> int:
    parser = _parser()
    arguments = parser.parse_args(words)
    if arguments.cutoff < 1:
        parser.error("the cut-off must be at least 1 second")
    for pattern in arguments.patterns:
        if not any(_chosen(section, [pattern]) for section in SECTIONS):
            parser.error(f"no workload matches {pattern!r}; --list names them")
    chosen = [(section, _chosen(section, arguments.patterns)) for section in SECTIONS]
    if arguments.list:
        print("\n".join(f"{section.key}/{job.name}" for section, jobs in chosen for job in jobs))
        return 0
    os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), *arguments.path])
    if missing := sorted({peer.name for peer in PEERS.values() if not peer.is_installed}):
        print(f"not installed: {'; '.join(missing)}", file=sys.stderr)
    race = Race(arguments.cutoff, arguments.thorough)
    faults = [fault for part, jobs in chosen if jobs for fault in _run_section(part, jobs, race)]
    for fault in faults:
        print(f"error: {fault}", file=sys.stderr)
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
