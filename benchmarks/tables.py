"""Results as Markdown tables, a row at a time."""

from collections.abc import Iterable, Sequence

from benchmarks.race import Result, Run, fastest

_OURS = "Workload", "CPU s", "Wall s", "MB"
_BEST = "Best exact peer", "Its wall s", "Its MB", "Its CPU / ours"


def heading(title: str, peers: Sequence[str]) -> str:
    """A table's title and header. Each peer's column holds its CPU seconds."""
    columns = [*_OURS, *peers, *(_BEST if peers else ())]
    rules = ["---" if name in (_OURS[0], _BEST[0]) else "--:" for name in columns]
    return f"\n### {title}\n\n{_line(columns)}\n{_line(rules)}"


def row(result: Result, peers: Sequence[str]) -> str:
    ours, best = result.ours, result.best
    cells = [result.name, _cpu(ours), *_wall_and_memory(ours)]
    cells += [_cpu(fastest([run for run in result.peers if run.solver.name == p])) for p in peers]
    if best and ours.answer:
        ratio = ("" if best.answer else ">") + _rounded(best.cpu / ours.cpu)
        cells += [best.solver.name if best.answer else "-", *_wall_and_memory(best), ratio]
    elif peers:
        cells += ["-"] * len(_BEST)
    return _line(cells)


def _cpu(run: Run | None) -> str:
    if run is None:
        return "-"
    if run.failure:
        return "failed"
    return _rounded(run.cpu) if run.answer else f">{run.cpu:.0f}"


def _wall_and_memory(run: Run) -> list[str]:
    return [_rounded(run.wall), f"{run.memory / 1e6:.0f}"] if run.answer else ["-", "-"]


def _rounded(number: float) -> str:
    places = sum(number < bound for bound in (100, 10, 0.1))
    return f"{number:.{places}f}" if number >= 0.001 else "<0.001"


def _line(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cells) + " |"
