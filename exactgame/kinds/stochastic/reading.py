"""Read a game with states."""

from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches
from itertools import chain

from exactgame.errors import InputError, excerpt, located
from exactgame.exact.parser import is_function, is_name, parse_index_set, parse_term
from exactgame.exact.terms import (
    COMPARISONS,
    STRUCTURAL,
    Expr,
    Term,
    all_of,
    free_names,
    make,
    substitute,
    subterms,
    symbol,
    whole_in,
)
from exactgame.formats.fields import Field, Numeral, suggestion
from exactgame.games.base import Game
from exactgame.games.stochastic.game import Cell, Labels, State, StochasticGame, checked_cell
from exactgame.games.stochastic.recurrence import Recurrence, Rule, linear, state_name
from exactgame.kinds.reading import COMMON_KEYS, read_labels, read_where
from exactgame.running import note

LABELS = ("row_labels", "column_labels")
_OPERATIONS = STRUCTURAL | {"name", "sum", "pi", "radical", "integral", "formula", "partial"}
"""What terms use as operations beside the functions, and so cannot name a state."""


def read(table: Field) -> Game:
    table.only(*COMMON_KEYS, "state", "start", "discount", "criterion")
    if not (states := table["state"].items()):
        raise table["state"].error("a game needs at least one state")
    discount, criterion = table.get("discount", 1).term(), table.get("criterion", "total").text()
    if "label" in states[0]:
        listed, first = _listed(states, table)
        with located(table.place):
            return StochasticGame(listed, first, discount, criterion)
    arities = _arities(states)
    rules = tuple(_rule(state, arities) for state in states)
    start = _start(table.get("start", states[0]["name"].data), arities, "start" in table)
    _refuse_clashes(table, states, rules, arities, free_names(start, discount))
    with located(table.place):
        game = Recurrence(rules, start, discount, criterion)
        _refuse_lookalikes(game, table)
        if game.integers:
            _check_cells(game)
            _refuse_reals(game, table)
        return game if game.integers else game.written_out()


def read_head(text: str) -> tuple[str, tuple[str, ...], Term]:
    """`V(t, 0)` as its name, a name for each index, and what the numbers in it ask of those."""
    head = text.partition("(")[0].strip()
    if not is_name(head) or is_function(head) or head in _OPERATIONS:
        cause = ", as formulas use that word" * is_name(head)
        raise InputError(f"{excerpt(text)} cannot name a state{cause}; write one like G or V(t, k)")
    state = parse_term(text, {head})
    if not isinstance(state, Expr) or state.op not in (head, "name"):
        raise InputError(f"{excerpt(text)} is not a state; write a name like G or V(t, k)")
    names, conditions = [], []
    for k, index in enumerate(state.args, 1):
        is_new = isinstance(index, Expr) and index.op == "name" and index.name not in names
        names.append(index.name if isinstance(index, Expr) and is_new else f"index_{k}")
        if (
            not is_new
            and not isinstance(index, int)
            and index not in [symbol(x) for x in names[:-1]]
        ):
            raise InputError(f"an index in {excerpt(text)} must be a name or a whole number")
        conditions += [] if is_new else [make("==", symbol(names[-1]), index)]
    return head, tuple(names), all_of(*conditions)


def _arities(states: list[Field]) -> dict[str, int]:
    arities: dict[str, int] = {}
    for state in states:
        text = state["name"].text()
        with located(state["name"].place):
            head, indices, _ = read_head(text)
        if (
            head in arities
            and not indices
            and not any("when" in other for other in states if other["name"].data == text)
        ):
            raise state["name"].error(f"the state {head} is defined twice")
        if arities.setdefault(head, len(indices)) != len(indices):
            raise state["name"].error(f"elsewhere {head} has {arities[head]} indices")
        if head in state.values:
            raise state["name"].error(f"{head} is both a state and a name of 'let'")
    return arities


