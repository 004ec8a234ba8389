"""The working that a stored answer holds beside its strategies: kernels, a census, a lesson."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from exactgame.checking.kernels import is_kernel
from exactgame.claims.model import Finding, proved, refuted, undecided
from exactgame.exact.numbers import parse_number
from exactgame.formats.fields import Field, Json
from exactgame.games.base import FiniteGame
from exactgame.games.matrix import MatrixGame

_CENSUS = ("total", "total_without_zero_entries", "by_order", "rank", "nullity", "kernels", "shown")


def recheck(game: FiniteGame[Any], answer: Field) -> Iterator[tuple[str, Finding]]:
    if "method" in answer:
        yield "the worked steps", _judge_lesson(game, answer)
    elif answer.entries().keys() & set(_CENSUS):
        from exactgame.answers.kernels import kernels

        matrix = _matrix(game, answer)
        show = [_lines(matrix, item) for item in answer.get("shown", []).items()]
        true = kernels(matrix, show)._data()
        yield from compare(answer, {key: true[key] for key in _CENSUS if key in true})


def compare(answer: Field, true: Mapping[str, Json]) -> Iterator[tuple[str, Finding]]:
    """Judge each of these keys that the answer has, against what it is when worked out afresh."""
    for key, data in true.items():
        if key not in answer:
            continue
        if _canonical(answer[key].data) == _canonical(data):
            yield key, proved("Worked out afresh, it is the same.")
        else:
            shown = f"is {data}" if isinstance(data, int) else "is different"
            yield key, refuted(f"Worked out afresh, it {shown}.", correct=data)


def judge_kernels(
    game: FiniteGame[Any],
    value: Fraction,
    mixtures: Sequence[Sequence[Sequence[Fraction]]],
    stated: Field,
) -> Finding:
    """Each player has no kernels, or one for each of their mixtures."""
    matrix = _matrix(game, stated)
    for player, field in enumerate(stated.items(2)):
        items, own = field.items(), mixtures[player]
        if items and len(items) != len(own):
            return refuted(
                f"Player {player + 1} has {len(items)} kernels for {len(own)} strategies."
            )
        for number, (item, mixture) in enumerate(zip(items, own, strict=False), 1):
            if not is_kernel(matrix, player, mixture, value, _lines(matrix, item)):
                return refuted(f"Player {player + 1}'s kernel {number} does not give its strategy.")
    return proved("The cofactor formulas of each kernel give its strategy and the value.")


def _judge_lesson(game: FiniteGame[Any], answer: Field) -> Finding:
    from exactgame.answers.explain import explain

    method = answer["method"].text()
    rounds = answer["rounds"].integer() if "rounds" in answer else None
    true = explain(game, method, rounds)._data()
    if "bounds" in answer:
        low, high = (item.number() for item in answer["bounds"].items(2))
        if not low <= _canonical(true["value"]) <= high:
            return refuted(f"The value is {true['value']}, which is outside the bounds.")
    own = true.keys() - {"game", "value", "strategies", "hints"}
    different = [key for key, finding in compare(answer, true) if finding.verdict != "proved"]
    if wrong := sorted(own.intersection(different)):
        return undecided(f"When the method is run again, '{wrong[0]}' comes out differently.")
    return proved("When the method is run again, it takes the same steps.")


def _matrix(game: FiniteGame[Any], place: Field) -> MatrixGame:
    if not isinstance(game, MatrixGame):
        raise place.error("only a matrix game has kernels")
    return game


def _lines(game: MatrixGame, item: Field) -> tuple[list[int], list[int]]:
    """A stored submatrix's rows and columns, from 0."""
    rows, columns = ([k.integer() - 1 for k in item[key].items()] for key in ("rows", "columns"))
    for indices, size in zip((rows, columns), game.shape, strict=True):
        if not indices or len(indices) > size or min(indices) < 0 or max(indices) >= size:
            raise item.error("these are not rows and columns of the game")
    return rows, columns


def _canonical(data: Json) -> Json:
    """The data with each number read, so that its spelling does not matter."""
    if isinstance(data, dict):
        return {key: _canonical(item) for key, item in data.items()}
    if isinstance(data, list | tuple):
        return list(map(_canonical, data))
    number = parse_number(data) if isinstance(data, str) else None
    return data if number is None else number
