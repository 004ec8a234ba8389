"""The columns of a table, and what a row puts into them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from exactgame.errors import InputError, excerpt
from exactgame.exact.numbers import to_integers
from exactgame.exact.terms import Expr, Term, free_names
from exactgame.formats.fields import suggestion
from exactgame.games.base import PLAYERS
from exactgame.report.decimals import rounded
from exactgame.report.document import Line, Math, joined, vector
from exactgame.report.view import require_places
from exactgame.sweeps.rows import Record, term_in

COLUMNS = ("value", "decimal", "strategies", "supports", "extreme")


_HEADERS = {"strategies": "strategy {}", "supports": "support {}", "extreme": "extreme {}"}


_LONGEST_VECTOR = 40
_USUAL_PLACES = 4


@dataclass(frozen=True, slots=True)
class Style:
    columns: tuple[str, ...]
    decimals: int | None
    common_denominator: bool
    actions: tuple[str, ...] = ()
    """The labels of choices whose weights get a column each, perhaps after `1:` or `2:`."""
    across: str = ""
    """The parameter whose values head the columns of a two-way table."""

    @staticmethod
    def of(
        columns: str | Sequence[str],
        decimals: int | None,
        common_denominator: bool,
        actions: Sequence[str] = (),
        across: str = "",
    ) -> Style:
        names = [c.strip() for c in (columns.split(",") if isinstance(columns, str) else columns)]
        for name in names:
            if name not in COLUMNS:
                raise InputError(f"unknown column {name!r}; {suggestion(name, COLUMNS)}")
        require_places(decimals)
        if decimals is None and "decimal" in names:
            decimals = _USUAL_PLACES
        elif decimals is not None and "decimal" not in names:
            names += ["value"] * ("value" not in names)
            names.insert(names.index("value") + 1, "decimal")
        names += ["strategies"] * common_denominator
        chosen = (actions,) if isinstance(actions, str) else tuple(map(str, actions))
        return Style(tuple(dict.fromkeys(names)), decimals, common_denominator, chosen, across)

    @property
    def needs_strategies(self) -> bool:
        return "strategies" in self.columns or "supports" in self.columns or bool(self.actions)

    def header(self) -> list[str]:
        names = []
        for column in self.columns:
            if column in ("value", "decimal"):
                names.append(column if "value" in self.columns else "value")
            else:
                names += [_HEADERS[column].format(player + 1) for player in PLAYERS]
        return [*names, *self.actions]

    def cells(self, record: Record) -> list[Line]:
        cells: list[Line] = []
        for column in self.columns:
            if "bounds" in record and column not in ("value", "decimal"):
                cells += ["", ""]
            elif column == "value":
                ends = ("[", joined(term_in(record, end) for end in record.get("bounds", ())), "]")
                cells.append(ends if "bounds" in record else term_in(record, record["value"]))
            elif column == "decimal":
                cells.append(Math(decimal) if (decimal := self.decimal(record)) else "")
            elif column == "strategies":
                cells += [self._strategy(record, player) for player in PLAYERS]
            elif column == "supports":
                cells += [("{", joined(labels), "}") for labels in supports_of(record)]
            else:
                cells += record["extreme_counts"]
        return cells + [self._weight(record, action) for action in self.actions]

    def _weight(self, record: Record, action: str) -> Line:
        """It is rounded too, if the value is given in decimals alone."""
        if "bounds" in record:
            return ""
        player, label = chosen_action(record, action)
        weight = term_in(record, dict(record["weights"][player]).get(label, "0"))
        if "decimal" in self.columns and "value" not in self.columns and not free_names(weight):
            return Math(rounded(weight, self.decimals or 0))
        return weight

    def decimal(self, record: Record) -> str:
        """The value correctly rounded; empty if it has a parameter, or bounds leave it open."""
        if "bounds" in record:
            low, high = (self.decimal({"value": end}) for end in record["bounds"])
            return low if low == high else ""
        value = term_in(record, record["value"])
        return "" if free_names(value) else rounded(value, self.decimals or 0)

    def _strategy(self, record: Record, player: int) -> Line:
        """A short vector in full, and any other strategy by its labels."""
        strategy, pairs = record["strategies"][player], record["weights"][player]
        whole = isinstance(strategy, list) and all(isinstance(entry, str) for entry in strategy)
        whole = whole and len(strategy) <= _LONGEST_VECTOR
        weights: Sequence[Term] = [
            term_in(record, w) for w in (strategy if whole else [p[1] for p in pairs])
        ]
        scale = 1
        if self.common_denominator and not any(isinstance(w, Expr) for w in weights):
            weights, scale = to_integers(weights)
        listed = (
            weights if whole else [(p[0], ": ", w) for p, w in zip(pairs, weights, strict=True)]
        )
        return vector(listed) if scale == 1 else (vector(listed), "/", scale)


def supports_of(record: Record) -> list[list[str]]:
    return [[label for label, _ in pairs] for pairs in record["weights"]]


def chosen_action(record: Record, action: str) -> tuple[int, str]:
    """The player and the label that the user means."""
    known = choices_of(record)
    owners = [player for player in PLAYERS if action in known[player]]
    if len(owners) > 1:
        raise InputError(f"both players have {excerpt(action)}; write 1:{action} or 2:{action}")
    number, _, label = (part.strip() for part in action.partition(":"))
    if owners or number in ("1", "2"):
        return (owners[0], action) if owners else (int(number) - 1, label)
    return 0, action


def choices_of(record: Record) -> list[list[str]]:
    """Each player's labels: all of them where the kind lists them, and else those in use."""
    listed = record.get("choices", [[], []])
    return [own or used for own, used in zip(listed, supports_of(record), strict=True)]


def require_actions(records: Iterable[Record], actions: Sequence[str]) -> None:
    """Refuse a label that no row has, as it would fill its column with zeros."""
    solved = [record for record in records if "weights" in record]
    for action in actions if solved else ():
        meant = ((record, *chosen_action(record, action)) for record in solved)
        if not any(label in choices_of(record)[player] for record, player, label in meant):
            labels = [label for own in choices_of(solved[-1]) for label in own]
            raise InputError(
                f"no choice is labelled {excerpt(action)}; {suggestion(action, labels)}"
            )
