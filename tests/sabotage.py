"""Mutate the code outside the trusted part, and see that no verdict turns wrong.

    python -m tests.sabotage [NUMBER OF MUTANTS]

A mutant negates a condition, swaps + and -, or changes a whole number by one. Each is run against
every probe of the conformance suite that reaches it: false claims, forged answers and true claims.
It may crash, hang or leave them undecided. The exit code is 1 if it gets something false proved, or
something true refuted. The sample is seeded, and no file is changed.
"""

import ast
import importlib.machinery
import logging
import multiprocessing
import os
import random
import signal
import sys
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from fnmatch import fnmatch
from pathlib import Path

from exactgame.running import time_limit
from tests.conformance.suite import probes, samples

ROOT = Path(__file__).resolve().parents[1]
UNTRUSTED = ("polyhedra/*", "solvers/*", "kinds/*", "answers/*", "claims/judging/*")
TRUSTED = ("kinds/*reading.py", "kinds/registry.py", "kinds/tree/nodes.py", "answers/base.py")
SECONDS_FOR_A_PROBE = 2
SECONDS_FOR_A_MUTANT = 60
OUTCOMES = ("changes no verdict", "WRONG", "costs a verdict")

reached, active, caches, cases = set(), set(), set(), []


def is_on(place):
    reached.add(place)
    return place in active


class Instrument(ast.NodeTransformer):
    """Turns each expression that can be mutated into `mutated if is_on(place) else original`."""

    def __init__(self, file):
        self.file, self.depth = file, 0

    def switch(self, node, mutated, name):
        place = ast.Constant(f"{self.file}:{node.lineno}:{node.col_offset} {name}")
        test = ast.Call(ast.Name("_is_on", ast.Load()), [place], [])
        return ast.copy_location(ast.IfExp(test, mutated, node), node) if self.depth else node

    def visit_FunctionDef(self, node):
        self.depth += 1
        node.body = [self.visit(each) for each in node.body]
        self.depth -= 1
        return node

    def visit_If(self, node):
        self.generic_visit(node)
        node.test = self.switch(node.test, ast.UnaryOp(ast.Not(), node.test), "negated")
        return node

    visit_IfExp = visit_If

    def visit_BinOp(self, node):
        other = {ast.Add: ast.Sub, ast.Sub: ast.Add}.get(type(node.op))
        if other is None:
            return self.generic_visit(node)
        return self.switch(node, ast.BinOp(node.left, other(), node.right), "other sign")

    def visit_Constant(self, node):
        if not isinstance(node.value, int):
            return node
        changed = not node.value if isinstance(node.value, bool) else node.value + 1
        return self.switch(node, ast.Constant(changed), f"as {changed}")

    def visit_MatchValue(self, node):
        return node


def instrument():
    loader = importlib.machinery.SourceFileLoader
    original = loader.get_code

    def get_code(self, name):
        file = name.removeprefix("exactgame.").replace(".", "/") + ".py"
        if not any(fnmatch(file, p) for p in UNTRUSTED) or any(fnmatch(file, p) for p in TRUSTED):
            return original(self, name)
        sys.modules[name]._is_on = is_on
        tree = Instrument(file).visit(ast.parse(Path(self.path).read_bytes()))
        return compile(ast.fix_missing_locations(tree), self.path, "exec", dont_inherit=True)

    loader.get_code = get_code
    for path in sorted((ROOT / "exactgame").rglob("[!_]*.py")):
        module = importlib.import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
        caches.update(each for each in vars(module).values() if hasattr(each, "cache_clear"))


def verdict(case, seconds=None):
    sample, data, _ = case
    with time_limit(seconds):
        return sample.verdict(data)


def record():
    """The probes, and for each mutant those that reach it, with their verdicts."""
    made = [(sample, *probe) for sample in samples() for probe in probes(sample)]
    found = defaultdict(list)
    for k, case in enumerate(made):
        for cache in caches:
            cache.cache_clear()
        reached.clear()
        usual = verdict(case)
        assert usual != ("refuted" if case[2] else "proved"), case
        for place in reached:
            found[place].append((k, usual))
    return made, found


def outcome(place, probed):
    """The worst that a mutant does, in a fresh fork."""
    if (child := os.fork()) == 0:
        active.add(place)
        signal.alarm(SECONDS_FOR_A_MUTANT)
        code = 0
        for k, usual in probed:
            try:
                found = verdict(cases[k], SECONDS_FOR_A_PROBE)
            except Exception:
                found = "crashed"
            if found == ("refuted" if cases[k][2] else "proved"):
                print(f"{place} gets this {found}: {cases[k]}", flush=True)
                os._exit(1)
            code = 2 if found != usual else code
        os._exit(code)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return OUTCOMES[code] if code >= 0 else "hangs or crashes the process"


def main(number):
    logging.disable(logging.WARNING)
    os.chdir(tempfile.mkdtemp())
    instrument()
    context = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(1, context) as pool:
        cases[:], found = pool.submit(record).result()
    chosen = random.Random(0).sample(sorted(found), min(number, len(found)))
    with ProcessPoolExecutor(mp_context=context) as pool:
        counts = Counter(pool.map(outcome, chosen, [found[place] for place in chosen]))
    print(f"{len(chosen)} of the {len(found):,} mutants that {len(cases)} probes reach: {counts}")
    return int("WRONG" in counts)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 300))
