"""Run one command, and print its exit code, CPU seconds, wall seconds and peak memory in bytes.

    python launcher.py CPU_LIMIT OUTPUT_FILE COMMAND...

A child's peak memory starts at that of its parent, so the parent must be this small process.
"""

import os
import resource
import signal
import sys
import time

WALL_FACTOR = 10
"""A command that waits, and so uses no CPU time, is stopped at this multiple of the limit."""


def main(limit: int, output: str, command: list[str]) -> None:
    start = time.perf_counter()
    if (child := os.fork()) == 0:
        resource.setrlimit(resource.RLIMIT_CPU, (limit, limit))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        for stream, path in ((1, output), (2, output + ".errors")):
            os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o644), stream)
        os.execv(command[0], command)
    signal.signal(signal.SIGALRM, lambda *_: os.kill(child, signal.SIGKILL))
    signal.alarm(WALL_FACTOR * limit)
    _, status, usage = os.wait4(child, 0)
    wall = time.perf_counter() - start
    memory = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, wall, memory)


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2], sys.argv[3:])
