"""Read the strategies of a game with states, and what an answer says of each state."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from exactgame.checking.statements import Bound, Fact, Family, Secures, Statement
from exactgame.errors import InputError, excerpt, located
from exactgame.exact.parser import parse_condition, parse_term
from exactgame.exact.terms import Expr, Term, all_of, symbol
from exactgame.formats.fields import Field, suggestion
from exactgame.games.stochastic.game import Mix, Stationary, StochasticGame
from exactgame.games.stochastic.policies import Clause, Policy
from exactgame.games.stochastic.recurrence import Recurrence
from exactgame.kinds.reading import find_label, read_vector
from exactgame.kinds.stochastic.reading import read_head

_NEVER_USED = "an earlier key has given this state; put a special case before the general one"
_SHAPE = 'a strategy is a table by state, such as {G = ["1/3", "2/3"]}'


def _mix(row: Field, labels: Sequence[str]) -> Mix:
    """Weights in order or by label, or the label of the one choice that is made."""
    if row.is_list or row.is_table:
        return read_vector(row, labels)
    chosen = find_label(row.label(), labels, row)
    return tuple(int(k == chosen) for k in range(len(labels)))


def read_key(key: str, row: Field) -> tuple[Clause, Field]:
    """A key such as `V(t, k)` or `V(t, k) if k < t`, and its field with those indices free."""
    text, _, condition = key.partition(" if ")
    with located(row.place):
        head, indices, pinned = read_head(text)
        when = parse_condition(condition) if condition else True
    if clash := set(indices) & {*row.values, *(row.known or ())}:
        raise row.error(f"{min(clash)} is a parameter; a key has numbers, or names of its own")
    row = row.allowing(indices)
    return Clause(head, indices, all_of(pinned, row.resolve(when)), ()), row


def read_policy(game: Recurrence, player: int, data: Field) -> Policy:
    if not data.is_table:
        raise data.error(_SHAPE)
    clauses: list[Clause] = []
    for key, field in data.entries().items():
        clause, row = read_key(key, field)
        rules = game.heads.get(clause.head, [])
        if not rules or len(rules[0].indices) != len(clause.indices):
            raise row.error(f"there is no such state; {suggestion(clause.head, game.heads)}")
        earlier = [each for each in clauses if each.head == clause.head]
        if any(each.when is True or each._replace(terms=()) == clause for each in earlier):
            raise row.error(_NEVER_USED)
        labels = {rule.labels[player] for rule in rules} - {()}
        if not row.is_list and len(labels) != 1:
            raise row.error("give the weights as a list")
        clauses.append(clause._replace(terms=_mix(row, min(labels, default=()))))
    return Policy(tuple(clauses))


def read_stationary(game: StochasticGame, player: int, data: Field) -> Stationary:
    """A key is a state, or stands for all those of a name that no earlier key has given."""
    if not data.is_table:
        raise data.error(_SHAPE)
    mixes: dict[str, Mix] = {}
    spelt = {name.replace(" ", ""): name for name in game.positions}
    for key, row in data.entries().items():
        if name := key if key in game.positions else spelt.get(key.replace(" ", "")):
            if name in mixes:
                raise row.error(_NEVER_USED)
            mixes[name] = _mix(row, game.states[game.positions[name]].labels(player))
        else:
            mixes = dict(_matching(game, player, key, row)) | mixes
    return Stationary(mixes)


def _matching(game: StochasticGame, player: int, key: str, row: Field) -> Mapping[str, Mix]:
    head = key.partition("(")[0].strip()
    if "(" not in key or not (states := [s for s in game.states if s.name.startswith(f"{head}(")]):
        raise row.error(f"there is no state {excerpt(key)}; {suggestion(key, game.positions)}")
    (clause, row), found = read_key(key, row), {}
    for state in states:
        with located(row.place):
            term = parse_term(state.name, {head})
            if not isinstance(term, Expr) or len(term.args) != len(clause.indices):
                raise InputError(f"it does not have the indices of the state {state.name}")
            applies = state.choices(player) > 1 and Policy((clause,)).mix(term) is not None
        if applies:
            weights = clause._replace(terms=_mix(row, state.labels(player)))
            found[state.name] = Policy((weights,)).mix(term) or ()
    return found


def stored_statements(
    game: StochasticGame, where: Term, fact: Fact, piece: Field
) -> list[Statement]:
    """With `values` or `state_bounds`, a player secures an amount from each listed state."""
    assert isinstance(fact, Secures | Bound)
    amounts = [(name, x.term()) for name, x in piece.get("values", {}).entries().items()]
    ranges = piece.get("state_bounds", {}).entries().items()
    amounts += [(name, pair.terms(2)[fact.player]) for name, pair in ranges]
    if unknown := [name for name, _ in amounts if name not in game.positions]:
        raise piece.error(f"the game has no state {excerpt(unknown[0])}")
    if len(promises := dict(amounts)) < len(amounts):
        raise piece.error("a state has both a value and bounds")
    match fact:
        case Secures(_, Stationary() as strategy):
            fact = replace(fact, strategy=replace(strategy, promises=promises))
        case Secures(player, Family(Stationary() as members, name) as family):
            less = {state: x - (1 - 2 * player) * symbol(name) for state, x in promises.items()}
            fact = replace(fact, strategy=replace(family, strategy=replace(members, promises=less)))
        case Bound(player):
            games = ((replace(game, start=game.positions[name]), x) for name, x in amounts)
            others = [Statement(other, Bound(player, x), where) for other, x in games]
            return list(dict.fromkeys([Statement(game, fact, where), *others]))
    return [Statement(game, fact, where)]
