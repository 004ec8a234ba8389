"""The jobs that are timed, and the peers that may be the fastest at each."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from benchmarks import matrices

SOPLEX, QSOPT = ("SoPlex tuned", "SoPlex"), ("QSopt_ex -d 9", "QSopt_ex")
HIGHS = "HiGHS ipm", "HiGHS simplex"
STARTED = "HiGHS, SoPlex"
PROGRAM_PEERS = (*SOPLEX, STARTED, *QSOPT, "Gambit", "SymPy", *HIGHS)
VERTEX_PEERS = ("lrs", "redcheck, lrs", "lrsnash", "scdd_gmp", "Gambit all")


@dataclass(frozen=True)
class Workload:
    """`exactgame solve` with `options`, on a matrix, on a converted catalog game, or on neither."""

    name: str
    matrix: Callable[[], matrices.Matrix] | None = None
    convert: tuple[str, ...] = ()
    """The arguments of the `exactgame convert` that writes the game's file."""
    table: str = ""
    """The keys of a `[game]` table, in place of a matrix."""
    suffix: str = ".csv"
    options: tuple[str, ...] = ()
    peers: tuple[str, ...] = ()
    """Those run by default, the likely fastest first."""
    in_full: tuple[str, ...] = ()
    """Peers that get the whole time limit, even after another has been faster."""
    patience: int | None = None
    """A shorter cut-off for the peers, where that is enough to show who is ahead."""
    family: str = ""
    """A peer that is cut off is not run on the later, larger games of the same family."""
    reduced: bool = False
    """Whether the job is only to list the vertices of player 1's reduced system."""
    bounds: bool = False
    """Whether the answer is a pair of bounds, for which the exit code is 3."""


@dataclass(frozen=True)
class Section:
    key: str
    title: str
    workloads: tuple[Workload, ...]
    peers: tuple[str, ...] = ()
    """Every peer that can do these jobs."""


def _dense(n: int, *peers: str) -> Workload:
    return Workload(f"dense-{n}", partial(matrices.integers, n, n), peers=peers, family="dense")


def _blotto(first: int, second: int, fields: int, *peers: str) -> Workload:
    matrix = partial(matrices.blotto, first, second, fields)
    return Workload(f"blotto-{first}-{second}-{fields}", matrix, peers=peers)


def _tree(game: str, parameter: str, size: int, *peers: str) -> Workload:
    convert = game, "--set", f"{parameter}={size}"
    return Workload(f"{game}-{size}", convert=convert, suffix=".efg", peers=peers, family=game)


def _matrices() -> Iterator[Workload]:
    yield _dense(3, *PROGRAM_PEERS)
    yield replace(
        _dense(50, *QSOPT, *SOPLEX, "Gambit", "SymPy", *HIGHS), in_full=("Gambit", "SymPy")
    )
    yield _dense(100, *QSOPT, *SOPLEX, *HIGHS)
    yield _dense(200, STARTED, *QSOPT, *SOPLEX, *HIGHS)
    yield _dense(400, STARTED, "QSopt_ex", "SoPlex tuned", *HIGHS)
    yield _dense(800, "QSopt_ex", "SoPlex tuned", *HIGHS)
    yield _dense(2000, "QSopt_ex", "SoPlex tuned")


def _hard_games() -> Iterator[Workload]:
    games = {
        "fractions-100": partial(matrices.fractions, 100),
        "30-digits-100": partial(matrices.integers, 100, 100, 10**30),
        "outliers-50": partial(matrices.outliers, 50),
        "shifted-50": partial(matrices.shifted, 50),
        "near-ties-100": partial(matrices.near_ties, 100),
        "hilbert-30": partial(matrices.hilbert, 30),
        "hilbert-60": partial(matrices.hilbert, 60),
        "rank-5-400": partial(matrices.low_rank, 400, 5),
        "rank-50-400": partial(matrices.low_rank, 400, 50),
        "blotto-30-25-3": partial(matrices.blotto, 30, 25, 3),
        "blotto-15-13-4": partial(matrices.blotto, 15, 13, 4),
        "wide-50x5000": partial(matrices.integers, 50, 5000),
        "tall-5000x50": partial(matrices.integers, 5000, 50),
    }
    for name, matrix in games.items():
        yield Workload(name, matrix, peers=(*QSOPT, *SOPLEX), patience=10)


def _trees() -> Iterator[Workload]:
    leduc, dice = partial(_tree, "leduc", "ranks"), partial(_tree, "liars-dice", "sides")
    yield replace(leduc(3, *QSOPT, *SOPLEX, "Gambit", *HIGHS), in_full=("Gambit",), patience=30)
    yield leduc(5, STARTED, *QSOPT, *SOPLEX, *HIGHS)
    yield leduc(9, STARTED, "SoPlex tuned", *QSOPT, *HIGHS)
    yield leduc(13, STARTED, "SoPlex tuned", "QSopt_ex", *HIGHS)
    for sides in (4, 5, 6):
        yield dice(sides, *QSOPT, "SoPlex tuned", STARTED, *HIGHS)
    yield dice(7, "SoPlex tuned", "QSopt_ex -d 9", STARTED)


def _lazy_trees() -> Iterator[Workload]:
    for sides, wild in ((5, 0), (5, 5), (6, 0), (7, 0)):
        settings = "--set=dice1=2", f"--set=sides={sides}", f"--set=wild={wild}"
        name = f"two-dice-{sides}" + "-wild" * bool(wild)
        yield Workload(name, options=("liars-dice", *settings))


