import json

import pytest

pytestmark = pytest.mark.slow

MATCHING = "1 if i == j else 0"


@pytest.fixture
def claims(write):
    def make(payoff, *tables):
        game = '[game]\nkind = "matrix"\nrows = "i in 1..n"\ncolumns = "j in 1..n"\n'
        game += f'payoff = "{payoff}"\n'
        return write("claims.toml", game + "".join(f"[[claim]]\n{table}\n" for table in tables))

    return make


@pytest.fixture
def verdict(cli, claims):
    return lambda *parts: cli("verify", claims(*parts), "--format", "json").json["claims"][0]


@pytest.mark.parametrize(
    ("payoff", "claim"),
    [
        (MATCHING, 'value = "1/n"'),
        (MATCHING, 'value_at_least = "1/(n + 1)"'),
        (MATCHING, 'value_at_most = "1/2"\nwhere = "n >= 2"'),
        (MATCHING, 'player = 2\noptimal = "1/n"'),
        (MATCHING, 'player = 1\nextreme = ["1/n"]\nwhere = "n <= 3"'),
        (MATCHING, 'value = "1/n"\nwhere = "n >= 10**6"'),
        ("2 if i == j else 0", 'same_as = {game = "matching", factor = 2}'),
        ("abs(i - j)", 'player = 1\noptimal = {1 = "1/2", n = "1/2"}'),
        ("abs(i - j)", 'player = 2\noptimal = {"(n + 1)//2" = "1/2", "n//2 + 1" = "1/2"}'),
        (
            "abs(i - j)",
            'player = 2\nstrategy = {1 = "t", n = "1 - t"}\nguarantees = "t*(n - 1)"\n'
            'for_all = ["t"]\nwhere = "1/2 <= t <= 1"',
        ),
        ("2**i if i == j else 0", 'player = 1\nstrategy = "2**(n - i)/(2**n - 1)"\nguarantees = 1'),
    ],
)
def test_a_true_claim_is_proved(verdict, payoff, claim):
    assert verdict(payoff, claim)["verdict"] == "proved"


@pytest.mark.parametrize(
    ("payoff", "claim", "n"),
    [
        (MATCHING, 'value = "1/min(n, 39)"', 40),
        (MATCHING, 'value = "1/min(n, 999999)"', 10**6),
        (MATCHING, 'value_at_least = "1/999999"', 10**6),
        (MATCHING, 'value_at_most = "1/2"', 1),
        (MATCHING, 'value = "(n - 7)/(n*(n - 7))"', 7),
        (MATCHING, 'player = 1\nstrategy = "1/n"\nguarantees = "1/39"', 40),
        (MATCHING, 'player = 2\noptimal = "1/min(n, 999999) if j < 10**6 else 0"', 10**6),
        (MATCHING, 'player = 1\noptimal = "1/n if i < 40 else 0"', 40),
        (MATCHING, 'player = 1\noptimal = {1 = "1/2", 2 = "1/2"}', 1),
        (MATCHING, "player = 1\nextreme = [{1 = 1}]", 2),
        ("min(i, 39) - j", "value = 0", 40),
        ("min(i, 999999) - j", "value = 0", 10**6),
        ("1 if i == j != 40 else 0", 'same_as = {game = "matching"}', 40),
        ("i if i == j else 0", 'value_at_least = "1/4"', 31),
        ("-1 if i*i*j == 12*i else 0", 'player = 1\nstrategy = "1/n"\nguarantees = 0', 4),
    ],
)
def test_a_false_claim_is_refuted_where_it_first_fails(verdict, payoff, claim, n):
    found = verdict(payoff, claim)
    assert (found["verdict"], found["witness"]["at"]["n"]) == ("refuted", str(n))
    assert f"first fails at n = {n}." in found["reason"]


def test_a_refutation_gives_the_reply_and_the_real_parameter(verdict):
    found = verdict(
        "a if i == j else 0", 'player = 1\nstrategy = {1 = 1}\nguarantees = "min(a, 1/2)"'
    )
    witness = found["witness"]
    assert (witness["at"]["n"], witness["reply"], witness["payoff"]) == ("2", "column 2", "0")
    assert not witness["at"]["a"].startswith(("-", "0"))


