import pytest

from exactgame.checking.extreme import parametric as signed_vertices
from exactgame.checking.extreme.enumeration import all_rays
from exactgame.errors import UndecidedError
from exactgame.exact.polynomials import Ring
from exactgame.games.matrix import MatrixGame


def test_a_budget_may_be_spent_to_the_last_unit():
    """Two slacks of two products each, and one pair of rays to compare."""
    assert all_rays(2, [[1, -1]], budget=5) == {(1, 0), (1, 1)}
    assert all_rays(2, [[1, -1]], budget=4) is None


def test_the_limit_on_vertices_with_parameters(monkeypatch):
    ring = Ring(["a"])
    game = MatrixGame(((0,), (0,), (0,))).constrained()
    zero, one = ring.quotient(0), ring.quotient(1)
    enumerator = signed_vertices.SignedEnumerator(game, ring, [0])
    monkeypatch.setattr(signed_vertices, "MAX_RAYS", 3)
    found = [list(map(ring.term, vertex)) for vertex in enumerator.vertices(0, zero, [one])]
    assert sorted(found) == [[0, 0, 1], [0, 1, 0], [1, 0, 0]]
    monkeypatch.setattr(signed_vertices, "MAX_RAYS", 2)
    with pytest.raises(UndecidedError, match="limited to 2 vertices"):
        enumerator.vertices(0, zero, [one])