def _enumerations() -> Iterator[Workload]:
    games = [
        Workload("kuhn-27x64", convert=("kuhn-poker", "--as", "reduced-form"), peers=("lrs",)),
        _dense(10, *VERTEX_PEERS),
        _dense(15, "lrs", "lrsnash", "scdd_gmp"),
        _dense(20, "lrs"),
        _dense(25, "lrs"),
        _blotto(5, 5, 3, "lrs", "redcheck, lrs"),
        *(_blotto(n, n, 3, "redcheck, lrs") for n in (6, 7, 8)),
        _blotto(6, 5, 3, "lrs", "redcheck, lrs"),
        _blotto(8, 7, 3, "redcheck, lrs"),
        _blotto(9, 9, 3),
    ]
    return (replace(game, options=("--all",), family="") for game in games)


def _symbolic_jobs() -> Iterator[Workload]:
    yield Workload("la-relance", options=("la-relance",))
    yield Workload("kuhn-poker-any-bet", options=("kuhn-poker", "--set=bet=b", "--where=b > 0"))
    free_bet = "kuhn-poker", "--set=cards=13", "--set=bet=b", "--where=b > 0"
    yield Workload("kuhn-13-any-bet", options=free_bet)
    yield Workload("leduc-any-raise", options=("leduc", "--set=raise2=b", "--where=3 <= b <= 5"))
    yield Workload("general-2x2", lambda: [["a", "b"], ["c", "d"]])
    for names, n in (("t", 10), ("t", 30), ("t", 60), ("st", 4), ("st", 6), ("rst", 3)):
        yield Workload(f"linear-in-{names}-{n}x{n}", partial(matrices.linear_in, names, n))
    yield Workload("lee-all-n", options=("lee",))
    yield Workload("lee-negated-all-n", options=("lee-negated",))
    yield Workload("lee-1000", options=("lee", "--set=n=1000"))
    for n in (1, 2, 3):
        yield Workload(f"lee-omega-{n}", options=("lee-omega", f"--set=n={n}"))
    yield Workload("johnson-three-all-n", options=("johnson-three",))
    yield Workload("matching-all-n", options=("matching",))


def _formula(name: str, rows: str, columns: str, payoff: str, more: str = "") -> Workload:
    keys = {"kind": "matrix", "rows": rows, "columns": columns, "payoff": payoff}
    return Workload(name, table="".join(f'{key} = "{text}"\n' for key, text in keys.items()) + more)


def _strategy_sets() -> Iterator[Workload]:
    rows, columns = (
        ", ".join(f"{x} in 0..{n}" for x in names) + f" if {' + '.join(names)} <= {n}"
        for names, n in (("abcde", 12), ("ghijk", 6))
    )
    fields = " + ".join(f"sign({x} - {y})" for x, y in zip("abcde", "ghijk", strict=True))
    last = "sign(6 - a - b - c - d - e + g + h + i + j + k)"
    yield _formula("formula-6188x462", rows, columns, f"({fields} + {last})/6")
    armies = "x in compositions(120, 6)", "y in compositions(100, 6)"
    for name, worth in (("blotto", [1] * 6), ("unequal", [1, 2, 3, 4, 5, 7])):
        payoff = "sum(c[k]*sign(x[k] - y[k]) for k in 1..6)/6"
        yield _formula(f"{name}-120-100-6", *armies, payoff, f"data = {{c = {worth}}}")
    edges = [[v, v + 20] for v in range(380)] + [[v, v + 1] for v in range(400) if v % 20 < 19]
    sets = "e in edges(G)", "P in paths(G, 0, 399)"
    yield _formula("path-20x20", *sets, "1 if e in P else 0", f"graphs = {{G = {edges}}}")
    yield Workload("number-guessing-100", options=("number-guessing", "--set=n=100"))


def _other_kinds() -> Iterator[Workload]:
    names = "la-relance-hands", "von-neumann-hands", "big-match", "inspection", "goofspiel"
    for name in (*names, "silent-duel"):
        yield Workload(name, options=(name,))
    yield Workload("gleason", options=("gleason", "--tolerance=1e-12"), bounds=True)


def _without_floats() -> Iterator[Workload]:
    games = _dense(100), _dense(200), _blotto(20, 20, 3), _tree("leduc", "ranks", 3)
    return (replace(game, options=("--no-floats",)) for game in games)


SECTIONS = (
    Section("matrices", "Matrices", tuple(_matrices()), PROGRAM_PEERS),
    Section("hard", "Matrices that are hard for floats", tuple(_hard_games()), (*QSOPT, *SOPLEX)),
    Section("trees", "Trees", tuple(_trees()), (STARTED, *QSOPT, *SOPLEX, "Gambit", *HIGHS)),
    Section("lazy", "Lazy trees", tuple(_lazy_trees())),
    Section("all", "All extreme strategies", tuple(_enumerations()), VERTEX_PEERS),
    Section(
        "reduced",
        "Enumeration alone, on the reduced system",
        (replace(_blotto(9, 9, 3, "lrs reduced"), reduced=True),),
        ("lrs reduced",),
    ),
    Section("symbolic", "Free parameters, and all n", tuple(_symbolic_jobs())),
    Section("sets", "Strategy sets", tuple(_strategy_sets())),
    Section("kinds", "Hands, states, the square and delays", tuple(_other_kinds())),
    Section("no-floats", "With --no-floats", tuple(_without_floats())),
)
