import json

import pytest

RELANCE = 'name = "la-relance"\nlet = {c = "(b - a)/(a + b)"}'
POKER = 'name = "von-neumann-poker"\nlet = {d = "(B + 1)*(B + 4)"}'
DUEL, SION_WOLFE = 'name = "silent-duel"', 'name = "sion-wolfe"'
PAIR = (
    '{atoms = [{at = "p", weight = "(q - c^2)/(q - p)"}, {at = "q", weight = "(c^2 - p)/(q - p)"}]}'
)


def density(formula, start="1/3", end="1"):
    return f'{{density = [{{from = "{start}", to = "{end}", formula = "{formula}"}}]}}'


def square(payoff):
    return f'kind = "square"\npayoff = "{payoff}"'


@pytest.fixture
def verify(cli, write):
    def run(game, *claims):
        text = f"[game]\n{game}" + "".join(f"\n[[claim]]\n{each}" for each in claims)
        return cli("verify", write("claims.toml", text.replace("; ", "\n")), "--format", "json")

    return run


@pytest.mark.parametrize(
    ("game", "claim"),
    [
        (RELANCE, 'value = "-a*c^2"'),
        (RELANCE, 'value_at_least = "-a"; value_at_most = 0'),
        (RELANCE, 'player = 1; optimal = "c^2"'),
        (RELANCE, 'player = 2; extreme = ["c"]'),
        (
            RELANCE,
            f'player = 1; for_all = ["p", "q"]; where = "0 <= p < c^2 < q <= c"; optimal = {PAIR}',
        ),
        (RELANCE, f'player = 1; where = "b <= 3a"; optimal = {density("1/(2c^2)", 0, "2c^2")}'),
        (RELANCE, 'same_as = {game = "la-relance", set = {a = "2a", b = "2b"}, factor = "1/2"}'),
        (POKER, 'value = "B/d"'),
        (POKER, 'player = 1; strategy = {x1 = "B/d", x2 = "1 - (B + 2)/d"}; guarantees = "B/d"'),
        (POKER, 'player = 2; optimal = {atoms = [{at = "B*(B + 3)/d", weight = 1}]}'),
        (DUEL, f"player = 1; optimal = {density('1/(4x^3)')}"),
        (DUEL, f"player = 2; strategy = {density('1/(4x^3)')}; guarantees = 0"),
        (DUEL, f'player = 2; strategy = {density("1/(2y^2)")}; guarantees = "1/10"'),
        (SION_WOLFE, 'value_at_least = "1/3"; value_at_most = "3/7"'),
        (square("2x*y^2 - x^2 - y"), 'value = "-3/4*root(4t^3 - 1, 1)"'),
        (square("(x - y)^2/a"), 'value = "1/(4a)"'),
    ],
)
def test_true_claims_are_proved(verify, game, claim):
    assert verify(game, claim).code == 0


@pytest.mark.parametrize(
    ("game", "claim", "reason"),
    [
        (RELANCE, 'value = "-a*c"', "It fails at a = "),
        (RELANCE, 'value = "-a*c^2 + (1 if a == 2 and b == 7 else 0)"', "It fails at a = 2, b = 7"),
        (RELANCE, 'value = "-a*c^2*(b - 2a)/(b - 2a)"', "has no value"),
        (RELANCE, 'value_at_least = "-a/2"', "which is less than"),
        (RELANCE, 'value_at_most = "-a/2"', "which is more than"),
        (RELANCE, 'player = 1; optimal = "c"', "against y = "),
        (
            RELANCE,
            f'player = 1; for_all = ["p", "q"]; where = "0 <= p < c^2 < q <= 1"; optimal = {PAIR}',
            "q = ",
        ),
        (RELANCE, f"player = 1; optimal = {density('1/(2c^2)', 0, '2c^2')}", "not a strategy"),
        (RELANCE, "player = 2; extreme = []", "not complete"),
        (RELANCE, 'player = 2; extreme = ["c", 0]', "concedes"),
        (RELANCE, 'same_as = {game = "la-relance", factor = 2}', "The payoff is"),
        (RELANCE, 'same_as = {game = "la-relance", set = {b = 5}}', "other game is not defined"),
        (RELANCE, 'same_as = {game = "skin-game"}', "other choices"),
        (
            square("x*y"),
            'same_as = {game = {kind = "square", payoff = "x*y", constraints = ["x > 0", true]}}',
            "allows",
        ),
        (POKER, 'player = 1; optimal = ["1 - (B + 2)/d", "B/d"]', "not among"),
        (POKER, 'player = 2; optimal = "1/2"', "against x1 = "),
        (DUEL, f"player = 1; optimal = {density('1/(2x^2)')}", "can only be 0"),
        (DUEL, f"player = 1; optimal = {density('1/(4x^3)', '1/2')}", "less than 1"),
        (
            DUEL,
            f'player = 1; strategy = {density("1/(4x^3)")}; guarantees = "1e-12"',
            "earns only 0",
        ),
        (DUEL, 'value = "1/1000"', "symmetric"),
        (SION_WOLFE, "value = 0", "make sure of 1/3"),
        (SION_WOLFE, 'value_at_least = "1/2"', "hold the payoff to 3/7"),
        (SION_WOLFE, "player = 1; optimal = 0", "earns only -1"),
    ],
)
def test_false_claims_are_refuted_with_a_witness(verify, game, claim, reason):
    run = verify(game, claim)
    assert run.code == 1 and reason in run.json["claims"][0]["reason"]