def _entry(field: Field, arities: Mapping[str, int]) -> Term:
    """A formula in which states occur."""
    if not isinstance(field.data, str) or isinstance(field.data, Numeral):
        return field.term()
    with located(field.place):
        term = parse_term(field.data, arities.keys())
    term = field.resolve(term)
    term = substitute(term, {name: Expr(name) for name in free_names(term) if name in arities})
    for part in subterms(term):
        if arities.get(part.op, len(part.args)) != len(part.args):
            count = arities[part.op]
            raise field.error(
                f"the state {part.op} has {count} ind{'ex' if count == 1 else 'ices'}"
            )
    return term


def _rule(state: Field, arities: Mapping[str, int]) -> Rule:
    by_formula = "payoffs" not in state and ("payoff" in state or "rows" in state)
    state.only(
        "name", "when", *(("rows", "columns", "payoff") if by_formula else ("payoffs", *LABELS))
    )
    head, indices, pinned = read_head(state["name"].text())
    state = replace(state.allowing(indices), path=f"{state.path} ({state['name'].text()})")
    when = all_of(pinned, state.get("when", True).condition())
    if by_formula:
        over = []
        for field in (state["rows"], state["columns"]):
            text = field.text()
            with located(field.place):
                members = parse_index_set(text)
            over.append(members.map_terms(field.allowing(members.indices).resolve))
        if twice := set(indices) & {*over[0].indices, *over[1].indices}:
            raise state.error(f"{min(twice)} is an index both of the state and of a player")
        formula = _entry(state["payoff"].allowing(chain(*(s.indices for s in over))), arities)
        return Rule(head, indices, when, ((formula,),), over=tuple(over))
    rows, labels = _matrix(state)
    return Rule(
        head, indices, when, tuple(tuple(_entry(x, arities) for x in row) for row in rows), labels
    )


def _matrix(state: Field) -> tuple[list[list[Field]], Labels]:
    """The cells under `payoffs`, where a lone entry is a state without a choice."""
    payoffs = state["payoffs"]
    rows = [row.items() for row in payoffs.items()] if payoffs.is_list else [[payoffs]]
    if not rows or not rows[0]:
        raise payoffs.error("each player needs at least one choice")
    for i, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise payoffs.error(f"row {i} has {len(row)} entries, and row 1 has {len(rows[0])}")
    first, second = (read_labels(state, key) for key in LABELS)
    for key, labels, count in zip(LABELS, (first, second), (len(rows), len(rows[0])), strict=True):
        if labels and len(labels) != count:
            raise state[key].error(f"the list has {len(labels)} entries, and needs {count}")
    return rows, (first, second)


def _start(field: Field, arities: Mapping[str, int], is_given: bool) -> Expr:
    field.text()
    start = _entry(field, arities)
    if not isinstance(start, Expr) or start.op not in arities:
        raise field.error(
            f"there is no state {excerpt(field.text())}; {suggestion(field.text(), arities)}"
        )
    if free_names(start) and not is_given:
        raise field.error(f'say where play begins, as in start = "{start.op}(n)"')
    if any(part.op in arities for index in start.args for part in subterms(index)):
        raise field.error("an index cannot depend on a state")
    return start


def _refuse_clashes(
    table: Field,
    states: list[Field],
    rules: tuple[Rule, ...],
    arities: Mapping[str, int],
    outside: frozenset[str],
) -> None:
    """A name is a state, an index or a parameter, and never two of them."""
    bound = frozenset().union(*(rule.bound for rule in rules))
    if twice := (bound & arities.keys()) | (outside & (bound | arities.keys())):
        raise table.error(
            f"{min(twice)} has two meanings among states, indices and parameters; "
            'give the parameters names of their own, as in start = "V(n)" with name = "V(t)"'
        )
    for state, rule in zip(states, rules, strict=True):
        if stray := (free_names(*rule.terms()) - rule.bound) & (bound | arities.keys()):
            raise state.error(
                f"{min(stray)} is a state or another state's index, and cannot stand here"
            )


