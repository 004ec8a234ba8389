"""The `exactgame` command: run it, deliver its output, and choose the exit code."""

import gc
import os
import sys
import time
from argparse import Namespace
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NoReturn

from exactgame.cli.arguments import FORMATS, parse_arguments
from exactgame.cli.messages import messages, say
from exactgame.errors import InputError, UndecidedError
from exactgame.running import time_limit
from exactgame.version import FORMAT

BAD_INPUT, UNDECIDED = 2, 3


def run() -> NoReturn:
    """The console script. The work runs in a child process, which can always be stopped."""
    from exactgame.cli.supervisor import supervise

    # More threads cost more CPU time than they save on matrices of this size.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Jupyter exports a backend that matplotlib may not find here, and files need none.
    os.environ.pop("MPLBACKEND", None)
    # Large games are millions of objects without cycles, which the collector would scan in vain.
    gc.set_threshold(200_000, 50, 1_000)
    try:
        arguments = parse_arguments(sys.argv[1:])
    except InputError as error:
        say(f"error: {error}")
        sys.exit(BAD_INPUT)
    sys.exit(
        supervise(
            lambda ready: _safely(arguments, ready),
            arguments.timeout,
            arguments.output,
            partial(_salvage, arguments),
        )
    )


def main(words: Sequence[str]) -> int:
    """Run a command in this process, and return its exit code."""
    try:
        return _execute(parse_arguments(words), lambda: None)
    except InputError as error:
        say(f"error: {error}")
        return BAD_INPUT


def _safely(arguments: Namespace, ready: Callable[[], None]) -> int:
    """A crash must not end in a traceback, nor in exit code 1, which means a refuted claim."""
    try:
        return _execute(arguments, ready)
    except MemoryError:
        say("undecided: out of memory")
    except Exception as error:
        if os.environ.get("EXACTGAME_TRACEBACK"):
            sys.excepthook(type(error), error, error.__traceback__)
        say(
            f"undecided: a bug stopped the work ({type(error).__name__}: {str(error)[:200]}); "
            "set EXACTGAME_TRACEBACK=1 to see where"
        )
    return UNDECIDED


def _execute(arguments: Namespace, ready: Callable[[], None]) -> int:
    start = time.monotonic()
    from exactgame.cli.commands import COMMANDS, lean_file
    from exactgame.cli.output import deliver, prepare_output
    from exactgame.formats.files import protecting

    try:
        prepare_output(arguments, FORMATS)
        left = arguments.timeout and arguments.timeout - (time.monotonic() - start)
        with messages(), time_limit(left), protecting(arguments.output):
            result = COMMANDS[arguments.command](arguments)
            code = 0 if isinstance(result, str | bytes) else result.exit_code
            if arguments.format == "lean":
                result, code = lean_file(result)
        if code:
            ready()
        deliver(result, arguments)
        return code
    except InputError as error:
        say(f"error: {error}")
        return BAD_INPUT
    except (UndecidedError, KeyboardInterrupt) as error:
        reason = "interrupted" if isinstance(error, KeyboardInterrupt) else str(error)
        say(f"undecided: {reason}")
        if arguments.format == "json" and arguments.output is None:
            from exactgame.formats.json_text import json_text

            with suppress(InputError):
                deliver(json_text({"format": FORMAT, "undecided": reason}), arguments)
        return UNDECIDED


def _salvage(arguments: Namespace, partial_result: Callable[[], Any]) -> int:
    """Deliver what was established before the work was killed."""
    from exactgame.cli.output import deliver, prepare_output

    try:
        prepare_output(arguments, FORMATS)
        if arguments.format == "lean":
            say("undecided: the run was stopped before the proof for Lean was written")
            return UNDECIDED
        deliver(result := partial_result(), arguments)
    except InputError as error:
        say(f"error: {error}")
        return BAD_INPUT
    return int(result.exit_code)
