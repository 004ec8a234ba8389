import json

import pytest

import exactgame as eg
from tests.random_boards import PROPOSITIONS, SECOND_SOLUTION

pytestmark = pytest.mark.slow

X, Y = PROPOSITIONS[1]
FOUR = 'game = {kind = "board", labels = [2, -2, 1, 1], rounds = "n"}\n'
OMEGA = 'game = "lee-omega"\n'


def table(mixture):
    return "{" + ", ".join(f'"{path}" = "{weight}"' for path, weight in mixture.items()) + "}"


@pytest.fixture
def verdict(cli, write):
    def judge(claim, *flags):
        file = write("c.toml", f'[game]\nname = "lee"\n[[claim]]\n{claim}\n')
        run = cli("verify", file, "--format", "json", *flags)
        (found,) = run.json["claims"]
        assert run.code == {"proved": 0, "refuted": 1, "undecided": 3}[found["verdict"]]
        return found

    return judge


@pytest.mark.parametrize(
    ("start", "value", "where"),
    [
        (1, "-1 if n == 1 else -2/9", "n >= 1"),
        (2, "-7/6 if n == 1 else -7/9", "n >= 2"),
        (3, "7/9", "n >= 1"),
    ],
)
def test_propositions_1_to_3(verdict, start, value, where):
    assert verdict(f'set = {{start = {start}}}\nvalue = "{value}"')["verdict"] == "proved"
    for player, mixture in enumerate(PROPOSITIONS[start], 1):
        claim = f'set = {{start = {start}}}\nwhere = "{where}"\nplayer = {player}\n'
        assert verdict(f"{claim}optimal = {table(mixture)}")["verdict"] == "proved"


def test_the_second_solution_and_the_exception_in_proposition_2(verdict):
    assert verdict(f"player = 2\noptimal = {table(SECOND_SOLUTION)}")["verdict"] == "proved"
    found = verdict(f"set = {{start = 2}}\nplayer = 1\noptimal = {table(PROPOSITIONS[2][0])}")
    assert (found["witness"]["at"], found["witness"]["value"]) == ({"n": "1"}, "-7/6")


@pytest.mark.parametrize(
    ("start", "chances"),
    [
        (1, 'a = "t", b = "(1-t)/2"'),
        (2, 'a = "(1-t)/2", b = "t"'),
        (3, 'a = "(1-t)/2", b = "(1-t)/2"'),
    ],
)
def test_propositions_4_and_5(verdict, start, chances):
    def same(where, other, factor):
        reference = f'{{game = "{other}", set = {{start = {start}}}, factor = "{factor}"}}'
        return verdict(f'{OMEGA}set = {{{chances}}}\nwhere = "{where}"\nsame_as = {reference}')

    assert same("1/3 < t <= 1", "lee", "(3t - 1)/2")["verdict"] == "proved"
    assert same("0 <= t < 1/3", "lee-negated", "(1 - 3t)/2")["verdict"] == "proved"
    assert same("0 <= t < 1/3", "lee", "(1 - 3t)/2")["witness"]["at"]["n"] == "1"
    late = same("t > 1/3", "lee", "(3t - 1)/2 + (n >= 10^6)")
    assert late["witness"]["at"]["n"] == "1000000"


@pytest.mark.parametrize(
    ("own", "other", "where", "outcome"),
    [
        ("[1, 2, -3]", "[1, 2, -3, 1, 2, -3]", "n >= 1", "proved"),
        ("[1, 2, -3]", "[1, -3, 2], moves = [[-1, 1], [-1, 1]]", "n >= 1", "proved"),
        ("[1, 2]", "[0, 3]", "n >= 1", "proved"),
        ("[1, 2, -3]", "[1, 2, -3], moves = [[1], [1, -1]]", "n >= 1", "1"),
        ("[0, 0, 0, 0, 0, 0, 0]", "[0, 0, 0, 1, 0, 0, 0]", "n >= 1", "2"),
        ("[0, 0, 0, 0, 0, 0, 0]", "[0, 0, 0, 1, 0, 0, 0]", "n == 1", "proved"),
    ],
)
def test_boards_that_look_different(verdict, own, other, where, outcome):
    boards = [f'{{kind = "board", rounds = "n", labels = {text}}}' for text in (own, other)]
    found = verdict(f'game = {boards[0]}\nwhere = "{where}"\nsame_as = {{game = {boards[1]}}}')
    assert found.get("witness", {"at": {"n": found["verdict"]}})["at"]["n"] == outcome


@pytest.mark.parametrize(
    ("claim", "n"),
    [
        ('value = "-2/9"', 1),
        ('where = "n > 1"\nvalue = "-2/9 if n < 40 else 0"', 40),
        ('value_at_least = "-1 if n == 1 else -2/9 + max(0, n - 999999)/10^9"', 10**6),
        ('value_at_most = "1 - 11*(n + 1)/(9*10^6)"', 10**6),
        ('value_at_most = "1/(n - 7)^2"', 7),
        (f'player = 2\nstrategy = {table(Y)}\nguarantees = "1 - 11*(n + 1)/(9*10^6)"', 10**6),
        ('player = 1\noptimal = "(+)"', 2),
        ('player = 1\noptimal = "+"', 2),
        (FOUR + 'value = "n + 3/2 - 3/2/3^min(n, 39)"', 40),
        (
            OMEGA
            + 'set = {b = "(1-a)/2"}\nwhere = "a > 1/3 and n > 1"\nvalue = "(1-3a)/9 + (n > 39)"',
            40,
        ),
    ],
)
def test_a_false_claim_is_refuted_at_its_least_n(verdict, claim, n):
    found = verdict(claim)
    assert (found["verdict"], found["witness"]["at"]["n"]) == ("refuted", str(n))
    assert "It first fails at" in found["reason"]