def test_small_cases_are_no_proof(verdict, monkeypatch):
    monkeypatch.setattr("exactgame.checking.formula.MAX_WRITTEN", 400)
    monkeypatch.setattr("exactgame.claims.judging.judge.MAX_COST", 400)
    found = verdict("1 if i*i > j else 2", 'player = 1\nstrategy = "1/n"\nguarantees = 1')
    assert found["verdict"] == "undecided"
    assert "no proof" in found["reason"]


def test_stated_strategies_prove_the_value_without_a_search(cli, claims, monkeypatch):
    monkeypatch.setattr("exactgame.kinds.formula.search.discovery.Sample", None)
    strategies = [f'player = {k + 1}\noptimal = "2*{x}/(n*(n + 1))"' for k, x in enumerate("ij")]
    assert (
        cli("verify", claims("1/i if i == j else 0", 'value = "2/(n*(n + 1))"', *strategies)).code
        == 0
    )


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        ('value = 1\nwhere = "n < 1"', "nothing satisfies"),
        ('value = 1\nwhere = "2*n == 3"', "nothing satisfies"),
        ("player = 1\noptimal = [1, 0]", "a list will not do"),
        ('player = 1\noptimal = "1/j"', "unknown name j"),
        ("player = 1\noptimal = {i = 1}", "unknown name i"),
    ],
)
def test_bad_input(cli, claims, claim, words):
    run = cli("verify", claims(MATCHING, claim))
    assert (run.code, words in run.err) == (2, True)


def test_the_proof_has_its_table_and_compiles(cli, write, pdflatex):
    path = write("claims.toml", '[game]\nname = "johnson-three"\n[[claim]]\nvalue = -1\n')
    lines = [line.split("  ") for line in cli("verify", path).out.splitlines()]
    cells = [[cell.strip() for cell in line if cell] for line in lines]
    assert ["b == 0 and 2 <= h <= n", "1 - h", "h - 2"] in cells
    assert "Overfull" not in pdflatex(cli("verify", path, "--format", "latex").out)


def piece(where="n >= 1", value="(n - 1)/2", first=None, second="1/n"):
    return {
        "where": where,
        "value": value,
        "strategies": [first or {"1": "1/2", "n": "1/2"}, second],
    }


@pytest.mark.parametrize(
    ("pieces", "more", "code"),
    [
        ([piece()], {}, 0),
        ([piece("n == 1", "0"), piece("n >= 2")], {}, 0),
        ([piece(value="n/2")], {}, 1),
        ([piece(value="(n - 2)/2")], {}, 1),
        ([piece(value="min(n - 1, 38)/2")], {}, 1),
        ([piece(first={"1": "1"})], {}, 1),
        ([piece(second={"1": "1"})], {}, 1),
        ([piece("n >= 0")], {}, 0),
        ([piece("n >= 2")], {}, 1),
        ([piece("n >= 1 and n != 10**6")], {}, 1),
        ([piece(), piece("n == 3", "2")], {}, 1),
        ([piece(), piece("n == 3", "0")], {}, 1),
        ([], {}, 3),
        ([piece("n >= 2")], {"uncovered": "n == 1"}, 3),
        ([piece("n >= 2")], {"excluded": "n == 1"}, 1),
        ([piece(first={"1, 2": "1"})], {}, 2),
        ([{"where": "n >= 1"}], {}, 2),
    ],
)
def test_a_stored_answer_is_checked_without_a_solver(cli, write, monkeypatch, pieces, more, code):
    monkeypatch.setattr("exactgame.kinds.formula.search.samples.solve_matrix", None)
    game = {"kind": "matrix", "rows": "i in 1..n", "columns": "j in 1..n", "payoff": "abs(i - j)"}
    answer = {"format": 1, "game": game, "pieces": pieces, "uncovered": "False", **more}
    assert cli("verify", write("answer.json", json.dumps(answer))).code == code


@pytest.mark.parametrize(
    ("claim", "outcome"),
    [
        ('value = "1/sum(1/k for k in 1..n) if n < 10^6 else 0"', "refuted"),
        ('value_at_least = "1/sum(1/k for k in 1..n) if n < 10^6 else 0"', "proved"),
        ('value_at_least = "1/sum(1/k for k in 1..n) if n != 10^6 else 1/15"', "undecided"),
    ],
)
def test_a_harmonic_value_at_a_size_too_large_to_sum(verdict, claim, outcome):
    found = verdict("i if i == j else 0", claim)
    assert found["verdict"] == outcome
    assert outcome != "refuted" or found["reason"].startswith("It first fails at n = 1000000.")
