"""Read an .efg file.

A large tree repeats the same few node texts many times over. So the reader cuts the file into the
texts of its nodes, and parses each different text once.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, compress, count, islice
from operator import itemgetter
from typing import NamedTuple, TypeVar

from exactgame.errors import InputError
from exactgame.exact.numbers import Rational, number_text, to_rational
from exactgame.exact.terms import Term
from exactgame.formats import gambit
from exactgame.formats.gambit import STRING, WHOLE, Scanner, unexpected
from exactgame.games.tree import CHANCE, LEAF, MAX_NODES, Infoset, TreeGame
from exactgame.games.tree.chances import Unrounder, check_chances
from exactgame.report.document import counted
from exactgame.running import tick

_T = TypeVar("_T")

_NODE = re.compile(
    rf"""\s*+(?:(t)|(c)|(p))(?![^\s"]) \s*+ ({STRING})? \s*+ (?(3)({WHOLE})?) \s*+
    (?(1)|({WHOLE})? \s*+ (?:({STRING})? \s*+ \{{ ((?:[^"{{}}]++|{STRING})*+) \}})?) \s*+
    ({WHOLE})? \s*+ (?:({STRING})? \s*+ \{{ ([^"{{}}]*+) \}})? \s*+ (.*)""",
    re.DOTALL | re.VERBOSE,
)
"""A node. Its parts are optional here, so that the first one missing can be named."""

_NODE_TEXT = re.compile(
    rf"""(?:[^\s"] | {STRING} | ".*)
    (?:[^"cpt]++ | {STRING} | (?<=[^\s}}"0-9])[cpt] | [cpt](?![\s"]) | ".*)*+""",
    re.DOTALL | re.VERBOSE,
)
"""Everything up to the next word `c`, `p` or `t` outside a string."""


class _Node(NamedTuple):
    infoset: Infoset | None
    payoff: Rational
    total: Rational
    """The sum of both players' payoffs."""
    label: str


class _MalformedError(InputError):
    """A text is not one whole node."""


def read_efg(text: str, name: str) -> TreeGame:
    """The game of an .efg file, in player 1's own payoffs. Its plays must have a constant sum."""
    scanner = Scanner(text, name)
    title, players = scanner.header("EFG", "2")
    scanner.skip_comment()
    unround = Unrounder()
    try:
        reader = _Reader(scanner, unround, by_line=True)
    except _MalformedError:
        try:
            reader = _Reader(scanner, unround, by_line=False)
        except _MalformedError as error:
            raise InputError(str(error)) from None
    return reader.game(title, players)


class _Reader:
    """Parses the nodes. Cutting at line ends is much the faster, and suits nearly every file."""

    def __init__(self, scanner: Scanner, unround: Unrounder, by_line: bool) -> None:
        self._scanner, self._unround, self._by_line = scanner, unround, by_line
        self._infosets: dict[tuple[int, int], Infoset] = {}
        self._outcomes: dict[int, tuple[str, Rational, Rational]] = {}
        self._actions: dict[tuple[str, bool], tuple[tuple[str, ...], tuple[Term, ...]]] = {}
        self._pairs: dict[str, tuple[Rational, Rational]] = {}
        if by_line:
            texts = list(filter(str.strip, scanner.text[scanner.position :].split("\n")))
        else:
            texts = _NODE_TEXT.findall(scanner.text, scanner.position)
        if len(texts) > MAX_NODES:
            raise InputError(f"{scanner.file}: the tree is past the limit of {MAX_NODES:,} nodes")
        kinds: dict[str, int] = defaultdict(count().__next__)
        self._kinds = list(map(kinds.__getitem__, texts))
        """For each node, its place in `_parsed`."""
        self._parsed: list[_Node] = []
        try:
            for text in kinds:
                tick()
                self._parsed.append(self._node(text))
        except InputError as error:
            # A fault on one line may come of a node that goes on to the next.
            raise _MalformedError(f"{self._place_now()}: {error}") from None

    def _line(self, node: int) -> int:
        pattern = re.compile(r"\S[^\n]*") if self._by_line else _NODE_TEXT
        matches = pattern.finditer(self._scanner.text, self._scanner.position)
        return self._scanner.line(next(islice(matches, node, None)).start())

    def _place(self, node: int) -> str:
        return f"{self._scanner.file}, line {self._line(node)}"

    def _place_now(self) -> str:
        return self._place(self._kinds.index(len(self._parsed)))

    def _node(self, text: str) -> _Node:
        match = _NODE.match(text)
        if match is None:
            raise unexpected("a node, which starts with c, p or t", text)
        leaf, chance, _, label, player, number, name, actions, outcome, what, pays, rest = (
            match.groups()
        )
        if not (label and outcome and (leaf or number)) or rest:
            raise _fault(match)
        infoset = None
        if not leaf:
            if not chance and int(player) not in (1, 2):
                raise InputError(f"there is no player {player}; the players are 1 and 2")
            mover = CHANCE if chance else int(player) - 1
            infoset = self._infoset(mover, int(number), name, actions)
        payoff, total = (
            (0, 0) if outcome == "0" and pays is None else self._outcome(outcome, what, pays)
        )
        return _Node(infoset, payoff, total, "" if label == '""' else gambit.unquoted(label))

    def _infoset(self, mover: int, number: int, name: str | None, body: str | None) -> Infoset:
        known = self._infosets.get((mover, number))
        if body is None:
            if known is None:
                raise InputError(f"{_set_name(mover, number)} is new, and needs its actions")
            return known
        key = body, mover == CHANCE
        if key not in self._actions:
            self._actions[key] = self._read_actions(*key)
        label = gambit.unquoted(name) if name else known.label if known else ""
        infoset = Infoset(mover, number, label, *self._actions[key])
        if known is None:
            self._infosets[mover, number] = infoset
        elif known != infoset:
            part = "name" if known.label != infoset.label else "actions"
            part = "probabilities" if known[:-1] == infoset[:-1] else part
            raise InputError(f"{_set_name(mover, number)} differs in its {part} from its first use")
        return known or infoset

    def _read_actions(self, body: str, chance: bool) -> tuple[tuple[str, ...], tuple[Term, ...]]:
        words = gambit.tokens(body)
        labels, typed = (words[::2], words[1::2]) if chance else (words, [])
        if not labels:
            raise InputError("a node needs at least one action")
        values = [gambit.number(word) for word in typed]
        for label in labels:
            if not gambit.is_string(label):
                raise unexpected("an action in quotes", label)
        if chance and len(typed) < len(labels):
            raise InputError(f"the action {labels[-1]} has no probability")
        chances = self._unround(values, typed, self._place_now)
        if chance:
            check_chances(chances)
        return tuple(map(gambit.unquoted, labels)), chances

    def _outcome(
        self, digits: str, name: str | None, body: str | None
    ) -> tuple[Rational, Rational]:
        """Player 1's payoff, and the sum of both payoffs."""
        number = int(digits)
        if body is None:
            if number and number not in self._outcomes:
                raise InputError(f"outcome {number} is new, and needs its payoffs")
            return self._outcomes[number][1:] if number else (0, 0)
        if not number:
            raise InputError("outcome 0 stands for none, and takes no payoffs")
        if body not in self._pairs:
            first, second = gambit.payoff_pair(body)
            self._pairs[body] = first, to_rational(first + second)
        unnamed = self._outcomes.get(number, ("",))[0]
        outcome = gambit.unquoted(name) if name else unnamed, *self._pairs[body]
        if self._outcomes.setdefault(number, outcome) != outcome:
            raise InputError(f"outcome {number} differs from its first use")
        return self._pairs[body]

    def _each(self, values: Sequence[_T]) -> tuple[_T, ...]:
        """For each node, the value that stands in the place of its text."""
        return tuple(map(values.__getitem__, self._kinds))

    def game(self, title: str, players: tuple[str, str]) -> TreeGame:
        parsed = self._parsed
        degrees = [len(node.infoset.actions) if node.infoset else 0 for node in parsed]
        self._check_shape(degrees)
        keys = sorted(self._infosets)
        places = dict(zip(keys, count()))
        indices = [places[node.infoset[:2]] if node.infoset else LEAF for node in parsed]
        labels = [node.label for node in parsed]
        named = dict(filter(itemgetter(1), enumerate(self._each(labels)))) if any(labels) else {}
        return TreeGame(
            tuple(map(self._infosets.__getitem__, keys)),
            self._each(indices),
            self._each([node.payoff for node in parsed]),
            named,
            self._constant(degrees),
            players,
            title=title,
        )

    def _check_shape(self, degrees: Sequence[int]) -> None:
        """Each action leads to one node, so the actions still open first run out at the last."""
        waiting = list(accumulate(self._each([degree - 1 for degree in degrees]), initial=1))
        if 0 not in waiting:
            raise InputError(
                f"{self._scanner.file}: the file ends while the tree lacks at least "
                f"{counted(waiting[-1], 'node')}; each action needs one"
            )
        if (end := waiting.index(0)) < len(self._kinds):
            raise InputError(
                f"{self._place(end)}: the tree is already complete, so no action leads to this node"
            )

    def _constant(self, degrees: Sequence[int]) -> Rational:
        """What the payoffs add up to on every play."""
        totals = [node.total for node in self._parsed]
        at_leaves = {total for total, degree in zip(totals, degrees, strict=True) if not degree}
        if len(at_leaves) == 1 and not any(compress(totals, degrees)):
            return at_leaves.pop()
        waiting: list[Rational] = [0]
        plays: dict[Rational, int] = {}  # For each sum that is met, the first leaf that has it.
        for node, kind in enumerate(self._kinds):
            total = waiting.pop() + totals[kind]
            waiting += [total] * degrees[kind]
            if not degrees[kind] and plays.setdefault(total, node) == node and len(plays) > 1:
                first, second = (
                    f"{number_text(total)} on the play that ends at line {self._line(leaf)}"
                    for total, leaf in plays.items()
                )
                raise InputError(
                    f"{self._scanner.file}: the game is not constant-sum: the payoffs add up to "
                    f"{first}, but to {second}"
                )
        return to_rational(total)


def _set_name(mover: int, number: int) -> str:
    return f"information set {number} of {'chance' if mover == CHANCE else f'player {mover + 1}'}"


def _fault(match: re.Match[str]) -> InputError:
    """The error that names the first part of a node that is missing or malformed."""
    leaf, _, personal, label, player, number, _, body, outcome, _, pays, rest = match.groups()
    opens = rest[:1] in ('"', "{")
    position = max(match.end(group) for group in (1, 2, 3))
    for group, missing, wanted in (
        (4, not label, "the node's name in quotes"),
        (5, personal and not player, "the player's number"),
        (6, not leaf and not number, "the number of the information set"),
        (7, not (leaf or outcome) and body is None and opens, 'a name and actions: "set" { "a" }'),
        (9, not outcome, "the number of an outcome, or 0 for none"),
        (10, pays is None and opens, 'an outcome\'s name and payoffs: "name" { 1, -1 }'),
    ):
        if missing:
            return unexpected(wanted, match.string[position:])
        position = max(position, match.end(group), match.end(8) + 1 if group == 7 else 0)
    return unexpected("the next node, which starts with c, p or t", rest)