@pytest.mark.parametrize(
    "claim",
    [
        'value_at_least = -1\nvalue_at_most = "1/n - 1/5"',
        'where = "n % 2 == 0"\nvalue = "-2/9"',
        'set = {n = "2*k + 1"}\nwhere = "k >= 1"\nvalue = "-2/9"',
        FOUR + 'value = "n + 3/2 - (3/2)*3^(-n)"',
        OMEGA + f'set = {{b = "(1-a)/2"}}\nwhere = "a >= 1/3"\nplayer = 2\noptimal = {table(Y)}',
        'for_all = ["g"]\nwhere = "0 <= g <= 1"\nplayer = 1\noptimal = '
        + table(
            {
                p[:3] + t: f"{w}*{s}"
                for p, w in X.items()
                for t, s in [("(+)", "g"), ("(-)", "(1-g)")]
            }
        ),
    ],
)
def test_true_claims(verdict, claim):
    assert verdict(claim)["verdict"] == "proved"


def test_without_a_theorem_only_bounds_are_proved(verdict, monkeypatch):
    monkeypatch.setattr("exactgame.kinds.board.search.discovery.FADING_LOOPS", ())
    monkeypatch.setattr("exactgame.kinds.board.search.discovery.CASES", (8,))
    game = FOUR.replace("2, -2, 1, 1", "4, -4, 2, 2")
    assert verdict(game + 'value = "2*n + 3 - 3/3^n"')["verdict"] == "undecided"
    assert verdict(game + 'where = "n <= 14"\nvalue = "2*n + 3 - 3/3^n"')["verdict"] == "proved"
    assert verdict(game + 'value_at_least = "2*n"')["verdict"] == "proved"
    assert verdict(game + 'player = 1\noptimal = "(-)"')["verdict"] == "refuted"
    late = verdict(game + 'value = "2*n + 3 - 3/3^n if n < 500 else 0"')
    assert late["witness"]["at"] == {"n": "500"}
    assert "perhaps earlier" in late["reason"]


@pytest.mark.parametrize("where", ["n < 1", "2*n == 3", "n % 2 == 0 and n % 4 == 1"])
def test_a_condition_that_nothing_satisfies_proves_nothing(cli, write, where):
    file = write("c.toml", f'[game]\nname = "lee"\n[[claim]]\nwhere = "{where}"\nvalue = 5\n')
    assert cli("verify", file).code == 2


def test_the_proof_is_printed_and_typesets(cli, write, pdflatex):
    scaled = OMEGA + 'set = {b = "(1-a)/2"}\nwhere = "a > 1/3 and n > 1"\n'
    claims = [
        f"player = 1\noptimal = {table(X)}",
        f'{scaled}player = 1\nstrategy = {table(X)}\nguarantees = "(1 - 3a)/9"',
    ]
    file = write("c.toml", '[game]\nname = "lee"\n' + "".join(f"[[claim]]\n{c}\n" for c in claims))
    text = " ".join(cli("verify", file).out.split())
    assert "2 -2/9 34/9 -2/9 -2/9" in text
    assert "f(5) = f(3) in every component" in text
    assert "f(5) ≥ f(3) + c" in text
    assert "Overfull" not in pdflatex(cli("verify", file, "--format", "latex").out)


def _set(*keys, to):
    def change(answer):
        for key in keys[:-1]:
            answer = answer[key]
        answer[keys[-1]] = to

    return change


@pytest.mark.parametrize(
    ("change", "code"),
    [
        (_set("format", to=1), 0),
        (_set("pieces", 1, "value", to="-1/9"), 1),
        (_set("pieces", 1, "value", to="-2/9 if n < 10^9 else -1"), 1),
        (_set("pieces", 1, "where", to="n >= 1"), 1),
        (_set("pieces", 1, "where", to="n >= 3"), 1),
        (_set("pieces", 1, "where", to="n >= 2 and n != 10^9"), 1),
        (_set("pieces", 0, "where", to="n <= 2"), 1),
        (_set("pieces", 1, "strategies", 0, to={"(+)": "1"}), 1),
        (_set("pieces", to=[]), 3),
        (_set("game", "labels", 0, to="2"), 1),
        (_set("excluded", to="n == 5"), 1),
        (_set("conjecture", to={"value": "0"}), 3),
        (_set("value", to="5"), 2),
        (_set("pieces", 1, "strategies", to=[{}]), 2),
        (_set("pieces", 1, "strategies", 0, to={"up": "1"}), 2),
    ],
)
def test_a_stored_answer_is_checked_without_a_search(cli, write, monkeypatch, stored, change, code):
    answer = json.loads(stored)
    change(answer)
    monkeypatch.delattr("exactgame.polyhedra.simplex.Simplex.maximise")
    assert cli("verify", write("a.json", json.dumps(answer))).code == code


@pytest.fixture(scope="module")
def stored():
    return eg.solve(eg.load("lee")).render("json")


@pytest.mark.parametrize(
    ("claim", "first"),
    [
        ('value_at_most = "20001"', "20000"),
        ('value_at_most = "20001 + 1/2"', "20001"),
        ('value_at_least = "n + n/20000"', "30000"),
        ('value_at_most = "20001"\nwhere = "n < 20000"', None),
    ],
)
def test_a_fading_value_against_a_claim_that_fails_late(verdict, claim, first):
    found = verdict(FOUR + claim)
    assert found["verdict"] == ("refuted" if first else "proved")
    assert not first or (found["witness"]["at"] == {"n": first} and len(found["reason"]) < 200)