@pytest.mark.parametrize(
    ("game", "claim"),
    [
        (SION_WOLFE, 'value = "1/3"'),
        (SION_WOLFE, 'value = "3/7"'),
        (SION_WOLFE, 'value_at_least = "2/5"'),
        (
            SION_WOLFE,
            'player = 1; optimal = {atoms = [{at = 0, weight = "1/3"}, {at = 1, weight = "2/3"}]}',
        ),
        (RELANCE, 'player = 1; extreme = ["c^2"]'),
        (square("sign(x - y) if max(x, y) < 1 else sign(y - x)"), "value = 0"),
    ],
)
def test_what_is_not_true_is_never_proved(verify, game, claim):
    assert verify(game, claim).json["claims"][0]["verdict"] == "undecided"


def test_a_stated_density_proves_the_value_in_another_claim(verify):
    claims = ("value = 0", 'value = "1e-9"', f"player = 2; optimal = {density('1/(4y^3)')}")
    verdicts = [each["verdict"] for each in verify(DUEL, *claims).json["claims"]]
    assert verdicts == ["proved", "refuted", "proved"]


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ('player = 1; optimal = "y"', "cannot depend on y"),
        ('player = 1; optimal = "z"', "unknown name z"),
        ("player = 1; optimal = {atom = []}", "did you mean 'atoms'"),
        ("player = 1; optimal = [0, 1]", "needs 1"),
        (f"player = 1; optimal = {density('x*y')}", "one variable"),
        ('for_all = ["x"]; value = "x"', "x"),
        ('where = "a > b"; value = 0', "a > b"),
    ],
)
def test_bad_claims_are_refused(verify, claim, message):
    run = verify(RELANCE, claim)
    assert run.code == 2 and message in run.err


def altered(answer, path, value):
    *parents, last = path
    copy = part = json.loads(json.dumps(answer))
    for key in parents:
        part = part[key]
    part[last] = value
    return copy


@pytest.mark.parametrize(
    ("payoff", "changes"),
    [
        (
            "(x - y)^2",
            [
                (["value"], "1/4 + 1e-30"),
                (["value"], "1/4 - 1e-30"),
                (["strategies", 1, "atoms", 0, "at"], "0.5000001"),
                (["strategies", 0, "atoms", 0, "weight"], "1"),
                (["game", "payoff"], "(x - y)^2 + (1 if x == 1/3 else 0)"),
            ],
        ),
        (
            "(x - a*y)^2/a",
            [
                (["pieces", 0, "where"], "a < 1"),
                (["pieces", 0, "where"], "a < -1"),
                (["pieces", 1, "value"], "1/4"),
                (["pieces"], []),
                (["game", "payoff"], "(x - a*y)^2/a + 0/(a - 7)"),
                (["excluded"], "a <= 0"),
                (["value"], "0"),
            ],
        ),
        (
            "-1 if x < y < x + 1/2 else 0 if y == x or y == x + 1/2 else 1",
            [(["bounds", 0], "0.3334"), (["bounds", 1], "0.4285"), (["value"], "1/3")],
        ),
    ],
)
def test_a_stored_answer_is_rechecked_without_a_solver(cli, write, monkeypatch, payoff, changes):
    answer = cli("solve", write("game.toml", f"[game]\n{square(payoff)}"), "--format", "json").json
    monkeypatch.delattr("exactgame.kinds.square.search.grids.Search.__init__")
    assert cli("verify", write("answer.json", json.dumps(answer))).code == 0
    for path, value in changes:
        run = cli("verify", write("answer.json", json.dumps(altered(answer, path, value))))
        assert run.code == (
            2 if path == ["value"] and "pieces" in answer else 3 if path == ["pieces"] else 1
        ), path
