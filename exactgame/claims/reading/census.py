"""What the keys of a stored census say, and the kernels beside a list of extreme strategies."""

from collections.abc import Iterator, Mapping, Set
from functools import partial
from typing import Any

from exactgame.checking.kernels import candidate, is_kernel, submatrix_count
from exactgame.checking.registry import checker_of
from exactgame.claims.model import Entry, Question, Step
from exactgame.claims.reading.steps import holds, measure, same
from exactgame.claims.reading.strategies import read_list
from exactgame.errors import UndecidedError
from exactgame.exact.leaves import has_formulas, leaves
from exactgame.exact.numbers import parse_number
from exactgame.exact.terms import Term, all_of, any_of, make
from exactgame.formats.fields import Field, Json
from exactgame.games.matrix import MatrixGame

_COUNTS = {"total", "total_without_zero_entries"}
_MEASURED = {"by_order", "rank", "nullity", "kernels"}
_FORMULAS = ("determinant", "cofactor_sum", "value", "strategies")


def census_entries(game: MatrixGame, root: Field) -> Iterator[tuple[Set[str], Entry]]:
    """Each entry, after the keys that it accounts for."""
    keys = root.entries().keys()
    if not game.is_numeric:
        if "pieces" in root and (own := keys & {"total", "ranks", *_MEASURED}):
            yield own, Entry("the kernels", [partial(_by_region, game, root)])
        return
    for key in sorted(keys & {*_COUNTS, *_MEASURED, "shown", "extreme_kernels"}):
        yield {key}, Entry(key.replace("extreme_", ""), [partial(_numeric, game, root, key)])


def canonical(data: Json) -> Json:
    """The data with each number read, so that its spelling does not matter."""
    if isinstance(data, dict):
        return {key: canonical(item) for key, item in data.items()}
    if isinstance(data, list | tuple):
        return list(map(canonical, data))
    number = parse_number(data) if isinstance(data, str) else None
    return data if number is None else number


def _numeric(game: MatrixGame, root: Field, key: str) -> list[Question]:
    stated = canonical(root[key].data)
    if key in _MEASURED:
        return [measure(game, key, (), stated)]
    if key == "extreme_kernels":
        success = "The cofactor formulas of each kernel give its strategy and the value."
        return [holds(game, _kernel_steps(game, root), success)]
    if key == "shown":
        found = (candidate(game.numbers, *_lines(game, item)) for item in root[key].items())
        true = [each.record(worked=True) | {"status": each.status(game.numbers)} for each in found]
        step = Step(stated == true, "Worked out afresh, it is different.")
    else:
        zeros = sum(row.count(0) for row in game.payoffs) * (key != "total")
        step = same("The number", submatrix_count(*game.shape) - zeros, root[key].integer())
    return [holds(game, [step], "Worked out afresh, it is the same.")]


def _kernel_steps(game: MatrixGame, root: Field) -> Iterator[Step]:
    """Each player has no kernels, or one for each of their mixtures."""
    value = root["value"].number()
    for player, field in enumerate(root["extreme_kernels"].items(2)):
        items, own = field.items(), read_list(game, player, root["extreme"].items(2)[player])
        count = f"Player {player + 1} has {len(items)} kernels for {len(own)} strategies."
        yield Step(len(items) in (0, len(own)), count)
        for number, (item, mixture) in enumerate(zip(items, own, strict=False), 1):
            fits = isinstance(mixture, tuple) and len(mixture) == game.shape[player]
            fits = fits and not has_formulas(mixture)
            yield Step(
                fits and is_kernel(game, player, mixture, value, _lines(game, item)),
                f"Player {player + 1}'s kernel {number} does not give its strategy.",
            )


def _lines(game: MatrixGame, item: Field) -> tuple[list[int], list[int]]:
    """A stored submatrix's rows and columns, from 0."""
    rows, columns = ([k.integer() - 1 for k in item[key].items()] for key in ("rows", "columns"))
    for indices, size in zip((rows, columns), game.shape, strict=True):
        if not 0 < len(rows) == len(columns) <= size or min(indices) < 0 or max(indices) >= size:
            raise item.error("these are not the rows and columns of a square submatrix")
    return rows, columns


def _by_region(game: MatrixGame, root: Field) -> list[Question]:
    """The ranks are taken at the stored values, which the pieces and their cover prove."""
    from exactgame.checking.parametric_kernels import counts_by_order, ranks, submatrices

    if root["uncovered"].condition() is not False:
        raise UndecidedError("a census needs the value on the whole domain")
    domain, width = checker_of(game).domain, game.shape[1]
    found = submatrices(game, domain)
    pieces = root["pieces"].items()
    regions = ranks(
        game, [(p["value"].term(), all_of(domain, p["where"].condition())) for p in pieces]
    )
    rank = min(regions) if len(regions) == 1 else None
    true = {
        "total": len(found),
        "by_order": list(counts_by_order(found)),
        "rank": rank,
        "nullity": None if rank is None else width - rank,
    }
    lists: dict[str, list[dict[str, Any]]] = {
        "ranks": [{"where": w, "rank": k, "nullity": width - k} for k, w in regions.items()],
        "kernels": [
            {"rows": [i + 1 for i in k.rows], "columns": [j + 1 for j in k.columns]}
            | {"determinant": k.determinant, "cofactor_sum": k.cofactor_sum}
            | {"where": k.case.where, "value": k.case.value, "strategies": k.case.strategies}
            for k in found
            if k.case
        ],
    }

    def steps() -> Iterator[Step]:
        for key in sorted(true.keys() & root.entries().keys()):
            yield Step(root[key].data == true[key], f"The key '{key}' should be {true[key]}.")
        for key in sorted(lists.keys() & root.entries().keys()):
            items, count = root[key].items(), len(lists[key])
            yield Step(len(items) == count, f"The list '{key}' should have {count} entries.")
            for k, (item, entry) in enumerate(zip(items, lists[key], strict=True), 1):
                item.only(*entry)
                for part in entry:
                    failure = f"In entry {k} of '{key}', '{part}' is wrong."
                    yield from (Step(each, failure) for each in _agreement(item[part], entry, part))

    success = "The census, each kernel's formulas and region, and the ranks are right."
    return [holds(game, steps(), success)]


def _agreement(stated: Field, entry: Mapping[str, Any], key: str) -> list[Term]:
    """The conditions that it is right: as a number, as a region, or as formulas on the region."""
    from exactgame.exact.points import complement

    true, outside = entry[key], complement(entry["where"])
    if key == "where":
        return [any_of(outside, stated.condition()), any_of(complement(stated.condition()), true)]
    if key not in _FORMULAS:
        return [stated.data == true]
    if key == "strategies":
        given = [each.terms(len(own)) for each, own in zip(stated.items(2), true, strict=True)]
    pairs = zip(leaves(given if key == "strategies" else stated.term()), leaves(true), strict=True)
    return [any_of(outside, make("==", *pair)) for pair in pairs]
