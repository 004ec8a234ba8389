"""Mutate the kernel one comparison at a time, and list the mutants that no test catches.

    python tests/mutation.py [PART OF FILE:LINE:COLUMN ...] [--sample N] [-- ARGUMENTS FOR PYTEST]
    python tests/mutation.py checking/cells.py exact/algebraic.py:119: -- tests/checking -k limit

The kernel is `exact`, `games` and `checking`. `--sample` takes a seeded sample of the mutants.
Each comparison is negated, and each inequality is also made strict or loose. One run of the tests
records which of them meet a case where a mutant decides otherwise. Each mutant is then run against
those tests alone, the quickest first: all of the kernel's own, and some seconds' worth of the
others. No file is changed.

The exit code is 1 if a mutant survives that is not in `EQUIVALENT`, if an entry there is caught or
matches no mutant, or if a test fails without any mutant.
"""

import argparse
import ast
import importlib.machinery
import multiprocessing
import operator
import os
import random
import signal
import sys
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import pytest

ROOT = Path(__file__).resolve().parents[1]
PACKAGE = ROOT / "exactgame"
KERNEL = ("exactgame.exact.", "exactgame.games.", "exactgame.checking.")
NAMES = {ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge", ast.Eq: "eq", ast.NotEq: "ne"}
MUTANTS = {
    "lt": ("ge", "le"),
    "le": ("gt", "lt"),
    "gt": ("le", "ge"),
    "ge": ("lt", "gt"),
    "eq": ("ne",),
    "ne": ("eq",),
}
VERDICTS = {
    (True, False): "caught",
    (False, True): "equivalent",
    (False, False): "survives",
    (True, True): "caught, but listed as equivalent",
}
SECONDS_FOR_A_MUTANT = 12
SECONDS_FOR_A_HANG = 30
OPTIONS = ["-q", "-p", "no:cacheprovider", "-p", "no:xdist", "--assert=plain", "--rootdir", ROOT]
OPTIONS += ["-m", "slow or not slow"]

EQUIVALENT = {
    (
        "checking/cases/algebra.py",
        "numbers[0] > 0",
        "ge",
    ): "a polynomial lists no coefficient that is 0",
    ("checking/extreme/parametric.py", "shared <= ray.tight", "lt"): (
        "no extreme ray's tight set lies within another's, so none is just what two rays share"
    ),
}
"""The mutants that give the same results on all inputs, by file, comparison and new operator."""

mutants, caches, differing, active = [], set(), set(), {}


class Mutant(NamedTuple):
    place: str
    name: str
    key: tuple[str, str, str]
    """What `EQUIVALENT` would call it."""

    def __str__(self):
        return f"{self.place} as {self.name}, in {self.key[1]}"


def compare(place, name, left, right):
    result = getattr(operator, active.get(place, name))(left, right)
    for other in () if active or type(result) is not bool else MUTANTS[name]:
        if (place, other) not in differing and getattr(operator, other)(left, right) != result:
            differing.add((place, other))
    return result


class Instrument(ast.NodeTransformer):
    """Turns `a < b <= c` into `compare(.., a, b) and compare(.., b, c)`."""

    def __init__(self, path):
        self.file = Path(path).relative_to(PACKAGE).as_posix()

    def visit_Compare(self, node):
        links = zip([node.left, *node.comparators], node.ops, node.comparators, strict=False)
        texts = [ast.unparse(ast.Compare(left, [op], [right])) for left, op, right in links]
        self.generic_visit(node)
        if not all(type(op) in NAMES for op in node.ops):
            return node
        calls, sides = [], [node.left, *node.comparators]
        for op, left, right, text in zip(node.ops, sides, sides[1:], texts, strict=False):
            place, name = f"{self.file}:{right.lineno}:{right.col_offset}", NAMES[type(op)]
            mutants.extend(Mutant(place, m, (self.file, text, m)) for m in MUTANTS[name])
            arguments = [ast.Constant(place), ast.Constant(name), left, right]
            calls.append(ast.Call(ast.Name("_compare", ast.Load()), arguments, []))
        joined = calls[0] if len(calls) == 1 else ast.BoolOp(ast.And(), calls)
        return ast.copy_location(joined, node)


def instrument_checker():
    loader = importlib.machinery.SourceFileLoader
    original = loader.get_code

    def get_code(self, name):
        if not name.startswith(KERNEL):
            return original(self, name)
        sys.modules[name]._compare = compare
        tree = Instrument(self.path).visit(ast.parse(Path(self.path).read_bytes()))
        return compile(ast.fix_missing_locations(tree), self.path, "exec", dont_inherit=True)

    loader.get_code = get_code
    for path in sorted((ROOT / "exactgame").rglob("[!_]*.py")):
        module = importlib.import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
        if module.__name__.startswith(KERNEL):
            caches.update(each for each in vars(module).values() if hasattr(each, "cache_clear"))


class Plugin:
    def pytest_runtest_setup(self, item):
        """A result that an earlier test left in a cache would hide the comparisons behind it."""
        for cache in caches if is_checker_test(item.nodeid) else ():
            cache.cache_clear()


class Recorder(Plugin):
    def __init__(self):
        self.tests = defaultdict(list)

    def pytest_runtest_logreport(self, report):
        if report.when == "call":
            for mutant in differing if report.passed else ():
                self.tests[mutant].append((report.duration, report.nodeid))
            differing.clear()


class Selector(Plugin):
    def __init__(self, durations):
        self.durations = durations

    def pytest_collection_modifyitems(self, items):
        chosen = (item for item in items if item.nodeid in self.durations)
        items[:] = sorted(chosen, key=lambda item: self.durations[item.nodeid])

    def pytest_runtest_logstart(self, nodeid):
        signal.alarm(int(3 * self.durations[nodeid]) + SECONDS_FOR_A_HANG)


def is_checker_test(test):
    return test.startswith(("tests/exact/", "tests/games/", "tests/checking/"))


def record(arguments):
    """Whether the tests pass, and for each mutant those in which it would decide otherwise."""
    recorder = Recorder()
    return pytest.main([*map(str, OPTIONS), *arguments], [recorder]) == 0, recorder.tests


def is_caught(mutant, timed_tests):
    """Whether a test fails, or hangs, in a fresh fork in which the mutant is switched on."""
    tests, total = {}, 0
    for duration, test in sorted(timed_tests):
        if total < SECONDS_FOR_A_MUTANT or is_checker_test(test):
            tests[test], total = duration, total + duration
    if not tests:
        return False
    if (child := os.fork()) == 0:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        signal.alarm(3 * SECONDS_FOR_A_HANG)
        active[mutant.place] = mutant.name
        files = sorted({str(ROOT / test.partition("::")[0]) for test in tests})
        os._exit(pytest.main([*map(str, OPTIONS), "-x", "--tb=no", *files], [Selector(tests)]))
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) in (1, -signal.SIGALRM)


