"""The command line's grammar."""

import argparse
import math
import re
from collections.abc import Sequence
from typing import Any, NoReturn

from exactgame.errors import InputError
from exactgame.version import VERSION

FORMATS = ("text", "json", "latex", "markdown", "csv")
METHODS = ("saddle", "dominance", "graphical", "simplex", "fictitious-play", "backward")

_EPILOG = """\
exit codes: 0 solved, or every claim proved; 1 a claim refuted; 2 bad input;
3 undecided or out of time. Try: exactgame solve simplified-poker --all"""

_EXAMPLES = {
    "solve": "kuhn-poker --set bet=b --where 'b > 0' --brief",
    "study": "von-neumann-poker --in B",
    "verify": "romanovskii --brief",
    "kernels": "kuhn-example --show 1,3:1,2",
    "explain": "skin-game --method simplex",
    "table": "kuhn-poker --over cards=3..6 --across bet=1..3",
    "plot": "von-neumann-poker -o value.pdf",
    "show": "kuhn-poker --as reduced-form",
    "convert": "morra -o morra.csv",
    "list": "",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see '{self.prog} --help'")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        print(f"exactgame {VERSION}")
        parser.exit()


def _seconds(text: str) -> float:
    try:
        if 0 < (seconds := float(text)) < math.inf:
            return min(seconds, 1e8)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a positive number of seconds")


def _count(text: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a count below a billion")
    return int(text)


def _assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals or not name.strip().isidentifier():
        raise argparse.ArgumentTypeError(f"{text!r} should look like NAME=VALUE")
    return name.strip(), value.strip()


def _submatrix(text: str) -> tuple[list[int], list[int]]:
    listed = r"[0-9]{1,9}(?:,[0-9]{1,9})*"
    if not re.fullmatch(f"{listed}:{listed}", text.replace(" ", "")):
        raise argparse.ArgumentTypeError(f"{text!r} should give rows and columns, like 1,2:1,3")
    rows, columns = ([int(k) for k in side.split(",")] for side in text.split(":"))
    return rows, columns


def _add_output(parser: argparse.ArgumentParser, formats: Sequence[str] = FORMATS) -> None:
    add = parser.add_argument
    add("--format", choices=formats, help="by default, what the output file's name stands for")
    add("-o", "--output", metavar="FILE", help="write to this file, whole or not at all")
    add("--timeout", type=_seconds, metavar="SECONDS", help="stop, and keep what is established")


def _add_game(parser: argparse.ArgumentParser, positional: bool = True) -> None:
    add = parser.add_argument
    if positional:
        add("game", metavar="GAME", help="a file, a catalog name, or - for standard input")
    add(
        "--set",
        action="append",
        default=[],
        type=_assignment,
        metavar="NAME=EXPR",
        help="fix a parameter, or free one, as in bet=b; may be repeated",
    )
    add(
        "--where",
        action="append",
        default=[],
        metavar="COND",
        help="a condition on the free parameters, such as '0 < a < b'",
    )
    add("--rationalize", action="store_true", help="read 0.3333333333333333 as 1/3")
    add("--sheet", default="", metavar="NAME", help="the sheet of a workbook that holds the game")
    add("--encoding", default="", metavar="NAME", help="the input's encoding, such as cp1251")


def parse_arguments(words: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(
        prog="exactgame",
        description="Solve two-person zero-sum games exactly, and prove the answers. "
        "Player 1 picks rows and maximises.",
        epilog=_EPILOG,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, summary: str, formats: Sequence[str] = FORMATS) -> Any:
        sub = commands.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            epilog=f"example:\n  exactgame {name} {_EXAMPLES[name]}".rstrip(),
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        sub.set_defaults(brief=False, decimals=None, fragment=False, caption="", label="")
        if name != "list":
            _add_game(sub, positional=name != "verify")
        _add_output(sub, formats)
        if name not in ("plot", "convert", "list"):
            sub.add_argument(
                "--fragment", action="store_true", help="LaTeX with no preamble, to \\input"
            )
            sub.add_argument("--caption", metavar="TEXT", default="", help="a fragment's caption")
            sub.add_argument("--label", metavar="KEY", default="", help="a fragment's label")
        return sub.add_argument

    no_floats = {"action": "store_true", "help": "use rational pivoting alone"}
    forms = {"dest": "form", "choices": ("normal-form", "reduced-form"), "help": "as a matrix"}

    add = command("solve", "find the value and optimal strategies", (*FORMATS, "lean"))
    add("--all", action="store_true", help="list every extreme optimal strategy")
    add("--no-floats", **no_floats)
    add("--tolerance", metavar="WIDTH", help="with no exact value, how close bounds must come")
    add("--jobs", type=_count, default=1, metavar="N", help="cover a parameter in N processes")
    add("--scheduler", metavar="ADDRESS", help="cover a parameter on this Dask cluster")

    add("--brief", action="store_true", help="give the value alone")
    add("--decimals", type=_count, metavar="N", help="add figures rounded to N places")
    add(
        "--select",
        choices=("undominated", "any", "proper", "centre"),
        help="which optimal strategies to give",
    )

    add = command("study", "say how the value depends on one parameter")
    add("--in", dest="parameter", required=True, metavar="NAME", help="the parameter")

    add = command("verify", "prove or refute claims, or re-check a JSON answer", (*FORMATS, "lean"))
    add("file", metavar="FILE", help="a claims file, a JSON answer, or an audit's name")
    add("--brief", action="store_true", help="give the verdicts alone")
    add("--game", metavar="GAME", help="the game, in place of the one that the file names")

    add = command("kernels", "take the Shapley-Snow census of the square submatrices")
    add(
        "--show",
        action="append",
        default=[],
        type=_submatrix,
        metavar="ROWS:COLUMNS",
        help="show a submatrix's adjugate and formulas, as in 1,2:1,3; may be repeated",
    )

    add = command("explain", "work the solution out step by step")
    add("--method", help=f"{', '.join(METHODS)} and others; by default, one that suits the game")
    add("--steps", type=_count, metavar="N", help="the rounds of fictitious play")

    add = command("table", "tabulate the solution over parameter values")
    add(
        "--over",
        action="append",
        required=True,
        type=_assignment,
        metavar="NAME=VALUES",
        help="n=1..30, b=0..2:1/4 or a=1,2,5; may be repeated",
    )
    add("--across", type=_assignment, metavar="NAME=VALUES", help="the columns of a two-way table")
    add("--columns", default="value", help="any of value, decimal, strategies, supports, extreme")
    add(
        "--action",
        action="append",
        default=[],
        metavar="LABEL",
        help="add a column for the weight of this choice; may be repeated",
    )
    add(
        "--decimals",
        dest="places",
        type=_count,
        metavar="N",
        help="add the value rounded to N places",
    )
    add("--common-denominator", action="store_true", help="give strategies over one denominator")
    add("--jobs", type=_count, default=1, metavar="N", help="solve rows in N local processes")
    add("--scheduler", metavar="ADDRESS", help="solve rows on this Dask cluster")
    add("--no-floats", **no_floats)

    add = command("plot", "draw the picture that suits the game", ("svg", "pdf", "png"))
    add(
        "--kind",
        choices=(
            "envelope",
            "triangle",
            "strategies",
            "value",
            "regions",
            "tree",
            "payoff",
            "hands",
        ),
        help="by default, the one that suits the game",
    )

    command("show", "print a game as it was read")("--as", **forms)
    files = ("tsv", "xlsx", "nfg", "efg", "toml")
    command("convert", "write a game in another format", FORMATS + files)("--as", **forms)
    command("list", "list the catalog's games and audits")

    if not words:
        parser.print_help()
        parser.exit(2)
    return parser.parse_args(_with_values_attached(words))


def _with_values_attached(words: Sequence[str]) -> list[str]:
    """Write `--where -1<a` as `--where=-1<a`, which argparse does not take for two options."""
    attached: list[str] = []
    for word in words:
        if attached[-1:] == ["--where"] and word.startswith("-") and not word.startswith("--"):
            attached[-1] += f"={word}"
        else:
            attached.append(word)
    return attached