def _check_cells(game: Recurrence) -> None:
    """Refuse what is wrong whatever the indices are. The rest shows when they are known."""
    for rule in game.rules:
        name = state_name(Expr(rule.head, tuple(map(symbol, rule.indices))))
        for i, row in enumerate(rule.entries, 1):
            for j, entry in enumerate(row, 1):
                if not any(part.op in ("if", "sum") for part in subterms(entry)):
                    with located(f"state {name}, row {i}, column {j}"):
                        checked_cell(0, enumerate(linear(entry, game.heads.keys())[1].values()))


def _refuse_reals(game: Recurrence, table: Field) -> None:
    """A `when` makes its parameters whole. Where nothing else suggests that, it is not assumed."""
    others = [part for term in game.terms() for part in subterms(term) if part.op in game.heads]
    ranges = [term for rule in game.rules for each in rule.over for term in each.terms()]
    whole = game.variables | free_names(*others, *ranges) | whole_in(read_where(table))
    for part in (part for rule in game.rules for part in subterms(rule.when)):
        if part.op in COMPARISONS and (doubtful := part.names - whole):
            cure = f'say so with integers = ["{min(doubtful)}"]'
            if not part.names & whole:
                raise InputError(
                    f"'when' is about whole numbers; if {min(doubtful)} is one, {cure}, "
                    f"and otherwise write the entries as '... if {part} else ...'"
                )
            note(f"{table.file}: {min(doubtful)} is in a 'when', so it is taken as whole; {cure}")
            whole |= doubtful


def _refuse_lookalikes(game: Recurrence, table: Field) -> None:
    """A name that is spelt like the states, and declared nowhere, is a state that is missing."""
    declared = {name for key in ("set", "defaults") for name in table.get(key, {}).entries()}
    declared |= free_names(table.get("where", True).condition(), game.discount, game.start)
    plain = [rule.head for rule in game.rules if not rule.indices]
    for name in sorted(game.parameters - declared - game.integers):
        if any(_look_alike(name, head) for head in plain):
            rule, i, j = next(
                (rule, i, j)
                for rule in game.rules
                for i, row in enumerate(rule.entries, 1)
                for j, entry in enumerate(row, 1)
                if name in free_names(entry)
            )
            raise InputError(
                f"state {rule.head}, row {i}, column {j}: the state {name} is not defined "
                f"(if it is a parameter, name it in 'where'); {suggestion(name, plain)}"
            )


def _look_alike(name: str, head: str) -> bool:
    stems = [each.lower().rstrip("0123456789_") for each in (name, head)]
    are_capitals, are_words = name[0].isupper() and head[0].isupper(), min(map(len, stems)) > 2
    return (
        are_capitals
        or stems[0] == stems[1]
        or (are_words and bool(get_close_matches(name, [head])))
    )


def _listed(states: list[Field], table: Field) -> tuple[tuple[State, ...], int]:
    """States whose `label` is any text. A cell is a payoff, or a table of `payoff` and `next`."""
    positions: dict[str, int] = {}
    for k, state in enumerate(states):
        state.only("label", "payoffs", *LABELS)
        if positions.setdefault(name := state["label"].label(), k) != k:
            raise state["label"].error(f"the state {excerpt(name)} is defined twice")

    def position(name: str, place: Field) -> int:
        if name not in positions:
            raise place.error(
                f"the state {excerpt(name)} is not defined; {suggestion(name, positions)}"
            )
        return positions[name]

    def cell(field: Field) -> Cell:
        if not field.is_table:
            return Cell(field.term())
        field.only("payoff", "next")
        moves = [(position(k, p), p.term()) for k, p in field.get("next", {}).entries().items()]
        payoff = field.get("payoff", 0).term()
        with located(field.place):
            return checked_cell(payoff, moves)

    listed = []
    for name, state in zip(positions, states, strict=True):
        rows, labels = _matrix(replace(state, path=f"{state.path} ({name})"))
        listed.append(State(name, tuple(tuple(map(cell, row)) for row in rows), labels))
    start = table.get("start", listed[0].name)
    return tuple(listed), position(start.label(), start)