def main(words):
    cut = words.index("--") if "--" in words else len(words)
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("parts", nargs="*", default=[""])
    parser.add_argument("--sample", type=int)
    options, arguments = parser.parse_args(words[:cut]), words[cut + 1 :]
    parts = options.parts
    instrument_checker()
    chosen = [mutant for mutant in mutants if any(part in mutant.place for part in parts)]
    if not chosen:
        sys.exit(f"no comparison is at {' or '.join(parts)}")
    if options.sample:
        chosen = random.Random(0).sample(chosen, min(options.sample, len(chosen)))
    stale = sorted(EQUIVALENT.keys() - {mutant.key for mutant in mutants})
    for key in stale:
        print(f"listed as equivalent, but matches no mutant: {key}", flush=True)

    context = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(1, context) as pool:
        everything = [str(ROOT / "tests"), "-k", "not dask"]
        passed, tests = pool.submit(record, arguments or everything).result()
    counts = Counter()
    with ProcessPoolExecutor(mp_context=context) as pool:
        outcomes = pool.map(is_caught, chosen, [tests[each.place, each.name] for each in chosen])
        for mutant, caught in zip(chosen, outcomes, strict=True):
            counts[verdict := VERDICTS[caught, mutant.key in EQUIVALENT]] += 1
            if verdict != "caught":
                print(f"{verdict}: {mutant}", flush=True)
    print(f"{len(chosen)} mutants; " + "; ".join(f"{v}: {counts[v]}" for v in VERDICTS.values()))
    if not passed:
        print("the tests do not pass even without a mutant")
    return int(not passed or bool(stale) or counts["caught"] + counts["equivalent"] < len(chosen))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
