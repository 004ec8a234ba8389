"""Mixed strategies on the unit square, for people and for Python."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from exactgame.exact.printing import term_text
from exactgame.exact.terms import Term, free_names, subterms, symbol
from exactgame.formats.fields import Json
from exactgame.games.square import Choice, Distribution, SquareGame
from exactgame.report.decimals import about
from exactgame.report.document import Bullets, Document, Line, Paragraph, Table, joined
from exactgame.report.letters import Letters

MAX_SHOWN = 24
"""The most atoms that a document lists."""


def _amount(term: Term) -> Line:
    return term if free_names(term) else (term, about(term))


def describe(game: SquareGame, player: int, strategy: Distribution) -> Document:
    """A pure strategy as a line, and a mixture as a table, or as a list if it has long roots."""
    if strategy.densities:
        return _with_densities(game, player, strategy)
    if len(strategy.atoms) > MAX_SHOWN:
        return [
            Paragraph(
                f"It mixes {len(strategy.atoms):,} points, which the JSON and CSV forms list."
            )
        ]
    names = list(map(symbol, game.names[player]))
    places = [
        joined((name, " = ", _amount(at)) for name, at in zip(names, atom.at, strict=True))
        for atom in strategy.atoms
    ]
    if len(places) == 1:
        return [Paragraph(places[0])]
    if has_roots(*strategy.terms()):
        weights = (_amount(atom.weight) for atom in strategy.atoms)
        return [
            Bullets([(at, ", with probability ", w) for at, w in zip(places, weights, strict=True)])
        ]
    rows = [[*map(_amount, atom.at), _amount(atom.weight)] for atom in strategy.atoms]
    return [Table([*names, "probability"], rows)]


def _with_densities(game: SquareGame, player: int, strategy: Distribution) -> Document:
    x, letters = symbol(game.names[player][0]), Letters(strategy.terms(), game.variables)

    def amount(term: Term) -> Line:
        return letters.short(term), "" if free_names(term) else about(term)

    lines: list[Line] = []
    for each in strategy.densities:
        span = (x, " from ", amount(each.start), " to ", amount(each.end))
        lines.append((span, ", with the density ", letters.short(each.formula)))
    lines += [
        (x, " = ", amount(a.at[0]), ", with probability ", amount(a.weight)) for a in strategy.atoms
    ]
    lines[0] = lines[0], letters.legend()
    return [Bullets(lines) if len(lines) > 1 else Paragraph(lines[0])]


def brief(game: SquareGame, player: int, strategy: Distribution) -> Line | None:
    """The strategy within a sentence; None if it has a density, or more than two atoms."""
    if strategy.densities:
        return None
    places = [choice_line(game, player, atom.at) for atom in strategy.atoms]
    if len(places) == 2:
        return (
            places[0],
            " with probability ",
            strategy.atoms[0].weight,
            " (else ",
            places[1],
            ")",
        )
    return places[0] if len(places) == 1 else None


def has_roots(*terms: Term, arguments: int = 2) -> bool:
    parts = (part for term in terms for part in subterms(term))
    return any(part.op == "root" and len(part.args) == arguments for part in parts)


def labelled_weights(
    game: SquareGame, player: int, strategy: Distribution
) -> list[tuple[str, Line]]:
    """The strategy for CSV."""
    names = game.names[player]
    weights: list[tuple[str, Line]] = [
        (", ".join(f"{n} = {term_text(at)}" for n, at in zip(names, a.at, strict=True)), a.weight)
        for a in strategy.atoms
    ]
    return weights + [
        (f"density for {term_text(d.start)} < {names[0]} < {term_text(d.end)}", d.formula)
        for d in strategy.densities
    ]


def as_mapping(
    strategy: Distribution, convert: Callable[[Term], Any] = lambda term: term
) -> dict[Any, Any]:
    """Probabilities by choice (a tuple, with several variables), and densities by interval."""
    mapping: dict[Any, Any] = {}
    for atom in strategy.atoms:
        at = tuple(map(convert, atom.at))
        key = at[0] if len(at) == 1 else at
        mapping[key] = mapping.get(key, 0) + convert(atom.weight)
    for density in strategy.densities:
        from sympy import Interval

        key = Interval(convert(density.start), convert(density.end))
        mapping[key] = mapping.get(key, 0) + convert(density.formula)
    return {at: weight for at, weight in mapping.items() if weight != 0}


def choice_line(game: SquareGame, player: int, choice: Sequence[Term]) -> Line:
    """A pure strategy for people, as `x = 1/2`."""
    return joined(
        (symbol(name), " = ", at) for name, at in zip(game.names[player], choice, strict=True)
    )


def write_choice(choice: Choice) -> Json:
    """A pure strategy: a formula, or a list of them if the player has several variables."""
    return term_text(choice[0]) if len(choice) == 1 else [term_text(each) for each in choice]


def write_strategy(strategy: Distribution) -> Json:
    """The strategy as a JSON answer spells it."""
    return {
        "atoms": [
            {"at": write_choice(atom.at), "weight": term_text(atom.weight)}
            for atom in strategy.atoms
        ],
        "density": [
            {"from": term_text(d.start), "to": term_text(d.end), "formula": term_text(d.formula)}
            for d in strategy.densities
        ],
    }
