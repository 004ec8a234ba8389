"""Mutate the checker one comparison at a time, and list the mutants that no test catches.

    python tests/mutation.py [PART OF A MODULE'S NAME]

Each comparison is negated, and each inequality is also made strict or loose. One run of the tests
records which of them meet a case where a mutant decides otherwise. Each mutant is then run against
those tests alone, the quickest first. No file is changed.
"""

import ast
import importlib.machinery
import multiprocessing
import operator
import os
import signal
import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
NAMES = {ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge", ast.Eq: "eq", ast.NotEq: "ne"}
MUTANTS = {
    "lt": ("ge", "le"),
    "le": ("gt", "lt"),
    "gt": ("le", "ge"),
    "ge": ("lt", "gt"),
    "eq": ("ne",),
    "ne": ("eq",),
}
SECONDS_FOR_A_MUTANT = 12
OPTIONS = ["-q", "-p", "no:cacheprovider", "-p", "no:xdist", "--assert=plain", "--rootdir", ROOT]

mutants, differing, active = [], set(), {}


def compare(place, name, left, right):
    result = getattr(operator, active.get(place, name))(left, right)
    if not active:
        differing.update(
            (place, m) for m in MUTANTS[name] if getattr(operator, m)(left, right) != result
        )
    return result


class Instrument(ast.NodeTransformer):
    """Turns `a < b <= c` into `compare(.., a, b) and compare(.., b, c)`."""

    def __init__(self, path):
        self.path = Path(path).relative_to(ROOT)

    def visit_Compare(self, node):
        self.generic_visit(node)
        if not all(type(op) in NAMES for op in node.ops):
            return node
        calls, sides = [], [node.left, *node.comparators]
        for op, left, right in zip(node.ops, sides, sides[1:], strict=False):
            place, name = f"{self.path}:{right.lineno}:{right.col_offset}", NAMES[type(op)]
            mutants.extend((place, mutant) for mutant in MUTANTS[name])
            arguments = [ast.Constant(place), ast.Constant(name), left, right]
            calls.append(ast.Call(ast.Name("_compare", ast.Load()), arguments, []))
        joined = calls[0] if len(calls) == 1 else ast.BoolOp(ast.And(), calls)
        return ast.copy_location(joined, node)


def instrument_checker(part):
    loader = importlib.machinery.SourceFileLoader
    original = loader.get_code

    def get_code(self, name):
        if not (name.startswith("exactgame.checking") and part in name):
            return original(self, name)
        sys.modules[name]._compare = compare
        tree = Instrument(self.path).visit(ast.parse(Path(self.path).read_bytes()))
        return compile(ast.fix_missing_locations(tree), self.path, "exec", dont_inherit=True)

    loader.get_code = get_code
    for path in sorted((ROOT / "exactgame").rglob("[!_]*.py")):
        importlib.import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))


class Recorder:
    def __init__(self):
        self.tests = defaultdict(list)

    def pytest_runtest_logreport(self, report):
        if report.when == "call":
            for mutant in differing if report.passed else ():
                self.tests[mutant].append((report.duration, report.nodeid))
            differing.clear()


class Selector:
    def __init__(self, tests):
        self.order = {test: k for k, test in enumerate(tests)}

    def pytest_collection_modifyitems(self, items):
        chosen = (item for item in items if item.nodeid in self.order)
        items[:] = sorted(chosen, key=lambda item: self.order[item.nodeid])


def record():
    recorder = Recorder()
    pytest.main([*map(str, OPTIONS), str(ROOT / "tests"), "-k", "not dask"], [recorder])
    return recorder.tests


def is_caught(mutant, timed_tests):
    """Whether a test fails, or hangs, in a fresh fork in which the mutant is switched on."""
    tests, total = [], 0
    for duration, test in sorted(timed_tests):
        if total < SECONDS_FOR_A_MUTANT:
            tests, total = [*tests, test], total + duration
    if not tests:
        return False
    if (child := os.fork()) == 0:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        signal.alarm(int(3 * total) + 20)
        active.update([mutant])
        files = sorted({str(ROOT / test.partition("::")[0]) for test in tests})
        os._exit(pytest.main([*map(str, OPTIONS), "-x", "--tb=no", *files], [Selector(tests)]))
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) in (1, -signal.SIGALRM)


def main(part=""):
    instrument_checker(part)
    context = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(1, context) as pool:
        tests = pool.submit(record).result()
    survivors = 0
    with ProcessPoolExecutor(mp_context=context) as pool:
        outcomes = pool.map(is_caught, mutants, [tests.get(mutant, []) for mutant in mutants])
        for (place, name), caught in zip(mutants, outcomes, strict=True):
            if not caught:
                survivors += 1
                print(f"survives: {place} as {name}", flush=True)
    print(f"{len(mutants) - survivors} of {len(mutants)} mutants are caught")
    return int(survivors > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
