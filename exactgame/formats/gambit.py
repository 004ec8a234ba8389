"""What Gambit's two formats share: tokens, the header, payoff pairs, and labels that it accepts."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from exactgame.errors import InputError, excerpt
from exactgame.exact.numbers import Rational, number_text, parse_number
from exactgame.exact.terms import Expr, Term
from exactgame.games.base import Game
from exactgame.running import note

STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
"""A quoted string, for patterns compiled with `re.DOTALL`."""
WHOLE = r"[0-9]{1,18}+(?![^\s\"{}])"

_TOKEN = re.compile(rf'{STRING}|[{{}},"]|[^\s{{}},"]+', re.DOTALL)
_ESCAPE = re.compile(r'\\([\\"])')


def tokens(text: str) -> list[str]:
    """The words, numbers, quoted strings, braces and commas of the text."""
    return _TOKEN.findall(text)


def is_string(token: str) -> bool:
    return len(token) > 1 and token[0] == '"'


def unquoted(token: str) -> str:
    """The text of a quoted string, with each run of white space as one space."""
    text = " ".join(token[1:-1].split())
    return _ESCAPE.sub(r"\1", text) if "\\" in text else text


def unexpected(wanted: str, rest: str) -> InputError:
    """The error for a text that does not go on with what is wanted."""
    match = _TOKEN.search(rest)
    if match is None:
        return InputError(f"expected {wanted}, and found nothing more")
    found = "a quote that is never closed" if match[0] == '"' else excerpt(match[0])
    return InputError(f"expected {wanted}, and found {found}")


def number(token: str) -> Rational:
    value = parse_number(token.replace("−", "-"))
    if value is None:
        raise unexpected("a number", token)
    return value


def payoff_pair(body: str) -> tuple[Rational, Rational]:
    """The two payoffs between an outcome's braces. One comma may follow each."""
    words = tokens(body)
    payoffs = [
        number(word) for k, word in enumerate(words) if word != "," or not k or words[k - 1] == ","
    ]
    if len(payoffs) != 2:
        raise InputError(f"an outcome needs 2 payoffs, one for each player, and has {len(payoffs)}")
    return payoffs[0], payoffs[1]


class Scanner:
    """Takes tokens from the start of a file, one at a time."""

    def __init__(self, text: str, file: str) -> None:
        self.text = text
        self.file = file
        self.position = int(text.startswith("\ufeff"))

    def peek(self) -> str:
        """The next token, which is empty at the end of the file."""
        match = _TOKEN.search(self.text, self.position)
        if match is None:
            return ""
        self.position = match.start()
        return match[0]

    def take(self) -> str:
        token = self.peek()
        self.position += len(token)
        return token

    def expect(self, wanted: str, *allowed: str) -> None:
        if self.peek() not in allowed:
            raise self.error(unexpected(wanted, self.peek()))
        self.take()

    def string(self, wanted: str) -> str:
        if not is_string(self.peek()):
            raise self.error(unexpected(f"{wanted} in quotes", self.peek()))
        return unquoted(self.take())

    def strings(self, wanted: str) -> list[str]:
        """A list of strings in braces."""
        self.expect(f"'{{' and {wanted}", "{")
        found = []
        while is_string(self.peek()):
            found.append(unquoted(self.take()))
        self.expect(f"{wanted} in quotes, or '}}'", "}")
        return found

    def skip_comment(self) -> None:
        if is_string(self.peek()):
            self.take()

    def header(self, word: str, version: str) -> tuple[str, tuple[str, str]]:
        """The game's title and its players' names."""
        for allowed in ((word,), (version,), ("R", "D")):
            self.expect(f"the header {word} {version} R", *allowed)
        title = self.string("the title")
        players = self.strings("the players' names")
        if len(players) != 2:
            raise InputError(
                f"{self.file}: only games of two players are solved, and this has {len(players)}"
            )
        return title, (players[0], players[1])

    def line(self, position: int) -> int:
        return self.text.count("\n", 0, position) + 1

    def error(self, cause: object, position: int | None = None) -> InputError:
        line = self.line(self.position if position is None else position)
        return InputError(f"{self.file}, line {line}: {cause}")


def require_numbers(game: Game, suffix: str) -> None:
    """Refuse a game with formulas, which Gambit's files cannot hold."""
    for term in game.terms():
        if isinstance(term, Expr):
            cure = f"; give {min(term.names)} a value" if term.names else ""
            raise InputError(f"a {suffix} file holds only rational numbers, not {term}{cure}")


def pair_text(payoff: Term, constant: Term) -> str:
    return f"{number_text(payoff)} {number_text(constant - payoff)}"


class Labeller:
    """Quotes labels in the form that Gambit 16 reads, and says once if that respells any."""

    def __init__(self) -> None:
        self._noted = False

    def one(self, label: str) -> str:
        """The label in quotes: printable ASCII, singly spaced, and with no backslash."""
        if not (label.isascii() and label.isprintable()) or "\\" in label:
            plain = "".join(map(_ascii, unicodedata.normalize("NFKD", label)))
            if not self._noted and plain.split() != label.split():
                self._noted = True
                note(f"labels are respelt for Gambit: {excerpt(label)} as {excerpt(plain)}")
            label = plain
        return '"' + " ".join(label.split()).replace('"', '\\"') + '"'

    def distinct(self, labels: Iterable[str], blanks: bool = False) -> list[str]:
        """The labels in quotes, numbered where they repeat, or are empty without `blanks`."""
        quoted = [self.one(label) for label in labels]
        counts = Counter(quoted)
        for k, label in enumerate(quoted):
            if not blanks if label == '""' else counts[label] > 1:
                while label in counts:
                    label = self.one(f"{unquoted(label)} #{k + 1}")
                quoted[k] = label
        return quoted

    def header(self, start: str, title: str, players: Sequence[str]) -> str:
        names = []
        for number, name in enumerate(players, 1):
            if reserved := self.one(name) == '"Chance"':
                note(f"Gambit reserves the name Chance, so that player is 'Chance #{number}'")
            names.append(f"Chance #{number}" if reserved else name)
        return f"{start} R {self.one(title)} {{ {' '.join(self.distinct(names))} }}"


def _ascii(character: str) -> str:
    """A Greek letter by its name, a letter without its accent, and anything else by its code."""
    if character.isspace():
        return " "
    if character.isascii() and character.isprintable():
        return "/" if character == "\\" else character
    if unicodedata.combining(character):
        return ""
    name = unicodedata.name(character, "")
    if name.startswith("GREEK") and " LETTER " in name:
        return name.split()[-1].lower() if character.islower() else name.split()[-1].title()
    return "-" if character in "−–—" else f"U+{ord(character):04X}"
