"""Runs a port's command, and ends it and all its descendants (:clause:`PROTO-5`).

This file is a script: ``supervisor.py LIFELINE COMMAND...``. The lifeline is a pipe from the
oracle, which closes even if the oracle is killed. The script exits with the command's status.
"""

import ctypes
import os
import signal
import sys
import threading
from contextlib import suppress

_PR_SET_CHILD_SUBREAPER = 36


def _kill_group_when_cut(lifeline: int, group: int) -> None:
    os.read(lifeline, 1)
    _kill_group(group)


def _kill_group(group: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)


def _kill_orphans() -> None:
    """On Linux, descendants that left the group become our children as their parents die."""
    with suppress(ChildProcessError, FileNotFoundError):
        while True:
            with open(f"/proc/self/task/{os.getpid()}/children", "rb") as children:  # noqa: PTH123
                for child in children.read().split():
                    os.kill(int(child), signal.SIGKILL)
            os.wait()


def main(lifeline: int, command: list[str]) -> int:
    """Run the command in a session of its own, until it ends or the lifeline closes."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    os.set_inheritable(lifeline, False)
    try:
        port = os.posix_spawnp(
            command[0], command, os.environ, setsid=True, setsigdef=[signal.SIGPIPE]
        )
    except OSError as error:
        print(f"cannot start {command[0]}: {error.strerror}", file=sys.stderr)
        return 127
    os.close(0)
    os.close(1)
    threading.Thread(target=_kill_group_when_cut, args=(lifeline, port), daemon=True).start()
    status = os.waitstatus_to_exitcode(os.waitpid(port, 0)[1])
    _kill_group(port)
    _kill_orphans()
    return status if status >= 0 else 128 - status


if __name__ == "__main__":
    os._exit(main(int(sys.argv[1]), sys.argv[2:]))
